// What a verified field, flag or gate tells on hover and on focus.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { assertAccessible, assertFits, folderOf, hostBuilt, launch, phone, visit } from "./harness.js";

const hostile = '"><img src=x onerror=alert(1)> {{< value 0 >}}';
const widget = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "widgets.example.com" },
  spec: {
    group: "example.com",
    scope: "Namespaced",
    names: { kind: "Widget", plural: "widgets" },
    versions: [{
      name: "v1", served: true, storage: true,
      schema: { openAPIV3Schema: { type: "object", properties: { spec: { type: "object", properties: { size: { type: "integer", description: hostile } } } } } },
    }],
  },
};
const markdown = `# Names

Set \`.spec.conflictResolution\` of a PropagationPolicy in Karmada, and not \`otherwise\`. Pass
[\`--scheduler-estimator-timeout\`](#gates) to karmada-scheduler. A Widget has \`.spec.size\`.

## Gates

| Purpose | Feature gate |
|---|---|
| Moving workloads away from a cluster that has failed | **Failover** |
`;

/** @type {import("./harness.js").Browser} */
let browser;
/** @type {import("./harness.js").Hosted} */
let site;
before(async () => {
  site = await hostBuilt(folderOf({ "docproof.yaml": "crds: [widget.yaml]\n", "widget.yaml": JSON.stringify(widget), "content/index.md": markdown }));
  browser = await launch();
});
after(async () => {
  await browser?.close();
  site?.close();
});

test("a field looks like other code until the pointer rests on it", async (t) => {
  const page = await visit(t, browser, site.url);
  /** @param {string} text */
  const look = (text) => page.getByText(text, { exact: true }).evaluate((node) => {
    const { color, background, border, textDecoration } = getComputedStyle(node);
    return [color, background, border, textDecoration, node.childElementCount];
  });
  assert.deepEqual(await look(".spec.conflictResolution"), await look("otherwise"));
  const tip = page.getByRole("tooltip");
  assert.ok(await tip.isHidden());

  await page.getByText(".spec.conflictResolution").hover();
  assert.match(await tip.innerText(), /Type\s+string: Abort or Overwrite\s+Default\s+Abort\s+ConflictResolution declares/);
  await assertAccessible(page);
  await page.mouse.move(0, 0);
  await tip.waitFor({ state: "hidden" });
});

test("the keyboard reaches each name once, and Escape closes its tip", async (t) => {
  const page = await visit(t, browser, site.url, { bypassCSP: true });
  const tip = page.getByRole("tooltip");
  await page.locator(".reference").first().focus();
  await page.keyboard.press("Tab");
  assert.match(await tip.innerText(), /karmada-scheduler --scheduler-estimator-timeout\s+Type\s+duration\s+Default\s+3s/);
  assert.equal(await page.locator("a:focus").getAttribute("aria-describedby"), await tip.getAttribute("id"));
  await page.keyboard.press("Tab");
  assert.ok((await tip.innerText()).includes(hostile), "a CRD's description stays text");
  await page.keyboard.press("Escape");
  assert.ok(await tip.isHidden());
});

test("a tip in a table fits a phone", async (t) => {
  const page = await visit(t, browser, site.url, { viewport: phone, colorScheme: "dark" });
  await page.getByText("Failover", { exact: true }).click();
  const tip = page.getByRole("tooltip");
  assert.match(await tip.innerText(), /Beta feature gate\s+Default\s+off/);
  const box = await tip.boundingBox();
  assert.ok(box && box.x >= 0 && box.x + box.width <= phone.width && box.y >= 0 && box.y + box.height <= phone.height);
  await assertFits(page);
  await assertAccessible(page);
});
