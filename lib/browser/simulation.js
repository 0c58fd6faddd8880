// Runs a program on the simulator, or judges it. This follows emscripten's script, in a Worker or
// under Node.
import { writeFiles } from "./files.js";

const MOST_OUTPUT = 1_000_000;
const RACE_OF_THREADS = /^fault .*"kind":"race".*"thread":/m;
const ELSEWHERE = "Run it on your own machine to see more.";
const OTHER_ORDERS = [1, 2, 3]; // For a kernel whose blocks read one another's flags.

const scopeOf = (kernel = "") => JSON.stringify({ kernel, launch: 0, block: [], limit: 250_000 });
const decoded = (bytes) => new TextDecoder().decode(Uint8Array.from(bytes));

function reasonFor(error) {
  if (/OOM|enlarge memory/.test(error))
    return "This run needs more than the 1 GB that the page has.";
  if (/out of bounds|stack/i.test(error)) {
    return `The host's code ran out of stack, or touched memory that is not its own, such as device memory. ${ELSEWHERE}`;
  }
  if (error.isOurs) return error.message;
  if (/resolve|not a function|undefined symbol/.test(error)) {
    return `It calls something that the page's simulator lacks. ${ELSEWHERE}`;
  }
  return `The program ended abruptly, as after an exception that nothing catches. ${ELSEWHERE}`;
}

/**
 * Gives the hook that makes an instance of the simulator. Emscripten links every export that it is
 * shown, which takes longer than most runs, so it is shown only the C++ names that are `imported`.
 */
function linkerFor(module, imported) {
  const used = new Set(imported.map(({ name }) => name));
  const names = WebAssembly.Module.exports(module)
    .map(({ name }) => name)
    .filter((name) => !name.startsWith("_Z") || used.has(name));
  return (imports, done) => {
    WebAssembly.instantiate(module, imports).then(({ exports }) =>
      done({ exports: Object.fromEntries(names.map((name) => [name, exports[name]])) }, module),
    );
    return {};
  };
}

async function start(linker, settings, print) {
  const simulator = await makeSimulator({
    instantiateWasm: linker,
    preRun: [({ ENV }) => Object.assign(ENV, settings)],
    stdin: () => null,
    stdout: () => {},
    stderr: () => {},
    printErr: () => {},
  });
  // What the two hooks above throw is swallowed, so they could not stop a program.
  for (const number of [1, 2]) {
    const stream = simulator.FS.getStream(number);
    const write = (_, memory, first, length) => {
      print(number, memory.subarray(first, first + length));
      return length;
    };
    stream.stream_ops = { ...stream.stream_ops, write };
  }
  return simulator;
}

/** Collects what is printed, as pieces that each have a stream's number and its text. */
function printer() {
  const pieces = [];
  let room = MOST_OUTPUT;
  const print = (stream, bytes) => {
    room -= bytes.length;
    if (room < 0)
      throw Object.assign(new Error("It printed more than 1 MB, and was stopped."), {
        isOurs: true,
      });
    if (bytes.length === 0) return;
    if (pieces.at(-1)?.[0] !== stream) pieces.push([stream, []]);
    for (const byte of bytes) pieces.at(-1)[1].push(byte);
  };
  return { print, pieces: () => pieces.map(([stream, bytes]) => [stream, decoded(bytes)]) };
}

/** Gives the program's `status`, `output` and `journal`, and any `refusal` that ended it. */
async function runOnce(linker, job, settings) {
  const files = { ...job.sources, "/program.wasm": job.program, "/journal": "", "/judge.log": "" };
  const { print, pieces } = printer();
  const all = { SW_SIM_JOURNAL: "/journal", SW_SIM_TRAFFIC: "1", ...settings };
  const simulator = await start(linker, all, print);
  writeFiles(simulator, files);
  simulator.FS.mkdir("/work");
  simulator.FS.chdir("/work");
  const result = { status: 0, refusal: null };
  try {
    result.status = simulator.callMain([...job.arguments]);
  } catch (error) {
    result.refusal = reasonFor(error);
  }
  return {
    ...result,
    output: pieces(),
    written: simulator.FS.readdir("/work").filter((name) => !name.startsWith(".")),
    journal: simulator.FS.readFile("/journal"),
    log: decoded(simulator.FS.readFile("/judge.log")),
  };
}

/** Gives a function that calls an export. This instance runs no program, so no trap can spoil it. */
async function startClerk(linker) {
  let print;
  const clerk = await start(linker, {}, (...written) => print(...written));
  return (name, inputs, outputs) => {
    const printed = printer();
    print = printed.print;
    writeFiles(clerk, inputs);
    clerk[name]();
    const texts = outputs.map((path) => clerk.FS.readFile(path, { encoding: "utf8" }));
    for (const path of [...Object.keys(inputs), ...outputs]) clerk.FS.unlink(path);
    return [...texts, printed.pieces()];
  };
}

