/** What a scan refuses, what it admits to skipping, and what it must not run. */

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { pathToFileURL } from "node:url";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { scan } from "../../../lib/features/scan/scan.ts";
import { project, ROOT } from "../../support/cli.ts";
import { syntheticKey } from "../../support/keys.ts";
import { ON_WINDOWS, plain, repository } from "./_repository.ts";

const refused = (scanning, message) => assert.rejects(scanning, { name: "InputError", message });
const skipped = ({ not_scanned }) => not_scanned.map(({ reason, path }) => [reason, path]).sort();

Deno.test("what is no repository is refused", async () => {
  using folder = project({ file: "" });
  await refused(scan(folder.root), /not a git repository.*--no-git/);
  await refused(scan(folder.path("absent")), /no such folder/);
  await refused(scan(folder.path("file"), { noGit: true }), /not a folder/);
});

Deno.test("an untracked folder inside a repository is refused", async () => {
  using repo = repository();
  repo.commit({ readme: "" });
  repo.write("download/key", syntheticKey());
  await refused(scan(repo.path("download")), /tracks nothing in download/);
});

Deno.test("a shallow clone is refused, or listed if it is allowed", async () => {
  using repo = repository();
  repo.commit({ a: syntheticKey() });
  repo.commit({ a: "clean" });
  repo.git("clone", "--depth=1", pathToFileURL(repo.root).href, "clone");
  await refused(scan(repo.path("clone")), /shallow.*fetch --unshallow/);
  const result = await scan(repo.path("clone"), { allowShallow: true });
  assert.deepEqual([result.status, plain(result.not_scanned)], ["passed", [{ reason: "shallow" }]]);
});

Deno.test("a partial clone is refused, and nothing is fetched", async () => {
  using repo = repository();
  repo.commit({ a: syntheticKey() });
  repo.commit({ a: "clean" });
  repo.git("config", "uploadpack.allowFilter", "true");
  repo.git("clone", "--filter=blob:none", pathToFileURL(repo.root).href, "clone");
  repo.git("-C", "clone", "config", "protocol.file.allow", "always");
  const objects = () => repo.git("-C", "clone", "count-objects", "-v");
  const before = objects();
  await refused(scan(repo.path("clone")), /partial clone/);
  assert.equal(objects(), before);
});

for (const object of ["HEAD~:a", "HEAD~^{tree}", "HEAD~"]) {
  for (const damage of ["missing", "cut short"]) {
    Deno.test(`${object} ${damage} is refused`, async () => {
      using repo = repository();
      const base = repo.commit({ readme: "" });
      repo.commit({ a: syntheticKey("private-key") });
      repo.commit({ a: "clean" });
      const name = `.git/objects/${repo.git("rev-parse", object).replace(/^../, "$&/")}`;
      const bytes = Deno.readFileSync(repo.path(name));
      Deno.chmodSync(repo.path(name), 0o644);
      Deno.removeSync(repo.path(name));
      if (damage === "cut short") repo.write(name, bytes.subarray(0, bytes.length - 20));
      await refused(scan(repo.root), /git fsck/);
      await refused(scan(repo.root, { since: base }), /git fsck/);
    });
  }
}

Deno.test("a broken ref is refused", async () => {
  for (const content of ["garbage\n", `${"1".repeat(40)}\n`]) {
    using repo = repository();
    repo.commit({ readme: "" });
    repo.write(".git/refs/heads/broken", content);
    await refused(scan(repo.root), /git fsck/);
  }
});

Deno.test("submodules, LFS files and large files are listed, also from the past", async () => {
  using repo = repository();
  const head = repo.commit({
    model: `version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 9\n`,
    large: "a ".repeat(1000),
  });
  repo.git("update-index", "--add", "--cacheinfo", `160000,${head},vendor`);
  repo.git("commit", "--message", "Add a submodule");
  repo.commit({ model: null, large: null });
  assert.deepEqual(skipped(await scan(repo.root, { maxBytes: 1000 })), [
    ["lfs", "model"],
    ["submodule", "vendor"],
    ["too_large", "large"],
  ]);
});

Deno.test("what is compressed and not opened is listed, also from the past", async () => {
  const text = Buffer.from(`${syntheticKey()} ${syntheticKey("npm-token")}`);
  const zipped = Buffer.from(zipSync({ a: text }));
  const base64 = (bytes) => bytes.toString("base64");
  const files = {
    "a.eval": zipped,
    "a.gz": gzipSync(text),
    "brotli.yaml": `body: !!${"binary"} ${
      base64(brotliCompressSync(text))
    }\nContent-Encoding:\n- br\n`,
    "cut.json": `"${base64(gzipSync(text)).slice(0, 40)}"`,
    "twice.json": `"${base64(gzipSync(base64(gzipSync(text))))}"`,
    "zip.json": `"${base64(zipped)}"`,
  };
  using repo = repository();
  repo.commit({
    ...files,
    "opened.json": `"${base64(gzipSync("clean"))}"`,
    "a.js": "content-encoding: br",
  });
  const listed = Object.keys(files).map((path) => ["compressed", path]);
  assert.deepEqual(skipped(await scan(repo.root, { noGit: true })).slice(0, -1), listed);
  repo.commit(Object.fromEntries(Object.keys(files).map((path) => [path, null])));
  const result = await scan(repo.root);
  assert.deepEqual([result.status, skipped(result)], ["passed", listed]);
});

