// The page for a reader's own program. A link holds the whole text, so no server keeps any.

document.addEventListener("DOMContentLoaded", async () => {
  const { element, button } = helpers;
  const box = document.querySelector(".sw-playground .sw-code");
  if (!box || !window.CATALOGUE) return;
  const LONGEST_TEXT = 1_000_000;

  /** As a shell splits them, with quotes but nothing else. */
  function wordsOf(text) {
    if (/["']/.test(text.replace(/"[^"]*"|'[^']*'/g, "")))
      throw new Error("A quote in the arguments is not closed.");
    const words = text.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [];
    return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
  }

  async function packed(text) {
    const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
    const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
    const letters = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    return letters.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  }

  async function unpacked(code) {
    const bytes = Uint8Array.from(atob(code.replaceAll("-", "+").replaceAll("_", "/")), (letter) =>
      letter.charCodeAt(0),
    );
    let text = "";
    const write = (piece) => {
      text += piece;
      if (text.length > LONGEST_TEXT) throw new RangeError();
    };
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    await stream.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }));
    return text.replace(/\r\n?/g, "\n");
  }

  const link = new URLSearchParams(location.hash.slice(1));
  const isShared = link.has("code");
  const shared =
    isShared && link.get("v") === "1" ? await unpacked(link.get("code")).catch(() => null) : null;
  const listing = box.querySelector("pre");
  // Edits to a shared program are kept apart from the reader's own. Its link ends in a checksum.
  const start = shared
    ? { id: `shared/${link.get("code").slice(-8).replace(/\W/g, "_")}.cu`, starter: shared }
    : { id: "playground.cu", starter: listing.textContent, listing };
  const editor = new Editor({ name: "playground.cu", onEdit: () => panel.rehearse(), ...start });
  const words = element("input", {
    value: link.get("arguments") ?? "",
    spellcheck: "false",
    autocapitalize: "off",
  });
  const panel = new Panel("Run", () => ({
    name: "playground",
    arguments: wordsOf(words.value),
    editors: { "/playground.cu": editor },
    parts: ["/playground.cu"],
  }));

  const share = async () => {
    const settings = new URLSearchParams({ v: 1, code: await packed(editor.text) });
    if (words.value) settings.set("arguments", words.value);
    const address = new URL(`#${settings}`, location.href).href;
    const field = element("input.sw-link", { value: address, readonly: true });
    const isCopied = await navigator.clipboard?.writeText(address).then(
      () => true,
      () => false,
    );
    panel.say(
      isCopied
        ? "The link is copied. It holds the whole program."
        : "This link holds the whole program.",
    );
    panel.status.append(element("label", {}, "Link ", field));
    field.select();
  };
  panel.form.append(
    element("label", {}, "Arguments ", words),
    ...editor.buttons,
    button("Share", share),
  );
  box.replaceChildren(editor.node, panel.node);
  if (shared)
    panel.say(
      "This program came in a link. It runs only if you press Run, and your own is still kept.",
    );
  else if (isShared) panel.say("The link is damaged or cut short, so this is your own program.");
  addEventListener("hashchange", () => location.hash.includes("code=") && location.reload());
});