/** A run with its report and its table of counts. */
async function runAndReport(linker, clerk, job, settings) {
  const { journal, ...run } = await runOnce(linker, job, settings);
  const members = JSON.stringify({
    program: job.name,
    arguments: job.arguments,
    checks: true,
    cut_short: Boolean(run.refusal),
    exit_status: run.status,
  });
  const [report, counts, messages] = clerk(
    "_sw_sim_conclude",
    { ...job.sources, "/journal": journal, "/run.json": members },
    ["/report.json", "/counts.html"],
  );
  const output = [...run.output, ...messages];
  const makeReplay = async (kernel) => {
    const traced = { ...settings, SW_SIM_TRACE: scopeOf(kernel) };
    const inputs = { ...job.sources, "/report.json": report, "/journal": journal };
    if (traced.SW_SIM_TRACE !== settings.SW_SIM_TRACE)
      inputs["/journal"] = (await runOnce(linker, job, traced)).journal;
    if (!run.refusal && RACE_OF_THREADS.test(new TextDecoder().decode(journal))) {
      const reversed = await runOnce(linker, job, { ...traced, SW_SIM_REVERSED: "1" });
      inputs["/reversed"] = reversed.journal;
    }
    return clerk("_sw_sim_make_replay", inputs, ["/trace.html"])[0];
  };
  return { result: { ...run, output, report: JSON.parse(report), counts }, makeReplay };
}

async function simulate(linker, clerk, job) {
  const settings = { SW_SIM_TRACE: scopeOf() };
  const { result, makeReplay } = await runAndReport(linker, clerk, job, settings);
  const launched = result.report.launches.map((launch) => launch.kernel);
  const kernel = job.kernels?.find((name) => launched.includes(name));
  return { result, makeReplay: () => makeReplay(kernel === launched[0] ? "" : kernel) };
}

/** Only makes the runs. What passes is for lib/simulator/judge to say, here as in examples/run. */
async function judge(linker, clerk, job, onCase) {
  const settings = {
    SW_SIM_JUDGE: job.judge,
    STRIDEWISE_JUDGE_LOG: "/judge.log",
    STRIDEWISE_JUDGE_SEED: "0",
  };
  const trial = async (name, more) => {
    onCase(name);
    const run = await runAndReport(linker, clerk, job, { ...settings, ...more });
    const { output, refusal, report, log } = run.result;
    const printed = (wanted) =>
      output.flatMap(([stream, text]) => (stream === wanted ? text : [])).join("");
    const stopped = refusal ? (refusal.includes("printed") ? "too-much-output" : "crash") : "";
    const stderr = refusal ? `${stopped === "crash" ? printed(2) : ""}${refusal}\n` : printed(2);
    const schedule = Number(more.SW_SIM_SCHEDULE ?? 0);
    return {
      run,
      trial: {
        name,
        schedule,
        status: report.exit_status,
        stdout: printed(1),
        stderr,
        stopped,
        report,
        log,
      },
    };
  };
  const listing = await trial("starting", {});
  const hasStarted = !listing.trial.status && !listing.trial.stopped;
  const cases = hasStarted ? [] : [[listing]];
  for (const [, name] of hasStarted ? listing.trial.log.matchAll(/^case\t(.*)/gm) : []) {
    const chosen = { STRIDEWISE_JUDGE_CASE: String(cases.length + 1) };
    const orders = [await trial(name, chosen)];
    for (const seed of orders[0].trial.report.overlapped ? OTHER_ORDERS : [])
      orders.push(await trial(name, { ...chosen, SW_SIM_SCHEDULE: String(seed) }));
    cases.push(orders);
  }
  const attempt = {
    exercise: job.name,
    attempt: job.attempt,
    seed: 0,
    compiler_messages: "",
    cases: cases.map(([usual, ...others]) => ({
      ...usual.trial,
      other_orders: others.map((each) => each.trial),
    })),
  };
  const inputs = { "/attempt.json": JSON.stringify(attempt) };
  const { verdict, text } = JSON.parse(clerk("_sw_sim_judge", inputs, ["/verdict.json"])[0]);
  const shown = Math.max(
    verdict.cases.findIndex((each) => !each.passed),
    0,
  );
  const { run } = cases[shown].find(
    ({ trial }) => trial.schedule === (verdict.cases[shown].schedule ?? 0),
  );
  return {
    result: { ...run.result, verdict, text, case: verdict.cases[shown].name },
    makeReplay: run.makeReplay,
  };
}

/**
 * Gives a function that carries out a job: the `program`'s code, its `sources`, `name` and
 * `arguments`; and for an exercise the paths of its `attempt` and `judge`. The replay can take
 * longer than the run, so it is made only if someone asks.
 */
export async function startSimulator(code) {
  const module = await WebAssembly.compile(code);
  const clerk = await startClerk(linkerFor(module, []));
  return async (job, onCase) => {
    const program = await WebAssembly.compile(job.program);
    const linker = linkerFor(module, WebAssembly.Module.imports(program));
    return job.judge ? judge(linker, clerk, job, onCase) : simulate(linker, clerk, job);
  };
}
