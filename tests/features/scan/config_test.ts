import assert from "node:assert/strict";
import { builtInTitles } from "../../../lib/features/scan/config.ts";
import { scan } from "../../../lib/features/scan/scan.ts";
import { project } from "../../support/cli.ts";
import { syntheticKey } from "../../support/keys.ts";
import { repository } from "./_repository.ts";

const CONFIG = ".agentproof-scan.json";
const [KEY, OTHER] = [syntheticKey(), syntheticKey("npm-token")];

async function scanned(files) {
  using folder = project(files);
  return await scan(folder.root, { noGit: true });
}

const fingerprints = async (files) => (await scanned(files)).findings.map((f) => f.fingerprint);
const paths = ({ findings }) => findings.flatMap((f) => f.locations.map(({ path }) => path));

Deno.test("a fingerprint depends on the secret alone, and never changes", async () => {
  const expected = ["7bbff1bd2528cc9bd6b49417351a42de"];
  assert.deepEqual(await fingerprints({ a: KEY }), expected);
  assert.deepEqual(await fingerprints({ b: `\n${KEY}`, c: btoa(KEY) }), expected);
});

Deno.test("a password's fingerprint is of its path, user and host, and not of it", async () => {
  const of = async (path, user, password, host) =>
    (await fingerprints({ [path]: [`mysql://${user}`, `${password}@${host}`].join(":") }))[0];
  const first = await of("a", "app", "k9Tz41qp", "db.internal");
  assert.equal(await of("a", "app", "Ww82nx0r", "db.internal"), first);
  assert.notEqual(await of("b", "app", "k9Tz41qp", "db.internal"), first);
  assert.notEqual(await of("a", "web", "k9Tz41qp", "db.internal"), first);
  assert.notEqual(await of("a", "app", "k9Tz41qp", "db2.internal"), first);
});

Deno.test("a password keeps its fingerprint when a newer rule knows its format", async () => {
  const of = (password) =>
    fingerprints({ a: ["https://app", `${password}@shop.internal`].join(":") });
  assert.deepEqual(await of(syntheticKey("shopify-token")), await of("k9Tz41qp"));
});

Deno.test("accepting passes today's findings, through a rebase, and no later one", async () => {
  using repo = repository();
  repo.commit({ a: KEY, ".env": "" });
  repo.write(CONFIG, { version: 1, ignore: [{ path: "docs", reason: "samples" }] });
  assert.equal((await scan(repo.root, { accept: "revoked" })).status, "passed");
  const { ignore } = JSON.parse(repo.read(CONFIG));
  assert.deepEqual(ignore.map(({ reason }) => reason), ["samples", "revoked", "revoked"]);
  assert(!repo.read(CONFIG).includes(KEY.slice(13, 25)));
  repo.git("commit", "--amend", "--message", "reworded");
  repo.commit({ b: OTHER });
  const result = await scan(repo.root);
  assert.deepEqual([paths(result), result.ignored], [["b"], 2]);
});

Deno.test("a glob ignores its own paths only, and may be limited to a rule", async () => {
  const ignore = [
    { path: "fixtures/", reason: "made up" },
    { path: "**/*.md", rule: "npm-token", reason: "made up" },
  ];
  const files = { "fixtures/deep/a": KEY, "src/a": KEY, "docs/a.md": `${KEY} ${OTHER}` };
  const result = await scanned({ ...files, [CONFIG]: { version: 1, ignore } });
  assert.deepEqual([paths(result), result.ignored], [["docs/a.md", "src/a"], 1]);
});

Deno.test("an allow comment excuses what stands beside it", async () => {
  const allow = "# agentproof:allow";
  const result = await scanned({
    same: `${KEY} ${allow}`,
    next: `${allow}\n${KEY}\n${allow}`,
    far: `${KEY} ${"word ".repeat(100)}${allow}`,
  });
  assert.deepEqual(paths(result), ["far", "next"]);
});

