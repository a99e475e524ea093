import assert from "node:assert/strict";
import Ajv from "ajv-draft-04";
import { ON_WINDOWS, repository } from "../features/scan/_repository.ts";
import { COMMAND, CORPUS, project } from "../support/cli.ts";
import { syntheticKey } from "../support/keys.ts";

const KEY = syntheticKey();

Deno.test("scan passes a clean repository in one line", async () => {
  using repo = repository();
  repo.commit({ readme: "hello" });
  assert.deepEqual(await repo.run(["scan"]), {
    code: 0,
    stdout: "AgentProof scan · PASS · no findings · scanned 1 commit, 2 files, 1 kB\n",
    stderr: "",
  });
});

Deno.test("scan names the rule, path, line and commit, until the finding is accepted", async () => {
  using repo = repository();
  const commit = repo.commit({ "run.jsonl": `{}\n{"text": "${KEY}"}\n` });
  repo.commit({ "run.jsonl": null });
  const json = JSON.parse((await repo.run(["scan", "--format", "json"])).stdout);
  const [{ fingerprint }] = json.findings;
  assert.deepEqual({ ...json, scanned: undefined }, {
    version: 1,
    status: "failed",
    findings: [{
      rule: "anthropic-api-key",
      title: "Anthropic API key",
      fingerprint,
      locations: [{ source: "history", path: "run.jsonl", line: 2, commit, current: false }],
    }],
    ignored: 0,
    not_scanned: [],
    scanned: undefined,
  });
  const { code, stdout } = await repo.run(["scan"]);
  assert.equal(code, 1);
  assert.equal(
    stdout.split("\n\n")[1],
    `error[anthropic-api-key]: Anthropic API key in git history
  --> run.jsonl:2
   = found: run.jsonl:2, added in commit ${commit.slice(0, 12)}
   = fingerprint: ${fingerprint}`,
  );
  assert.equal((await repo.run(["scan", "--accept", "revoked"])).code, 0);
  assert.match((await repo.run(["scan"])).stdout, /PASS · no findings · 1 ignored/);
});

function leakyRepository() {
  const repo = repository();
  repo.commit(
    { "a b": `neighbour ${KEY}`, [`${KEY}/.env`]: "", [`${KEY}.bin`]: "a ".repeat(6e5) },
    KEY,
  );
  repo.git("tag", "--message", KEY, KEY);
  repo.git("notes", "add", "--message", KEY);
  return repo;
}

Deno.test("scan prints no secret and nothing around one, in any format or error", async () => {
  using repo = leakyRepository();
  const formats = ["markdown", "json", "sarif"];
  const reports = formats.flatMap((format) => ["--report", `${format}=${format}.out`]);
  const { code, stdout } = await repo.run(["scan", "--verbose", "--max-size", "1", ...reports]);
  assert.equal(code, 1);
  const outputs = [stdout, ...formats.map((format) => repo.read(`${format}.out`))];
  for (const output of outputs) assert.match(output, /\[masked:anthropic-api-key\]\.bin/);
  repo.write(`.git/refs/heads/${KEY}`, "garbage");
  for (const args of [[], ["--since", `${KEY}x`], [`absent/${KEY}`]]) {
    const refusal = await repo.run(["scan", ...args]);
    assert.deepEqual([refusal.code, refusal.stdout], [2, ""]);
    outputs.push(refusal.stderr);
  }
  for (const output of outputs) {
    assert(!output.includes(KEY.slice(13, 21)) && !output.includes("neighbour"), output);
  }
});

Deno.test("scan's SARIF is valid, and every alert has a file", { ignore: !CORPUS }, async () => {
  using repo = leakyRepository();
  repo.commit({}, syntheticKey("npm-token"));
  const sarif = JSON.parse((await repo.run(["scan", "--format", "sarif"])).stdout);
  const schema = JSON.parse(Deno.readTextFileSync(`${CORPUS}/schemas/sarif-schema-2.1.0.json`));
  const ajv = new Ajv({ strict: false, validateFormats: false, unicodeRegExp: false });
  assert(ajv.validate(schema, sarif), ajv.errorsText());
  assert.deepEqual(sarif.runs[0].results.map(({ locations }) => locations.length), [1, 1, 1]);
});

Deno.test("scan without git is exit 2, unless told to do without", async () => {
  using repo = repository();
  const env = { PATH: repo.path("empty") };
  const { code, stderr } = await repo.run(["scan"], { env });
  assert.equal(code, 2);
  assert.match(stderr, /git is not installed.*--no-git/s);
  assert.equal((await repo.run(["scan", "--no-git"], { env })).code, 0);
});

Deno.test("scan reads the folder that it is given, whatever GIT_DIR says", async () => {
  using clean = repository();
  using leaky = repository();
  leaky.commit({ a: KEY });
  const env = { GIT_DIR: clean.path(".git"), GIT_INDEX_FILE: clean.path(".git/index") };
  assert.equal((await clean.run(["scan", leaky.root], { env })).code, 1);
});

Deno.test("scan --staged as a hook stops `git commit --all`", { ignore: ON_WINDOWS }, () => {
  using repo = repository();
  repo.commit({ "sub/a": "" });
  repo.git("worktree", "add", "linked");
  const command = COMMAND.map((word) => `'${word}'`).join(" ");
  repo.write(".git/hooks/pre-commit", `#!/bin/sh\nexec ${command} scan --staged\n`);
  Deno.chmodSync(repo.path(".git/hooks/pre-commit"), 0o755);
  const env = Object.fromEntries(
    Object.entries(Deno.env.toObject()).filter(([name]) => !name.startsWith("GIT_")),
  );
  for (const folder of ["sub", "linked/sub"]) {
    const commit = (content) => {
      repo.write(`${folder}/a`, content);
      return repo.attempt(["-C", folder, "commit", "--all", "--message", "change"], env);
    };
    const { success, stderr } = commit(KEY);
    assert(!success);
    assert.match(new TextDecoder().decode(stderr), /sub\/a:1, staged/);
    assert(commit("clean").success);
  }
});

Deno.test("a plain folder is held to its repository's rules, and is named from the top", async () => {
  const config = JSON.stringify({ version: 1, rules: [{ id: "acme", pattern: "acme_\\d{20}" }] });
  using scratch = project({
    ".git/HEAD": "",
    ".agentproof-scan.json": config,
    "exports/a.txt": `acme_${"7381".repeat(5)}`,
  });
  const scan = (...args) => scratch.run(["scan", "--no-git", ...args]);
  const { code, stdout } = await scan("exports", "--format", "sarif");
  assert.equal(code, 1);
  assert.match(stdout, /"uri": ?"exports\/a\.txt"/);
  assert.match((await scan("-o", ".agentproof-scan.json")).stderr, /which is an input/);
  Deno.mkdirSync(scratch.path("empty"));
  assert.match((await scan("empty")).stderr, /there is nothing to scan in empty/);
});
