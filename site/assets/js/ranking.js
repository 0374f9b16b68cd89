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
 * Returns what a word's singular and plural both start with.
 * @param {string} word
 */
function stem(word) {
  return word.length > 3 ? word.replace(/(?<=[^aeiou])(?:ies|y)$|(?<=ss|x|ch|sh|us)es$|(?<=[^su])s$/, "") : word;
}

/**
 * Splits a query into quoted phrases, which must be found as they are, and words.
 * @param {string} query
 */
function termsOf(query) {
  return [...query.toLowerCase().matchAll(/["“]([^"”]*)["”]?|[^\s"“”]+/g)]
    .map(([word, phrase]) => (phrase === undefined ? stem(word.replace(/(?<=.)[?,.:;!]+$/, "")) : phrase.trim().replace(/\s+/g, " ")))
    .filter(Boolean);
}

/**
 * How much of a name the terms make up, or 0 if one of them is not in it.
 * @param {string} name
 * @param {string[]} terms
 */
function coverage(name, terms) {
  return terms.every((term) => name.includes(term)) ? terms.join(" ").length / name.length : 0;
}

/**
 * @param {Passage[]} passages
 * @param {string[]} terms
 */
function bestPassages(passages, terms) {
  const meanLength = passages.reduce((sum, { text }) => sum + text.length, 1) / passages.length;
  const frequencies = terms.map((term) =>
    passages.map(({ lower }) => {
      const inText = (lower.text.split(term, 20).length - 1) / (1 + BM25.lengthWeight * (lower.text.length / meanLength - 1));
      return Math.max(inText, 0) + BM25.headingWeight * Number(lower.heading.includes(term)) + BM25.nameWeight * Number(lower.names.some((name) => name.includes(term)));
    }),
  );
  const rarities = frequencies.map((counts) => Math.log(1 + passages.length / (1 + counts.filter(Boolean).length)));
  const phrase = terms.join(" ");

  /** @type {Map<IndexedPage, number>} */
  const taken = new Map();
  return passages
    .flatMap((passage, i) => {
      if (!frequencies.every((counts) => counts[i])) return [];
      const { lower, anchor } = passage;
      const score = frequencies.reduce((sum, counts, t) => sum + (rarities[t] * counts[i]) / (counts[i] + BM25.saturation), 0);
      const named = anchor ? 0 : Math.max(...lower.names.map((name) => coverage(name, terms)));
      return [{ passage, named, score: score * (1 + coverage(lower.heading, terms)) * (lower.text.includes(phrase) ? 1.2 : 1) }];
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
