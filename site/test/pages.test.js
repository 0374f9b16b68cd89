// Other people's pages: Docusaurus's markup, errors, and text that tries to be code.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { assertAccessible, assertFits, fixture, focused, hostBuilt, launch, phone, visit } from "./harness.js";

let browser, site;
before(async () => {
  site = await hostBuilt(fixture, { status: 1, flags: ["--keep-going"] });
  browser = await launch();
});
after(async () => {
  await browser?.close();
  site?.close();
});

const hostile = "<img src=x onerror=alert(1)>";

test("hostile strings stay text in the page, its cards and search", async (t) => {
  // The content security policy is off, so that it cannot hide a fault in escaping.
  const page = await visit(t, browser, `${site.url}hostile/`, { bypassCSP: true, viewport: phone });
  for (const place of ["h1", ".contents", ".code", ".card.skipped", ".chart", ".inputs", ".value", ".finding"]) {
    assert.ok((await page.locator(place).allTextContents()).join().includes(hostile), place);
  }
  assert.equal(await page.locator("main :is(img, script, iframe, svg, [onerror], [onclick], [href^=javascript])").count(), 0);
  assert.equal(await page.locator(".prose > p .status").count(), 0, "a page cannot award itself the mark");
  await assertFits(page);

  await page.getByRole("button", { name: "Search" }).click();
  await page.keyboard.type("<img alert(1)");
  assert.ok((await page.getByRole("option").first().textContent()).includes(hostile));
  assert.equal(await page.locator("dialog img").count(), 0);
});

test("tabs work from the keyboard", async (t) => {
  const page = await visit(t, browser, `${site.url}docusaurus/`);
  assert.ok(await page.getByText("Pull mode").isHidden());
  await page.getByRole("tab", { name: "Push" }).press("ArrowRight");
  assert.ok(await focused(page.getByRole("tab", { name: "Pull", selected: true })));
  assert.ok(await page.getByText("Pull mode").isVisible());
  assert.ok(await page.getByText("Push mode").isHidden());
});

for (const colorScheme of ["light", "dark"]) {
  test(`admonitions, errors and computed cards are accessible: ${colorScheme}`, async (t) => {
    const page = await visit(t, browser, `${site.url}docusaurus/`, { colorScheme });
    for (const part of [".admonition-tip", ".card.computed", ".card.failed", ".finding.error", ".flagged"]) {
      assert.ok(await page.locator(part).first().isVisible(), part);
    }
    await assertAccessible(page);
  });
}
