// Gives each example's command the buttons Run and Edit, on a site built with ci/build --hosted.

document.addEventListener("DOMContentLoaded", () => {
  const { element, button } = helpers;

  /** The kernels that the listing above the command defines or launches. */
  function kernelsIn(origin) {
    const code = origin.parentElement.querySelector("pre")?.textContent ?? "";
    const found = code.matchAll(/__global__[^{;]*?(\w+)\([^{;]*\{|(\w+)(?:<[^;<]*>)?<<</g);
    const names = [...found].flatMap(([head, , launched]) => launched ?? head.match(/\w+(?=\()/g));
    return names.filter((name) => name !== "__launch_bounds__");
  }

  function addPanel(origin, file, runs, whyNoEdit) {
    const path = `/examples/${file}`;
    const fields = element("span.sw-fields");
    const editors = {};
    let run;
    const choose = (at) => {
      run = runs[at];
      const field = ([label, value]) =>
        element(
          "label",
          {},
          `${label} `,
          element("input", { value, spellcheck: "false", autocapitalize: "off" }),
        );
      fields.replaceChildren(...run.fields.map(field));
    };
    choose(0);
    const panel = new Panel("Run", async () => {
      const values = [...fields.querySelectorAll("input")].map((input) => input.value.trim());
      const { program, ...sources } = await workers.loadPackage(file);
      const name = file.split("/").at(-1).split(".")[0];
      const job = {
        name,
        arguments: [...run.words, ...values],
        kernels: kernelsIn(origin),
        sources,
      };
      const isEdited = Object.values(editors).some((editor) => editor.text !== editor.starter);
      return isEdited ? { ...job, editors, parts: [path] } : { ...job, program };
    });

    const edit = async () => {
      editButton.remove();
      const { program: _, "/machine.json": __, ...sources } = await workers.loadPackage(file);
      const link = origin.querySelector("a[href*='source/']");
      const shown =
        Object.keys(sources).find((each) => each.endsWith(`/${link?.textContent}`)) ?? path;
      for (const each of new Set([shown, ...Object.keys(sources)])) {
        const name = each.split("/").at(-1);
        const onEdit = () => panel.rehearse();
        editors[each] = new Editor({ id: each.slice(1), name, starter: sources[each], onEdit });
        const tools = element("div.sw-run", {}, element("b", {}, name), editors[each].buttons);
        panel.node.before(element("div.sw-long", {}, tools, editors[each].node));
      }
      editors[shown].goToLine(Number(link?.hash.slice("#L-".length)) || 1);
    };
    const failed = (error) => {
      panel.button.after(editButton);
      panel.say(error.message);
    };
    const editButton = button("Edit", () => edit().catch(failed));
    if (work.read(path.slice(1))) editButton.textContent = "Edit your version";

    const options = runs.map((each) =>
      element("option", {}, each.label.replaceAll("_", " ") || "as shown"),
    );
    const choice = element("select", { onchange: () => choose(choice.selectedIndex) }, options);
    panel.form.append(
      whyNoEdit ? "" : editButton,
      runs.length > 1 ? element("label", {}, "Case ", choice) : "",
      fields,
    );
    if (whyNoEdit) panel.form.append(element("span.sw-quiet", {}, `No editing here: ${whyNoEdit}`));
    origin.after(panel.node);
  }

  for (const command of document.querySelectorAll(".sw-origin code")) {
    const pattern = /^examples\/run (?:--counts )?examples\/(\S+)(?: --only (\S+))?$/;
    const [, file, label] = pattern.exec(command.textContent) ?? [];
    const example = window.CATALOGUE?.examples[file];
    const asked = (example?.runs ?? []).filter((run) => !label || run.label === label);
    const runs = asked.filter((run) => !run.why);
    if (runs.length) addPanel(command.parentElement, file, runs, example.whyNoEdit);
    else if (asked.length)
      command.parentElement.after(
        element("p.sw-run.sw-quiet", {}, `No Run button: ${asked[0].why}`),
      );
  }
});
