// From CUDA source to a module that the simulator loads, with clang in WebAssembly. This is the
// only file that knows which compiler that is: a build of LLVM with NVPTX would replace `devicePtx`.
import { withOpaqueCasts } from "./casts.js";
import { writeFiles } from "./files.js";
import { narrowMemory } from "./narrow_memory.js";
import { Refusal } from "./translator/tokens.js";
import { translate } from "./translator/translate.js";

const SYSTEM_FOLDERS = [
  "/usr/include",
  "/usr/include/cccl",
  "/lib/clang/23/include/cuda_wrappers",
  "/include/compat",
  "/include/c++/v1",
  "/lib/clang/23/include",
  "/include",
];
const CLANG = [
  "clang++ -x cuda -std=c++20 --target=wasm64-unknown-emscripten --cuda-gpu-arch=sm_80",
  "-nocudainc -nocudalib -Xclang -target-sdk-version=12.8 -DCCCL_DISABLE_FP16_SUPPORT",
  "-nostdinc -resource-dir=/lib/clang/23 -I/lib/include -I/lib/judge -fno-color-diagnostics",
  "-ferror-limit=8 -fmacro-backtrace-limit=1 -Wno-c++11-narrowing -Wno-pass-failed -Wno-unknown-cuda-version -Wno-vla-cxx-extension",
  "-D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES", // Or <vector> would bring <algorithm>, which g++'s does not.
  ...SYSTEM_FOLDERS.map((folder) => `-isystem ${folder}`),
].join(" ");
// With no back end to ask, LLVM would unroll less than nvcc, and leave more arrays in local memory.
const DEVICE = `${CLANG} --cuda-device-only --cuda-feature=+ptx80 -w -O2 -fno-math-errno -fno-vectorize -fno-slp-vectorize -gline-tables-only -mllvm -unroll-threshold=2000 -mllvm -pragma-unroll-threshold=200000 -mllvm -assume-default-is-flat-addrspace`;
const HOST = `${CLANG} --cuda-host-only -O0 -fPIC -fexceptions -mllvm -enable-emscripten-cxx-exceptions -fvisibility=default`;
const OPT = "opt -S -passes=infer-address-spaces,load-store-vectorizer,dce";
const LINK = [
  "wasm-ld -mwasm64 -shared --import-memory --unresolved-symbols=import-dynamic --export-dynamic --strip-debug",
  ...["main", "__main_argc_argv", "__wasm_call_ctors", "__wasm_apply_data_relocs"].map(
    (name) => `--export-if-defined=${name}`,
  ),
].join(" ");

