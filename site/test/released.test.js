// Opens the links to the playground that earlier releases wrote.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { folderOf, launch, releasedFiles, serve, visit } from "./harness.js";
import { field, rowsOf, run } from "./playground.js";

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

test("a playground link of 7d002e3 fills in every field, and gets the same answer", async (t) => {
  const files = releasedFiles("7d002e3");
  const link = new URL(files["link.txt"]);
  const page = await visit(t, browser, new URL(link.pathname + link.hash, preview.url).href);
  await page.locator(".editor").waitFor();
  const example = JSON.parse(files["link.json"]);
  const wanted = { Manifests: example.manifests, Replicas: example.replicas, Clusters: example.clusters, Arguments: example.arguments };
  for (const [name, text] of Object.entries(wanted)) assert.equal(await field(page, name).inputValue(), text, name);
  for (const { name, text } of example.files) assert.equal(await field(page, name).inputValue(), text, name);
  const rows = [1, 2, 3].flatMap((count) => [`start ${count} 0 0 no policy matches`, `apply policy.yaml ${count} ${count} ${count} scheduled`]);
  assert.deepEqual(await rowsOf(await run(page, {})), ["step replicas east west outcome", ...rows]);
});
