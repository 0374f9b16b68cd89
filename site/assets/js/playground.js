// Where editors stand: under a card whose button is pressed, and on the playground's own page.

/** @param {HTMLElement} card */
function addEditButton(card) {
  const button = element("button", { type: "button", class: "link", "aria-expanded": "false" }, element("i", { class: "icon i-edit" }), "Edit and run");
  const download = one(".download", card);
  const actions = element("div", { class: "card-actions" }, button);
  download.before(actions);
  actions.append(download);

  const place = element("div", { hidden: "" });
  card.after(place);
  button.addEventListener("click", async () => {
    place.hidden = !place.hidden;
    button.setAttribute("aria-expanded", String(!place.hidden));
    if (place.hidden || place.dataset.opened) return;
    place.dataset.opened = "true";
    try {
      const response = await fetch(card.dataset.example ?? "");
      const link = element("a", { class: "editor-link" }, "Open in the playground");
      const editor = makeEditor(completeExample(await response.json()), (href) => (link.href = href));
      editor.element.prepend(link);
      place.replaceChildren(editor.element);
      editor.run();
    } catch {
      delete place.dataset.opened;
      place.replaceChildren(problem("The example could not be loaded. Try again, or reload the page."));
    }
    place.scrollIntoView({ block: "nearest" });
  });
}

/** @param {string} message */
function problem(message) {
  return element("p", { class: "finding error", role: "alert" }, message);
}

/**
 * A link fills in the fields and no more: only a click loads the engine, or runs what a stranger wrote.
 * @param {HTMLFormElement} form
 */
function openPlayground(form) {
  const start = completeExample(Object.fromEntries(new FormData(form)));
  const place = element("div");
  /** @type {ReturnType<typeof makeEditor> | undefined} */
  let editor;
  const open = async () => {
    const linked = location.hash.startsWith(examplePrefix) ? await exampleIn(location.hash).catch(() => undefined) : start;
    editor?.stop();
    const opened = (editor = makeEditor(linked ?? start, (href) => editor === opened && history.replaceState(null, "", href)));
    place.replaceChildren(linked ? "" : problem("The example in this link cannot be read, so the usual one is shown. The link may have been cut short."), opened.element);
  };
  form.replaceWith(place);
  addEventListener("hashchange", () => location.hash.startsWith(examplePrefix) && open());
  open();
}

all(".card[data-example]").forEach(addEditButton);
/** @type {HTMLFormElement[]} */ (all("form.playground")).forEach(openPlayground);
