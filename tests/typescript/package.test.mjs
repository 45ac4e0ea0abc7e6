/** The package as a user gets it, and the examples of its README and its manual. */

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));
const manual = join(root, "docs/typescript.md");
const app = mkdtempSync(join(tmpdir(), "callward-app-"));
const inApp = (program, ...args) => execFileSync(program, args, { cwd: app, encoding: "utf8" });

function blocks(page, language) {
  const pattern = new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, "gm");
  return [...readFileSync(page, "utf8").matchAll(pattern)].map((match) => match[1]);
}

/** A page's `js` blocks are one program, which prints its `text` blocks. */
function assertRuns(page) {
  writeFileSync(join(app, "payments.yaml"), blocks(manual, "yaml")[0]);
  writeFileSync(join(app, "example.mjs"), blocks(page, "js").join(""));
  assert.notDeepEqual(blocks(page, "text"), []);
  assert.equal(inApp("node", "example.mjs"), blocks(page, "text").join(""));
}

before(() => {
  writeFileSync(join(app, "package.json"), "{}");
  inApp("npm", "install", "--offline", "--no-audit", "--no-fund", process.env.TARBALL);
});
after(() => rmSync(app, { recursive: true }));

test("installed outside the checkout, it runs its README's example", () => {
  assertRuns(join(app, "node_modules/callward/README.md"));
});

test("the manual's examples print what it says", () => assertRuns(manual));

test("CommonJS can require it", () => {
  assert.equal(inApp("node", "-p", "new (require('callward').Policy)().name"), "balanced\n");
});

test("its version is the workspace's", () => {
  const { version } = JSON.parse(readFileSync(join(app, "node_modules/callward/package.json"), "utf8"));
  assert.ok(readFileSync(join(root, "Cargo.toml"), "utf8").includes(`[workspace.package]\nversion = "${version}"`));
});

test("the manual's examples for the frameworks have the right types", (t) => {
  const folder = mkdtempSync(join(root, "target/tmp/examples-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const given = 'declare const monitor: import("callward").Monitor;\n';
  const files = blocks(manual, "ts").map((code, index) => {
    writeFileSync(join(folder, `${index}.mts`), given + code);
    return `${index}.mts`;
  });
  const options = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--types", "node"];
  const { status, stdout } = spawnSync(join(root, "node_modules/.bin/tsc"), [...options, ...files], {
    cwd: folder,
    encoding: "utf8",
  });
  assert.deepEqual([files.length, status, stdout], [4, 0, ""]);
});
