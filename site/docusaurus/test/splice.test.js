// Marks against Docusaurus' own compiler: wherever an example stands, its page still compiles.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { test } from "node:test";

import { docproof, folderOf } from "../../test/harness.js";
import { loadFromPlugin } from "./copy.js";

const load = createRequire(import.meta.url);
const { compileToJSX } = load("@docusaurus/mdx-loader/lib/utils");
const { DEFAULT_MARKDOWN_CONFIG: markdownConfig } = load("@docusaurus/core/lib/server/configValidation");

const { splice } = loadFromPlugin("splice.js");
const { loadValidator } = loadFromPlugin("syntax.js");

const map = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n";
const opening = "---\ntitle: A {title\n---\n\nimport App from '!!raw-loader!./map.yaml';\n\n## 标题 {#own-id}\n\n<!-- a comment -->\n\n";
const block = '<CodeBlock language="yaml">{App}</CodeBlock>';

/** @type {Record<string, [text: string, marks: number]>} */
const pages = {
  "on one line": [block, 1],
  "on three lines": ['<CodeBlock language="yaml" title="a > b">\n  {App}\n</CodeBlock>', 1],
  "between blank lines": ["<CodeBlock>\n\n{App}\n\n</CodeBlock>", 1],
  "twice on a line": [block + block, 2],
  "in a sentence": [`Apply <b>this: ${block}</b> and wait.`, 1],
  "in a list and a quote": [`- One\n\n  > ${block}\n- Two`, 1],
  "in a table": [`| a | b |\n|---|---|\n| ${block} | c |`, 1],
  "in an attribute": ['<Sample\n  code={App}\n  style={{top: 1}}\n/>', 1],
  "in an expression": [`<div>{true && ${block}}</div>`, 1],
  "in an export": [`export const Shown = () => ${block};\n\n<Shown />`, 1],
  "in a wrapped block": [`\`\`\`mdx-code-block\n${block}\n\`\`\``, 1],
  "through require": ["<CodeBlock>{require('!!raw-loader!./map.yaml').default}</CodeBlock>", 1],
  "in no element": ["{App}", 1],
  "in an object, where no mark fits": [`export const all = {App};\n\n${block}`, 1],
};

for (const [ending, lineEnd] of [["LF", "\n"], ["CRLF", "\r\n"]]) {
  const files = Object.fromEntries(Object.entries(pages).map(([name, [text]]) => [`${name}.mdx`, `${opening}${text}\n`.replaceAll("\n", lineEnd)]));
  const root = folderOf({ "docusaurus.config.js": "", "map.yaml": map, ...files });
  const exported = spawnSync(docproof, ["export", "--out", "out"], { cwd: root, encoding: "utf8" });
  const read = (/** @type {string} */ name) => JSON.parse(readFileSync(path.join(root, "out", name), "utf8"));

  for (const [name, [, count]] of Object.entries(pages)) {
    test(`an imported file ${name}: ${ending}`, async () => {
      assert.equal(exported.status, 0, exported.stdout + exported.stderr);
      const { marks } = read(`pages/${read("index.json").pages[`${name}.mdx`]}.json`);
      const { text, leftOut } = splice(Buffer.from(files[`${name}.mdx`]), marks, { baseUrl: "/", isMDX: true }, await loadValidator());
      const options = { markdownConfig, siteDir: root, staticDirs: [] };
      const fileContent = text.replace(/^---[^]*?\n---/, "");
      const { content } = await compileToJSX({ filePath: path.join(root, "a.mdx"), fileContent, frontMatter: {}, options, compilerName: "client" });
      assert.equal(content.match(/className: "docproof"/g)?.length, count, text);
      assert.equal(leftOut.length, marks.length - count);
      assert.doesNotMatch(text, /docproof[^\n]*\/>\s*<\/CodeBlock>/, "CodeBlock highlights only a lone string");
    });
  }
}
