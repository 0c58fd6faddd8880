// A Worker for one run. It is sent the simulator's code while the compiler still works. Then it
// answers a job with its result, and "replay" with that page.
import { startSimulator } from "./simulation.js";

let carryOut;
let run;

self.onmessage = async ({ data }) => {
  try {
    if (data.simulator) {
      carryOut = await startSimulator(data.simulator);
      return postMessage({ result: true });
    }
    if (data === "replay") return postMessage({ result: await run.makeReplay() });
    run = await carryOut(data, (name) => postMessage({ case: name }));
    return postMessage({ result: run.result });
  } catch (error) {
    return postMessage({
      failure: `The page's simulator broke down, perhaps for lack of memory (${error}).`,
    });
  }
};
