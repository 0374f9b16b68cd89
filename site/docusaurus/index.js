// A Docusaurus plugin that shows the marks and cards which `docproof export` wrote.
const { createHash } = require("node:crypto");
const { existsSync, readFileSync } = require("node:fs");
const path = require("node:path");

const { sharedFiles } = require("./shared.js");

const SCHEMA_VERSION = 1;

// Docusaurus takes a rule whose test is a pattern for one that compiles MDX itself.
const isPage = (/** @type {string} */ file) => /\.mdx?$/i.test(file);

/**
 * @param {{siteDir: string, baseUrl: string, siteConfig: {markdown: {format: string}}}} context
 * @param {{path?: string}} options The export's folder, from the site's.
 */
module.exports = function docproof({ siteDir, baseUrl, siteConfig }, options) {
  const folder = path.resolve(siteDir, options.path ?? "docproof-export");
  const indexFile = path.join(folder, "index.json");
  if (!existsSync(indexFile)) throw new Error(`docproof: ${folder} holds no export. Run: docproof export --out ${path.relative(".", folder)}`);
  const { schemaVersion } = JSON.parse(readFileSync(indexFile, "utf8"));
  if (schemaVersion !== SCHEMA_VERSION) throw new Error(`docproof: this plugin reads version ${SCHEMA_VERSION} of the export, and ${indexFile} has version ${schemaVersion}.`);

  /** @type {import("./loader.js").Options} */
  const loaderOptions = { folder, baseUrl, format: siteConfig.markdown.format };
  // The script names the engine, so a browser must not keep that of an earlier export.
  const addressOf = (/** @type {string} */ name) => `${baseUrl}${name}?${createHash("sha256").update(readFileSync(path.join(folder, name))).digest("hex").slice(0, 12)}`;
  return {
    name: "docusaurus-plugin-docproof",
    configureWebpack: (/** @type {unknown} */ _config, /** @type {boolean} */ isServer) => ({
      // The marks are written into each page's Markdown just before Docusaurus compiles it.
      module: { rules: [{ test: isPage, enforce: "pre", use: [{ loader: require.resolve("./loader.js"), options: loaderOptions }] }] },
      plugins: isServer ? [] : [sharedFiles(folder)],
    }),
    injectHtmlTags: () => ({
      headTags: [
        { tagName: "link", attributes: { rel: "stylesheet", href: addressOf("docproof/cards.css") } },
        { tagName: "script", attributes: { type: "module", src: addressOf("docproof/cards.js") } },
      ],
    }),
  };
};
