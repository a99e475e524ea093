/**
 * Each folder in scenarios/ holds input files and `expected.txt`: command lines, each followed by
 * what it prints and its exit code. Set AGENTPROOF_UPDATE=1 to rewrite them, and read the diff.
 */

import assert from "node:assert/strict";
import { agentproof, ROOT } from "../support/cli.ts";

for (const { name } of Deno.readDirSync(`${ROOT}tests/cli/scenarios`)) {
  Deno.test(`scenario: ${name}`, async () => {
    const cwd = `${ROOT}tests/cli/scenarios/${name}`;
    const expected = Deno.readTextFileSync(`${cwd}/expected.txt`);
    const sessions = [];
    for (const [line, words] of expected.matchAll(/^\$ agentproof ?(.*)$/gm)) {
      const { code, stdout, stderr } = await agentproof(words.split(" ").filter(Boolean), { cwd });
      sessions.push(`${line}\n${stdout}${stderr && `[stderr]\n${stderr}`}[exit ${code}]\n`);
    }
    assert.notEqual(sessions.length, 0);
    if (Deno.env.get("AGENTPROOF_UPDATE")) {
      Deno.writeTextFileSync(`${cwd}/expected.txt`, sessions.join("\n"));
    } else assert.equal(sessions.join("\n"), expected);
  });
}
