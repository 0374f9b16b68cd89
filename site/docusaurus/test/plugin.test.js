// The packed plugin on a real Docusaurus site, with a version and a translation.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";

import { assertFits, docproof, folderOf, host, hostBuilt, launch, phone, repository, save, visit } from "../../test/harness.js";
import { authorsWords, markedPages } from "../../test/marked.js";

const here = path.dirname(fileURLToPath(import.meta.url));
const policy = (/** @type {number} */ weight) => `\`\`\`yaml at=spec.placement
replicaScheduling:
  weightPreference:
    staticWeightList:
      - {targetCluster: {clusterNames: [east]}, weight: ${weight}}
      - {targetCluster: {clusterNames: [west]}, weight: 1}
\`\`\`
`;
const table = "{/* docproof placement */}\n\n| replicas | east | west |\n|---|---|---|\n| 3 | 2 | 1 |\n";
const weights = `# Weights 权重\n\n${policy(2)}\n${table}\nIt is \`Divided\`{/* docproof scheduling-type */}. See [the list](list.md).\n`;
const used = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {colour: red}\n";
const imported = `# Imported

import CodeBlock from "@theme/CodeBlock";
import Tabs from "@theme/Tabs";
import TabItem from "@theme/TabItem";
import Imported from "!!raw-loader!@site/examples/map.yaml";

<CodeBlock language="yaml">{Imported}</CodeBlock>

<Tabs>
  <TabItem value="one"><CodeBlock language="yaml">{Imported}</CodeBlock></TabItem>
  <TabItem value="two">
    <CodeBlock language="yaml">
      {require("!!raw-loader!../examples/map.yaml").default}
    </CodeBlock>
  </TabItem>
</Tabs>
`;

/** @type {import("../../test/harness.js").Browser} */
let browser;
/** @type {import("../../test/harness.js").Hosted} */
let site;
/** @type {Record<string, import("../../test/harness.js").Hosted>} */
const builds = {};
let root = "";
let log = "";

/**
 * Builds the site as `npm run build` does, and hosts it.
 * @param {string} name
 * @param {string[]} flags
 */
function build(name, ...flags) {
  const built = spawnSync(process.execPath, [path.join(here, "node_modules/@docusaurus/core/bin/docusaurus.mjs"), "build", "--out-dir", name, ...flags], {
    cwd: root,
    encoding: "utf8",
    env: { ...process.env, BUILD: name, NO_UPDATE_NOTIFIER: "1", DOCUSAURUS_NO_PERSISTENT_CACHE: "true" },
  });
  log += built.stdout + built.stderr;
  assert.equal(built.status, 0, log);
  return host(path.join(root, name));
}

before(async () => {
  root = folderOf({
    ...markedPages,
    "docproof.yaml": "content: [docs, versioned_docs, i18n]\n",
    "package.json": "{}",
    "docusaurus.config.js": `module.exports = {
      title: "Fleet", url: "https://example.com", baseUrl: "/sub/", trailingSlash: true, onBrokenLinks: "ignore",
      future: process.env.BUILD === "faster" ? {v4: {removeLegacyPostBuildHeadAttribute: true}, faster: true} : {},
      i18n: {defaultLocale: "en", locales: ["en", "zh"]},
      themes: ["@docusaurus/theme-classic"], themeConfig: {colorMode: {respectPrefersColorScheme: true}},
      plugins: ["@docusaurus/plugin-content-docs", "docusaurus-plugin-docproof"],
    };`,
    "versions.json": '["v1"]',
    "used.yaml": used,
    "docs/weights.md": weights,
    "docs/list.md": `# List\n\n1. Apply this:\n\n${policy(3).replace(/^(?=.)/gm, "   ")}\n2. Then look.\n`,
    "docs/plain.md": `---\nmdx:\n  format: md\n---\n${weights.replaceAll("{/*", "<!--").replaceAll("*/}", "-->")}`,
    "examples/map.yaml": used,
    "docs/imported.mdx": imported,
    "docs/edited.md": weights,
    "docs/using.md": "It is `red`{/* docproof value {use: used.yaml, field: data.colour} */}.\n",
    "versioned_docs/version-v1/weights.md": `# Old weights\n\n${policy(1)}\n${table.replace("| 3 |", "| 4 |")}`,
    "i18n/zh/docusaurus-plugin-content-docs/current/weights.md": `# 权重\n\n${policy(2)}\n${table}`.replaceAll("\n", "\r\n"),
  });
  assert.equal(spawnSync(docproof, ["export", "--out", "docproof-export"], { cwd: root }).status, 1, "the old version's table is wrong");
  save(root, "docs/edited.md", weights.replace("weight: 2", "weight: 9"));
  save(root, "used.yaml", used.replace("red", "blue"));

  const installed = path.join(root, "node_modules", "docusaurus-plugin-docproof");
  mkdirSync(installed, { recursive: true });
  for (const name of readdirSync(path.join(here, "node_modules")).filter((name) => !name.startsWith("."))) {
    symlinkSync(path.join(here, "node_modules", name), path.join(root, "node_modules", name));
  }
  const archive = execFileSync("npm", ["pack", "--silent", path.dirname(here)], { cwd: root, encoding: "utf8" }).trim();
  execFileSync("tar", ["-xzf", archive, "-C", installed, "--strip-components=1"], { cwd: root });
  // The default build takes long for each language.
  builds.default = await build("default", "--locale", "en");
  site = builds.faster = await build("faster");
  browser = await launch();
});
after(async () => {
  await browser?.close();
  for (const hosted of Object.values(builds)) hosted.close();
});

