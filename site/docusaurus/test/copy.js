// A copy of the plugin, which finds its dependency among those of the tests.
import { readFileSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";

import { folderOf } from "../../test/harness.js";

const read = (/** @type {string} */ name) => readFileSync(new URL(`../${name}`, import.meta.url), "utf8");
/** @type {{files: string[]}} */
const { files } = JSON.parse(read("package.json"));
const plugin = folderOf(Object.fromEntries(files.map((name) => [name, read(name)])));
symlinkSync(fileURLToPath(new URL("node_modules", import.meta.url)), path.join(plugin, "node_modules"));

/** @param {string} name */
export const loadFromPlugin = (name) => createRequire(import.meta.url)(path.join(plugin, name));
