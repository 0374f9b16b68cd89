// docproof's own site, as a reader meets it on a static host.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { assertAccessible, assertFits, desktop, focused, hostBuilt, launch, phone, repository, visit } from "./harness.js";

let browser, site;
before(async () => {
  site = await hostBuilt(repository);
  browser = await launch();
});
after(async () => {
  await browser?.close();
  site?.close();
});
const open = (t, address, options) => visit(t, browser, site.url + address, options);

test("search finds a section by its text, from the keyboard", async (t) => {
  const page = await open(t, "");
  await page.keyboard.press("/");
  await page.keyboard.type("zzzzz");
  await page.getByText("Nothing matches.").waitFor();
  await page.getByRole("combobox").fill("canary stays EMPTY");
  await page.getByRole("option", { selected: true, name: /light cluster/ }).waitFor();
  await assertAccessible(page);
  await page.keyboard.press("Enter");
  await page.waitForURL(`${site.url}guide/weights/#a-light-cluster-can-get-nothing`);
});

test("the slider agrees with every row of the verified table, ties included", async (t) => {
  const page = await open(t, "guide/weights/");
  const cards = await page.locator(".card.verified:has(.slider)").all();
  let ties = 0;
  for (const card of cards) {
    await card.getByRole("slider").press("Home");
    for (const row of await card.locator("tbody tr").all()) {
      const [replicas, ...shares] = await row.locator("td").allTextContents();
      for (let step = 0; parseInt(await card.locator(".count").textContent()) < Number(replicas); step++) {
        assert.ok(step < 100, `the slider never reaches ${replicas}`);
        await page.keyboard.press("ArrowRight");
      }
      assert.deepEqual(await card.locator(".shares b").allTextContents(), shares);
      ties += shares.some((share) => share.includes(" or "));
    }
  }
  assert.ok(cards.length > 1 && ties > 0);
});

test("without JavaScript the table, the chart and the navigation are there", async (t) => {
  const page = await open(t, "guide/weights/", { javaScriptEnabled: false, viewport: phone });
  for (const part of [".card table", ".card .chart", "#sidebar"]) assert.ok(await page.locator(part).first().isVisible(), part);
  assert.ok(await page.locator(".search-button").isHidden());
});

test("the theme follows the system until the reader chooses, and the choice lasts", async (t) => {
  const page = await open(t, "guide/", { colorScheme: "dark" });
  const isDark = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]) < 128);
  assert.ok(await isDark());
  await page.getByRole("button", { name: "Dark theme", pressed: true }).click();
  assert.ok(!(await isDark()));
  await page.goto(site.url);
  assert.ok(!(await isDark()));
});

test("a phone has a menu, and no page is wider than its screen", async (t) => {
  const page = await open(t, "guide/weights/", { viewport: phone });
  assert.ok(await page.locator("#sidebar").isHidden());
  await page.getByRole("button", { name: "Menu" }).click();
  assert.ok(await page.locator("#sidebar [aria-current]").isVisible());
  await assertAccessible(page);
  await page.keyboard.press("Escape");
  assert.ok(await page.locator("#sidebar").isHidden());

  const addresses = await page.locator("#sidebar a").evaluateAll((links) => links.map((link) => link.href));
  assert.ok(addresses.length > 10);
  for (const address of addresses) {
    await page.goto(address);
    await assertFits(page);
  }
});

test("a keyboard reaches the content, the copy button, the reasons and the download", async (t) => {
  const page = await open(t, "guide/weights/", { permissions: ["clipboard-read", "clipboard-write"] });
  const tabTo = async (locator) => {
    for (let presses = 0; !(await focused(locator)); presses++) {
      assert.ok(presses < 20, `Tab does not reach ${locator}`);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo(page.locator(".skip"));
  await page.keyboard.press("Enter");

  await tabTo(page.locator(".copy").first());
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Copied" }).waitFor();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^replicaScheduling:\n {2}\w/);

  await tabTo(page.locator(".why summary").first());
  await page.keyboard.press("Enter");
  assert.match(await page.locator(".why[open]").innerText(), /PropagationPolicy/);

  await tabTo(page.locator(".download").first());
  const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("Enter")]);
  assert.match(String(await (await download.createReadStream()).toArray()), /kind: PropagationPolicy[^]*kind: Deployment/);
});

for (const colorScheme of ["light", "dark"]) {
  for (const viewport of [desktop, phone]) {
    test(`axe finds nothing serious: ${colorScheme}, ${viewport.width} px`, async (t) => {
      const page = await open(t, "", { colorScheme, viewport });
      for (const address of ["", "guide/", "guide/weights/", "guide/node-affinity/", "manual/site/", "verified/", "404.html"]) {
        await page.goto(site.url + address);
        await page.locator(".why").evaluateAll((folds) => folds[0]?.toggleAttribute("open"));
        await assertAccessible(page);
      }
    });
  }
}