Deno.test("a repository that git will not open is refused with its own cure", async () => {
  using repo = repository();
  repo.commit({ a: syntheticKey() });
  repo.git("clone", "--quiet", "--bare", ".", "bare");
  repo.write("settings", "[safe]\nbareRepository = explicit\n");
  const env = { GIT_CONFIG_GLOBAL: repo.path("settings") };
  const { code, stderr } = await repo.run(["scan", "bare"], { env });
  // Git has had the setting since 2.38.
  if (!repo.attempt(["-C", "bare", "rev-parse"], env).success) {
    assert.deepEqual([code, /GIT_DIR=\. agentproof scan/.test(stderr)], [2, true]);
  }
  const cured = await repo.run(["scan"], { cwd: repo.path("bare"), env: { ...env, GIT_DIR: "." } });
  assert.match(cured.stdout, /1 finding/);
  repo.git("config", "core.repositoryFormatVersion", "1");
  repo.git("config", "extensions.future", "true");
  await refused(scan(repo.root), /extension found: future.*upgrade git/);
});

Deno.test(
  "a library path that keeps Deno from running git is named",
  { ignore: ON_WINDOWS },
  async () => {
    using repo = repository();
    const allowed = ["--no-prompt", "--allow-read", "--allow-env", "--allow-run=git"];
    const { code, stderr } = await new Deno.Command(Deno.execPath(), {
      args: ["run", "--quiet", ...allowed, "cli.ts", "scan", repo.root],
      cwd: ROOT,
      env: { LD_LIBRARY_PATH: repo.root },
    }).output();
    assert.deepEqual([code, /unset LD_LIBRARY_PATH/.test(new TextDecoder().decode(stderr))], [
      2,
      true,
    ]);
  },
);

Deno.test("a folder's links are not followed", { ignore: ON_WINDOWS }, async () => {
  using folder = project({ outside: syntheticKey(), "in/a": "", "in/.git/HEAD": "" });
  Deno.symlinkSync("../outside", folder.path("in/out"));
  Deno.symlinkSync(".", folder.path("in/loop"));
  const result = await scan(folder.path("in"), { noGit: true });
  assert.deepEqual(result.findings, []);
  assert.deepEqual(skipped(result), [["link", "out"], ["repository", ".git"]]);
});

Deno.test("a name that is not UTF-8 is never passed over", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  using repo = repository();
  repo.write("key", syntheticKey());
  const args = ["-c", String.raw`mkdir "$(printf 'd\377')" && mv key "$(printf 'd\377/f\377')"`];
  new Deno.Command("sh", { args, cwd: repo.root }).outputSync();
  repo.commit();
  assert.equal((await scan(repo.root)).findings[0].locations[0].path, "d\ufffd/f\ufffd");
  assert.deepEqual(skipped(await scan(repo.root, { noGit: true })), [
    ["name_not_utf8", "d\ufffd"],
    ["repository", ".git"],
  ]);
});

Deno.test("nothing that the repository configures is run", { ignore: ON_WINDOWS }, async () => {
  using repo = repository();
  const base = repo.commit({ ".gitattributes": "* filter=spy diff=spy\n", a: "one" });
  repo.commit({ a: syntheticKey() });
  repo.write("a", "staged");
  repo.git("add", "a");
  repo.write("a", "changed");
  const spy = repo.path(".git/hooks/post-index-change");
  repo.write(".git/hooks/post-index-change", `#!/bin/sh\ntouch "${repo.path("ran")}"\n`);
  Deno.chmodSync(spy, 0o755);
  const settings = "core.fsmonitor core.pager pager.rev-list filter.spy.clean filter.spy.smudge " +
    "diff.spy.textconv diff.spy.command diff.external gpg.program core.alternateRefsCommand";
  for (const setting of settings.split(" ")) repo.git("config", setting, spy);
  for (const options of [{}, { since: base }, { staged: true }]) await scan(repo.root, options);
  assert.throws(() => repo.read("ran"));
  // The trap is real: an everyday command springs it.
  repo.attempt(["status"]);
  assert.equal(repo.read("ran"), "");
});
