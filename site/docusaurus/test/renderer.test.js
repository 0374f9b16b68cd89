// The rule `renderer` against Docusaurus itself: a page gets a warning if, and only if, Docusaurus gets it wrong.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import path from "node:path";
import { test } from "node:test";

import { docproof, folderOf } from "../../test/harness.js";

const load = createRequire(import.meta.url);
const { compileToJSX } = load("@docusaurus/mdx-loader/lib/utils");
const { DEFAULT_MARKDOWN_CONFIG: markdownConfig } = load("@docusaurus/core/lib/server/configValidation");
const { parseMarkdownFile } = load("@docusaurus/utils");

const policy = "```yaml at=spec.placement\nreplicaScheduling: {replicaDivisionPreference: Weighted}\n```\n\n";
const opening = `# Title\n\nText.\n\n${policy}`;

for (const [name, text, breaks] of /** @type {const} */ ([
  ["*/ in an MDX comment", `${opening}{/* docproof skip {reason: "*/2 is odd"} */}\n\n${policy}`, true],
  ["the same, escaped", `${opening}{/* docproof skip {reason: "*\\x2f2 is odd"} */}\n\n${policy}`, false],
  ["*/ in an HTML comment", `${opening}<!-- docproof skip {reason: "*/2 is odd"} -->\n\n${policy}`, false],
  ["a brace on a new line in a paragraph", `${opening}It is \`Divided\` <!-- docproof scheduling-type\n{clusters: [east]} --> here.\n`, true],
  ["the same, on the line above", `${opening}It is \`Divided\` <!-- docproof scheduling-type {\nclusters: [east]} --> here.\n`, false],
  ["the same, outside a paragraph", `${opening}<!-- docproof given\n{clusters: [east]}\n-->\n`, false],
  ["above the title", `<!-- docproof given {clusters: [east]} -->\n\n${opening}`, true],
  ["one line above the first sentence", "# Title\n\n<!-- docproof given {clusters: [east]} -->\n\nText.\n", false],
  ["several lines there", "# Title\n\n<!-- docproof given\nclusters: [east]\n-->\n\nText.\n", true],
  ["an MDX comment there", "# Title\n\n{/* docproof given {clusters: [east]} */}\n\nText.\n", true],
])) {
  test(name, async () => {
    const root = folderOf({ "docusaurus.config.js": "", "a.md": text });
    const page = { filePath: path.join(root, "a.md"), fileContent: text };
    const options = { markdownConfig, siteDir: root, staticDirs: [] };
    const failure = await compileToJSX({ ...page, frontMatter: {}, options, compilerName: "client" }).then(() => "", String);
    const { contentTitle, excerpt } = await parseMarkdownFile({ ...page, parseFrontMatter: markdownConfig.parseFrontMatter });
    assert.equal(failure !== "" || contentTitle !== "Title" || excerpt !== "Text.", breaks, `${failure} ${contentTitle} ${excerpt}`);

    const checked = spawnSync(docproof, ["check"], { cwd: root, encoding: "utf8" });
    assert.equal(checked.status, 0, checked.stdout);
    assert.equal(checked.stdout.includes("warning[renderer]"), breaks, checked.stdout);
  });
}
