// The live preview, as an author meets it.
import assert from "node:assert/strict";
import { cpSync, renameSync, rmSync, symlinkSync } from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";

import { assertAccessible, assertFits, fixture, folderOf, launch, phone, save, serve, visit } from "./harness.js";
import { answered, deployment, editManifests, field, pageOf, rowsOf, run, weighted, withCommands } from "./playground.js";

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
  const page = await visit(t, browser, served.url, { expected: /ERR_|docproof\/events/ });
  assert.match(await page.locator(".finding.warning").innerText(), /front matter cannot be read/);

  save(project, "content/app.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndate: {}\n");
  await page.getByRole("alert").getByText("content/app.yaml:4").waitFor();
  served.close();
  await page.getByRole("alert").getByText("has stopped").waitFor();
});

/**
 * Serves a page with one verified table.
 * @param {import("./harness.js").TestContext} t
 * @param {string} [more] Text for the end of the page.
 */
async function visitTable(t, more = "") {
  const text = pageOf(weighted(2, 1) + deployment("web", 6)) + more;
  const project = folderOf({ "content/index.md": text, "content/app.yaml": deployment("app", 1) });
  const served = await serve(project);
  t.after(served.close);
  const page = await visit(t, browser, served.url, { expected: /ERR_|docproof\/events/ });
  await page.locator(".card.verified").waitFor();
  return { text, project, served, page };
}

test("under a card, what the reader wrote last wins, and an override is shown as one", async (t) => {
  const { page } = await visitTable(t);
  const card = answered(page);
  const shows = (/** @type {string} */ row) => card.getByRole("row", { name: row, exact: true }).waitFor();
  await page.getByRole("button", { name: "Edit and run" }).click();
  await card.getByText('The field Replicas overrides "replicas: 6" of Deployment/web with 3, 6.').waitFor();

  await editManifests(page, "weight: 1", "weight: 4");
  await shows("3 1 2");
  await editManifests(page, "replicas: 6", "replicas: 9");
  await shows("9 3 6");
  assert.equal((await rowsOf(card)).length, 2);
  assert.equal(await card.locator(".override").count(), 0);
  assert.equal(await field(page, "Replicas").inputValue(), "");

  await field(page, "Replicas").fill("12");
  await shows("12 4 8");
  await card.getByRole("button", { name: "Follow the manifests" }).click();
  await shows("9 3 6");

  await editManifests(page, "- c2", "- north");
  await shows("replicas c1 north");
});

test("the playground's prefilled count is no error for a ConfigMap or for two workloads", async (t) => {
  const configMap = `${weighted(1).replace("apps/v1, kind: Deployment", "v1, kind: ConfigMap")}---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\n`;
  const two = weighted(2, 1).replace(", name: web}]", "}]") + deployment("web", 3) + deployment("api", 6);
  for (const [manifests, wanted] of /** @type {const} */ ([[configMap, /Where ConfigMap\/web lands[^]*yes/], [two, /Deployment\/api: 4 on c1, 2 on c2/]])) {
    const page = await visit(t, browser, `${preview.url}playground/`);
    assert.match(await (await run(page, { Manifests: manifests })).innerText(), wanted);
  }
});

test("the preview's playground plays pasted commands, with their own count", async (t) => {
  const page = await visit(t, browser, `${preview.url}playground/`);
  assert.match(await (await run(page, { Manifests: withCommands })).locator(".summary").innerText(), /Deployment\/web.*8 on c1, 4 on c2/);
  assert.equal(await field(page, "Replicas").inputValue(), "");
});

test("a save reloads a page with an open editor, and the edits stay with their card", async (t) => {
  const { text, project, page } = await visitTable(t);
  await page.getByRole("button", { name: "Edit and run" }).click();
  await answered(page).waitFor();
  const falsified = text.replace("weight: 2", "weight: 5");
  save(project, "content/index.md", falsified);
  await page.locator(".card.failed").waitFor();
  await answered(page).getByRole("row", { name: "6 5 1" }).waitFor();

  await field(page, "Replicas").fill("12");
  save(project, "content/index.md", `${pageOf(weighted(4, 2))}\n#${falsified}`);
  await page.locator(".card.verified").waitFor();
  await page.locator(".card.failed + div").getByRole("row", { name: "12 10 2" }).waitFor();

  save(project, "content/index.md", `${pageOf(weighted(4, 2))}\n#${text}`);
  await page.getByText("The page's example has changed").waitFor();
  assert.equal(await field(page, "Replicas").inputValue(), "12");
});

test("a save reloads the playground, with its example", async (t) => {
  const { project, served, page } = await visitTable(t);
  await page.goto(`${served.url}playground/`);
  await run(page, { Replicas: "7" });
  save(project, "docproof.yaml", "site: {title: Renamed}\n");
  await page.getByRole("link", { name: "Renamed" }).first().waitFor();
  assert.equal(await field(page, "Replicas").inputValue(), "7");
});

test("live reload outlasts a link that is a download, and the browser's Stop", async (t) => {
  const { text, project, page } = await visitTable(t, "\n[The app](app.yaml)\n");
  await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "The app" }).click({ noWaitAfter: true })]);
  save(project, "content/index.md", text.replace("weight: 2", "weight: 5"));
  await page.locator(".card.failed").waitFor();

  await page.waitForLoadState();
  await page.evaluate(() => stop());
  save(project, "content/index.md", text);
  await page.locator(".card.verified").waitFor();
});

test("a page that may be out of date says so, and calls nothing verified", async (t) => {
  const { project, served, page } = await visitTable(t);
  const assertWithdrawn = async () => {
    await page.locator(".card").getByText("Out of date").waitFor();
    assert.doesNotMatch(await page.locator("main").innerText(), /verified/i);
    assert.equal(await page.locator("main .verified").count(), 0);
  };
  save(project, "docproof.yaml", "site: {titel: Mistyped}\n");
  await assertWithdrawn();
  rmSync(path.join(project, "docproof.yaml"));
  await page.locator(".card.verified").waitFor();

  served.close();
  await assertWithdrawn();
  await page.getByRole("alert").getByText("has stopped").waitFor();
  await assertAccessible(page);
  const again = await serve(project, "--port", new URL(served.url).port);
  t.after(again.close);
  await page.locator(".card.verified").waitFor();
});

test("a configuration that is made after the start counts, when the preview is run from elsewhere", async (t) => {
  const project = folderOf({ "site/docs/index.md": "# One\n" });
  const served = await serve(folderOf({}), path.join(project, "site/docs"));
  t.after(served.close);
  const page = await visit(t, browser, served.url);
  for (const [folder, title] of [[".", "Outer"], ["site/docs", "Inner"]]) {
    save(project, `${folder}/docproof.yaml`, `site: {title: ${title}}\n`);
    await page.getByRole("link", { name: title }).first().waitFor();
  }
  rmSync(path.join(project, "site/docs/docproof.yaml"));
  await page.getByRole("link", { name: "Outer" }).first().waitFor();
});
