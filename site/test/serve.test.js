// The live preview, as an author meets it.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";

import { assertAccessible, assertFits, fixture, launch, phone, serveCopy, visit } from "./harness.js";

let browser, preview;
before(async () => {
  preview = await serveCopy(fixture);
  browser = await launch();
});
after(async () => {
  await browser?.close();
  preview?.close();
});
const save = (name, text) => writeFileSync(path.join(preview.root, name), text);

test("a save reloads the page and shows findings in place", async (t) => {
  const page = await visit(t, browser, preview.url);
  save("content/index.md", "# Edited\n\nA [link](gone.md).\n");
  await page.getByRole("heading", { name: "Edited" }).waitFor();
  assert.match(await page.locator(".finding.warning").textContent(), /gone\.md/);

  save("docproof.yaml", "site: {titel: Mistyped}\n");
  await page.getByRole("alert").getByText("titel").waitFor();
  save("docproof.yaml", "site: {title: Mended}\n");
  await page.getByRole("link", { name: "Mended" }).first().waitFor();
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("the playground explains pasted YAML, and says what is wrong with it", async (t) => {
  const page = await visit(t, browser, `${preview.url}playground/`, { viewport: phone });
  const answer = page.locator(".answer");
  await page.getByRole("textbox", { name: "Replicas", exact: true }).fill("9");
  await page.getByRole("button", { name: "Explain" }).click();
  await answer.getByText("6 on member1, 3 on member2").waitFor();
  await assertAccessible(page);
  await assertFits(page);

  await page.getByLabel("Manifests").fill("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n<img src=x onerror=alert(1)//: 1\n");
  await page.getByRole("textbox", { name: "Replicas", exact: true }).fill("");
  await page.keyboard.press("Control+Enter");
  await answer.getByText(/unknown-field[^]*<img src=x/).waitFor();
  assert.equal(await answer.locator("img").count(), 0);
});
