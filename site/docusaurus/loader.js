// A webpack loader that adds a page's marks to its Markdown, if the export is of that very text.
const { createHash } = require("node:crypto");
const { readFileSync } = require("node:fs");
const path = require("node:path");

const { splice } = require("./splice.js");
const { loadValidator } = require("./syntax.js");

/**
 * @typedef {{folder: string, baseUrl: string, format: string}} Options
 * @typedef {import("./splice.js").Mark} Mark
 * @typedef {object} LoaderContext
 * @property {string} resourcePath
 * @property {() => Options} getOptions
 * @property {(file: string) => void} addDependency
 * @property {(file: string) => void} addMissingDependency
 * @property {(name: string, content: Buffer) => void} emitFile
 * @property {(warning: Error) => void} emitWarning
 */

/** @param {(string | Buffer)[]} parts */
const digest = (...parts) => parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest("hex");

/**
 * @this {LoaderContext}
 * @param {Buffer} source
 */
async function loader(source) {
  const { folder, baseUrl, format } = this.getOptions();
  const read = (/** @type {string} */ file) => {
    try {
      const content = readFileSync(file);
      this.addDependency(file);
      return content;
    } catch {
      this.addMissingDependency(file);
      return undefined;
    }
  };
  const publish = (/** @type {string} */ name) => {
    const content = name.startsWith("docproof/") && !name.includes("..") && read(path.join(folder, name));
    if (content) this.emitFile(name, content);
  };

  /** @type {{project: string, pages: Record<string, string>}} */
  const index = JSON.parse(String(read(path.join(folder, "index.json"))));
  const project = path.resolve(folder, index.project);
  const name = path.relative(project, this.resourcePath).replaceAll(path.sep, "/");
  if (!Object.hasOwn(index.pages, name)) return source;

  const exported = read(path.join(folder, "pages", `${digest(`${name}\n`, source)}.json`));
  /** @type {{reads: Record<string, string>, marks: Mark[], findings?: Omit<Mark, "position">[]} | undefined} */
  const page = exported && JSON.parse(String(exported));
  const changed = !page ? name : Object.keys(page.reads).find((file) => {
    const content = read(path.join(project, file));
    return page.reads[file] !== (content ? digest(content) : "");
  });
  if (!page || changed) {
    this.emitWarning(new Error(`docproof: ${name} is shown without marks, since ${changed} has changed. Run docproof export again.`));
    return source;
  }
  page.marks.flatMap((mark) => mark.files ?? []).forEach(publish);

  const ownFormat = String(source).match(/^\s*---\s[^]*?^mdx:\s+\{?\s*format:\s*["']?(mdx?|detect)\b/m)?.[1] ?? format;
  const isMDX = ownFormat === "mdx" || (ownFormat === "detect" && /\.mdx$/i.test(name));
  const findings = (page.findings ?? []).map((finding) => /** @type {Mark} */ ({ ...finding, position: "below" }));
  const marks = [...page.marks, ...findings].sort((a, b) => a.end - b.end);
  const { text, leftOut } = splice(source, marks, { baseUrl, isMDX }, await loadValidator());
  for (const mark of leftOut) {
    const line = source.toString("latin1", 0, mark.start).split("\n").length;
    this.emitWarning(new Error(`docproof: ${name}:${line} is shown without its mark, for which MDX has no place there.`));
  }
  return text;
}

module.exports = loader;
module.exports.raw = true;
