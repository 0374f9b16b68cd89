// A site with versions, translations and a sidebar of its own.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { assertAccessible, assertFits, desktop, folderOf, hostBuilt, launch, phone, visit } from "./harness.js";

/** @type {import("./harness.js").Browser} */
let browser;
/** @type {import("./harness.js").Hosted} */
let site;
before(async () => {
  const chinese = "i18n/zh/docusaurus-plugin-content-docs";
  const sidebar = { docs: [{ type: "category", label: "User Guide", items: ["userguide/weights", "userguide/groups"] }] };
  const project = folderOf({
    "docproof.yaml": "content: [docs, versioned_docs, i18n]\n",
    "docusaurus.config.js": "module.exports = {title: 'Fleet', i18n: {defaultLocale: 'en', locales: ['en', 'zh']}};",
    "sidebars.js": `module.exports = ${JSON.stringify(sidebar)};`,
    "versions.json": '["v2", "v1"]',
    "versioned_sidebars/version-v1-sidebars.json": JSON.stringify(sidebar),
    "docs/userguide/weights.md": "# Weights\n\nThe newest text.",
    "docs/userguide/groups.md": "# Groups",
    "versioned_docs/version-v2/userguide/weights.md": "# Weights\n\nThe released text.",
    "versioned_docs/version-v1/userguide/weights.md": "# Weights\n\nThe ancient text.",
    "versioned_docs/version-v1/userguide/groups.md": "# Groups",
    [`${chinese}/version-v1/userguide/weights.md`]: "# 权重\n\n按静态权重分配副本。",
    [`${chinese}/version-v1.json`]: '{"sidebar.docs.category.User Guide": {"message": "用户指南"}}',
  });
  site = await hostBuilt(project);
  browser = await launch();
});
after(async () => {
  await browser?.close();
  site?.close();
});

for (const viewport of [desktop, phone]) {
  test(`the switchers keep the page, and an old version says so: ${viewport.width} px`, async (t) => {
    const page = await visit(t, browser, `${site.url}userguide/weights/`, { viewport });
    const pick = async (/** @type {string} */ switcher, /** @type {string} */ name) => {
      if (viewport === phone) await page.getByRole("button", { name: "Menu" }).click();
      await page.locator(".switcher summary", { hasText: switcher }).click();
      await assertAccessible(page);
      await page.locator(".switcher").getByRole("link", { name }).click();
    };
    assert.deepEqual(await page.locator("#sidebar > ul a").allTextContents(), ["Home", "User Guide", "Weights", "Groups"]);
    await pick("Version", "v1");
    await page.getByText("The ancient text.").waitFor();
    assert.match(await page.locator(".edition").innerText(), /v1, which is an old version/);
    await pick("Language", "中文");
    await page.waitForURL(`${site.url}zh/v1/userguide/weights/`);
    assert.equal(await page.locator("html").getAttribute("lang"), "zh");
    assert.match(await page.locator(".crumbs").innerText(), /用户指南/);
    await assertFits(page);
    await page.locator(".edition").getByRole("link", { name: "v2" }).click();
    await page.getByText("The released text.").waitFor();
  });
}

test("each version and language has its own search", async (t) => {
  const page = await visit(t, browser, `${site.url}zh/v1/`);
  await page.keyboard.press("/");
  await page.getByRole("combobox").fill("静态权重");
  assert.equal(await page.locator("dialog").getByRole("option").getAttribute("href"), "/sub/zh/v1/userguide/weights/");
  await page.getByRole("combobox").fill("newest");
  await page.getByText("Nothing matches.").waitFor();
});
