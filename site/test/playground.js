// Works the playground, for its tests and its benchmark.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import path from "node:path";
import { deflateSync } from "node:zlib";

import { repository } from "./harness.js";

/** @typedef {import("./harness.js").Page} Page */
/** @typedef {import("./harness.js").Locator} Locator */

export const field = (/** @type {Page} */ page, /** @type {string} */ name) => page.getByRole("textbox", { name, exact: true });
export const answered = (/** @type {Page | Locator} */ within) => within.locator(".answer:not([aria-busy]) > .card");
export const rowsOf = (/** @type {Locator} */ card) => card.locator("table.actual tr").evaluateAll((rows) => rows.map((row) => Array.from(row.children, (cell) => cell.textContent).join(" ")));

/** A policy for the Deployment web, with a weight for each of the clusters c1, c2 and so on. */
export const weighted = (/** @type {number[]} */ ...weights) => `apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  placement:
    replicaScheduling:
      weightPreference:
        staticWeightList:
${weights.map((weight, i) => `          - {targetCluster: {clusterNames: [c${i + 1}]}, weight: ${weight}}\n`).join("")}`;

export const deployment = (/** @type {string} */ name, /** @type {number} */ replicas) => `---
apiVersion: apps/v1
kind: Deployment
metadata: {name: ${name}}
spec:
  replicas: ${replicas}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: "web:1", resources: {requests: {cpu: 1}}}]}
`;

export const withCommands = `I applied this:\n\n${weighted(2, 1)}\nThen:\n\n$ kubectl create deployment web --image=web:1 --replicas=12\ndeployment.apps/web created\n`;

/** A page whose table is right for the weights 2 and 1. */
export const pageOf = (/** @type {string} */ manifests) =>
  `# Split\n\n\`\`\`yaml\n${manifests}\`\`\`\n\n<!-- docproof placement -->\n\n| replicas | c1 | c2 |\n|---|---|---|\n| 3 | 2 | 1 |\n| 6 | 4 | 2 |\n`;

/**
 * Replaces a part of the manifests, as a reader would.
 * @param {Page} page
 * @param {string} part
 * @param {string} replacement
 */
export async function editManifests(page, part, replacement) {
  const text = await field(page, "Manifests").inputValue();
  assert.ok(text.includes(part), text);
  await field(page, "Manifests").fill(text.replace(part, replacement));
}

/**
 * Fills in fields, and returns the card of their answer.
 * @param {Page} page
 * @param {Record<string, string>} fields
 */
export async function run(page, fields) {
  for (const [name, text] of Object.entries(fields)) await field(page, name).fill(text);
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await answered(page).waitFor();
  return answered(page);
}

/** Lists each row's bars, and each bar's parts. */
export function barsOf(/** @type {Locator} */ card) {
  return card.locator(".chart .bars").evaluateAll((rows) =>
    rows.map((row) => Array.from(row.querySelectorAll(".bar"), (bar) => Array.from(bar.children, (part) => `${part.getAttribute("title")}=${part.textContent}`))),
  );
}

/**
 * Follows a link on the playground's page, which keeps its engine running.
 * @param {Page} page
 * @param {string} example As JSON.
 */
export async function openExample(page, example) {
  await page.locator(".editor").evaluate((editor, fragment) => {
    editor.remove();
    location.hash = fragment;
  }, `#example=${deflateSync(example).toString("base64url")}`);
}

/**
 * Lists the guide's cards that have a chart.
 * @param {Page} page
 * @param {string} site
 */
export async function guideCards(page, site) {
  const cards = [];
  for (const name of readdirSync(path.join(repository, "content/guide")).filter((name) => name.endsWith(".md"))) {
    await page.goto(`${site}guide/${name.replace(/\.md$/, "/").replace("_index/", "")}`);
    for (const card of await page.locator(".card:has(.chart)").all()) {
      const address = await card.getAttribute("data-example");
      cards.push({
        where: `${name}#${await card.getAttribute("id")}`,
        example: address ? await (await fetch(new URL(address, site))).text() : undefined,
        cannotRun: /record/.test(await card.locator(".versions").innerText()) || (await card.locator(".inputs dt").allTextContents()).includes("Nodes"),
        bars: await barsOf(card),
      });
    }
  }
  return cards;
}
