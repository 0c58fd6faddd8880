// Gives each exercise an editor and Check, and marks the list of exercises with what passes.

document.addEventListener("DOMContentLoaded", () => {
  const { element, button } = helpers;
  const catalogue = window.CATALOGUE?.exercises;
  if (!catalogue) return;
  // An exercise keeps its name when its chapter moves, so the reader's work goes by that.
  const idOf = (name) => `exercises/${name}.cu`;

  for (const box of document.querySelectorAll(".sw-exercise")) {
    const name = box.dataset.exercise;
    if (!catalogue[name]) continue;
    const { chapter, why } = catalogue[name];
    const code = box.querySelector(":scope > .sw-code");
    if (why) {
      code.append(element("p.sw-run.sw-quiet", {}, `It cannot be checked in the page: ${why}`));
      continue;
    }
    const listing = code.querySelector("pre");
    const editor = new Editor({
      id: idOf(name),
      name: `${name}.cu`,
      starter: listing.textContent,
      listing,
      onEdit: () => panel.rehearse(),
    });
    const [attempt, judge] = ["exercises", "judges"].map(
      (folder) => `/examples/${chapter}/${folder}/${name}.cu`,
    );
    const panel = new Panel("Check", async () => ({
      name: `${chapter}/${name}`,
      attempt,
      judge,
      parts: [attempt, judge],
      editors: { [attempt]: editor },
      sources: await workers.loadPackage(`${chapter}/judges/${name}.cu`),
      onResult({ verdict }, texts) {
        if (editor.text === texts[attempt]) editor.keep({ passed: verdict.passed });
      },
    }));
    panel.form.append(...editor.buttons);
    code.firstElementChild.replaceWith(editor.node);
    code.append(panel.node);
  }

  const list = document.querySelector(".sw-exercise-list");
  if (!list) return;
  const items = [...list.querySelectorAll("[data-exercise]")];
  const states = items.map((item) => work.read(idOf(item.dataset.exercise)));
  // A reader may have skipped chapters, so go on from the furthest exercise that was begun.
  const furthest = Math.max(states.findLastIndex(Boolean), 0);
  const next = [...states.keys()]
    .map((step) => (furthest + step) % states.length)
    .find((at) => !states[at]?.passed);
  for (const [at, item] of items.entries()) {
    const state = states[at]?.passed
      ? "\u2713 passes"
      : at === next
        ? "next"
        : states[at] && "begun";
    if (state) item.append(" ", element("b", {}, state));
  }
  const pathOf = (id) => {
    const chapter = catalogue[id.match(/^exercises\/(.*)\.cu$/)?.[1]]?.chapter;
    return chapter ? `examples/${chapter}/${id}` : id;
  };
  const passed = states.filter((state) => state?.passed).length;
  list.prepend(
    element(
      "p.sw-run.sw-progress",
      {},
      `${passed} of ${items.length} pass in this browser. `,
      next !== undefined && ["Next: ", items[next].querySelector("a").cloneNode(true), ". "],
      work.ids().length > 0 && button("Download all my work", () => work.saveAll(pathOf)),
    ),
  );
});
