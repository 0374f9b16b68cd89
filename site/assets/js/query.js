// Turns what a reader types into the terms to look for.

/**
 * A passage must have the terms. Fillers, and pairs of words that were typed with no space between, only raise its score.
 * @typedef {{terms: string[], fillers: string[], pairs: string[], isSegmented: boolean}} Query
 */

/** The scripts that put no space between words, and their punctuation. */
const UNSPACED = /([\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+)|[，；：？！（）]/u;

/** Chinese words that make a question or join others, and that the page with the answer need not have. */
const FILLERS = /^(?:如何|怎么样?|怎样|[为是]?什么是?|为何|哪些|是否|[的了吗呢是在和与及或把从到对用为办])+$/;

/**
 * Returns what a word's singular and plural both start with.
 * @param {string} word
 */
function stem(word) {
  return word.length > 3 ? word.replace(/(?<=[^aeiou])(?:ies|y)$|(?<=ss|x|ch|sh|us)es$|(?<=[^su])s$/, "") : word;
}

/**
 * Splits text that has no spaces. Only the unspaced scripts go to the segmenter, which would cut up a flag or a path.
 * @param {string} text
 */
function wordsOf(text) {
  return text.split(UNSPACED).flatMap((run, i) => {
    if (!run) return [];
    if (i % 2 === 0) return [stem(run.normalize("NFKC").replace(/(?<=.)[?,.:;!]+$/, ""))].filter((word) => run === text || /[\p{L}\p{N}]/u.test(word));
    if (!Intl.Segmenter) return [run];
    return [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(run)].filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment);
  });
}

/**
 * The segmenter's dictionary lacks many technical words, such as 权重, and leaves their characters apart. Those that the
 * pages write together are joined again, the commonest first.
 * @param {string[]} words
 * @param {(text: string) => number} count
 * @returns {string[]}
 */
function rejoined(words, count) {
  const counts = words.map((word, i) => (word.length === 1 && words[i + 1]?.length === 1 ? count(word + words[i + 1]) : 0));
  const best = counts.indexOf(Math.max(1, ...counts));
  if (best < 0) return words;
  return [...rejoined(words.slice(0, best), count), words[best] + words[best + 1], ...rejoined(words.slice(best + 2), count)];
}

/**
 * A phrase in quotes is one term, which must be found as it is.
 * @param {string} typed
 * @param {(text: string) => number} count How many passages hold a text.
 * @returns {Query}
 */
function parseQuery(typed, count) {
  /** @type {Query} */
  const query = { terms: [], fillers: [], pairs: [], isSegmented: false };
  for (const [text, phrase] of typed.toLowerCase().matchAll(/["“]([^"”]*)["”]?|[^\s"“”]+/g)) {
    if (phrase !== undefined) {
      if (phrase.trim()) query.terms.push(phrase.trim().replace(/\s+/g, " "));
      continue;
    }
    const words = rejoined(wordsOf(text), (pair) => ([...pair].some((character) => FILLERS.test(character)) ? 0 : count(pair)));
    for (const word of words) query[FILLERS.test(word) ? "fillers" : "terms"].push(word);
    query.pairs.push(...words.slice(1).map((word, i) => words[i] + word));
  }
  query.isSegmented = query.pairs.length > 0 && !/["“]/.test(typed);
  return query.terms.length ? query : { ...query, terms: query.fillers, fillers: [] };
}
