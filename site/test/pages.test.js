// Other people's pages: Docusaurus's markup, errors, and text that tries to be code.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";

import { assertAccessible, assertFits, fixture, focused, folderOf, hostBuilt, launch, phone, visit } from "./harness.js";

/** @type {import("./harness.js").Browser} */
let browser;
/** @type {import("./harness.js").Hosted} */
let site;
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
  assert.ok((await page.locator("dialog").getByRole("option").first().innerText()).includes(hostile));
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

for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
  test(`admonitions, errors and computed cards are accessible: ${colorScheme}`, async (t) => {
    const page = await visit(t, browser, `${site.url}docusaurus/`, { colorScheme });
    for (const part of [".admonition-tip", ".card.computed", ".card.failed", ".finding.error", ".flagged"]) {
      assert.ok(await page.locator(part).first().isVisible(), part);
    }
    await assertAccessible(page);
  });
}

test("a wrong cell is marked in both tables, and each message stands at its line or cell", async (t) => {
  const page = await visit(t, browser, `${site.url}docusaurus/`);
  const card = page.locator(".card.failed");
  assert.deepEqual(await card.locator("table:not(.actual) .wrong").allInnerTexts(), ["1"]);
  assert.deepEqual(await card.locator(".actual .wrong").allInnerTexts(), ["2"]);
  for (const [marked, message] of [[card.locator(".wrong").first(), card.locator(".finding")], [page.locator(".flagged"), page.locator(".code .finding")]]) {
    const [above, below] = [await marked.boundingBox(), await message.boundingBox()];
    assert.ok(above && below && below.y > above.y && below.y - above.y < 60);
  }
});

test("the count of errors leads to them, and the list of results links every entry", async (t) => {
  const page = await visit(t, browser, `${site.url}docusaurus/`);
  await page.getByRole("link", { name: "2 errors" }).click();
  await page.locator(".finding.error:target").getByRole("link", { name: "Next error" }).click();
  assert.match(await page.locator(".finding.error:target").innerText(), /date/);

  await page.goto(`${site.url}verified/`);
  assert.match(await page.locator("#errors").innerText(), /east is 2, not 1/);
  assert.equal(await page.locator(".ledger li:not(:has(a))").count(), 0);
  const links = await page.locator(".ledger li a").evaluateAll((all) => all.map((link) => link.getAttribute("href") ?? ""));
  assert.ok(links.length > 8);
  for (const link of links) {
    await page.goto(new URL(link, site.url).href);
    assert.equal(await page.locator(":target").count(), 1, link);
  }
});

test("a card shows its warnings, and why it is not verified where the rule is off", async (t) => {
  const page = await visit(t, browser, `${site.url}lenient/`);
  assert.match(await page.locator(".card.computed .card-notes").first().innerText(), /ignores spreadConstraints/);
  assert.match(await page.locator(".card.failed").innerText(), /Not verified[^]*east is 2, not 7/);
  assert.match(await page.locator(".manifest:has(.failed) .caption").innerText(), /Not verified[^]*date/);
  await page.getByRole("link", { name: "2 not verified" }).waitFor();

  const rivals = page.locator(".card", { hasText: "PropagationPolicy/low" });
  assert.equal(await rivals.count(), 1);
  assert.match(await rivals.locator("table").first().innerText(), /east\s+west\s+policy\s+6\s+6\s+0\s+high/);
  await assertAccessible(page);
});

test("MkDocs' admonitions and tabs are shown, and a diagram is labelled where there is no Mermaid", async (t) => {
  const page = await visit(t, browser, `${site.url}mkdocs/`);
  assert.match(await page.locator(".admonition-warning").innerText(), /Mind the gap\s+Indented text/);
  assert.ok(await page.getByText("Folded text").isHidden());
  await page.getByRole("tab", { name: "Second" }).click();
  assert.ok(await page.getByText("In the second").isVisible());
  assert.ok(await page.getByText("Diagram (Mermaid source)").first().isVisible());
  await assertAccessible(page);
});

test("the project's own Mermaid draws diagrams, and one that it cannot draw stays as source", async (t) => {
  const mermaid = readFileSync(new URL("../node_modules/mermaid/dist/mermaid.min.js", import.meta.url), "utf8");
  const drawn = await hostBuilt(folderOf({ "node_modules/mermaid/dist/mermaid.min.js": mermaid }, fixture), { status: 1, flags: ["--keep-going"] });
  t.after(drawn.close);
  const page = await visit(t, browser, `${drawn.url}mkdocs/`, { viewport: phone });
  await page.locator(".drawing svg").getByText("Scheduler").waitFor();
  assert.ok(await page.locator(".diagram pre").last().isHidden());
  assert.ok(await page.locator(".diagram pre").first().isVisible());
  await assertFits(page);
});

test("on a phone, a table that goes on to the right names its hidden columns", async (t) => {
  const page = await visit(t, browser, `${site.url}mkdocs/`, { viewport: phone });
  await page.getByText(/Scroll for .*answer/).waitFor();
  await page.locator(".prose > .table").evaluate((table) => table.scrollTo(9999, 0));
  await page.locator(".prose > .scroll-cue", { hasText: "Scroll back" }).waitFor();
  await page.setViewportSize({ width: 1440, height: 900 });
  await page.locator(".prose > .scroll-cue").waitFor({ state: "hidden" });
});

test("included files are shown in place, with their marks, but for a hidden one", async (t) => {
  const page = await visit(t, browser, `${site.url}mkdocs/`);
  assert.match(await page.locator(".manifest").innerText(), /name: included[^]*Accepted/);
  assert.equal(await page.locator(".manifest + .card.computed").count(), 1);
  assert.equal(await page.locator("p > strong").innerText(), "emphasis");
  const text = await page.locator(".prose").innerText();
  assert.match(text, /run\.sh\s+echo included/);
  assert.doesNotMatch(text, /kept back|parts\/[a-z]/);
});

test("pasted output and sentences are marked, with a reason even where the rule is off", async (t) => {
  const page = await visit(t, browser, `${site.url}tutorial/`, { viewport: phone });
  assert.match(await page.locator(".output.verified").innerText(), /web created[^]*Verified/);
  assert.match(await page.locator(".output.failed").innerText(), /Not verified[^]*3\/3/);
  assert.equal(await page.locator(".sentence.verified").innerText(), "Now member1 runs 2 replicas and member2 runs 1 replica.");
  await page.getByRole("img", { name: /^Verified with Karmada/ }).focus();
  await assertFits(page);
  await assertAccessible(page);
});
