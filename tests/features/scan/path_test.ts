import assert from "node:assert/strict";
import { scan } from "../../../lib/features/scan/scan.ts";
import { syntheticKey } from "../../support/keys.ts";
import { ON_WINDOWS, repository } from "./_repository.ts";

const key = (seed) => `${syntheticKey("npm-token", seed)}\n`;
const pathsOf = ({ findings }) =>
  findings.flatMap(({ locations }) => locations.map(({ path }) => path)).sort();

Deno.test("a path gives just that folder's part of the whole scan", async () => {
  using repo = repository();
  repo.commit({
    "a/same": key(1),
    "b/same": key(1),
    "b/gone": key(2),
    "bb/near": key(3),
    "a/moves": key(4),
  });
  repo.commit({ "b/gone": null, "a/moves": null, "b/moves": key(4), "b/.env": "" }, key(5));
  repo.git("switch", "--quiet", "--create", "side");
  repo.commit({ "b/side": syntheticKey("database-password") });
  repo.git("switch", "--quiet", "main");
  repo.git("merge", "--quiet", "--strategy=ours", "side");
  repo.git("branch", "--quiet", "--delete", "side");
  for (const [name, seed] of [["b/stashed", 6], ["b/staged", 7]]) {
    if (seed === 7) repo.git("stash", "--quiet");
    repo.write(name, key(seed));
    repo.git("add", name);
  }
  repo.write("b/same", key(1) + key(8));

  const part = await scan(repo.root, { path: "b" });
  const names = [".env", "gone", "moves", "same", "same", "side", "staged", "stashed"];
  assert.deepEqual([...new Set(pathsOf(part))], [...new Set(names)].map((name) => `b/${name}`));
  const inB = (await scan(repo.root)).findings
    .map((each) => ({
      ...each,
      locations: each.locations.filter(({ path }) => path?.startsWith("b/")),
    }))
    .filter(({ locations }) => locations.length > 0);
  assert.deepEqual(new Set(part.findings), new Set(inB));
  for (const [from, path] of [[".", "./b/"], ["b", "."], ["a", "../b"], ["a", repo.path("b")]]) {
    assert.deepEqual(await scan(repo.path(from), { path }), part);
  }
  assert.deepEqual(pathsOf(await scan(repo.root, { path: "b", staged: true })), ["b/staged"]);
  assert.deepEqual(pathsOf(await scan(repo.root, { path: "a", since: "HEAD~2" })), []);
  assert.deepEqual(pathsOf(await scan(repo.root, { path: "bb", noGit: true })), ["bb/near"]);
});

Deno.test("a path finds what only a tagged tree holds", async () => {
  using repo = repository();
  repo.commit({ "b/clean": "" });
  for (const [name, seed] of [["b/x", 1], ["bb/x", 2]]) repo.write(name, key(seed));
  repo.git("add", ".");
  repo.git("tag", "tree", repo.git("write-tree").trim());
  repo.git("reset", "--quiet", "--hard");
  assert.deepEqual(pathsOf(await scan(repo.root, { path: "b" })), ["b/x"]);
});

Deno.test("a folder may be gone, and its name is no pattern", { ignore: ON_WINDOWS }, async () => {
  using repo = repository();
  repo.commit({ "[a]*/x": key(1), "a/x": key(2) });
  repo.git("--literal-pathspecs", "rm", "-r", "--quiet", "[a]*");
  repo.commit();
  Deno.symlinkSync("a", repo.path("link"));
  assert.deepEqual(pathsOf(await scan(repo.root, { path: "[a]*" })), ["[a]*/x"]);
  assert.deepEqual(pathsOf(await scan(repo.root, { path: "link" })), ["a/x"]);
  repo.git("clone", "--quiet", "--bare", ".", "bare");
  assert.deepEqual(pathsOf(await scan(repo.path("bare"), { path: "a" })), ["a/x"]);
});

Deno.test("a path that would scan nothing is refused", async () => {
  using repo = repository();
  repo.commit({ "a/x": key(1) });
  repo.write("untracked/x", key(2));
  for (
    const [options, message] of [
      [{ path: "typo" }, /never tracked anything in typo/],
      [{ path: "typo", staged: true }, /never tracked/],
      [{ path: "untracked" }, /never tracked/],
      [{ path: "typo", noGit: true }, /names no folder/],
      [{ path: "a/x" }, /names no folder/],
      [{ path: ".." }, /leads out/],
      [{ path: "" }, /needs a folder/],
    ]
  ) await assert.rejects(scan(repo.root, options), message);
});
