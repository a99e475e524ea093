import assert from "node:assert/strict";
import { scan } from "../../../lib/features/scan/scan.ts";
import { syntheticKey } from "../../support/keys.ts";
import { repository } from "./_repository.ts";

const [OLD, NEW, LATEST] = ["npm-token", "groq-api-key", "xai-api-key"].map((r) => syntheticKey(r));

async function found(repo, options) {
  const { findings } = await scan(repo.root, options);
  return findings.map(({ rule, locations: [{ source, path }] }) => [rule, source, path]);
}

Deno.test("since reports what was added after the base, even if it was removed again", async () => {
  using repo = repository();
  repo.commit({ a: OLD, ".env": "" }, OLD);
  repo.git("switch", "--create", "feature");
  repo.commit({ a: `edited\n${OLD}\n${NEW}` });
  repo.commit({ a: `edited\n${OLD}`, b: "" });
  assert.deepEqual(await found(repo, { since: "HEAD" }), []);
  repo.write("b", LATEST);
  assert.deepEqual(await found(repo, { since: "main" }), [
    ["groq-api-key", "history", "a"],
    ["xai-api-key", "work_tree", "b"],
  ]);
});

Deno.test("since reports an old secret at a new path, and in a message", async () => {
  using repo = repository();
  const since = repo.commit({ "fixtures/a": OLD });
  repo.commit({ "src/a": OLD }, NEW);
  assert.deepEqual(await found(repo, { since }), [
    ["npm-token", "history", "src/a"],
    ["groq-api-key", "commit_message", undefined],
  ]);
});

Deno.test("since takes only a commit", async () => {
  using repo = repository();
  repo.commit({ a: OLD });
  for (const since of ["absent", "--all", "HEAD..HEAD", "HEAD:a", "", "HEAD\nHEAD"]) {
    await assert.rejects(scan(repo.root, { since }), /--since names no commit/, since);
  }
});

Deno.test("staged reads the index, not the work tree or the history", async () => {
  using repo = repository();
  repo.commit({ a: OLD, b: "", ".env": "" });
  repo.write("a", `${OLD}\n${NEW}`);
  repo.write(".env", "A=1");
  repo.git("add", "a", ".env");
  repo.write("a", "clean");
  repo.write("b", LATEST);
  assert.deepEqual(await found(repo, { staged: true }), [
    ["env-file", "index", ".env"],
    ["groq-api-key", "index", "a"],
  ]);
});

Deno.test("staged works before the first commit, and lets a secret be removed", async () => {
  using repo = repository();
  repo.write(".env", NEW);
  repo.git("add", ".env");
  assert.equal((await found(repo, { staged: true })).length, 2);
  repo.commit();
  repo.git("rm", ".env");
  assert.deepEqual(await found(repo, { staged: true }), []);
});

Deno.test("scopes cannot be combined", async () => {
  await assert.rejects(scan(".", { staged: true, noGit: true }), /cannot be combined/);
});
