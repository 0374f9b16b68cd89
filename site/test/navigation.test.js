// Getting around a site that was written for Docusaurus: names, partials, switchers, search and wide pictures.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";

import { assertAccessible, assertFits, desktop, folderOf, hostBuilt, launch, phone, save, serve, visit } from "./harness.js";

const chinese = "i18n/zh/docusaurus-plugin-content-docs";
const sidebar = JSON.stringify({ docs: [{ type: "category", label: "First Steps", items: ["install/linux", "guides/weights"] }, "wide"] });
const filler = "Text.\n\n".repeat(60);
const placement = (/** @type {number} */ east) => `\`\`\`yaml at=spec.placement
replicaScheduling:
  weightPreference:
    staticWeightList:
      - {targetCluster: {clusterNames: [east]}, weight: ${east}}
      - {targetCluster: {clusterNames: [west]}, weight: 1}
\`\`\`

{/* docproof placement */}

| replicas | east | west |
|---|---|---|
| ${east + 1} | ${east} | 1 |
`;

/** @type {import("./harness.js").Browser} */
let browser;
/** @type {import("./harness.js").Hosted} */
let site;
before(async () => {
  const project = folderOf({
    "docproof.yaml": "content: [docs, versioned_docs, i18n]\n",
    "docusaurus.config.js": "module.exports = {title: 'Fleet', i18n: {defaultLocale: 'en', locales: ['en', 'zh']}};",
    "node_modules/mermaid/dist/mermaid.min.js": readFileSync(new URL("../node_modules/mermaid/dist/mermaid.min.js", import.meta.url), "utf8"),
    "sidebars.js": `module.exports = ${sidebar};`,
    "versions.json": '["v1"]',
    "versioned_sidebars/version-v1-sidebars.json": sidebar,
    "docs/01 - install/01 - linux.md": `# Linux\n\n${filler}## Upgrade\n\n${filler}`,
    "docs/guides/guides.md": "# All guides",
    "docs/guides/weights.mdx": `import Shared from "./_shared.mdx";\n\n# Weights\n\n<Shared />\n\n## Own\n\n${placement(3)}`,
    "docs/guides/_shared.mdx": `## Shared\n\nA borrowed sentence.\n\n${placement(2)}`,
    "docs/wide.md": `# Wide\n\n\`\`\`mermaid\nflowchart LR\n${[..."abcdefghij"].map((id) => `${id}[Controller ${id}]`).join(" --> ")}\n\`\`\`\n\n![Map](map.svg)\n`,
    "docs/map.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="2000" height="200"/>',
    "versioned_docs/version-v1/install/linux.md": `# Old Linux\n\n${filler}## Upgrade\n\n${filler}`,
    [`${chinese}/current.json`]: '{"sidebar.docs.category.First Steps": {"message": "入门"}}',
    [`${chinese}/current/01 - install/01 - linux.md`]: `# 安装\n\n先安装 Karmada，它会调度副本，之后可以升级。重要的是权限。\n\n${filler}## 升级 Karmada\n\n${filler}`,
    [`${chinese}/current/guides/weights.mdx`]: "# 分发策略\n\n调度器按照静态权重分配副本。",
  });
  site = await hostBuilt(project);
  browser = await launch();
});
after(async () => {
  await browser?.close();
  site?.close();
});

/**
 * @param {import("./harness.js").Page} page
 * @param {string} switcher
 * @param {string | RegExp} name
 */
async function pick(page, switcher, name) {
  const from = page.url();
  if (page.viewportSize()?.width === phone.width) await page.getByRole("button", { name: "Menu" }).click();
  await page.locator(".switcher summary", { hasText: switcher }).click();
  await page.locator(".switcher").getByRole("link", { name }).click();
  await page.waitForURL((url) => url.href !== from);
}

test("Chinese is found with no spaces in the query", async (t) => {
  const page = await visit(t, browser, `${site.url}zh/`);
  await page.keyboard.press("/");
  const upgrade = `install/linux/#${encodeURIComponent("升级-karmada")}`;
  for (const [query, address] of [["权重调度", "guides/weights/"], ["升级Karmada", upgrade], ["副本的权重怎么分配？", "guides/weights/"], ["如何升级ＫＡＲＭＡＤＡ", upgrade]]) {
    await page.getByRole("combobox").fill(query);
    await page.locator(`[role=option]:first-child[href="/sub/zh/${address}"]`).waitFor();
  }
  await page.getByRole("combobox").fill("权重调度");
  assert.deepEqual(await page.locator("[role=option] mark").allInnerTexts(), ["调度", "权重"]);
  await page.getByRole("combobox").fill("静态权重飞船");
  await page.getByText("These have most of them.").waitFor();
  await page.getByRole("combobox").fill("“权重调度”");
  await page.getByText("Nothing matches.").waitFor();
});

