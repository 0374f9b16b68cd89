/** @typedef {{start: number, end: number, position: "replace" | "below" | "inline", html: string, files?: string[]}} Mark */

/**
 * Writes a mark as one line that Markdown leaves alone, also in a table's cell.
 * @param {Mark} mark
 * @param {{baseUrl: string, isMDX: boolean}} site
 */
function elementOf({ position, html }, { baseUrl, isMDX }) {
  const tag = position === "inline" ? "span" : "div";
  const linked = html.replaceAll('href="/docproof-base/', () => `href="${baseUrl}`);
  const inner = tag === "div" ? `<div class="prose">${linked}</div>` : linked;
  if (!isMDX) return `<${tag} class="docproof">${inner.replace(/\s*\n\s*/g, " ").replaceAll("|", "&#124;")}</${tag}>`;
  const literal = JSON.stringify(inner).replace(/[|`<>{}]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`);
  return `<${tag} className="docproof" dangerouslySetInnerHTML={{__html: ${literal}}} />`;
}

/**
 * @param {Buffer} source
 * @param {Mark[]} marks In the order of their ends.
 * @param {{baseUrl: string, isMDX: boolean}} site
 */
function splice(source, marks, site) {
  let text = "";
  let done = 0;
  for (const mark of marks) {
    const element = elementOf(mark, site);
    // A new line stays in the same list or quote.
    const lineStart = mark.start && source.lastIndexOf("\n", mark.start - 1) + 1;
    const lineBreak = `\n${source.toString("utf8", lineStart, mark.start).replace("\ufeff", "").replace(/[^>\t]/g, " ")}`;
    if (mark.position === "replace" && mark.start >= done) {
      text += source.toString("utf8", done, mark.start) + lineBreak + element + lineBreak;
    } else {
      text += source.toString("utf8", done, mark.end) + (mark.position === "inline" ? element : lineBreak + lineBreak + element + lineBreak);
    }
    done = mark.end;
  }
  return text + source.toString("utf8", done);
}

module.exports = { splice };
