// The playground's own page, and the buttons of the cards on any other.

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
