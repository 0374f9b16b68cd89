// Words are matched as substrings, so that part of a field's name is found, and so is text in a script with no spaces.
// Passages are ranked by BM25. A page that is named by the whole query comes before them all.

/**
 * @typedef {{title: string, label: string, folder: string, link: string, passages: [string, string, string][]}} IndexedPage
 * @typedef {{page: IndexedPage, anchor: string, heading: string, text: string, lower: {names: string[], heading: string, text: string}}} Passage
 */

const MAX_RESULTS = 30;
const MAX_RESULTS_A_PAGE = 3;
const BM25 = { saturation: 1.2, lengthWeight: 0.75, headingWeight: 5, nameWeight: 3 };

/**
 * @param {IndexedPage[]} pages
 * @returns {Passage[]}
 */
function passagesOf(pages) {
  return pages.flatMap((page) => {
    const names = [page.title.toLowerCase(), page.label.toLowerCase()];
    return page.passages.map(([anchor, heading, text]) => ({ page, anchor, heading, text, lower: { names, heading: heading.toLowerCase(), text: text.toLowerCase() } }));
  });
}

/**
 * How much of a name the query makes up, or 0 if a term is not in it.
 * @param {string} name
 * @param {Query} query
 */
function coverage(name, { terms, fillers }) {
  if (!terms.every((term) => name.includes(term))) return 0;
  const found = [...terms, ...fillers.filter((word) => name.includes(word))];
  return Math.min(found.join("").replaceAll(" ", "").length / name.replaceAll(" ", "").length, 1);
}

/**
 * Where no passage has every word of a query that had to be segmented, the cuts may be wrong, so most of them will do.
 * @param {Passage[]} passages
 * @param {string} typed
 */
function searchIn(passages, typed) {
  const query = parseQuery(typed, (text) => passages.filter(({ lower }) => [lower.text, lower.heading, ...lower.names].some((part) => part.includes(text))).length);
  const { terms, isSegmented } = query;
  const found = terms.length ? bestPassages(passages, query, terms.length) : [];
  if (found.length || !isSegmented) return { terms, found, isLoose: false };
  return { terms, found: bestPassages(passages, query, Math.floor(terms.length / 2) + 1), isLoose: true };
}

/**
 * @param {Passage[]} passages
 * @param {Query} query
 * @param {number} needed How many of the terms a passage must have.
 */
function bestPassages(passages, query, needed) {
  const { terms, pairs } = query;
  const meanLength = passages.reduce((sum, { text }) => sum + text.length, 1) / passages.length;
  const frequencies = [...terms, ...pairs].map((term) =>
    passages.map(({ lower }) => {
      const inText = (lower.text.split(term, 20).length - 1) / (1 + BM25.lengthWeight * (lower.text.length / meanLength - 1));
      return Math.max(inText, 0) + BM25.headingWeight * Number(lower.heading.includes(term)) + BM25.nameWeight * Number(lower.names.some((name) => name.includes(term)));
    }),
  );
  const rarities = frequencies.map((counts) => Math.log(1 + passages.length / (1 + counts.filter(Boolean).length)));
  const phrase = terms.join(" ");
  // The reader did not choose how segmented text is cut, so up to half of its words may stand elsewhere on the page.
  const pagesWith = terms.map((_, t) => new Set(passages.filter((_, i) => query.isSegmented && frequencies[t][i]).map(({ page }) => page)));

  /** @type {Map<IndexedPage, number>} */
  const taken = new Map();
  return passages
    .flatMap((passage, i) => {
      const own = terms.filter((_, t) => frequencies[t][i]).length;
      const near = terms.filter((_, t) => frequencies[t][i] || pagesWith[t].has(passage.page)).length;
      if (2 * own < terms.length || near < needed) return [];
      const { lower, anchor } = passage;
      const score = frequencies.reduce((sum, counts, t) => sum + (rarities[t] * counts[i]) / (counts[i] + BM25.saturation), 0);
      const named = anchor ? 0 : Math.max(...lower.names.map((name) => coverage(name, query)));
      return [{ passage, named, score: score * (own / terms.length) * (1 + coverage(lower.heading, query)) * (lower.text.includes(phrase) ? 1.2 : 1) }];
    })
    .sort((a, b) => b.named - a.named || b.score - a.score)
    .map(({ passage }) => passage)
    .filter(({ page }) => {
      const count = (taken.get(page) ?? 0) + 1;
      taken.set(page, count);
      return count <= MAX_RESULTS_A_PAGE;
    })
    .slice(0, MAX_RESULTS);
}
