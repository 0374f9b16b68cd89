import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import axe from "axe-core";

export { isFirefox, launch } from "./browsers.js";

/** @typedef {import("playwright-core").Browser} Browser */
/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").Locator} Locator */
/** @typedef {import("playwright-core").BrowserContextOptions} ContextOptions */
/** @typedef {import("node:test").TestContext} TestContext */
/** @typedef {{url: string, close: () => void}} Hosted */

export const repository = fileURLToPath(new URL("../..", import.meta.url));
export const fixture = fileURLToPath(new URL("fixture", import.meta.url));
export const phone = { width: 375, height: 700 };
export const desktop = { width: 1440, height: 900 };

export const docproof = process.env.DOCPROOF ?? path.join(repository, "bin", "docproof");
const scratch = mkdtempSync(path.join(tmpdir(), "docproof-browser-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** @type {Record<string, string>} */
const types = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };

/**
 * Makes a folder that lasts until the tests end.
 * @param {Record<string, string>} files
 * @param {string} [copied] A folder whose content it starts with.
 */
export function folderOf(files, copied) {
  const root = mkdtempSync(path.join(scratch, "project-"));
  if (copied) cpSync(copied, root, { recursive: true });
  for (const [name, text] of Object.entries(files)) save(root, name, text);
  return root;
}

/**
 * The files in the compatibility transcript of a release.
 * @param {string} release
 * @returns {Record<string, string>}
 */
export function releasedFiles(release) {
  const transcript = readFileSync(path.join(repository, `gen/cmd/docproof/testdata/script/released-${release}.txtar`), "utf8");
  const parts = transcript.split(/^-- (.+) --\n/m);
  return Object.fromEntries(parts.flatMap((name, i) => (i % 2 ? [[name, parts[i + 1]]] : [])));
}

/**
 * @param {string} root
 * @param {string} name
 * @param {string} text
 */
export function save(root, name, text) {
  mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
  writeFileSync(path.join(root, name), text);
}

/**
 * Builds a project and hosts it under a sub-path, as a plain static host would.
 * @param {string} project
 * @param {{status?: number, flags?: string[]}} [options]
 * @returns {Promise<Hosted>}
 */
export async function hostBuilt(project, { status = 0, flags = [] } = {}) {
  const out = mkdtempSync(path.join(scratch, "site-"));
  const built = await new Promise((resolve) =>
    execFile(docproof, ["build", "--out", out, "--base-url", "/sub/", ...flags], { cwd: project }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, output: stdout + stderr }),
    ),
  );
  assert.equal(built.status, status, built.output);
  return host(out);
}

/**
 * Hosts a folder under /sub/.
 * @param {string} out
 * @returns {Promise<Hosted>}
 */
export async function host(out) {
  const server = createServer(async (request, response) => {
    const name = decodeURI(new URL(request.url ?? "", "http://127.0.0.1").pathname).replace(/\/$/, "/index.html");
    const content = name.startsWith("/sub/") && (await readFile(path.join(out, name.slice("/sub/".length))).catch(() => false));
    response.writeHead(content ? 200 : 404, { "Content-Type": types[path.extname(name)] ?? "application/octet-stream" });
    response.end(content || "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}/sub/`, close: () => server.close() };
}

/**
 * Runs `docproof serve` in a folder.
 * @param {string} root
 * @param {string[]} args
 * @returns {Promise<Hosted>}
 */
export async function serve(root, ...args) {
  const child = spawn(docproof, ["serve", "--port", "0", ...args], { cwd: root, stdio: ["ignore", "ignore", "pipe"] });
  const url = await new Promise((resolve, reject) => {
    let output = "";
    child.on("error", reject).on("close", () => reject(new Error(`docproof serve ended: ${output}`)));
    createInterface({ input: child.stderr }).on("line", (line) => {
      output += `${line}\n`;
      if (line.startsWith("Serving")) resolve(line.match(/http:\S+\//)?.[0]);
    });
  });
  return { url, close: () => child.kill() };
}

/**
 * Opens a page for one test, which fails on any unexpected console error, dialog or request to another origin.
 * @param {TestContext} t
 * @param {Browser} browser
 * @param {string} url
 * @param {ContextOptions & {expected?: RegExp}} [options]
 */
export async function visit(t, browser, url, { expected, ...options } = {}) {
  const context = await browser.newContext({ viewport: desktop, ...options });
  const page = await context.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on("console", (message) => message.type() === "error" && !expected?.test(message.text()) && faults.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => faults.push(`script: ${error.message}`));
  page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  await context.route(
    (address) => address.origin !== new URL(url).origin,
    (route) => faults.push(`outside request: ${route.request().url()}`) && route.abort(),
  );
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/** @param {Page} page */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => /** @type {Window & {axe?: typeof axe}} */ (window).axe?.run({ resultTypes: ["violations"] }) ?? Promise.reject());
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)), [], page.url());
}

/** @param {Page} page */
export async function assertFits(page) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.ok(width <= (page.viewportSize()?.width ?? 0), `${page.url()} is ${width} wide`);
}

/** @param {Locator} locator */
export const focused = (locator) => locator.evaluate((node) => node === document.activeElement);
