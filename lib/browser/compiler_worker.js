// The compiler's Worker, which follows Compiler.js. Its first message brings the compiler's files,
// gzipped: handing them over unpacked would copy 100 MB.
import { CompileError, startCompiler } from "./compiler.js";

let compiler;

const unpacking = (blob) =>
  new Response(blob.stream().pipeThrough(new DecompressionStream("gzip")), {
    headers: { "Content-Type": "application/wasm" }, // Only the code's is looked at.
  });

self.onmessage = async ({ data }) => {
  try {
    compiler ??= await startCompiler({
      makeModule: Module,
      code: unpacking(data.start.code),
      data: unpacking(data.start.data),
      headers: unpacking(data.start.headers),
    });
    postMessage({
      result: compiler[data.onlyPrepare ? "prepare" : "compile"](data.files, data.parts),
    });
  } catch (error) {
    if (error instanceof CompileError) postMessage({ result: { errors: error.message } });
    else
      postMessage({
        failure: `The page's compiler broke down, perhaps for lack of memory (${error}).`,
      });
  }
};
