for (const switcher of all(".switcher")) {
  addEventListener("click", ({ target }) => target instanceof Node && !switcher.contains(target) && switcher.removeAttribute("open"));
  switcher.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    switcher.removeAttribute("open");
    one("summary", switcher).focus();
  });
}

/** Makes each link to this page in another version or language lead to the same section there. */
function keepSection() {
  const ids = all(".prose :is([id], a[name])").map((anchor) => anchor.id || anchor.getAttribute("name"));
  const section = ids.find((id) => new URL(`#${id}`, location.href).hash === location.hash || `#${encodeURIComponent(id ?? "")}` === location.hash) ?? "";
  for (const link of /** @type {HTMLAnchorElement[]} */ (all("a[data-sections]"))) {
    /** @type {Map<string, string>} */
    const translated = new Map(Object.entries(JSON.parse(link.dataset.sections || "{}")));
    link.hash = translated.get(section) ?? section;
  }
}
addEventListener("hashchange", keepSection);
keepSection();
