// The engine in a reader's browser, on a static host.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { assertAccessible, assertFits, focused, folderOf, hostBuilt, launch, phone, repository, serve, visit } from "./harness.js";
import { answered, barsOf, deployment, field, guideCards, openExample, pageOf, rowsOf, run, weighted, withCommands } from "./playground.js";

/** @typedef {import("./harness.js").Page} Page */

/** @type {import("./harness.js").Browser} */
let browser;
/** @type {import("./harness.js").Hosted} */
let site;
before(async () => {
  site = await hostBuilt(repository);
  browser = await launch();
});
after(async () => {
  await browser?.close();
  site?.close();
});

const withLua = (/** @type {string} */ body) => `${weighted(1, 1)}---
apiVersion: config.karmada.io/v1alpha1
kind: ResourceInterpreterCustomization
metadata: {name: count}
spec:
  target: {apiVersion: apps/v1, kind: Deployment}
  customizations:
    replicaResource:
      luaScript: "function GetReplicas(obj) ${body} end"
`;

/** Lists the requests for the engine and its worker from now on. */
function engineRequests(/** @type {Page} */ page) {
  /** @type {string[]} */
  const requests = [];
  page.context().on("request", (request) => /\/(engine|worker)\.\w+\.\w+$/.test(request.url()) && requests.push(request.url()));
  return requests;
}

test("a reader edits a card's example, and shares it by a link", async (t) => {
  const page = await visit(t, browser, `${site.url}guide/`, { permissions: ["clipboard-read", "clipboard-write"] });
  const requests = engineRequests(page);
  await page.goto(`${site.url}guide/weights/`, { waitUntil: "networkidle" });
  assert.deepEqual(requests, [], "nothing loads before a click");

  await page.getByRole("button", { name: "Edit and run" }).first().click();
  await page.getByRole("progressbar").waitFor();
  await answered(page).waitFor();
  const sizes = await Promise.all(requests.map(async (url) => (await (await fetch(url)).arrayBuffer()).byteLength));
  assert.equal(sizes.length, 2);
  assert.ok(sizes[0] + sizes[1] <= 25e6, `${sizes} bytes`);

  /** @type {string[]} */
  const sent = [];
  page.context().on("request", (request) => sent.push(request.url()));
  await field(page, "Manifests").fill(weighted(5, 3, 1));
  await field(page, "Clusters").fill("");
  await field(page, "Replicas").fill("10");
  await answered(page).getByRole("row", { name: "10 6 3 1" }).waitFor();
  assert.deepEqual(await answered(page).locator(".bar span").allInnerTexts(), ["6", "3", "1"]);
  assert.match(await answered(page).locator(".why").innerText(), /weight/);
  assert.deepEqual(sent, [], "nothing leaves the browser");
  await assertAccessible(page);

  await page.getByRole("button", { name: "Copy link" }).click();
  await page.getByText("The link is copied.").waitFor();
  requests.length = 0;
  await page.goto(await page.evaluate(() => navigator.clipboard.readText()), { waitUntil: "networkidle" });
  assert.equal(await field(page, "Manifests").inputValue(), weighted(5, 3, 1));
  assert.deepEqual(requests, [], "a link runs nothing");
  await page.context().route(/engine\.\w+\.bin$/, (route) => route.abort());
  assert.deepEqual(await rowsOf(await run(page, {})), ["replicas c1 c2 c3", "10 6 3 1"], "the engine is kept");
});

test("every placement example of the guide gives what the native engine gives, and what its card shows", async (t) => {
  const native = await serve(folderOf({ "content/index.md": "# Empty\n" }));
  t.after(native.close);
  const page = await visit(t, browser, `${site.url}guide/`);
  const cards = await guideCards(page, site.url);
  for (const { where, example, cannotRun } of cards) assert.equal(example === undefined, cannotRun, `${where}: only cards of nodes or of another release have no editor`);
  const editable = cards.filter(({ example }) => example !== undefined);
  assert.ok(editable.length > 40, `${editable.length} cards`);

  // The page's worker is watched, so that whole answers can be compared.
  await page.addInitScript(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (/** @type {string} */ message) {
      this.addEventListener("message", ({ data }) => data.answer && (document.body.dataset.answer = JSON.stringify(data.answer)), { once: message.startsWith("{") });
      postMessage.call(this, message);
    };
  });
  await page.goto(`${site.url}playground/`);
  for (const { where, example = "", bars } of editable) {
    await openExample(page, example);
    const card = await run(page, {});
    const wanted = await fetch(`${native.url}docproof/explain`, { method: "POST", headers: { "Content-Type": "application/json" }, body: example });
    assert.deepEqual(JSON.parse((await page.locator("body").getAttribute("data-answer")) ?? ""), await wanted.json(), where);
    assert.deepEqual(await barsOf(card), bars, where);
  }
  t.diagnostic(`${editable.length} examples`);
});

