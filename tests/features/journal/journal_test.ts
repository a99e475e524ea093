import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import {
  Decisions,
  decodeDecision,
  encodeDecision,
} from "../../../lib/features/journal/decision.ts";
import { itemId } from "../../../lib/features/journal/item_id.ts";
import { Journal, newId } from "../../../lib/features/journal/journal.ts";
import { decodeRunLog, encodeRunLog } from "../../../lib/features/journal/run_log.ts";
import { project, ROOT } from "../../support/cli.ts";
import { syntheticKey } from "../../support/keys.ts";
import { runLog, withLogs } from "./_logs.ts";

function read(folder) {
  const damaged = [];
  return { logs: [...Journal.open(folder).logs((warning) => damaged.push(warning))], damaged };
}

Deno.test("git ignores a folder that we make, and only our files in another", () => {
  using scratch = project({ "mine/notes.txt": "", [`kept/${newId(new Date())}.json`]: "" });
  Journal.create(scratch.path("a/b/logs") + "/");
  assert.equal(scratch.read("a/b/logs/.gitignore"), "*\n");
  assert.equal(existsSync(scratch.path("a/.gitignore")), false);
  Journal.create(scratch.path("mine")).write(runLog());
  const git = (...args) =>
    new Deno.Command("git", { args, cwd: scratch.path("mine") }).outputSync();
  git("init");
  assert.equal(new TextDecoder().decode(git("status", "-s").stdout), "?? notes.txt\n");
  Journal.create(scratch.path("kept"));
  assert.equal(readdirSync(scratch.path("kept")).length, 1);
  assert.throws(() => Journal.create(scratch.path("mine/notes.txt")), /is not a folder/);
  assert.throws(() => Journal.open(scratch.path("none")), /there are no run logs/);
});

Deno.test("ids differ within one millisecond, and sort by time", () => {
  const now = new Date("2026-01-31T09:00:00Z");
  const ids = Array.from({ length: 10_000 }, () => newId(now));
  assert.equal(new Set(ids).size, ids.length);
  assert.match(ids[0], /^20260131T090000000Z-[0-9a-f]{12}$/);
  const later = newId(new Date(+now + 1));
  assert.ok(ids.every((id) => id < later));
});

Deno.test("a log comes back as it was written, long integers and odd keys included", () => {
  using scratch = project();
  const log = runLog({ input: { id: 2n ** 70n, ["__proto__"]: 1 } });
  Journal.create(scratch.path("logs")).write(log);
  assert.deepEqual(read(scratch.path("logs")), { logs: [log], damaged: [] });
  assert.deepEqual(readdirSync(scratch.path("logs")).sort(), [".gitignore", `${log.run_id}.json`]);
});

Deno.test("version 1 logs and decisions stay readable, and their items keep their ids", () => {
  const folder = `${ROOT}tests/fixtures/journal-v1`;
  const { logs, damaged } = read(folder);
  assert.deepEqual(damaged, []);
  assert.deepEqual(logs.map(({ status }) => status), ["passed", "passed", "errored"]);
  assert.equal(logs[2].input.ticket, 9007199254740993n);
  const [stored] = Journal.open(folder).decisions(assert.fail);
  assert.equal(itemId(logs[1]), "147aab93ed3497d7");
  assert.equal(stored.item, "147aab93ed3497d7");
  assert.deepEqual(stored.corrected, { result: "Canberra" });
  const file = `${folder}/decisions/${stored.decision_id}.json`;
  assert.equal(encodeDecision(stored), Deno.readTextFileSync(file));
  assert.throws(() => decodeDecision('{"version": 2}', "d.json"), /version 2.*upgrade/);
});

Deno.test("a field from a later release is passed over, and a time is read as UTC", () => {
  const log = runLog();
  const text = encodeRunLog({ ...log, started_at: "2026-01-05T10:00:00+01:00", colour: "red" });
  assert.deepEqual(decodeRunLog(text, "a"), { ...log, started_at: "2026-01-05T09:00:00.000Z" });
});

Deno.test("logs that an editor has saved again are read, and a copy counts once", () => {
  const logs = [runLog(), runLog(), runLog({ input: "long ".repeat(300_000) })];
  using scratch = withLogs(logs.slice(2), {
    "logs/0-marked.json": `\ufeff${encodeRunLog(logs[0]).replaceAll("\n", "\r\n")}`,
    "logs/1-wide.json": new Uint8Array(
      Uint16Array.from(`\ufeff${encodeRunLog(logs[1])}`, (unit) => unit.charCodeAt(0)).buffer,
    ),
    "logs/copy.json": encodeRunLog(logs[0]),
    "logs/._resource.json": "x",
    "logs/notes.txt": "x",
  });
  assert.deepEqual(read(scratch.path("logs")), { logs, damaged: [] });
});

Deno.test("each damaged file is named with its fault, and none of it is quoted", () => {
  const key = syntheticKey();
  const log = runLog();
  const faults = [
    ["", /not a readable run log/],
    [`{"version": 1, "input": "${key}`, /not a readable run log/],
    ["[]", /must be an object/],
    ["{}", /"version" is missing/],
    [{ ...log, version: 2 }, /format version 2/],
    [{ ...log, version: 1, status: key }, /"status" must be/],
    [{ ...log, version: 1, started_at: "yesterday" }, /"started_at" must be a time/],
    [{ ...log, version: 1, run_id: "../elsewhere" }, /"run_id" must be/],
    [{ ...log, version: 1, metrics: { [key]: "1" } }, /must be a number/],
    [{ ...log, version: 1, routed_to_human: undefined }, /"routed_to_human" is missing/],
    [new Uint8Array([0x7b, 0xc3, 0x28]), /not valid UTF-8/],
  ];
  using scratch = withLogs([log], {
    ...Object.fromEntries(faults.map(([content], at) => [`logs/bad-${10 + at}.json`, content])),
    "logs/folder.json/x": "",
  });
  const { logs, damaged } = read(scratch.path("logs"));
  assert.deepEqual(logs, [log]);
  faults.forEach(([, fault], at) => {
    assert.match(damaged[at].message, fault);
    assert.ok(damaged[at].place.file.endsWith(`bad-${10 + at}.json`));
  });
  assert.equal(damaged.at(-1).message, "it is not a file");
  assert.equal(JSON.stringify(damaged).includes(key), false);
});

Deno.test("an item is its suite, case, input and output, in any order of keys", () => {
  const log = runLog({ input: { a: 1, b: 2 }, actual: { result: "x", confidence: 0.1 } });
  const same = runLog({
    input: { b: 2, a: 1 },
    actual: { confidence: 0.1, result: "x" },
    trial: 2,
  });
  assert.equal(itemId(same), itemId(log));
  for (const key of ["suite", "case", "input", "actual"]) {
    assert.notEqual(itemId({ ...log, [key]: "other" }), itemId(log));
  }
});

Deno.test("an overruling decision stands though its clock is behind; of rivals, the newer", () => {
  const decision = (decision_id, day, replaces = []) => (
    {
      decision_id,
      item: "i",
      covers: "conduct",
      decided_at: `2026-01-0${day}T00:00:00.000Z`,
      replaces,
    }
  );
  const [first, overruling, rival] = [decision("a", 5), decision("b", 2, ["a"]), decision("c", 3)];
  const standing = (...all) => new Decisions(all).on("i").at(-1);
  assert.deepEqual(new Decisions([first, { ...first }]).on("i"), [first]);
  assert.equal(standing(first, overruling), overruling);
  assert.equal(standing(overruling, first), overruling);
  assert.equal(standing(rival, overruling, first), rival);
});
