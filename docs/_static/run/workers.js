// Loads what a run needs, and talks to the Workers that compile and simulate.

// biome-ignore lint/correctness/noUnusedVariables: the other scripts of this folder use it
const workers = (() => {
  const { element } = helpers;
  const FOLDER = new URL(".", document.currentScript.src);
  const NO_NETWORK = "It could not be loaded. Check the network, and try again.";
  // Neither the compiler nor a reader's program can reach the network, or this page's storage.
  const SANDBOX = `<meta http-equiv="Content-Security-Policy" content="default-src 'none';
    script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:; worker-src blob:"><script>
    onmessage = ({ data, ports: [port] }) => {
      const worker = new Worker(URL.createObjectURL(new Blob([data], { type: "text/javascript" })));
      worker.onmessage = (event) => port.postMessage(event.data);
      worker.onerror = () => port.postMessage({ failure: "This browser could not run it." });
      port.onmessage = (event) =>
        event.data === "stop" ? worker.terminate() : worker.postMessage(event.data);
    };
    </script>`;

  const unpacked = (blob) =>
    new Response(blob.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();

  const unlessStopped = (promise, signal) =>
    new Promise((resolve, reject) => {
      promise.then(resolve, reject);
      signal.throwIfAborted();
      signal.addEventListener("abort", () => reject(signal.reason));
    });

  /** Remembers a promise until it fails. */
  function once(make) {
    const made = new Map();
    return (key) => {
      if (!made.has(key)) made.set(key, make(key));
      made.get(key).catch(() => made.delete(key));
      return made.get(key);
    };
  }

  /** A package is a script, so that it loads from disk too. Its members are gzipped, in base 64. */
  const loadPackage = once(async (name) => {
    const members = await new Promise((resolve, reject) => {
      const onload = () => resolve(window.RUN_PACKAGE);
      const onerror = () => reject(new Error(NO_NETWORK));
      document.head.append(
        element("script", { src: new URL(`${name}.js`, FOLDER), onload, onerror }),
      );
    });
    const entries = Object.entries(members).map(async ([key, text]) => {
      const bytes = await unpacked(
        new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]),
      );
      return [key, key.startsWith("/") ? new TextDecoder().decode(bytes) : new Uint8Array(bytes)];
    });
    return Object.fromEntries(await Promise.all(entries));
  });

  class Thread {
    constructor(script, { isTrusted = false } = {}) {
      if (isTrusted) {
        this.port = new Worker(
          URL.createObjectURL(new Blob([script], { type: "text/javascript" })),
        );
        this.port.onerror = () => this.fail(new Error("This browser could not run the simulator."));
      } else {
        const { port1, port2 } = new MessageChannel();
        const onload = () => this.frame.contentWindow.postMessage(script, "*", [port2]);
        this.frame = element("iframe", {
          hidden: true,
          sandbox: "allow-scripts",
          srcdoc: SANDBOX,
          onload,
        });
        this.port = port1;
        document.body.append(this.frame);
      }
    }

    /** One question at a time. */
    ask(message, onCase = () => {}) {
      return new Promise((resolve, reject) => {
        this.fail = reject;
        this.port.onmessage = ({ data }) => {
          if ("case" in data) onCase(data.case);
          else if (data.failure) reject(new Error(data.failure));
          else resolve(data.result);
        };
        this.port.postMessage(message);
      });
    }

    stop() {
      this.fail?.(new Error("Stopped."));
      if (!this.frame) return this.port.terminate();
      this.port.postMessage("stop");
      return setTimeout(() => this.frame.remove(), 100);
    }
  }

  let onProgress = () => {};
  let compiler = null; // It stays, with its precompiled headers.
  let isCompiling = false;
  let rehearsal = Promise.resolve();

  const addresses = () =>
    Object.values(window.CATALOGUE.parts).map(([file]) => new URL(file, FOLDER).href);

  /** The compiler's parts, still compressed. The browser keeps them for later visits. */
  const download = once(async () => {
    const parts = Object.entries(window.CATALOGUE.parts);
    const total = parts.reduce((sum, [, [, size]]) => sum + size, 0);
    const cache = await window.caches?.open(`stridewise ${FOLDER}`).catch(() => null);
    for (const old of (await cache?.keys()) ?? []) {
      if (!addresses().includes(old.url)) cache.delete(old);
    }
    let loaded = 0;
    const count = (chunk, stream) => {
      loaded += chunk.length;
      onProgress(loaded, total);
      stream.enqueue(chunk);
    };
    const blobs = parts.map(async ([name, [, size]], at) => {
      const address = addresses()[at];
      const kept = await cache?.match(address);
      const response = kept ?? (await fetch(address));
      const blob = await new Response(
        response.body.pipeThrough(new TransformStream({ transform: count })),
      ).blob();
      if (blob.size !== size) throw new Error();
      if (!kept) await cache?.put(address, new Response(blob)).catch(() => {});
      return [name, blob];
    });
    return Promise.all(blobs).then(Object.fromEntries, () => Promise.reject(new Error(NO_NETWORK)));
  });

  const wholeSimulator = once(async () => {
    const blobs = await download();
    const [script, code] = await Promise.all(
      [blobs.simulatorScript, blobs.simulator].map(unpacked),
    );
    return { script, code };
  });

  /** Waits for the download, and shows how far it is. */
  function loadCompiler({ signal, say }) {
    if (location.protocol === "file:") {
      const folder = decodeURIComponent(new URL("../..", FOLDER).pathname).replaceAll("'", "'\\''");
      throw new Error(
        `A page on disk cannot load the compiler. Run this, and open http://localhost:8000: python3 -m http.server -b localhost -d '${folder}'`,
      );
    }
    onProgress = (loaded, total) =>
      signal.aborted || say("Loading the compiler, once…", loaded, total);
    if (!compiler) onProgress(0, 1);
    return unlessStopped(download(), signal);
  }

  const compilerParts = once(async () => {
    const { compilerScript, code, data, headers } = await download();
    return { script: await unpacked(compilerScript), start: { code, data, headers } };
  });

  /** Starts the compiler if need be. It waits for nothing, so that a Stop finds what it began. */
  function askCompiler({ script, start }, question) {
    compiler ??= new Thread(script);
    return compiler.ask({ start, ...question });
  }

  function dropCompiler() {
    compiler?.stop();
    compiler = null;
  }

  /**
   * A page's first compilation takes many times as long as the next. So while the reader types, the
   * `files` and `parts` that `plan` gives are compiled for nothing, if that downloads no compiler.
   */
  function rehearse(plan) {
    if (isCompiling) return;
    const attempt = async () => {
      const kept = await Promise.all(addresses().map((each) => window.caches?.match(each)));
      if (compiler || kept.every(Boolean)) await askCompiler(await compilerParts(), await plan());
    };
    rehearsal = rehearsal.then(attempt).catch(dropCompiler);
  }

  /** Gives the `program` with its `ptx` and `warnings`, or the compiler's `errors`. */
  async function compile(files, parts, { signal, say }) {
    if (isCompiling) throw new Error("The compiler is busy with another box on this page.");
    isCompiling = true;
    try {
      say("Starting the compiler…");
      await unlessStopped(rehearsal, signal);
      const loaded = await unlessStopped(compilerParts(), signal);
      await unlessStopped(askCompiler(loaded, { files, parts, onlyPrepare: true }), signal);
      say("Compiling…");
      return await unlessStopped(askCompiler(loaded, { files, parts }), signal);
    } catch (error) {
      dropCompiler();
      throw error;
    } finally {
      isCompiling = false;
    }
  }

  return { FOLDER, loadPackage, Thread, loadCompiler, rehearse, compile, wholeSimulator };
})();
