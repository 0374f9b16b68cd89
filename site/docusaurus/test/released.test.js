// Opens the exports that earlier releases wrote.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { folderOf, releasedFiles } from "../../test/harness.js";
import { loadFromPlugin } from "./copy.js";

const loader = loadFromPlugin("loader.js");
const { sharedFiles } = loadFromPlugin("shared.js");

test("the plugin shows every mark and download of an export of 7d002e3", async () => {
  const files = releasedFiles("7d002e3");
  const root = folderOf(files);
  const folder = path.join(root, "export");
  /** @type {Record<string, string>} */
  const emitted = {};
  const pages = Object.entries(JSON.parse(files["export/index.json"]).pages);
  assert.equal(pages.length, 2);
  for (const [name, key] of pages) {
    const context = {
      resourcePath: path.join(root, name),
      getOptions: () => ({ folder, baseUrl: "/sub/", format: "md" }),
      addDependency() {},
      addMissingDependency() {},
      emitFile: (/** @type {string} */ file, /** @type {Buffer} */ content) => (emitted[file] = String(content)),
      emitWarning: assert.fail,
    };
    const shown = String(await loader.call(context, Buffer.from(files[name])));
    for (const { id } of JSON.parse(files[`export/pages/${key}.json`]).marks) assert.ok(shown.includes(`id="${id}"`), `${name} lacks ${id}`);
  }
  const now = (/** @type {unknown} */ value) => ({ tap: (/** @type {string} */ _, /** @type {(value: unknown) => void} */ call) => call(value) });
  const compilation = { hooks: { processAssets: now({}) }, emitAsset: (/** @type {string} */ file, /** @type {Buffer} */ content) => (emitted[file] = String(content)) };
  sharedFiles(folder).apply({ hooks: { thisCompilation: now(compilation) }, webpack: { sources: { RawSource: String } } });
  for (const name of ["docproof/cards.css", "docproof/cards.js"]) assert.equal(emitted[name], files[`export/${name}`]);
  for (const name of readdirSync(path.join(folder, "docproof/examples"))) {
    assert.equal(emitted[`docproof/examples/${name}`], files[`export/docproof/examples/${name}`]);
  }
});
