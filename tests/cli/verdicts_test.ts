/**
 * Small suites that could be green while checking nothing, and right ones that must stay quiet. The
 * `right` result of each is model-labelled.
 */

import assert from "node:assert/strict";
import { join } from "node:path";
import { jsonLines, project, ROOT } from "../support/cli.ts";

const IS_RIGHT = {
  fails: ({ code }) => code === 1,
  refused: ({ code }) => code === 2,
  red: ({ code }) => code !== 0,
  flagged: ({ code, stdout }) => code !== 0 || /^warning\[/m.test(stdout),
  passes: ({ code, stdout }) => code === 0 && !/warning/.test(stdout),
};

const FIXTURES = join(ROOT, "tests/fixtures");
const rows = [...Deno.readDirSync(FIXTURES)].map(({ name }) => name).sort()
  .filter((name) => /^verdicts.*\.jsonl$/.test(name))
  .flatMap((name) => Deno.readTextFileSync(join(FIXTURES, name)).trim().split("\n"));

for (const { kind, name, right, suite, records } of rows.map((row) => JSON.parse(row))) {
  Deno.test(`${kind}: ${name} (${right})`, async () => {
    using scratch = project({ "a.suite.json": suite, "r.jsonl": jsonLines(records ?? []) });
    const ran = await scratch.run(["check", "a.suite.json", ...records ? ["-r", "r.jsonl"] : []]);
    assert.ok(IS_RIGHT[right](ran), ran.stdout + ran.stderr);
    assert.doesNotMatch(ran.stderr, /error\[crash\]/);
  });
}
