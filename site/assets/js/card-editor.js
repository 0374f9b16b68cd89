// The editor under a card whose button is pressed. An export has this too.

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
