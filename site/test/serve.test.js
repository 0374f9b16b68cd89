// The live preview, as an author meets it.
import assert from "node:assert/strict";
import { cpSync, renameSync, symlinkSync } from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";

import { assertAccessible, assertFits, fixture, folderOf, launch, phone, save, serve, visit } from "./harness.js";

/** @type {import("./harness.js").Browser} */
let browser;
/** @type {import("./harness.js").Hosted} */
let preview;
const root = folderOf({}, fixture);
before(async () => {
  preview = await serve(root);
  browser = await launch();
});
after(async () => {
  await browser?.close();
  preview?.close();
});

test("a save reloads the page and shows findings in place", async (t) => {
  const page = await visit(t, browser, preview.url);
  save(root, "content/index.md", "# Edited\n\nA [link](gone.md).\n");
  await page.getByRole("heading", { name: "Edited" }).waitFor();
  assert.match(await page.locator(".finding.warning").innerText(), /gone\.md/);

  save(root, "docproof.yaml", "site: {titel: Mistyped}\n");
  await page.getByRole("alert").getByText("titel").waitFor();
  save(root, "docproof.yaml", "site: {title: Mended}\n");
  await page.getByRole("link", { name: "Mended" }).first().waitFor();
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("the playground explains pasted YAML, and says what is wrong with it", async (t) => {
  const page = await visit(t, browser, `${preview.url}playground/`, { viewport: phone });
  const answer = page.locator(".answer");
  await page.getByRole("textbox", { name: "Replicas", exact: true }).fill("9");
  await page.getByRole("button", { name: "Run" }).click();
  await answer.getByRole("row", { name: "9 6 3" }).waitFor();
  await assertAccessible(page);
  await assertFits(page);

  await page.getByLabel("Manifests").fill("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n<img src=x onerror=alert(1)//: 1\n");
  await page.getByRole("textbox", { name: "Replicas", exact: true }).fill("");
  await page.keyboard.press("Control+Enter");
  await answer.getByText(/unknown field[^]*<img src=x/).waitFor();
  assert.equal(await answer.locator("img").count(), 0);
});

test("the preview follows moved folders, links, images and new CRDs, when it is run from elsewhere", async (t) => {
  const widget = "```yaml\napiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\nspec: {size: large}\n```\n";
  const project = folderOf({
    "docproof.yaml": "content: [docs]\ncrds: [config/*.yaml]\nsite: {title: Elsewhere}\n",
    "config/none.yaml": "",
    "shared/linked.md": "# Linked\n",
    "docs/g/h/a.md": `# One\n\n![map](../../../images/map.svg)\n\n${widget}`,
  });
  symlinkSync("../shared/linked.md", path.join(project, "docs/linked.md"));
  const served = await serve(folderOf({}), path.join(project, "docs"));
  t.after(served.close);
  const page = await visit(t, browser, `${served.url}g/h/a/`);
  assert.match(await page.title(), /Elsewhere/);

  save(project, "images/map.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>');
  await page.getByRole("img", { name: "map" }).waitFor();

  const schema = { type: "object", properties: { spec: { type: "object", properties: { size: { type: "integer" } } } } };
  const spec = { group: "example.com", scope: "Namespaced", names: { kind: "Widget", plural: "widgets" }, versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: schema } }] };
  save(project, "config/widget.yaml", JSON.stringify({ apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition", metadata: { name: "widgets.example.com" }, spec }));
  await page.locator(".finding.error", { hasText: "size" }).waitFor();

  renameSync(path.join(project, "docs/g"), path.join(project, "docs/g-old"));
  cpSync(path.join(project, "docs/g-old"), path.join(project, "docs/g"), { recursive: true });
  await page.getByRole("link", { name: "G old" }).first().waitFor();
  save(project, "docs/g/h/a.md", "# Two\n");
  await page.getByRole("heading", { name: "Two" }).waitFor();

  save(project, "shared/linked.md", "# Relinked\n");
  await page.getByRole("link", { name: "Relinked" }).first().waitFor();
});

test("the preview shows broken front matter, errors that belong to no page, and that it has stopped", async (t) => {
  const project = folderOf({ "content/index.md": "---\ntitle: A: b\n---\nText\n" });
  const served = await serve(project);
  t.after(served.close);
  const page = await visit(t, browser, served.url, { expected: /ERR_/ });
  assert.match(await page.locator(".finding.warning").innerText(), /front matter cannot be read/);

  save(project, "content/app.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndate: {}\n");
  await page.getByRole("alert").getByText("content/app.yaml:4").waitFor();
  served.close();
  await page.getByRole("alert").getByText("has stopped").waitFor();
});
