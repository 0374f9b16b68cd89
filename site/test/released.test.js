// Opens what the transcripts of earlier releases hold and no command reads: an export, and a link to the playground.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { after, before, test } from "node:test";

import { folderOf, launch, repository, serve, visit } from "./harness.js";
import { field } from "./playground.js";

const loader = createRequire(import.meta.url)("../docusaurus/loader.js");

/** @type {import("./harness.js").Browser} */
let browser;
/** @type {import("./harness.js").Hosted} */
let preview;
before(async () => {
  preview = await serve(folderOf({ "content/index.md": "# Empty\n" }));
  browser = await launch();
});
after(async () => {
  await browser?.close();
  preview?.close();
});

/**
 * @param {string} release
 * @returns {Record<string, string>}
 */
function filesOf(release) {
  const transcript = readFileSync(path.join(repository, `gen/cmd/docproof/testdata/script/released-${release}.txtar`), "utf8");
  const parts = transcript.split(/^-- (.+) --\n/m);
  return Object.fromEntries(parts.flatMap((name, i) => (i % 2 ? [[name, parts[i + 1]]] : [])));
}

test("the plugin shows every mark and download of an export of 7d002e3", () => {
  const files = filesOf("7d002e3");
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
    const shown = String(loader.call(context, Buffer.from(files[name])));
    for (const { id } of JSON.parse(files[`export/pages/${key}.json`]).marks) assert.ok(shown.includes(`id="${id}"`), `${name} lacks ${id}`);
  }
  for (const name of readdirSync(path.join(folder, "docproof/examples"))) {
    assert.equal(emitted[`docproof/examples/${name}`], files[`export/docproof/examples/${name}`]);
  }
});

test("a playground link of 7d002e3 fills in every field", async (t) => {
  const files = filesOf("7d002e3");
  const link = new URL(files["link.txt"]);
  const page = await visit(t, browser, new URL(link.pathname + link.hash, preview.url).href);
  await page.locator(".editor").waitFor();
  const example = JSON.parse(files["link.json"]);
  const wanted = { Manifests: example.manifests, Replicas: example.replicas, Clusters: example.clusters, Arguments: example.arguments };
  for (const [name, text] of Object.entries(wanted)) assert.equal(await field(page, name).inputValue(), text, name);
  for (const { name, text } of example.files) assert.equal(await field(page, name).inputValue(), text, name);
});
