/** @typedef {{start: number, end: number, position: "replace" | "below" | "inline", html: string, files?: string[]}} Mark */
/** @typedef {{baseUrl: string, isMDX: boolean}} Site */
/** @typedef {{start: number, end: number, text: string}} Edit */

/**
 * Writes a mark as one line that Markdown leaves alone, also in a table's cell.
 * @param {Mark} mark
 * @param {Site} site
 */
function elementOf({ position, html }, { baseUrl, isMDX }) {
  const tag = position === "inline" ? "span" : "div";
  const linked = html.replace(/( (?:href|data-example)=")\/docproof-base\//g, (_, attribute) => attribute + baseUrl);
  const inner = tag === "div" ? `<div class="prose">${linked}</div>` : linked;
  if (!isMDX) return `<${tag} class="docproof">${inner.replace(/<samp[^]*?<\/samp>/g, (kept) => kept.replaceAll("\n", "&#10;")).replace(/\s*\n\s*/g, " ").replaceAll("|", "&#124;")}</${tag}>`;
  const literal = JSON.stringify(inner).replace(/[|`<>{}]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`);
  return `<${tag} className="docproof" dangerouslySetInnerHTML={{__html: ${literal}}} />`;
}

const shownFile = /^(\{\s*[^\s{}/*]+\s*\}|require\([^]*\))$/;
const openingTag = /<([A-Za-z][\w.]*)(?:"[^"]*"|'[^']*'|\{(?:[^{}]|\{[^{}]*\})*\}|[^<>"'{])*>/g;

/**
 * Finds the innermost element that has a span among its children or attributes.
 * @param {string} text
 * @param {{start: number, end: number}} span
 * @returns {{name: string, start: number, end: number} | undefined}
 */
function elementAround(text, { start, end }) {
  const tag = [...text.matchAll(openingTag)].findLast(({ index }) => index < start);
  if (!tag) return undefined;
  const [written, name] = tag;
  const tagEnd = tag.index + written.length;
  if (written.endsWith("/>")) return tagEnd >= end ? { name, start: tag.index, end: tagEnd } : undefined;
  const closing = text.indexOf(`</${name}>`, tagEnd);
  return closing >= end ? { name, start: tag.index, end: closing + `</${name}>`.length } : undefined;
}

/**
 * @param {string} text The page, with one character for each byte.
 * @param {Mark} mark
 * @param {Site} site
 * @returns {Edit[]} Nothing, if the mark has no place.
 */
function editsOf(text, mark, site) {
  const element = elementOf(mark, site);
  const insert = (/** @type {number} */ at, /** @type {string} */ added) => ({ start: at, end: at, text: added });
  if (mark.position === "inline") return [insert(mark.end, element)];
  if (site.isMDX && shownFile.test(text.slice(mark.start, mark.end))) {
    const around = elementAround(text, mark);
    // Tabs takes nothing but items for its children.
    if (!around || around.name === "TabItem") return text[mark.start] === "{" ? [insert(mark.end, element)] : [];
    // A fragment may stand wherever the element does: in a line of text, in a table or in an expression.
    return [insert(around.start, "<>"), insert(around.end, `${element}</>`)];
  }
  // A new line stays in the same list or quote.
  const lineStart = mark.start && text.lastIndexOf("\n", mark.start - 1) + 1;
  const lineBreak = `\n${text.slice(lineStart, mark.start).replace(/^\xef\xbb\xbf/, "").replace(/[^>\t]/g, " ")}`;
  if (mark.position === "replace") return [{ start: mark.start, end: mark.end, text: lineBreak + element + lineBreak }];
  return [insert(mark.end, lineBreak + lineBreak + element + lineBreak)];
}

/**
 * @param {Buffer} source
 * @param {Mark[]} marks In the order of their ends.
 * @param {Site} site
 */
function write(source, marks, site) {
  const bytes = source.toString("latin1");
  let done = 0;
  const edits = marks.flatMap((mark) => {
    const isCovered = mark.position === "replace" && mark.start < done;
    done = mark.end;
    return editsOf(bytes, isCovered ? { ...mark, position: "below" } : mark, site);
  });
  edits.sort((a, b) => a.start - b.start);
  let text = "";
  done = 0;
  for (const edit of edits) {
    text += source.toString("utf8", done, edit.start) + edit.text;
    done = edit.end;
  }
  return text + source.toString("utf8", done);
}

/**
 * Adds marks to a page, but for any with which the page would no longer compile.
 * @param {Buffer} source
 * @param {Mark[]} marks In the order of their ends.
 * @param {Site} site
 * @param {(text: string) => boolean} isValid
 */
function splice(source, marks, site, isValid) {
  const bytes = source.toString("latin1");
  let kept = marks.filter((mark) => editsOf(bytes, mark, site).length > 0);
  if (site.isMDX && !isValid(write(source, kept, site)) && isValid(String(source))) {
    kept = kept.reduce((fitting, mark) => (isValid(write(source, [...fitting, mark], site)) ? [...fitting, mark] : fitting), /** @type {Mark[]} */ ([]));
  }
  return { text: write(source, kept, site), leftOut: marks.filter((mark) => !kept.includes(mark)) };
}

module.exports = { splice };
