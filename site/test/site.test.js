// docproof's own site, as a reader meets it on a static host.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, before, test } from "node:test";

import { assertAccessible, assertFits, desktop, docproof, focused, folderOf, hostBuilt, launch, phone, repository, visit } from "./harness.js";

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

/**
 * @param {import("./harness.js").TestContext} t
 * @param {string} address
 * @param {import("./harness.js").ContextOptions} [options]
 */
const open = (t, address, options) => visit(t, browser, site.url + address, options);

test("search finds a section by its text, from the keyboard", async (t) => {
  const page = await open(t, "");
  await page.keyboard.press("/");
  await page.keyboard.type("zzzzz");
  await page.getByText("Nothing matches.").waitFor();
  await page.getByRole("combobox").fill("canary stays EMPTY");
  await page.locator("dialog").getByRole("option", { selected: true, name: /light cluster/ }).waitFor();
  await assertAccessible(page);
  await page.keyboard.press("Enter");
  await page.waitForURL(`${site.url}guide/weights/#a-light-cluster-can-get-nothing`);
});

test("search finds each page by its name in the sidebar, and takes plurals and quoted phrases", async (t) => {
  const page = await open(t, "guide/");
  const names = await page.locator("#sidebar a").evaluateAll((links) => links.slice(1).map((link) => [link.textContent ?? "", link.getAttribute("href") ?? ""]));
  await page.keyboard.press("/");
  const others = [["default type", "/sub/guide/default-types/"], ["evictions", "/sub/guide/eviction/"], ["dependency", "/sub/guide/dependencies/"], ['"canary stays empty"', "/sub/guide/weights/#a-light-cluster-can-get-nothing"]];
  for (const [query, href] of [...names, ...others]) {
    await page.getByRole("combobox").fill(query);
    await page.locator("[role=option]").first().waitFor();
    assert.equal(await page.locator("[role=option]").first().getAttribute("href"), href, query);
  }
  await page.getByRole("combobox").fill('"empty stays canary"');
  await page.getByText("Nothing matches.").waitFor();
});

test("on a phone, a search result on the same page closes the menu", async (t) => {
  const page = await open(t, "guide/weights/", { viewport: phone });
  await page.getByRole("button", { name: "Menu" }).click();
  await page.getByRole("button", { name: "Search" }).click();
  await page.keyboard.type("canary stays empty");
  await page.locator("dialog").getByRole("option").first().click();
  await page.locator("#sidebar").waitFor({ state: "hidden" });
});

test("Why? begins with the reason, and follows the slider, the row and the step", async (t) => {
  const page = await open(t, "guide/weights/");
  const card = page.locator(".card:has(.slider)").first();
  const reasons = () => card.locator(".why > .outline").innerText();
  await card.getByText("Why?").click();
  await card.getByRole("slider").press("End");
  assert.match(await reasons(), /^Deployment\/web, 20 replicas\s+Claimed by[^]*13 on east, 7 on west/);
  await card.locator(".card-body tbody tr").nth(1).click();
  assert.match(await reasons(), /^Deployment\/web, 2 replicas/);
  assert.equal(await card.locator(".count").innerText(), "2 replicas");

  await page.goto(`${site.url}guide/history/`);
  const stepped = page.locator(".card:has(.choosable):not(:has(.slider))").first();
  await stepped.getByText("Why?").click();
  assert.match(await stepped.locator(".why > .outline").innerText(), /^Start[^]*Step 1/);
  await stepped.getByLabel("Explain").selectOption({ index: 2 });
  assert.doesNotMatch(await stepped.locator(".why > .outline").innerText(), /Start|Step 2/);
  assert.equal(await stepped.locator(".card-body tbody tr").nth(1).getAttribute("class"), "choosable chosen");
});

test("a card lists and downloads the count that was run, and the download's own command runs", async (t) => {
  const page = await open(t, "guide/pods/");
  assert.match(await page.locator("#result-3 .inputs").innerText(), /replicas 3, run with 8/);

  await page.goto(`${site.url}guide/history/`);
  const card = page.locator(".card", { hasText: "Applied later" }).first();
  const links = await card.locator("a[download]").evaluateAll((all) => all.map((link) => link.getAttribute("href") ?? ""));
  const files = await Promise.all(links.map(async (link) => [link.replace(/.*\//, ""), await (await fetch(new URL(link, site.url))).text()]));
  assert.ok(files.some(([name]) => name.includes("-step-")));
  const words = files[0][1].match(/docproof (explain .*)/)?.[1].match(/'[^']*'|\S+/g) ?? [];
  const explained = execFileSync(docproof, words.map((word) => word.replaceAll("'", "")), { cwd: folderOf(Object.fromEntries(files)), encoding: "utf8" });
  const results = (/** @type {string} */ text) => text.match(/Result: .*/g);
  await card.getByText("Why?").click();
  assert.ok(results(explained));
  assert.deepEqual(results(explained), results(await card.locator(".why > .outline").innerText()));
});

test("a card says that a suspended workload is not sent", async (t) => {
  const page = await open(t, "guide/suspension-and-affinity/");
  assert.match(await page.locator(".card").first().innerText(), /is scheduled[^]*Dispatching to west is suspended/);
});

test("the slider agrees with every row of the verified table, ties included", async (t) => {
  const page = await open(t, "guide/weights/");
  const cards = await page.locator(".card.verified:has(.slider)").all();
  let ties = 0;
  for (const card of cards) {
    await card.getByRole("slider").press("Home");
    for (const row of await card.locator(".card-body tbody tr").all()) {
      const [replicas, ...shares] = await row.locator("td").allTextContents();
      for (let step = 0; parseInt(await card.locator(".count").innerText()) < Number(replicas); step++) {
        assert.ok(step < 100, `the slider never reaches ${replicas}`);
        await page.keyboard.press("ArrowRight");
      }
      assert.deepEqual(await card.locator(".shares b").allTextContents(), shares);
      ties += Number(shares.some((share) => share.includes(" or ")));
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
  const isDark = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)?.[0]) < 128);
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

  const addresses = await page.locator("#sidebar a").evaluateAll((links) => links.map((link) => /** @type {HTMLAnchorElement} */ (link).href));
  assert.ok(addresses.length > 10);
  for (const address of addresses) {
    await page.goto(address);
    await assertFits(page);
  }
});

test("a keyboard reaches the content, the copy button, the reasons and the download", async (t) => {
  const page = await open(t, "guide/weights/", { permissions: ["clipboard-read", "clipboard-write"] });
  const tabTo = async (/** @type {import("./harness.js").Locator} */ locator) => {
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

for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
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

test("the home page opens with its title, and leaves the releases to the list of results", async (t) => {
  const page = await open(t, "");
  assert.match(await page.locator("main").innerText(), /^Know where your replicas land/);
  assert.doesNotMatch((await page.locator(".hero, .bottom").allInnerTexts()).join(), /v\d+\.\d+/);
  await page.locator(".bottom a").click();
  assert.match(await page.locator(".lead").innerText(), /Karmada v\d+\.\d+/);
});
