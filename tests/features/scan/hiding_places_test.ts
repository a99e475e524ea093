import assert from "node:assert/strict";
import { scan } from "../../../lib/features/scan/scan.ts";
import { syntheticKey } from "../../support/keys.ts";
import { bytesOf, ON_WINDOWS, plain, repository, utf16 } from "./_repository.ts";

const KEY = syntheticKey();

function added(path, commit, line = 1, current = false) {
  return { source: "history", path, line, commit, current };
}

function deleted(repo, content, line = 1) {
  const commit = repo.commit({ gone: content });
  repo.commit({ gone: null });
  return [added("gone", commit, line)];
}

/** Each hides the key in a repository with one commit, and returns where it must be reported. */
const HIDING_PLACES = {
  "a deleted file": (repo) => deleted(repo, `one\r\ntwo ${KEY}\r\n`, 2),
  "a binary file": (repo) => deleted(repo, bytesOf([0, 0xff, 0xc3], KEY, [0xe2, 0])),
  "UTF-16": (repo) => deleted(repo, utf16(`\ufeff上\n密${KEY}钥`), 2),
  "big-endian UTF-16": (repo) => deleted(repo, utf16(`\ufeff上\n密${KEY}钥`, true), 2),
  "UTF-16 without a mark": (repo) => deleted(repo, utf16(KEY, true)),
  "UTF-16 appended to UTF-8": (repo) => deleted(repo, bytesOf("ab\n", utf16(`${KEY}\r\n`)), 2),
  "big-endian UTF-16 at the end of other bytes": (repo) =>
    deleted(repo, bytesOf("text ".repeat(20_000), utf16(` ${KEY}`, true))),
  "a very long line": (repo) => deleted(repo, `${"word ".repeat(1e6)}${KEY}`),
  "base64": (repo) => deleted(repo, btoa(`key=${KEY}`)),
  "a file that attributes call binary"(repo) {
    repo.commit({ ".gitattributes": "* -diff binary export-ignore\n" });
    return deleted(repo, KEY);
  },
  "another branch"(repo) {
    repo.git("switch", "--create", "side");
    const commit = repo.commit({ a: KEY });
    repo.git("switch", "main");
    return [added("a", commit)];
  },
  "a commit that only an unusual ref reaches"(repo) {
    const commit = repo.commit({ a: KEY });
    repo.git("update-ref", "refs/pull/1/head", commit);
    repo.git("reset", "--hard", "HEAD~");
    return [added("a", commit)];
  },
  "a detached head"(repo) {
    repo.git("switch", "--detach");
    return [added("a", repo.commit({ a: KEY }), 1, true)];
  },
  "a merge resolution"(repo) {
    repo.git("switch", "--create", "side");
    repo.commit({ readme: "side" });
    repo.git("switch", "main");
    repo.commit({ readme: "main" });
    repo.attempt(["merge", "side"]);
    const merge = repo.commit({ readme: KEY });
    repo.commit({ readme: "clean" });
    return [added("readme", merge)];
  },
  "an older stash of an untracked file"(repo) {
    repo.write("draft", KEY);
    repo.git("stash", "--include-untracked");
    const commit = repo.git("rev-parse", "stash^3");
    repo.write("readme", "later");
    repo.git("stash");
    return [added("draft", commit)];
  },
  "a note that was removed"(repo) {
    repo.git("notes", "add", "--message", KEY);
    const [object, annotates] = repo.git("notes", "list").split(" ");
    const commit = repo.git("rev-parse", "refs/notes/commits");
    repo.git("notes", "remove");
    return [{ source: "note", line: 1, commit, object, annotates, current: false }];
  },
  "a commit message"(repo) {
    const commit = repo.commit({}, `Subject\n\n${KEY}`);
    return [{ source: "commit_message", line: 3, commit, object: commit, current: false }];
  },
  "the message of a tag that only another tag reaches"(repo) {
    repo.git("tag", "--message", KEY, "inner");
    const object = repo.git("rev-parse", "inner");
    repo.git("tag", "--message", "outer", "outer", "inner");
    repo.git("tag", "--delete", "inner");
    return [{ source: "tag_message", line: 1, object, current: false }];
  },
  "a tagged blob"(repo) {
    repo.write("loose", KEY);
    const object = repo.git("hash-object", "-w", "loose");
    repo.git("tag", "blob", object);
    return [{ source: "history", line: 1, object, current: false }];
  },
  "a branch's name"(repo) {
    repo.git("branch", `fix/${KEY}`);
    return [{ source: "ref_name", object: repo.git("rev-parse", "HEAD"), current: false }];
  },
  "a file's name"(repo) {
    const commit = repo.commit({ [`keys/${KEY}.txt`]: "" });
    const path = "keys/[masked:anthropic-api-key].txt";
    return [{ source: "history", path, commit, current: true }];
  },
  "the index alone"(repo) {
    repo.write("a", KEY);
    repo.git("add", "a");
    repo.write("a", "clean");
    return [{ source: "index", path: "a", line: 1, current: false }];
  },
  "a change that git was told to overlook"(repo) {
    repo.git("update-index", "--assume-unchanged", "readme");
    repo.write("readme", `\n${KEY}`);
    return [{ source: "work_tree", path: "readme", line: 2, current: true }];
  },
  "such a change amid a long file, which is compared with its blob"(repo) {
    const lines = Array.from({ length: 400 }, (_, at) => `line ${at} of a long file`);
    repo.commit({ long: lines.join("\n") });
    repo.git("update-index", "--assume-unchanged", "long");
    repo.write("long", lines.with(199, KEY).join("\n"));
    return [{ source: "work_tree", path: "long", line: 200, current: true }];
  },
  "history behind a replace ref"(repo) {
    const locations = deleted(repo, KEY);
    repo.git("replace", "--graft", "HEAD");
    repo.git("replace", repo.git("rev-parse", `${locations[0].commit}:gone`), "HEAD:readme");
    repo.git("update-ref", "-d", "ORIG_HEAD");
    repo.git("config", "core.useReplaceRefs", "true");
    return locations;
  },
  "history behind a graft"(repo) {
    const locations = deleted(repo, KEY);
    repo.write(".git/info/grafts", `${repo.git("rev-parse", "HEAD")}\n`);
    return locations;
  },
  "one blob under several names"(repo) {
    const first = repo.commit({ a: KEY, b: KEY });
    const second = repo.commit({ a: null, c: KEY });
    return [added("a", first), added("b", first, 1, true), added("c", second, 1, true)];
  },
  "a file that changed around it"(repo) {
    const commit = repo.commit({ a: KEY });
    repo.commit({ a: `one\n${KEY}` });
    repo.commit({ a: `one\ntwo\n${KEY}` });
    return [added("a", commit), { source: "work_tree", path: "a", line: 3, current: true }];
  },
};