test("the export follows its published schema", () => {
  const Ajv = createRequire(import.meta.url)("ajv");
  const validate = new Ajv().compile(JSON.parse(readFileSync(path.join(repository, "content/export.schema.json"), "utf8")));
  const folder = path.join(root, "docproof-export");
  const files = ["index.json", ...readdirSync(path.join(folder, "pages")).map((name) => `pages/${name}`)];
  assert.equal(files.length, 9 + Object.keys(markedPages).length);
  for (const file of files) assert.ok(validate(JSON.parse(readFileSync(path.join(folder, file), "utf8"))), JSON.stringify(validate.errors));
});

for (const name of ["default", "faster"]) {
  test(`a file from raw-loader is shown as code, with its mark: ${name}`, async (t) => {
    const page = await visit(t, browser, `${builds[name].url}docs/next/imported/`);
    await page.getByRole("tab", { name: "two" }).click();
    assert.equal(await page.locator(".theme-code-block:has(.token.key) + .docproof .admitted").filter({ hasText: "Accepted" }).count(), 3);
  });
}

for (const [name, colorScheme] of /** @type {const} */ ([["default", "light"], ["default", "dark"], ["faster", "light"], ["faster", "dark"]])) {
  test(`cards work, also after client-side navigation: ${name}, ${colorScheme}`, async (t) => {
    const page = await visit(t, browser, `${builds[name].url}docs/next/weights/`, { colorScheme });
    await page.locator(".card.verified").getByRole("slider").press("Home");
    assert.deepEqual(await page.locator(".shares b").allInnerTexts(), ["1", "0"]);
    assert.equal(await page.locator("article table:visible").count(), 1, "the card takes the table's place");
    assert.equal(await page.locator("p .value.verified").count(), 1);
    const tone = await page.locator(".card .status").evaluate((status) => getComputedStyle(status).color);
    assert.equal(tone, colorScheme === "dark" ? "rgb(99, 212, 151)" : "rgb(11, 107, 58)");
    const brightness = await page.locator(".card").evaluate((card) => Number(getComputedStyle(card).backgroundColor.match(/\d+/)?.[0]));
    assert.equal(brightness < 128, colorScheme === "dark");
    const download = await fetch(new URL((await page.locator(".download").getAttribute("href")) ?? "", page.url()));
    assert.match(await download.text(), /kind: PropagationPolicy/);

    await page.evaluate(() => (document.body.dataset.same = "document"));
    await page.getByRole("link", { name: "the list" }).click();
    await page.locator("ol > li .card.computed").getByRole("slider").waitFor();
    assert.equal(await page.locator("body").getAttribute("data-same"), "document");
    assert.equal(await page.locator("article ol > li:not(.docproof li)").count(), 2);
    await page.goBack();
    await page.locator(".card.verified").getByRole("slider").waitFor();
  });
}

