/** Runs every `ts` block in the library's comments and in its page. `--doc` would load it anew for each. */

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { ROOT } from "../support/cli.ts";

const SOURCES = readdirSync(`${ROOT}lib`, { recursive: true }).filter((file) =>
  file.endsWith(".ts")
);
const FILES = ["docs/library.md", "mod.ts", ...SOURCES.sort().map((file) => `lib/${file}`)];

const examples = FILES.flatMap((file) => {
  const text = Deno.readTextFileSync(ROOT + file).replace(/^ +\* ?/gm, "");
  return Array.from(text.matchAll(/^```ts\r?\n([^]*?)^```/gm), ({ 1: code, index }) => ({
    code,
    place: `${file}:${text.slice(0, index).split("\n").length}`,
  }));
});
assert.ok(examples.length > 20);

for (const { code, place } of examples) {
  Deno.test(`the example at ${place} runs`, async () => {
    await import(`data:application/typescript,${encodeURIComponent(code)}`);
  });
}