for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
  test(`errors name their cause, and what a reader types stays text: ${colorScheme}`, async (t) => {
    const page = await visit(t, browser, `${site.url}playground/#example=eJyr`, { colorScheme, viewport: phone });
    assert.match(await page.getByRole("alert").innerText(), /cut short/);
    assert.equal((await rowsOf(await run(page, {}))).at(-1), "6 4 2");
    await assertAccessible(page);
    await assertFits(page);

    const card = await run(page, { Manifests: weighted(1, 0) });
    assert.match(await card.innerText(), /greater than or equal to 1/);
    await card.getByRole("button", { name: "Line 11" }).click();
    assert.match(await page.evaluate(() => String(getSelection())), /weight: 0/);
    await assertAccessible(page);

    assert.match(await (await run(page, { Manifests: `${weighted(1)}<img src=x onerror=alert(1)//: 1\n` })).innerText(), /<img src=x/);
    assert.equal(await card.locator("img").count(), 0);

    const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {containers: [{name: c, image: x}]}\n";
    assert.match(await (await run(page, { Replicas: "", Manifests: `${pod}---\napiVersion: v1\nkind: Node\nmetadata: {name: n1}\n` })).innerText(), /kube-scheduler does not run in a browser/);
  });
}

test("Lua runs, a runaway script is stopped, and the next example is answered", async (t) => {
  const page = await visit(t, browser, `${site.url}playground/`);
  assert.equal((await rowsOf(await run(page, { Replicas: "", Manifests: withLua("return 8, nil") }))).at(-1), "8 4 4");

  // Karmada's own limit on a script's time cannot interrupt a loop here.
  const endless = withLua("while true do end");
  assert.match(await (await run(page, { Manifests: endless })).innerText(), /ran for more than 10 seconds/);
  assert.match(await (await run(page, { Manifests: withLua("local s = 'x' while true do s = s .. s end") })).innerText(), /out of memory|ran for more than/);

  await field(page, "Manifests").fill(endless);
  await page.getByText("Running…").waitFor();
  await page.getByRole("button", { name: "Stop" }).click();
  assert.match(await answered(page).innerText(), /Stopped/);
  assert.equal((await rowsOf(await run(page, { Replicas: "4", Manifests: weighted(3, 1) }))).at(-1), "4 3 1");
});