for (const viewport of [desktop, phone]) {
  test(`a generated category page has its translation: ${viewport.width} px`, async (t) => {
    const page = await visit(t, browser, `${site.url}category/first-steps/`, { viewport });
    await pick(page, "Language", "中文");
    assert.equal(await page.locator("h1").innerText(), "入门");
    await pick(page, "Language", "English");
    assert.equal(page.url(), `${site.url}category/first-steps/`);
  });

  test(`switchers keep the section, also where its heading is translated: ${viewport.width} px`, async (t) => {
    const page = await visit(t, browser, `${site.url}install/linux/`, { viewport });
    await page.locator("#upgrade .anchor").click();
    await pick(page, "Language", "中文");
    assert.equal(await page.locator(":target").innerText(), "升级 Karmada");
    await pick(page, "Language", "English");
    await pick(page, "Version", "v1");
    assert.equal(page.url(), `${site.url}v1/install/linux/#upgrade`);
    assert.ok(await page.getByText("The page that you were reading").isHidden());
  });

  test(`a version that lacks the page says so, before and after: ${viewport.width} px`, async (t) => {
    const page = await visit(t, browser, `${site.url}guides/weights/#own`, { viewport });
    assert.match(await page.locator(".edition").innerText(), /v1, which lacks this page/);
    await pick(page, "Version", /v1.*lacks this page/);
    assert.equal(await page.locator("h1").innerText(), "First Steps");
    assert.match(await page.locator(":target").innerText(), /is not in v1/);
    await assertFits(page);
    await assertAccessible(page);
  });

  test(`the switchers stay in sight in a sidebar that has scrolled to the page: ${viewport.width} px`, async (t) => {
    const page = await visit(t, browser, `${site.url}wide/`, { viewport: { ...viewport, height: 260 } });
    if (viewport === phone) await page.getByRole("button", { name: "Menu" }).click();
    assert.ok((await page.locator("#sidebar").evaluate((sidebar) => sidebar.scrollTop)) > 50);
    const [switcher, header] = [await page.locator(".switcher").first().boundingBox(), await page.locator(".top").boundingBox()];
    assert.ok(switcher && header && switcher.y >= header.height);
  });

  test(`a wide diagram stays legible, and a wide image opens: ${viewport.width} px`, async (t) => {
    const page = await visit(t, browser, `${site.url}wide/`, { viewport });
    const scale = () => page.locator(".drawing svg").evaluate((svg) => svg.clientWidth / /** @type {SVGSVGElement} */ (svg).viewBox.baseVal.width);
    await page.getByText("Scroll sideways").waitFor();
    assert.ok((await scale()) > 0.74);
    await assertFits(page);
    await assertAccessible(page);
    await page.getByRole("button", { name: "Show it whole" }).click();
    assert.ok(await page.locator(".drawing").evaluate((figure) => figure.scrollWidth === figure.clientWidth));
    assert.equal(await page.getByRole("link", { name: "Map" }).getAttribute("href"), `${site.url}map.svg`);
  });
}

test("an address with numbers or a folder's name leads to the page, and keeps its section", async (t) => {
  const page = await visit(t, browser, site.url);
  for (const [from, to] of [["01-install/01-linux/#upgrade", "install/linux/#upgrade"], ["guides/guides/", "guides/"]]) {
    await page.goto(site.url + from, { waitUntil: "commit" });
    await page.waitForURL(site.url + to);
  }
  assert.equal(await page.locator("h1").innerText(), "All guides");
});

test("a partial is shown with its marks where it is imported, and nowhere else", async (t) => {
  const page = await visit(t, browser, `${site.url}guides/weights/`);
  assert.deepEqual(await page.locator(".contents a").allInnerTexts(), ["Shared", "Own"]);
  assert.deepEqual(await page.locator(".card.verified .count").allInnerTexts(), ["3 replicas", "4 replicas"]);
  await page.getByText("2 results verified").waitFor();
  await page.keyboard.press("/");
  await page.getByRole("combobox").fill("borrowed");
  assert.equal(await page.locator("[role=option]").getAttribute("href"), "/sub/guides/weights/#shared");
  await page.goto(`${site.url}verified/`);
  await page.locator(".ledger li a").first().click();
  await page.locator(".card:target").waitFor();
});

test("the preview keeps a page with broken front matter at its address, and follows its partial", async (t) => {
  const text = (/** @type {string} */ title) => `---\nslug: /short\ntitle: ${title}\n---\nimport Part from "./_part.md";\n\n<Part />\n`;
  const project = folderOf({ "content/long.mdx": text("Whole"), "content/_part.md": "First words" });
  const served = await serve(project);
  t.after(served.close);
  const page = await visit(t, browser, `${served.url}short/`);
  save(project, "content/_part.md", "Second words");
  await page.getByText("Second words").waitFor();
  save(project, "content/long.mdx", text("[Draft] Broken"));
  await page.locator(".finding.warning", { hasText: "line 3" }).waitFor();
  assert.equal(await page.locator("h1").innerText(), "[Draft] Broken");
});

test("a former address and a former anchor lead to the section, and Back leaves it", async (t) => {
  const moved = await hostBuilt(
    folderOf({
      "content/new.md": "---\nmovedFrom: [/old/]\nmovedSections: {away: other.md#there, 旧: '#here', here: other.md}\n---\n## Here\n",
      "content/other.md": "## There\n",
    }),
  );
  t.after(moved.close);
  const page = await visit(t, browser, moved.url);
  for (const [from, to] of [["old/#away", "other/#there"], ["new/#旧", "new/#here"], ["old/#here", "new/#here"]]) {
    await page.goto(moved.url + from, { waitUntil: "commit" });
    await page.waitForURL(moved.url + to);
    await page.locator("h2:target").waitFor();
    await page.goBack();
    assert.equal(page.url(), moved.url);
  }
});