for (const [place, hide] of Object.entries(HIDING_PLACES)) {
  Deno.test(`a key is found in ${place}`, async () => {
    using repo = repository();
    repo.commit({ readme: "hello\n" });
    const locations = hide(repo);
    const result = await scan(repo.root);
    assert.deepEqual(plain(result.findings.map((finding) => finding.locations)), [locations]);
    assert.equal(result.status, "failed");
    assert(!JSON.stringify(result).includes(KEY.slice(13, 25)));
  });
}

Deno.test("a path may hold any character", { ignore: ON_WINDOWS }, async () => {
  using repo = repository();
  const paths = [
    "\ufeffbom",
    ":colon",
    "-dash",
    'new\nline "q"\t\\',
    `x\n${"a".repeat(40)}`,
    "日本 *",
  ];
  const commit = repo.commit(Object.fromEntries(paths.map((path, at) => [path, `${KEY} ${at}`])));
  const [{ locations }] = (await scan(repo.root)).findings;
  assert.deepEqual(new Set(plain(locations)), new Set(paths.map((p) => added(p, commit, 1, true))));
});

Deno.test("bare clones, linked work trees, subfolders and SHA-256 give one answer", async () => {
  for (const format of ["sha1", "sha256"]) {
    using repo = repository(`--object-format=${format}`);
    repo.commit({ "sub/readme": "hello" });
    const locations = deleted(repo, KEY);
    repo.git("clone", "--bare", ".", "bare.git");
    repo.git("worktree", "add", "linked");
    for (const folder of [".", "bare.git", "linked", "sub", ".git"]) {
      const { findings } = await scan(repo.path(folder));
      assert.deepEqual(plain(findings.map((finding) => finding.locations)), [locations], folder);
    }
  }
});

Deno.test("an empty repository is clean, and untracked files are not its business", async () => {
  using repo = repository();
  repo.write("untracked", KEY);
  assert.equal((await scan(repo.root)).status, "passed");
  assert.equal((await scan(repo.root, { noGit: true })).status, "failed");
});

Deno.test("a telling name is a finding after it was renamed, and only then", async () => {
  using repo = repository();
  const telling = {
    ".env": "env-file",
    "api/.env.production.local": "env-file",
    "prod.env": "env-file",
    ".ssh/id_ed25519": "ssh-key-file",
    "release.JKS": "key-store-file",
    ".netrc": "login-file",
    ".aws/credentials": "cloud-credentials-file",
    "application_default_credentials.json": "cloud-credentials-file",
    "default.tfstate": "terraform-state-file",
    ".pypirc": "tool-credentials-file",
    "infra/terraform.tfstate.backup": "terraform-state-file",
  };
  const harmless =
    ".env.example .env.local.sample example.env sub/.env/lib.py .env.d.ts id_rsa.pub " +
    "ca.pem debug.keystore .npmrc environment.ts main.tf";
  const all = [...Object.keys(telling), ...harmless.split(" ")];
  const commit = repo.commit(Object.fromEntries(all.map((path) => [path, "A=1"])));
  repo.commit({ ...Object.fromEntries(all.map((path) => [path, null])), renamed: "A=1" });
  const { findings } = await scan(repo.root);
  assert.deepEqual(Object.fromEntries(findings.map((f) => [f.locations[0].path, f.rule])), telling);
  assert(
    findings.every(({ locations }) => locations.length === 1 && locations[0].commit === commit),
  );
});
