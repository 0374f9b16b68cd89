// Addresses and the sidebar's order against Docusaurus itself, whose docs plugin loads the same tree as a build would.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { docproof, folderOf } from "../../test/harness.js";

const { loadSite } = createRequire(import.meta.url)("@docusaurus/core/lib/server/site");

/** Each file's front matter. Its title is its name. */
const pages = {
  "index.md": "sidebar_position: 0",
  "01 - spaced.md": "",
  "2_under.md": "",
  "3.dot.mdx": "",
  "10--double.md": "",
  "04 - 2fa.md": "",
  "05-placed.md": "sidebar_position: 11",
  "06-kept.md": "parse_number_prefixes: false",
  "07-with-id.md": "id: 08-named",
  "09 bare.md": "",
  "2021-11-date.md": "",
  "7.0-version.md": "",
  "404-.md": "",
  "Zebra.md": "",
  "v1.10.md": "",
  "v1.9.md": "",
  "_partial.md": "",
  "_folder/page.md": "",
  "guides/guides.md": "id: ignored",
  "guides/_nested.mdx": "",
  "guides/__tests__/page.md": "",
  "guides/1-slugged.md": "slug: 2-other",
  "guides/Deep/deep.mdx": "sidebar_position: 0.5",
  "guides/Deep/page.md": "",
  "08 - tasks/08 - tasks.md": "",
  "08 - tasks/01-index.md": "",
  "12-apart/apart.md": "",
  "12-apart/README.md": "",
  "old/page.md": "",
};

/** @typedef {{id: string, title: string, slug: string}} Doc */
/** @typedef {{id?: string, link?: {id: string}, items?: Item[]}} Item */

/** @type {(item: Item) => (string | undefined)[]} */
const idsOf = (item) => [item.id ?? item.link?.id, ...(item.items ?? []).flatMap(idsOf)];

for (const [name, options] of Object.entries({ "by default": {}, "with other options": { numberPrefixParser: false, exclude: ["old", "**/_*/**"] } })) {
  test(`pages have Docusaurus's addresses and order ${name}`, async () => {
    const config = { title: "Fleet", url: "https://example.com", baseUrl: "/", plugins: [["@docusaurus/plugin-content-docs", options]] };
    const root = folderOf({
      ...Object.fromEntries(Object.entries(pages).map(([source, matter]) => [`docs/${source}`, `---\ntitle: "${source}"\n${matter}\n---\nText.\n`])),
      "docusaurus.config.js": `module.exports = ${JSON.stringify(config)};`,
      "package.json": "{}",
    });
    const built = spawnSync(docproof, ["build", "docs", "--out", "public"], { cwd: root, encoding: "utf8" });
    assert.equal(built.status, 0, built.stdout + built.stderr);
    const read = (/** @type {string} */ file) => readFileSync(path.join(root, "public", file), "utf8");

    symlinkSync(fileURLToPath(new URL("node_modules", import.meta.url)), path.join(root, "node_modules"));
    const { props } = await loadSite({ siteDir: root });
    /** @type {{docs: Doc[], sidebars: {defaultSidebar: Item[]}}} */
    const { docs, sidebars } = props.plugins[0].content.loadedVersions[0];
    // docproof writes a hyphen for spaces and signs.
    const addressOf = (/** @type {Doc} */ { slug }) => `${slug}/`.replace(/[ -]+/g, "-").replace(/-?\/+/g, "/");

    const published = readdirSync(path.join(root, "public"), { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith("index.html"));
    const titles = published.map((file) => [read(file).match(/<h1[^>]*>([^<]*\.mdx?)</)?.[1], `/${file.replace("index.html", "")}`]);
    assert.deepEqual(Object.fromEntries(titles.filter(([title]) => title)), Object.fromEntries(docs.map((doc) => [doc.title, addressOf(doc)])));

    const order = sidebars.defaultSidebar.flatMap(idsOf).flatMap((id) => docs.filter((doc) => doc.id === id).map(addressOf));
    const links = [...read("index.html").matchAll(/<li[^>]*><a href="([^"]*)"[^>]*>[^<]/g)].map((match) => match[1]);
    assert.deepEqual(links.filter((link) => order.includes(link)), order);
  });
}
