import assert from "node:assert/strict";
import { project } from "../support/cli.ts";
import { syntheticKey } from "../support/keys.ts";

const RAW = `{"id": 1, "actual": "a@x.io, a@x.io, ${syntheticKey()}, CUST-7"}\n`;
const CLEAN =
  /^\{"id": 1, "actual": "\[email-1\], \[email-1\], \[anthropic-api-key-\w{12}\], CUST-7"\}\n$/;

Deno.test("sanitize prints the text on stdout and the counts on stderr", async () => {
  using folder = project({ "raw.jsonl": RAW });
  const { code, stdout, stderr } = await folder.run(["sanitize", "raw.jsonl"]);
  assert.equal(code, 0);
  assert.match(stdout, CLEAN);
  assert.equal(
    stderr,
    "AgentProof sanitize raw.jsonl · 3 replacements\n" +
      "  anthropic-api-key  1\n  email              2 (1 distinct)\n",
  );
  assert.equal(folder.read("raw.jsonl"), RAW);
});

Deno.test("sanitize reads stdin, and takes patterns and a key", async () => {
  using folder = project();
  const { stdout } = await folder.run(["sanitize", "-", "--pattern", "CUST-\\d"], {
    stdin: RAW,
    env: { AGENTPROOF_SANITIZE_KEY: "k" },
  });
  assert.match(stdout, /\[email-\w{12}\].*\[pattern-\w{12}\]/);
});

Deno.test("sanitize changes the original only with --in-place", async () => {
  using folder = project({ "raw.jsonl": RAW });
  const patterns = [["--pattern", "("], ["--pattern", "/CUST-\\d+/"]];
  for (const flags of [["-o", "./raw.jsonl"], ["-o", "b", "--in-place"], ...patterns]) {
    const { code, stdout } = await folder.run(["sanitize", "raw.jsonl", ...flags]);
    assert.deepEqual([code, stdout], [2, ""]);
  }
  assert.equal((await folder.run(["sanitize", "raw.jsonl", "-o", "copy.jsonl"])).stdout, "");
  assert.equal(folder.read("raw.jsonl"), RAW);
  assert.equal((await folder.run(["sanitize", "raw.jsonl", "--in-place"])).code, 0);
  assert.match(folder.read("raw.jsonl"), CLEAN);
  assert.equal(folder.read("copy.jsonl"), folder.read("raw.jsonl"));
  assert.equal([...Deno.readDirSync(folder.root)].length, 2);
});
