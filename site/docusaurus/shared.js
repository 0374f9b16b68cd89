// A webpack plugin that publishes the files of an export which belong to no one page: styles, scripts and the browser engine.
const { readFileSync } = require("node:fs");
const path = require("node:path");

/**
 * @template T
 * @typedef {{tap: (name: string, call: (value: T) => void) => void}} Hook
 */
/**
 * @typedef {{hooks: {processAssets: Hook<unknown>}, emitAsset: (name: string, source: unknown, info: {minimized: boolean}) => void}} Compilation
 * @typedef {{hooks: {thisCompilation: Hook<Compilation>}, webpack: {sources: {RawSource: new (content: Buffer) => unknown}}}} Compiler
 */

/** @param {string} folder */
function sharedFiles(folder) {
  const publish = (/** @type {Compiler} */ compiler, /** @type {Compilation} */ compilation) => {
    /** @type {{engine?: string[]}} */
    const { engine = [] } = JSON.parse(readFileSync(path.join(folder, "index.json"), "utf8"));
    for (const name of ["cards.css", "cards.js", ...engine.map((file) => path.basename(file))]) {
      const content = readFileSync(path.join(folder, "docproof", name));
      // Minifiers leave such a file alone. One would throw on nested rules, and another rewrite the colours for dark mode.
      compilation.emitAsset(`docproof/${name}`, new compiler.webpack.sources.RawSource(content), { minimized: true });
    }
  };
  return {
    apply(/** @type {Compiler} */ compiler) {
      compiler.hooks.thisCompilation.tap("docproof", (compilation) => compilation.hooks.processAssets.tap("docproof", () => publish(compiler, compilation)));
    },
  };
}

module.exports = { sharedFiles };
