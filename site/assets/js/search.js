/** @param {string} address */
async function loadIndex(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(response.statusText);
  return passagesOf(await response.json());
}

/**
 * @param {string} text
 * @param {string[]} words
 */
function marked(text, words) {
  const pattern = new RegExp(`(${words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})`, "i");
  return text.split(pattern).map((part, i) => (i % 2 ? element("mark", {}, part) : part));
}

/**
 * @param {Passage} passage
 * @param {string[]} words
 * @param {number} number
 */
function searchResult({ page, anchor, heading, text, lower }, words, number) {
  const first = words.map((word) => lower.text.indexOf(word)).find((at) => at >= 0) ?? 0;
  // Chinese characters are twice as wide, and would push the match off a phone's line.
  const lead = UNSPACED.test(text.slice(Math.max(first - 24, 0), first)) ? 10 : 24;
  const from = Math.max(first - lead, 0);
  return element(
    "a",
    { role: "option", id: `search-result-${number}`, tabindex: -1, href: page.link + (anchor && `#${encodeURIComponent(anchor)}`) },
    element("small", {}, [page.folder, heading && page.title].filter(Boolean).join(" / ")),
    element("b", {}, ...marked(heading || page.title, words)),
    element("span", {}, from ? "…" : "", ...marked(text.slice(from, from + 160), words)),
  );
}

for (const dialog of /** @type {HTMLDialogElement[]} */ (all("dialog.search"))) {
  /** @type {HTMLInputElement} */
  const input = one("input", dialog);
  const [list, status] = [one("[role=listbox]", dialog), one("[role=status]", dialog)];
  /** @type {Promise<Passage[]> | undefined} */
  let index;
  let chosen = 0;

  const choose = (/** @type {number} */ number) => {
    const options = [...list.children];
    input.removeAttribute("aria-activedescendant");
    if (!options.length) return;
    chosen = (number + options.length) % options.length;
    options.forEach((option, i) => option.setAttribute("aria-selected", String(i === chosen)));
    input.setAttribute("aria-activedescendant", options[chosen].id);
    options[chosen].scrollIntoView({ block: "nearest" });
  };
  const search = async () => {
    let passages;
    try {
      passages = await (index ??= loadIndex(dialog.dataset.index ?? ""));
    } catch {
      index = undefined;
      status.textContent = "The search index could not be loaded.";
      return;
    }
    const { terms: words, found, isLoose } = searchIn(passages, input.value);
    list.replaceChildren(...found.map((passage, i) => searchResult(passage, words, i)));
    list.hidden = !found.length;
    input.setAttribute("aria-expanded", String(!list.hidden));
    if (!words.length) status.textContent = "Search headings, text and examples. Put a phrase in quotes.";
    else if (!found.length) status.textContent = "Nothing matches.";
    else if (isLoose) status.textContent = "Nothing has all of these words. These have most of them.";
    else status.textContent = `${found.length} shown. Choose with ↑ and ↓, and open with Enter.`;
    choose(0);
  };
  const open = () => {
    if (!dialog.open) dialog.showModal();
    input.select();
    search();
  };

  for (const button of all("[data-search]")) button.addEventListener("click", open);
  addEventListener("keydown", (event) => {
    const typing = event.target instanceof Element && event.target.matches("textarea, select, input:not([type=range])");
    if ((event.key === "/" && !typing) || (event.key === "k" && (event.ctrlKey || event.metaKey))) {
      event.preventDefault();
      open();
    }
  });
  input.addEventListener("input", search);
  input.addEventListener("keydown", (event) => {
    const act = { ArrowDown: () => choose(chosen + 1), ArrowUp: () => choose(chosen - 1), Enter: () => all("a", list)[chosen]?.click() }[event.key];
    if (!act || event.isComposing) return;
    event.preventDefault();
    act();
  });
  dialog.addEventListener("click", ({ target }) => {
    const isResult = target instanceof Element && target.closest("a");
    if (isResult) dialog.dispatchEvent(new Event("found"));
    if (isResult || target === dialog) dialog.close();
  });
}