// A precompiled header would hide a missing #include, so the library's serves only a file that has it.
const RUNTIME = ["cuda_runtime.h"];
const LIBRARY = [...RUNTIME, "sw_cuda/library.h"];
const INCLUDES_LIBRARY =
  /^(?:\s*(?:\/\/.*|#include.*|#pragma once)\n)*?\s*#include <stridewise\/stridewise\.cuh>/;

/** The messages are for the reader. */
export class CompileError extends Error {}

function fatBinary(ptx) {
  const text = Uint8Array.from(ptx, (letter) => letter.charCodeAt(0));
  const size = text.length + 8 - (text.length % 8);
  const bytes = new Uint8Array(80 + size);
  // A header, then one entry of PTX for compute_80: see lib/simulator/ptx/fat_binary.cpp.
  new Uint32Array(bytes.buffer).set([
    0xba55ed50,
    0x100001,
    64 + size,
    0,
    0x1010001,
    64,
    size,
    0,
    0,
    0,
    0,
    80,
  ]);
  bytes.set(text, 80);
  return bytes;
}

function explained(messages) {
  const header = messages.match(
    /'((?:thrust|cub|cute|cooperative_groups|cuda|cu[a-z]+)[\w./]*)' file not found/,
  )?.[1];
  const name = messages.match(
    /(?:undeclared identifier|unknown type name) '((?:cuda[A-Z]|__[a-z]|atomic[A-Z])\w*)'/,
  )?.[1];
  const lack = header
    ? `The page has no <${header}>.`
    : name && `If \`${name}\` is spelled right and its header is included, the page lacks it.`;
  const own = messages
    .replace(/^In file included from \/main\.cu:.*\n/gm, "")
    .replace(/^\d+ \w+.* generated.*\n/gm, "");
  return lack
    ? `${own}${lack} nvcc has all of CUDA: download the file, and use examples/run.\n`
    : own;
}

/**
 * `makeModule` is the factory of Compiler.js. The rest are Responses: `code` and `data` of its two
 * other files, and `headers` of a text for each path.
 */
export async function startCompiler({ makeModule, code, data, headers }) {
  const [module, packed, texts] = await Promise.all([
    WebAssembly.compileStreaming(code),
    data.arrayBuffer(),
    headers.json(),
  ]);
  let said = [];
  const keep = (byte) => said.push(byte);
  const tools = await makeModule({
    stdout: keep,
    stderr: keep,
    locateFile: (name) => name,
    getPreloadedPackage: () => packed,
    instantiateWasm(imports, done) {
      WebAssembly.instantiate(module, imports).then((instance) => done(instance, module));
      return {};
    },
  });
  const { FS } = tools;
  const write = (files) => writeFiles(tools, files);
  const run = (command) => {
    said = [];
    const status = tools.ccall("run_command", "number", ["string"], [command]);
    const messages = explained(new TextDecoder().decode(Uint8Array.from(said)));
    if (status !== 0) throw new CompileError(messages);
    return messages;
  };
  write(texts);

  const precompiled = new Set();
  /** The command for a half, with each group of headers in `prelude` precompiled on top of those before it. */
  const withPrelude = (half, prelude) => {
    if (prelude.length === 0) return half;
    const path = `/${prelude.flat().join("+").replaceAll("/", "-")}.${half === HOST ? "host" : "device"}`;
    if (!precompiled.has(path)) {
      const lines = prelude.at(-1).map((header) => `#include <${header}>\n`);
      write({ [`${path}.h`]: lines.join("") });
      const base = withPrelude(half, prelude.slice(0, -1));
      run(`${base} -S -Xclang -emit-pch -fpch-instantiate-templates ${path}.h -o ${path}.pch`);
      precompiled.add(path);
    }
    return `${half} -Xclang -fno-validate-pch -include-pch ${path}.pch`;
  };

  const devicePtx = (prelude, files) => {
    const command = `${withPrelude(DEVICE, prelude)} -S -emit-llvm /main.cu -o /plain.ll`;
    const changed = Object.entries(files).map(([path, text]) => [path, withOpaqueCasts(text)]);
    write(Object.fromEntries(changed));
    try {
      run(command);
    } catch (error) {
      if (changed.every(([path, text]) => text === files[path])) throw error;
      write(files); // So that the messages quote the reader's own lines.
      run(command);
    }
    write(files);
    run(`${OPT} /plain.ll -o /device.ll`);
    try {
      return translate(FS.readFile("/device.ll", { encoding: "utf8" }));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const where = error.where ? `${error.where}:1: ` : "";
      throw new CompileError(
        `${where}error: the page's compiler cannot translate ${error.message}\n`,
      );
    }
  };

  return {
    /** Makes now what the `parts` will need. A second part is a judge. */
    prepare(files, parts) {
      const prelude = [INCLUDES_LIBRARY.test(files[parts[0]]) ? LIBRARY : RUNTIME];
      // A judge's headers take longer than all the rest, so they are precompiled too.
      if (parts.length > 1) prelude.push(files[parts[1]].match(/(?<=^#include <).*(?=>)/gm));
      for (const half of [DEVICE, HOST]) withPrelude(half, prelude);
      return prelude;
    },

    /** Compiles the `parts`, which are paths among `files`, as one. Throws a CompileError. */
    compile(files, parts) {
      write({ ...files, "/main.cu": parts.map((path) => `#include "${path}"\n`).join("") });
      try {
        const prelude = this.prepare(files, parts);
        // An attempt must compile alone, without what its judge includes.
        if (prelude.length > 1)
          run(`${withPrelude(HOST, prelude.slice(0, 1))} -w -fsyntax-only ${parts[0]}`);
        const ptx = devicePtx(prelude, files);
        write({ "/main.fatbin": fatBinary(ptx) });
        const embed = "-Xclang -fcuda-include-gpubinary -Xclang /main.fatbin";
        const warnings = run(`${withPrelude(HOST, prelude)} ${embed} -c /main.cu -o /main.o`);
        run(`${LINK} /main.o -o /main.wasm`);
        return { ptx, warnings, program: narrowMemory(FS.readFile("/main.wasm")) };
      } finally {
        for (const path of Object.keys(files)) FS.unlink(path);
      }
    },
  };
}