Deno.test("the user's rules match by line, and are hidden in paths", async () => {
  const rules = [{ id: "acme", pattern: "(?i)acme-\\d{4}$", title: "Acme code" }];
  const files = { a: "acme-1234 no\r\nACME-1234\r\n", "acme-7777/b": "" };
  const { findings } = await scanned({ ...files, [CONFIG]: { version: 1, rules } });
  assert.deepEqual(findings.map(({ title, locations: [at] }) => [title, at.path, at.line]), [
    ["Acme code", "a", 2],
  ]);
  rules[0].pattern = "acme-\\d{4}";
  assert.deepEqual(paths(await scanned({ ...files, [CONFIG]: { version: 1, rules } })), [
    "[masked:acme]/b",
    "a",
  ]);
});

Deno.test("a short match of the user's rule does not reach its fingerprint", async () => {
  const config = { version: 1, rules: [{ id: "pin", pattern: "PIN \\d+" }] };
  assert.deepEqual(
    await fingerprints({ a: "PIN 1234", [CONFIG]: config }),
    await fingerprints({ a: "PIN 9876", [CONFIG]: config }),
  );
});

Deno.test("a secret that a file holds is hidden in its name, however it is joined on", async () => {
  assert.deepEqual(paths(await scanned({ [`old${OTHER}`]: OTHER })), ["old[masked:npm-token]"]);
});

Deno.test("a mistake in the file is refused, with its place", async () => {
  for (
    const [config, message] of [
      ["{", /json:1:2/],
      [{}, /"version" is missing/],
      [{ version: 2, other: 1 }, /version 2.*upgrade/],
      [{ version: 1, ignores: [] }, /json:3:3.*did you mean "ignore"/],
      [{ version: 1, ignore: [{ path: "a" }] }, /"reason" is missing/],
      [{ version: 1, ignore: [{ path: "a", reason: " " }] }, /must not be blank/],
      [{ version: 1, ignore: [{ reason: "all" }] }, /either "fingerprint" or "path"/],
      [{ version: 1, ignore: [{ fingerprint: "abc", reason: "r" }] }, /32 hexadecimal/],
      [{ version: 1, rules: [{ id: "a", pattern: "(" }] }, /not a valid pattern/],
      [{ version: 1, rules: [{ id: "a", pattern: "/acme-[0-9]+/" }] }, /its slashes too/],
      [{ version: 1, rules: [{ id: "a", pattern: "\bacme" }] }, /holds a backspace/],
      [{ version: 1, rules: [{ id: "env-file", pattern: "a" }] }, /built-in rule/],
    ]
  ) await assert.rejects(scanned({ [CONFIG]: config }), { name: "InputError", message });
  using folder = project();
  const config = folder.path("absent.json");
  await assert.rejects(scan(folder.root, { noGit: true, config }), /no such file/);
});

Deno.test("the manual names every rule, and its sample file is valid", async () => {
  const manual = Deno.readTextFileSync(new URL("../../../docs/secrets.md", import.meta.url));
  assert.deepEqual(
    [...builtInTitles().keys()].filter((rule) => !manual.includes(`\`${rule}\``)),
    [],
  );
  const [, sample] = /```json\n(.*?)```/s.exec(manual);
  const { findings } = await scanned({ [CONFIG]: sample, a: `acme_${"3f".repeat(16)}` });
  assert.deepEqual(findings.map(({ title }) => title), ["Acme token"]);
});

Deno.test("a version 1 configuration keeps its ignores and its rules", async () => {
  const config = Deno.readTextFileSync(new URL("../../fixtures/v1.scan.json", import.meta.url));
  const own = ["acme", "7f3a91c05be2d846"].join("_");
  const result = await scanned({ [CONFIG]: config, a: KEY, "samples/b": OTHER, c: own });
  assert.deepEqual([result.findings.map(({ rule }) => rule), result.ignored], [["acme-token"], 2]);
});
