// A file that the reader can edit, and that is kept as they type. It starts as a plain text area, so
// that nothing loads for one who only reads, and becomes CodeMirror when it gets the focus.

// biome-ignore lint/correctness/noUnusedVariables: the other scripts of this folder use it
const Editor = (() => {
  const { element, button } = helpers;

  // Pygments' classes, so that the colours are those of every other listing in both themes.
  const CLASSES = [
    [/Comment$/, "c1"],
    [/^(String|CharLiteral|RawString|SystemLibString)$/, "s"],
    [/^Number$/, "mi"],
    [/^(PrimitiveType|TypeSize)$/, "kt"],
    [/^#/, "cp"],
    [/^[a-z_]+$/, "k"],
  ];
  const OF_CUDA = /^(__\w+__|__sync\w+|threadIdx|blockIdx|blockDim|gridDim|warpSize)$/;

  function colours({ Decoration, ViewPlugin, syntaxTree }) {
    const decorate = (view) => {
      const marks = [];
      const enter = ({ name, from, to }) => {
        const isCuda =
          /Identifier$|^MacroName$/.test(name) && OF_CUDA.test(view.state.sliceDoc(from, to));
        const kind = isCuda ? "kp" : CLASSES.find(([pattern]) => pattern.test(name))?.[1];
        if (kind && to > from) marks.push(Decoration.mark({ class: kind }).range(from, to));
      };
      syntaxTree(view.state).iterate({ ...view.viewport, enter });
      return Decoration.set(marks, true);
    };
    return ViewPlugin.define(
      (view) => ({
        marks: decorate(view),
        update(change) {
          this.marks = decorate(change.view);
        },
      }),
      { decorations: (plugin) => plugin.marks },
    );
  }

  /** Shows each message under its line, until the text changes. */
  function messageField({ Decoration, EditorView, StateField, WidgetType }, effect) {
    const note = (text) =>
      Object.assign(new WidgetType(), { toDOM: () => element("div.sw-mark", {}, text) });
    const decorate = (marks, { doc }) =>
      marks
        .filter(({ line }) => line >= 1 && line <= doc.lines)
        .flatMap(({ line, text }) => [
          Decoration.line({ class: "sw-marked" }).range(doc.line(line).from),
          Decoration.widget({ widget: note(text), block: true, side: 1 }).range(doc.line(line).to),
        ]);
    return StateField.define({
      create: () => Decoration.none,
      update(shown, { effects, docChanged, state }) {
        const marks = effects.find((each) => each.is(effect))?.value;
        return marks || docChanged ? Decoration.set(decorate(marks ?? [], state), true) : shown;
      },
      provide: (field) => EditorView.decorations.from(field),
    });
  }

  return class {
    /** `id` is its place among the reader's work. `listing` is the starter in colour, if there is one. */
    constructor({ id, name, starter, listing, onEdit }) {
      Object.assign(this, { id, name, starter, listing, onEdit, marks: [] });
      this.label = `The code of ${name}`;
      this.area = element("textarea", {
        "aria-label": this.label,
        spellcheck: "false",
        autocapitalize: "off",
        wrap: "off",
        onfocus: () => this.upgrade(),
        oninput: () => this.changed(),
        onscroll: () => listing?.scrollTo(this.area.scrollLeft, 0),
      });
      listing?.setAttribute("aria-hidden", "true");
      this.warning = element("p", { role: "alert" });
      this.box = element("div.sw-editor.highlight", {}, listing, this.area);
      this.node = element("div", {}, this.box, this.warning);
      const reset = button("Reset", () => this.replace(starter, this.text));
      this.undo = button("Undo reset", () => this.replace(this.beforeReset, null));
      this.buttons = [reset, this.undo, button("Download", () => work.save(name, [this.text]))];
      const load = () => {
        this.beforeReset = work.read(id)?.beforeReset;
        this.show(work.read(id)?.text ?? starter);
      };
      work.onChange(id, load);
      load();
    }

    get text() {
      return this.view?.state.doc.toString() ?? this.area.value;
    }

    show(text) {
      this.isShowing = true;
      if (!this.view) this.area.value = text;
      else if (text !== this.text)
        this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: text } });
      this.isShowing = false;
      this.fit();
    }

    fit() {
      if (this.text !== this.starter) this.listing?.remove();
      this.area.rows = this.text.split("\n").length;
      this.undo.hidden = typeof this.beforeReset !== "string";
    }

    /** A second Reset must not forget what the first took away. Undoing swaps any newer edits in. */
    replace(text, taken) {
      const isEdited = this.text !== this.starter;
      if (taken === null || isEdited) this.beforeReset = isEdited ? this.text : null;
      this.show(text);
      this.changed();
      if (taken === null) this.buttons[0].focus();
    }

    changed() {
      this.fit();
      this.marks = [];
      this.keep({ passed: false });
      if (this.text !== this.starter) this.onEdit();
    }

    keep(members) {
      const isKept = work.write(this.id, {
        text: this.text,
        beforeReset: this.beforeReset,
        ...members,
      });
      this.warning.textContent = isKept
        ? ""
        : "This browser cannot keep your text. Download it before you leave.";
    }

    /** Each mark has a `line` and a `text`. */
    async mark(marks) {
      this.marks = marks;
      if (marks.length) await this.upgrade();
      this.view?.dispatch({ effects: this.marking.of(this.marks) });
    }

    upgrade() {
      // A page on disk can import no module, and keeps its text area.
      this.upgrading ??=
        location.protocol === "file:" ? null : this.becomeCodeMirror().catch(() => {});
      return this.upgrading;
    }

    async becomeCodeMirror() {
      const CM = await import(new URL("codemirror/index.js", workers.FOLDER));
      const language = await CM.languages.find(({ name }) => name === "C++").load();
      const { area } = this;
      this.marking = CM.StateEffect.define();
      // No key map binds Tab, so it leaves the editor.
      const extensions = [
        [CM.lineNumbers(), CM.history(), CM.indentOnInput(), CM.bracketMatching(), language],
        [
          CM.keymap.of([...CM.defaultKeymap, ...CM.historyKeymap]),
          colours(CM),
          messageField(CM, this.marking),
        ],
        CM.EditorView.contentAttributes.of({ "aria-label": this.label, tabindex: 0 }),
        CM.EditorView.updateListener.of(
          ({ docChanged }) => docChanged && !this.isShowing && this.changed(),
        ),
      ];
      const selection = { anchor: area.selectionStart, head: area.selectionEnd };
      const hadFocus = document.activeElement === area;
      this.view = new CM.EditorView({ doc: area.value, selection, extensions });
      this.box.replaceChildren(this.view.dom);
      if (hadFocus) this.view.focus();
    }

    async goToLine(line) {
      await this.upgrade();
      const { view } = this;
      if (!view) return this.area.focus();
      const anchor = view.state.doc.line(Math.min(line, view.state.doc.lines)).from;
      view.dispatch({
        selection: { anchor },
        effects: view.constructor.scrollIntoView(anchor, { y: "center" }),
      });
      return view.focus();
    }
  };
})();
