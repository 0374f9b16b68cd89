// Matches substrings, so part of a field's name is found, and so is text in a script with no spaces.
const MAX_RESULTS = 30;
const MAX_RESULTS_A_PAGE = 3;

async function loadIndex(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(response.statusText);
  return (await response.json()).flatMap((page) =>
    page.passages.map(([anchor, heading, text]) => ({
      page,
      anchor,
      heading,
      text,
      lower: { title: page.title.toLowerCase(), heading: (heading || page.title).toLowerCase(), text: text.toLowerCase() },
    })),
  );
}

// Zero unless every word is found. A heading counts for more than a title, and that for more than text.
function relevance({ lower, anchor }, words) {
  let score = 0;
  for (const word of words) {
    const found = 8 * lower.heading.includes(word) + 4 * lower.title.includes(word) + Math.log2(lower.text.split(word, 8).length);
    if (!found) return 0;
    score += found;
  }
  const phrase = words.join(" ");
  if (lower.heading.includes(phrase)) score += (10 * phrase.length) / lower.heading.length;
  if (words.length > 1 && lower.text.includes(phrase)) score += 4;
  return anchor ? score : score + 1;
}

function bestPassages(passages, words) {
  const taken = new Map();
  return passages
    .map((passage) => ({ passage, score: relevance(passage, words) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ passage }) => passage)
    .filter(({ page }) => taken.set(page, (taken.get(page) ?? 0) + 1).get(page) <= MAX_RESULTS_A_PAGE)
    .slice(0, MAX_RESULTS);
}

function marked(text, words) {
  const pattern = new RegExp(`(${words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})`, "i");
  return text.split(pattern).map((part, i) => (i % 2 ? element("mark", {}, part) : part));
}

function searchResult({ page, anchor, heading, text, lower }, words, number) {
  const first = words.map((word) => lower.text.indexOf(word)).find((at) => at >= 0) ?? 0;
  const from = Math.max(first - 24, 0);
  return element(
    "a",
    { role: "option", id: `search-result-${number}`, tabindex: -1, href: page.link + (anchor && `#${encodeURIComponent(anchor)}`) },
    element("small", {}, [page.folder, heading && page.title].filter(Boolean).join(" / ")),
    element("b", {}, ...marked(heading || page.title, words)),
    element("span", {}, from ? "…" : "", ...marked(text.slice(from, from + 160), words)),
  );
}

for (const dialog of all("dialog.search")) {
  const [input, list, status] = ["input", "[role=listbox]", "[role=status]"].map((selector) => dialog.querySelector(selector));
  let index;
  let chosen = 0;

  const choose = (number) => {
    const options = [...list.children];
    input.removeAttribute("aria-activedescendant");
    if (!options.length) return;
    chosen = (number + options.length) % options.length;
    options.forEach((option, i) => option.setAttribute("aria-selected", i === chosen));
    input.setAttribute("aria-activedescendant", options[chosen].id);
    options[chosen].scrollIntoView({ block: "nearest" });
  };
  const search = async () => {
    let passages;
    try {
      passages = await (index ??= loadIndex(dialog.dataset.index));
    } catch {
      index = undefined;
      status.textContent = "The search index could not be loaded.";
      return;
    }
    const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = words.length ? bestPassages(passages, words) : [];
    list.replaceChildren(...found.map((passage, i) => searchResult(passage, words, i)));
    list.hidden = !found.length;
    input.setAttribute("aria-expanded", !list.hidden);
    if (!words.length) status.textContent = "Search headings, text and examples.";
    else if (!found.length) status.textContent = "Nothing matches.";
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
    const typing = event.target.matches("textarea, input:not([type=range])");
    if ((event.key === "/" && !typing) || (event.key === "k" && (event.ctrlKey || event.metaKey))) {
      event.preventDefault();
      open();
    }
  });
  input.addEventListener("input", search);
  input.addEventListener("keydown", (event) => {
    const act = { ArrowDown: () => choose(chosen + 1), ArrowUp: () => choose(chosen - 1), Enter: () => list.children[chosen]?.click() }[event.key];
    if (!act || event.isComposing) return;
    event.preventDefault();
    act();
  });
  dialog.addEventListener("click", (event) => {
    if (event.target === dialog || event.target.closest("a")) dialog.close();
  });
}
