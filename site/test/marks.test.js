// What marks and cards tell a reader.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { assertAccessible, assertFits, folderOf, hostBuilt, launch, repository, serve, visit } from "./harness.js";
import { authorsWords, markedPages } from "./marked.js";

const viewport = { width: 390, height: 800 };
const project = folderOf({ ...markedPages, "docproof.yaml": "content: [docs]\nsite: {playground: false}\n" });

/** @type {import("./harness.js").Browser} */
let browser;
/** @type {import("./harness.js").Hosted} */
let site;
/** @type {import("./harness.js").Hosted} */
let guide;
before(async () => {
  site = await hostBuilt(project, { status: 1, flags: ["--keep-going"] });
  guide = await hostBuilt(repository);
  browser = await launch();
});
after(async () => {
  await browser?.close();
  site?.close();
  guide?.close();
});

test("an output's mark says what was compared and what was not", async (t) => {
  const page = await visit(t, browser, `${site.url}compared/`, { viewport });
  const [whole, rows, outputs, none] = await page.locator(".output .caption").allInnerTexts();
  assert.match(whole, /^Verified\n[^]*2 values match/);
  assert.match(rows, /^Verified in part[^]*8 values match[^]*Not compared: rows such as “other”/);
  assert.match(outputs, /^Verified in part[^]*1 value matches[^]*Output 2 of 2 was not compared/);
  assert.match(none, /^Not checked[^]*an earlier command that could not be run/);
  await assertFits(page);
  await assertAccessible(page);
});

test("readers get no line numbers and no advice for authors, and the preview has both", async (t) => {
  const page = await visit(t, browser, site.url);
  for (const name of ["compared", "lacking", "warned"]) {
    await page.goto(`${site.url}${name}/`);
    assert.doesNotMatch(await page.locator(".prose").innerText(), authorsWords, name);
  }
  assert.equal(await page.locator(".sentence .hint").getAttribute("aria-label"), "Not verified. It differs from a run of this page's example.");

  const preview = await serve(project);
  t.after(preview.close);
  const previewed = await visit(t, browser, `${preview.url}compared/`);
  assert.match(await previewed.locator(".output.unchecked").innerText(), /the command on line \d+ is not followed/);
  await previewed.goto(`${preview.url}lacking/`);
  assert.match(await previewed.locator(".output.failed").nth(1).innerText(), /line \d+[^]*docproof update/);
});

for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
  test(`a missing row, line or item is shown as missing, and only a wrong one is painted: ${colorScheme}`, async (t) => {
    const page = await visit(t, browser, `${site.url}lacking/`, { viewport, colorScheme });
    const [row, line, item] = await page.locator(".finding.missing").allInnerTexts();
    assert.match(row, /^Missing[^]*web +3\/3/);
    assert.match(line, /^Missing[^]*deployment\.apps\/web/);
    assert.match(item, /^Missing[^]*2 items in spec\.ports/);
    assert.match(await page.locator("pre:has(+ .missing)").first().innerText(), /api +2\/2.*\s*$/);
    assert.match(await page.locator(".flagged").innerText(), /^web +5\/5/);
    await assertFits(page);
    await assertAccessible(page);

    await page.goto(`${site.url}warned/`);
    assert.deepEqual(await page.locator(".card .lacking").allInnerTexts(), ["6", "4", "2"]);
    assert.equal(await page.locator(".card.failed .finding.missing").count(), 1);
    assert.equal(await page.locator(".card .wrong").count(), 0);
  });

  test(`a nodes card draws each pod on its node: ${colorScheme}`, async (t) => {
    const page = await visit(t, browser, `${site.url}pods/`, { viewport, colorScheme });
    const outcomes = await page.locator(".nodes").evaluateAll((all) =>
      all.map((nodes) => Array.from(nodes.children, (node) => `${node.querySelector("b")?.textContent} ${node.querySelectorAll("i").length}`).join(", ")),
    );
    assert.deepEqual(outcomes, ["small 1, large 3, full 0, Pending 1", "a 1, b 0", "a 0, b 1"]);
    await page.getByRole("img", { name: "a: 1 pod, b: no pods; or a: no pods, b: 1 pod" }).waitFor();
    await assertFits(page);
    await assertAccessible(page);
  });
}

test("a card from a record says why it explains nothing", async (t) => {
  const page = await visit(t, browser, `${guide.url}guide/releases/`);
  const recorded = page.locator(".card", { has: page.locator(".versions", { hasText: "recorded" }) });
  assert.match(await recorded.first().innerText(), /A record keeps what happened and not the reasons, so there is no “Why\?”/);
  assert.equal(await page.locator(".from-record").count(), await recorded.count());
});

test("on a phone, a table of defaults shows every cell with no scrolling", async (t) => {
  const page = await visit(t, browser, `${guide.url}guide/default-types/`, { viewport });
  await page.locator("[data-verb=defaults] .why").evaluateAll((all) => all.forEach((why) => why.setAttribute("open", "")));
  const edges = await page.locator("[data-verb=defaults] :is(td, code)").evaluateAll((all) => all.map((cell) => cell.getBoundingClientRect().right));
  assert.ok(edges.length > 20 && Math.max(...edges) < viewport.width - 16, String(edges));
  assert.equal(await page.locator("[data-verb=defaults] .scroll-cue:visible").count(), 0);
});
