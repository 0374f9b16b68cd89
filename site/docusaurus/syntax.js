// Tells whether a page is well-formed MDX, with the parser that Docusaurus uses.
const { pathToFileURL } = require("node:url");

/** What Docusaurus takes out of a page before it is parsed, or reads with a plugin of its own. */
const extensions = [
  /^\ufeff?---\r?\n[^]*?\n---/,
  /<!--(?:(?!\n[ \t>]*(?:```|~~~))[^])*?-->/g,
  /\{#[^\s{}]+\}(?=[ \t]*\r?$)/gm,
  /(?<=^[ \t>]*:::.*)\{.*\}(?=[ \t]*\r?$)/gm,
  /\$\$[^`]*?\$\$/g,
];
const wrapped = /^(`{3,4})mdx-code-block\r?\n([^]*?)\n\1/gm;

/** @returns {Promise<(text: string) => boolean>} */
async function loadValidator() {
  /** @type {{createProcessor: () => {parse: (text: string) => unknown}}} */
  const { createProcessor } = await import(pathToFileURL(require.resolve("@mdx-js/mdx")).href);
  const processor = createProcessor();
  return (text) => {
    try {
      processor.parse(extensions.reduce((rest, pattern) => rest.replace(pattern, ""), text.replace(wrapped, "$2")));
      return true;
    } catch {
      return false;
    }
  };
}

module.exports = { loadValidator };