test("a pasted report gets its own answer, and not that of the prefilled fields", async (t) => {
  const page = await visit(t, browser, `${site.url}playground/`, { viewport: phone });
  const dynamic = weighted().replace("staticWeightList:", "dynamicWeight: AvailableReplicas");
  const cluster = `apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: small}
spec: {syncMode: Pull}
status: {resourceSummary: {allocatable: {cpu: 8, memory: 64Gi, pods: 110}}}
`;
  const report = `My ten replicas never start.\n\n\`\`\`yaml\n${dynamic}${deployment("web", 10)}---\n${cluster}\`\`\`\n\nWhy not?\n`;
  await field(page, "Manifests").fill(report);
  // The address must hold the same question, though nothing has run yet.
  await page.waitForURL(/#example=/);
  await page.reload();
  const card = await run(page, {});
  assert.equal((await rowsOf(card)).length, 2);
  assert.match(await card.innerText(), /available replicas 8 are not enough/);
  assert.equal(await field(page, "Replicas").inputValue(), "");
  await assertAccessible(page);
  await assertFits(page);

  await page.getByRole("button", { name: "Put it back" }).click();
  await card.getByText('overrides "replicas: 10" of Deployment/web with 1..6').waitFor();
  assert.equal((await rowsOf(card)).length, 7);
  await assertAccessible(page);

  const alone = await run(page, { Manifests: deployment("api", 2) });
  assert.match(await alone.locator(".summary").innerText(), /Deployment\/api[^]*no (Propagation)?policy/i);
});

test("labels between pasted manifests are prose, and pasted commands are said not to have run", async (t) => {
  const page = await visit(t, browser, `${site.url}playground/`);
  const labelled = await run(page, { Manifests: `deployment:\n${deployment("web", 9).replace("---\n", "")}\npolicy:\n${weighted(2, 1)}` });
  assert.deepEqual(await rowsOf(labelled), ["replicas c1 c2", "9 6 3"]);
  assert.equal(await labelled.locator(".card-notes").count(), 0);

  const commanded = await run(page, { Manifests: withCommands });
  assert.match(await commanded.locator(".summary").innerText(), /not run, so this answer is for the manifests alone/);
});

test("edits under a card outlast Back and a reload, and load no engine by themselves", async (t) => {
  const page = await visit(t, browser, `${site.url}guide/weights/`);
  await page.getByRole("button", { name: "Edit and run" }).nth(1).click();
  await answered(page).waitFor();
  const original = await field(page, "Manifests").inputValue();
  await field(page, "Manifests").fill(`# mine\n${original}`);
  await page.getByRole("link", { name: "Open in the playground" }).click();
  await page.getByRole("heading", { name: "Playground" }).waitFor();
  await page.goBack();
  assert.equal(await field(page, "Manifests").inputValue(), `# mine\n${original}`);

  const requests = engineRequests(page);
  await page.reload({ waitUntil: "networkidle" });
  assert.equal(await field(page, "Manifests").inputValue(), `# mine\n${original}`);
  assert.equal(await page.getByRole("button", { name: "Edit and run" }).nth(1).getAttribute("aria-expanded"), "true");
  assert.deepEqual(requests, []);

  await page.getByRole("button", { name: "Start again" }).click();
  await answered(page).waitFor();
  assert.equal(await field(page, "Manifests").inputValue(), original);
});

test("the playground keeps the reader's language, and the example in its address", async (t) => {
  const text = pageOf(weighted(2, 1));
  const editions = "[{content: en, version: v2, language: en}, {content: zh, version: v2, language: zh}, {content: zh-old, version: v1, language: zh}]";
  const translated = await hostBuilt(folderOf({ "docproof.yaml": `content: [en, zh, zh-old]\nsite: {editions: ${editions}}\n`, "en/index.md": text, "zh/index.md": text, "zh-old/index.md": text }));
  t.after(translated.close);
  const page = await visit(t, browser, `${translated.url}zh/v1/`);
  await page.getByRole("navigation", { name: "Sections" }).getByRole("link", { name: "Playground" }).click();
  await page.waitForURL(`${translated.url}zh/playground/`);
  assert.equal(await page.locator("html").getAttribute("lang"), "zh");

  await field(page, "Replicas").fill("7");
  await page.waitForURL(/zh\/playground\/#example=/);
  const address = page.url();
  await page.getByRole("link", { name: "Skip to the content" }).press("Enter");
  assert.ok(await focused(page.locator("main")));
  assert.equal(await page.evaluate(() => location.href), address);

  await page.locator(".switcher summary", { hasText: "Language" }).click();
  await page.getByRole("link", { name: "English" }).click();
  await page.waitForURL(address.replace("/zh/", "/"));
  assert.equal(await field(page, "Replicas").inputValue(), "7");
});

test("a download is the YAML that its page shows", async (t) => {
  const page = await visit(t, browser, `${site.url}guide/capacity/#gpus`);
  const card = page.locator(".card", { hasText: "Job/train" });
  const [download] = await Promise.all([page.waitForEvent("download"), card.getByRole("link", { name: "Download YAML" }).click()]);
  assert.match(await page.locator(".manifest", { hasText: "kind: Job" }).innerText(), /parallelism: 3\n/);
  assert.match(await (await fetch(download.url())).text(), /^ {2}parallelism: 3$/m);
  assert.match(await card.locator(".inputs").innerText(), /parallelism 3, run with 3, 4/);
});

test("a download that fails is reported, and can be tried again", async (t) => {
  const page = await visit(t, browser, `${site.url}playground/`, { expected: /503/ });
  await page.context().route(/engine\.\w+\.bin$/, (route) => route.fulfill({ status: 503 }), { times: 1 });
  assert.match(await (await run(page, {})).innerText(), /could not be loaded: the server answered 503/);
  assert.equal((await rowsOf(await run(page, {}))).at(-1), "6 4 2");
});

test("a site has no trace of the playground if it is turned off", async (t) => {
  const plain = await hostBuilt(folderOf({ "docproof.yaml": "site: {playground: false}\n", "content/index.md": `# One\n\n\`\`\`yaml\n${weighted(2, 1)}\`\`\`\n` }));
  t.after(plain.close);
  const page = await visit(t, browser, plain.url);
  assert.ok(await page.getByRole("link", { name: "Download YAML" }).isVisible());
  assert.doesNotMatch(await page.content(), /playground|Edit and run|data-example/i);
  assert.equal((await fetch(`${plain.url}playground/`)).status, 404);
});
