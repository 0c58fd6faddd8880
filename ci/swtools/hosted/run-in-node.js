// Carries out the jobs that standard input lists, with the very scripts of the page's Workers, and
// prints their results. A job with `parts` is compiled first.
// Usage: node run-in-node.js SCRIPT SIMULATOR.wasm [FOLDER OF THE COMPILER'S PARTS]
const { readFileSync } = require("node:fs");
const { gzipSync } = require("node:zlib");

const [script, code, parts] = process.argv.slice(2);

/** Gives a function that sends the Worker a message, and waits for its result. */
function worker(path) {
  let settle;
  const post = (message) =>
    "case" in message || settle(message.result ?? { refusal: message.failure });
  const self = {};
  const names = ["require", "__dirname", "__filename", "postMessage", "self"];
  new Function(...names, readFileSync(path))(require, __dirname, path, post, self);
  return (data) =>
    new Promise((resolve) => {
      settle = resolve;
      self.onmessage({ data });
    });
}

async function main() {
  const part = (name) => new Blob([gzipSync(readFileSync(`${parts}/${name}`), { level: 0 })]);
  const compiler = parts && worker(`${parts}/compilerScript`);
  const start = parts && { code: part("code"), data: part("data"), headers: part("headers") };
  const [simulate, simulator] = [worker(script), readFileSync(code)];
  const results = [];
  for (const job of JSON.parse(readFileSync(0))) {
    const files = Object.entries(job.files).map(([name, path]) => [
      name,
      readFileSync(path, name === "program" ? null : "utf8"),
    ]);
    const { program, ...sources } = Object.fromEntries(files);
    const compiled = job.parts
      ? await compiler({ start, files: sources, parts: job.parts })
      : { program };
    const runs = [];
    for (const words of compiled.program ? job.runs : []) {
      const begun = performance.now();
      await simulate({ simulator });
      const result = await simulate({
        ...job,
        arguments: words,
        program: compiled.program,
        sources,
      });
      runs.push({ ...result, seconds: (performance.now() - begun) / 1000 });
    }
    results.push({ errors: compiled.errors ?? compiled.refusal ?? "", ptx: compiled.ptx, runs });
  }
  process.exitCode = 0; // A program's own status ends up here.
  process.stdout.write(JSON.stringify(results));
}

main();