test("a page has the reasons, errors and warnings that it has in docproof's own theme", async (t) => {
  const themed = await hostBuilt(folderOf({ ...markedPages, "docproof.yaml": "content: [docs]\nsite: {playground: false}\n" }), { status: 1, flags: ["--keep-going"] });
  t.after(themed.close);
  const own = await visit(t, browser, themed.url);
  const page = await visit(t, browser, `${builds.default.url}docs/next/prose/`, { viewport: phone });
  const said = async (/** @type {import("../../test/harness.js").Page} */ on) => {
    const texts = await on.locator(".finding > p, .finding dd, .missing samp, .caption, .card-notes, .hint, .node").evaluateAll((all) => all.map((one) => one.ariaLabel ?? one.textContent));
    return texts.map((text) => text?.replace(/\s+/g, " ")).sort();
  };
  for (const name of Object.keys(markedPages).map((file) => path.basename(file, ".md"))) {
    await own.goto(`${themed.url}${name}/`);
    await page.goto(`${builds.default.url}docs/next/${name}/`);
    assert.notDeepEqual(await said(own), []);
    assert.deepEqual(await said(page), await said(own), name);
    assert.doesNotMatch(await page.locator("article").innerText(), authorsWords, name);
    await assertFits(page);
  }
  await page.goto(`${builds.default.url}docs/next/warned/`);
  assert.match(await page.locator("article ol > li").first().innerText(), /has no field spec\.placement\.clusterAfinity/);
  assert.equal(await page.locator(".theme-code-block + .docproof .finding .printed").innerText(), "karmada-scheduler --no-such-flag=1");
});

for (const [name, start] of [["default", "docs/next/weights/"], ["faster", "zh/docs/next/list/"]]) {
  test(`a card can be edited and run after client-side navigation: ${name}`, async (t) => {
    const page = await visit(t, browser, builds[name].url + start);
    await page.locator(".slider input").waitFor();
    assert.equal(await page.getByRole("button", { name: "Edit and run" }).count(), 1);
    await page.evaluate(() => (document.body.dataset.same = "document"));
    await page.locator(".menu").getByRole("link", { name: "Warned" }).click();
    await page.locator(".card.failed").getByRole("button", { name: "Edit and run" }).click();
    const lastRow = page.locator(".answer:not([aria-busy]) .actual tbody tr:last-child");
    await lastRow.filter({ hasText: "642" }).waitFor({ timeout: 120_000 });
    const manifests = page.getByRole("textbox", { name: "Manifests" });
    await manifests.fill((await manifests.inputValue()).replace("weight: 2", "weight: 5"));
    await lastRow.filter({ hasText: "651" }).waitFor();
    assert.equal(await page.locator(".editor").getByText(/playground|Copy link/).count(), 0, "this site has no playground to link to");

    // Docusaurus renders the page again for each of these.
    await page.locator(".table-of-contents").getByRole("link", { name: "Rows" }).click();
    await page.locator(".navbar button[class*=toggleButton]").click();
    await page.setViewportSize(phone);
    await page.locator(".theme-doc-toc-desktop").waitFor({ state: "detached" });
    assert.equal(await lastRow.textContent(), "651");
    await assertFits(page);
    assert.equal(await page.locator("body").getAttribute("data-same"), "document");
  });
}

test("a version, a translation and a page in plain Markdown have their own results, with no script", async (t) => {
  const page = await visit(t, browser, `${site.url}docs/weights/`, { javaScriptEnabled: false, viewport: phone });
  assert.match(await page.locator(".card.failed").innerText(), /Not verified[^]*west is 2, not 1/);
  for (const address of ["zh/docs/next/weights/", "docs/next/plain/"]) {
    await page.goto(site.url + address);
    assert.ok(await page.locator(".card.verified .chart").isVisible(), address);
  }
  await assertFits(page);
});

test("a page has no marks once it has changed, or a file that it uses has", async (t) => {
  const page = await visit(t, browser, site.url + "docs/next/edited/");
  assert.equal(await page.locator("article table").count(), 1);
  assert.equal(await page.locator(".docproof").count(), 0);
  await page.goto(`${site.url}docs/next/using/`);
  assert.equal(await page.locator(".docproof").count(), 0);
  assert.match(log, /using\.md is shown without marks, since used\.yaml has changed/);
});
