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
  const address = card.dataset.example ?? "";
  const kept = editorOf(card);
  let edits = kept?.edits;
  let isFilled = false;
  const keep = () => keepEditor(card, { open: !place.hidden, edits });

  /** @param {Example} example */
  const editorFor = (example) => {
    const link = element("a", { class: "editor-link" }, "Open in the playground");
    const remark = element("p", { class: "editor-edits" });
    const startAgain = () => {
      editor.stop();
      edits = undefined;
      button.focus();
      keep();
      fill(true);
    };
    const sayEdited = () => {
      const text = edits?.from === address ? "You have edited the page's example. " : "The page's example has changed since you edited it. ";
      remark.replaceChildren(text, linkButton("Start again", startAgain));
    };
    const editor = makeEditor(
      example,
      (href) => (link.href = href),
      (edited) => {
        edits = { example: edited, from: edits?.from ?? address };
        keep();
        if (!remark.hasChildNodes()) sayEdited();
      },
    );
    if (edits) sayEdited();
    if (settings.playground) editor.element.prepend(link);
    one("form", editor.element).append(remark);
    return editor;
  };

  /** @param {boolean} runs */
  const fill = async (runs) => {
    isFilled = true;
    try {
      const editor = editorFor(completeExample(edits?.example ?? (await (await fetch(address)).json())));
      place.replaceChildren(editor.element);
      if (runs) editor.run();
      else editor.relink();
    } catch {
      isFilled = false;
      place.replaceChildren(problem("The example could not be loaded. Try again, or reload the page."));
    }
  };

  const setOpen = (/** @type {boolean} */ open) => {
    place.hidden = !open;
    button.setAttribute("aria-expanded", String(open));
    keep();
  };
  button.addEventListener("click", async () => {
    setOpen(Boolean(place.hidden));
    if (place.hidden || isFilled) return;
    await fill(true);
    place.scrollIntoView({ block: "nearest" });
  });
  // Only a click loads the engine. The preview's server needs no loading.
  if (kept?.open && (edits || !settings.worker)) {
    setOpen(true);
    fill(!settings.worker);
  }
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
    const opened = (editor = makeEditor(linked ?? start, (href) => editor === opened && history.replaceState(history.state, "", href)));
    place.replaceChildren(linked ? "" : problem("The example in this link cannot be read, so the usual one is shown. The link may have been cut short."), opened.element);
  };
  form.replaceWith(place);
  addEventListener("hashchange", () => (!location.hash || location.hash.startsWith(examplePrefix) ? open() : editor?.relink()));
  addEventListener("click", keepExample, { capture: true });
  open();
}

/**
 * The fragment holds the example, so a link within the page must leave it alone, and one to another language takes it along.
 * @param {MouseEvent} event
 */
function keepExample(event) {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  if (!link) return;
  if (link.matches(".switcher a[lang]") && location.hash.startsWith(examplePrefix)) link.hash = location.hash;
  const target = link.origin + link.pathname === location.origin + location.pathname && document.getElementById(decodeURIComponent(link.hash.slice(1)));
  if (!target) return;
  event.preventDefault();
  target.scrollIntoView();
  target.focus();
}

all(".card[data-example]").forEach(addEditButton);
/** @type {HTMLFormElement[]} */ (all("form.playground[hidden]")).forEach(openPlayground);
