// Prints the browser engine's size and times, for content/manual/performance.md.
import { hostBuilt, launch, repository } from "./harness.js";
import { guideCards, openExample, run } from "./playground.js";

const starts = 5;

/**
 * Times a run, from the press of the button until its answer is on the page.
 * @param {import("./harness.js").Page} page
 * @returns {Promise<number>}
 */
function timeRun(page) {
  return page.locator(".editor").evaluate(
    (editor) =>
      new Promise((resolve, reject) => {
        const start = performance.now();
        const done = () => (editor.querySelector(".answer .chart") ? resolve(performance.now() - start) : reject(new Error(editor.textContent ?? "")));
        new MutationObserver(done).observe(editor.querySelector(".answer") ?? editor, { childList: true });
        editor.querySelector("form")?.requestSubmit();
      }),
  );
}

/**
 * @param {string} name
 * @param {number[]} times
 */
function report(name, times) {
  const at = (/** @type {number} */ share) => Math.round([...times].sort((a, b) => a - b)[Math.round(share * (times.length - 1))]);
  console.log(`${name}: median ${at(0.5)} ms, 90th percentile ${at(0.9)} ms, slowest ${at(1)} ms, of ${times.length}`);
}

const site = await hostBuilt(repository);
const firsts = [];
for (let i = 0; i < starts; i++) {
  const browser = await launch();
  const page = await browser.newPage();
  await page.goto(`${site.url}playground/`);
  firsts.push(await timeRun(page));
  await browser.close();
}
report("first answer, with the download over loopback", firsts);

const browser = await launch();
const page = await browser.newPage();
const cards = await guideCards(page, site.url);
await page.goto(`${site.url}playground/`);
const edits = [];
for (const { example } of cards) {
  if (!example) continue;
  await openExample(page, example);
  await run(page, {});
  // The engine keeps no answers, so a second run costs what an edit does.
  edits.push(await timeRun(page));
}
report("an edit, for each example of the guide", edits);
console.log(`transferred: ${await page.locator("meta[name=docproof]").getAttribute("data-bytes")} bytes`);
await browser.close();
site.close();
