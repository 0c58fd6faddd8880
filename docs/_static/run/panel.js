// What an example, an exercise and the playground have in common: a button that starts and stops a
// run, its status, and its results. All that comes from a program is shown as text.

// biome-ignore lint/correctness/noUnusedVariables: the other scripts of this folder use it
const Panel = (() => {
  const { element, counted } = helpers;
  const SITE = new URL("../..", workers.FOLDER);
  const SECONDS_FOR_A_CASE = 20;
  const SECONDS_FOR_A_RUN = 60;

  const block = (...children) => element("pre", { tabindex: 0 }, ...children);
  const fold = (title, ...children) =>
    element("details", {}, element("summary", {}, title), ...children);

  /** The simulator has escaped its table. The rows of `kernels` go first. */
  function countsOf(html, kernels = []) {
    const counts = Object.assign(element("div"), { innerHTML: html });
    const isWanted = (heading) => kernels.includes(heading?.textContent.match(/^\d+\. (\w+)/)?.[1]);
    for (const table of counts.querySelectorAll("table")) {
      const rows = [...table.rows].filter((row) => isWanted(row.cells[0]));
      if (rows.length < table.rows.length - 2) for (const row of rows) row.className = "sw-own";
      table.rows[1].after(...rows);
    }
    const advice = [...counts.querySelectorAll(".sw-advice")].filter((p) => isWanted(p.firstChild));
    counts.querySelector(".sw-launches > div:last-of-type")?.after(...advice);
    for (const lesson of counts.querySelectorAll("cite"))
      lesson.replaceWith(
        element("a", { href: new URL(lesson.textContent, SITE) }, "the lesson"),
        ".",
      );
    return counts;
  }

  function summaryOf({ refusal, report }) {
    if (refusal) return refusal;
    const { faults, cut_short: isCutShort, unseen, exit_status: status } = report;
    if (faults.length) return `The simulator found ${counted(faults.length, "fault")}.`;
    if (isCutShort) return "The simulator could not go on.";
    const ending = status ? `Ended with status ${status}.` : "Finished.";
    return `${ending} No faults found.${unseen ? ` In a browser, the simulator cannot see ${unseen[0]}.` : ""}`;
  }

  /** The compiler's errors, and the simulator's faults, in one file. */
  function marksIn(path, errors = "", faults = []) {
    const said = [
      ...errors.matchAll(/^(.*):(\d+):\d+: (?:fatal )?(error: .*|note: in instantiation.*)/gm),
    ];
    const marks = said
      .filter(([, file]) => file === path)
      .map(([, , line, text]) => ({ line: Number(line), text }));
    for (const { kind, summary, places } of faults) {
      for (const { path: file, line, note } of places)
        if (file === path)
          marks.push({ line, text: `${kind}: ${summary}${note ? ` (${note})` : ""}` });
    }
    return marks;
  }

  return class {
    /** `plan` gives a job. It has a `program`, or `editors` by their paths and the `parts` to compile. */
    constructor(verb, plan) {
      this.plan = plan;
      this.button = element("button.sw-go", {}, verb);
      this.form = element("form", { onsubmit: (event) => this.toggle(event, verb) }, this.button);
      this.status = element("div", { role: "status" });
      this.progress = element("progress", { hidden: true, "aria-label": "Loading the compiler" });
      this.results = element("div");
      this.node = element("div.sw-run", {}, this.form, this.status, this.progress, this.results);
    }

    say(text, loaded, total) {
      if (this.status.textContent !== text) this.status.replaceChildren(element("p", {}, text));
      Object.assign(this.progress, { hidden: !total, max: total ?? 1, value: loaded ?? 0 });
    }

    /** With the starters, since what is half typed would not get far. */
    rehearse() {
      if (this.hasRehearsed) return;
      this.hasRehearsed = true;
      workers.rehearse(async () => {
        const { editors, sources, parts } = await this.plan();
        const starters = Object.entries(editors).map(([path, { starter }]) => [path, starter]);
        return { files: { ...sources, ...Object.fromEntries(starters) }, parts };
      });
    }

    async toggle(event, verb) {
      event.preventDefault();
      if (this.running) return this.running.abort(new Error("Stopped."));
      this.thread?.stop(); // It has outlived its run, to make the replay.
      this.running = new AbortController();
      const { signal } = this.running;
      signal.onabort = () => this.thread?.stop();
      this.button.textContent = "Stop";
      this.results.replaceChildren();
      this.say("Running…");
      try {
        await this.carryOut(await this.plan(), signal);
      } catch (error) {
        this.say((signal.reason ?? error).message);
      }
      clearTimeout(this.timer);
      this.running = null;
      this.button.textContent = verb;
      return undefined;
    }

    limit(seconds, what) {
      clearTimeout(this.timer);
      const message = `${what} did not end in ${seconds} seconds, and was stopped. Is there an endless loop?`;
      this.timer = setTimeout(() => this.running.abort(new Error(message)), 1000 * seconds);
    }

    async startSimulator(isEdited, signal) {
      const { script, code } = await (isEdited
        ? workers.wholeSimulator()
        : workers.loadPackage("simulator"));
      signal.throwIfAborted();
      this.thread = new workers.Thread(script, { isTrusted: !isEdited });
      await this.thread.ask({ simulator: code });
    }

    async carryOut({ editors = {}, parts, onResult, ...job }, signal) {
      const texts = Object.fromEntries(
        Object.entries(editors).map(([path, { text }]) => [path, text]),
      );
      const sources = { ...job.sources, ...texts };
      const mark = (...found) => {
        for (const [path, editor] of Object.entries(editors))
          if (editor.text === texts[path]) editor.mark(marksIn(path, ...found));
      };
      const withoutFolders = (text) => text.replace(/(^|from )\/(?:examples\/[^:\n]*\/)?/gm, "$1");
      const watch = { signal, say: this.say.bind(this) };
      if (parts) await workers.loadCompiler(watch);
      this.hasRehearsed ||= Boolean(parts);
      const [compiled] = await Promise.all([
        parts ? workers.compile(sources, parts, watch) : job,
        this.startSimulator(Boolean(parts), signal),
      ]);
      mark(compiled.errors);
      if (compiled.errors) {
        this.say("It does not compile.");
        return this.status.append(block(withoutFolders(compiled.errors)));
      }
      signal.throwIfAborted();
      this.say("Running…");
      if (parts) this.limit(SECONDS_FOR_A_RUN, "The program");
      const question = { arguments: [], ...job, sources, program: compiled.program };
      const result = await this.thread.ask(question, (name) =>
        this.limit(SECONDS_FOR_A_CASE, `The case ${name}`),
      );
      mark("", result.report.faults);
      onResult?.(result, texts);
      this.show(result, job);
      if (compiled.warnings)
        this.results.prepend(
          fold("The compiler's warnings", block(withoutFolders(compiled.warnings))),
        );
      return parts && !job.judge && this.results.append(fold("The PTX", block(compiled.ptx)));
    }

    show(result, { kernels }) {
      const { verdict, output, written, report, refusal } = result;
      const add = (...nodes) => this.results.append(...nodes);
      if (verdict) {
        // The judge's last line is its conclusion, which a reader should hear first.
        const [, details, conclusion] = result.text.trimEnd().match(/^([\s\S]*)\n\n(.*)$/);
        this.say(conclusion);
        this.status.firstChild.className = "sw-run-message";
        this.status.append(block(details));
      } else {
        this.say(summaryOf(result));
        const pieces = output.map(([stream, text]) =>
          element(stream === 2 ? "span.sw-run-message" : "span", {}, text),
        );
        if (pieces.length) add(block(...pieces));
      }
      if (written.length)
        add(
          element(
            "p",
            {},
            `It wrote ${written.join(", ")}. Run it on your own machine to keep files.`,
          ),
        );
      if (!report.launches.length) return;
      const what = verdict ? `the case ${result.case}` : "this run";
      if (!refusal)
        add(
          verdict
            ? fold(`The counts and advice for ${what}`, countsOf(result.counts))
            : countsOf(result.counts, kernels),
        );
      const frame = element("iframe.sw-player", {
        title: `A replay of ${what}`,
        sandbox: "allow-scripts",
      });
      const player = fold(`Replay ${what}, access by access`, frame);
      const { thread } = this;
      const load = () =>
        thread.ask("replay").then(
          (page) => frame.setAttribute("srcdoc", page),
          (error) => frame.replaceWith(error.message),
        );
      player.addEventListener("toggle", load, { once: true });
      add(player);
      player.open = verdict?.reasons.some((reason) => reason !== "budget") ?? false;
    }
  };
})();
