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

  /** The compiler's parts, still compressed. The browser keeps them for later visits. */
  const download = once(async () => {
    const parts = Object.entries(window.CATALOGUE.parts);
    const addresses = parts.map(([, [file]]) => new URL(file, FOLDER).href);
    const total = parts.reduce((sum, [, [, size]]) => sum + size, 0);
    const cache = await window.caches?.open(`stridewise ${FOLDER}`).catch(() => null);
    for (const old of (await cache?.keys()) ?? []) {
      if (!addresses.includes(old.url)) cache.delete(old);
    }
    let loaded = 0;
    const count = (chunk, stream) => {
      loaded += chunk.length;
      onProgress(loaded, total);
      stream.enqueue(chunk);
    };
    const blobs = parts.map(async ([name, [, size]], at) => {
      const kept = await cache?.match(addresses[at]);
      const response = kept ?? (await fetch(addresses[at]));
      const blob = await new Response(
        response.body.pipeThrough(new TransformStream({ transform: count })),
      ).blob();
      if (blob.size !== size) throw new Error();
      if (!kept) await cache?.put(addresses[at], new Response(blob)).catch(() => {});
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
    const stopped = new Promise((_, reject) =>
      signal.addEventListener("abort", () => reject(signal.reason)),
    );
    return Promise.race([download(), stopped]);
  }

  /** Gives the `program` with its `ptx` and `warnings`, or the compiler's `errors`. */
  async function compile(files, parts, { signal, say }) {
    if (isCompiling) throw new Error("The compiler is busy with another box on this page.");
    const drop = () => {
      compiler?.stop();
      compiler = null;
    };
    isCompiling = true;
    signal.addEventListener("abort", drop);
    try {
      const start = await download();
      if (!compiler) say("Starting the compiler…");
      compiler ??= new Thread(await unpacked(start.compilerScript));
      signal.throwIfAborted();
      await compiler.ask({ start, files, parts, onlyPrepare: true });
      say("Compiling…");
      return await compiler.ask({ files, parts });
    } catch (error) {
      drop();
      throw error;
    } finally {
      isCompiling = false;
      signal.removeEventListener("abort", drop);
    }
  }

  return { FOLDER, loadPackage, Thread, loadCompiler, compile, wholeSimulator };
})();
