import assert from "node:assert/strict";
import * as fc from "fast-check";
import { pack, unpack } from "../../../lib/core/cassettes/_packing.ts";
import { cassetteName } from "../../../lib/core/cassettes/cassette.ts";
import { cassetteText } from "../../../lib/core/cassettes/writing.ts";
import { parseCassette } from "../../../lib/core/records/takes.ts";
import { canonical } from "../../../lib/base/json/stringify.ts";
import { ROOT } from "../../support/cli.ts";
import { awkwardText, holds, jsonValue } from "../../support/property.ts";
import { ask, studio } from "./_agent.ts";

const FIXTURE = `${ROOT}tests/fixtures/v1.cassette.json`;
const readCassette = (file) => parseCassette(file, Deno.readTextFileSync(file));

Deno.test("a request is unpacked to what was packed, whatever came before it", async () => {
  const long = fc.constantFrom(..."abc").map((letter) => letter.repeat(70));
  const piece = fc.oneof(long, fc.array(long).map((lines) => lines.join("\n")), jsonValue);
  const keys = fc.constantFrom("a", "$same", "$$same", "$lines");
  const item = fc.oneof(piece, fc.dictionary(keys, fc.oneof(piece, fc.constant(true))));
  const body = fc.dictionary(keys, fc.oneof(item, fc.array(item)));
  await holds(
    body,
    body,
    (value, base) => canonical(unpack(pack(value, base), base)) === canonical(value),
  );
});

Deno.test("no two ids share a file, in any letter case, and none leaves the folder", async () => {
  const ids = ["a", "A", "../a", "a/b", "a-b", "con", "é", "a".repeat(300)];
  const names = ids.map((id) => cassetteName(id, id).toLowerCase());
  assert.equal(new Set(names).size, ids.length);
  await holds(awkwardText, (id) => /^[a-z\d][\w.~-]{0,90}\.json$/i.test(cassetteName(id, id)));
});

Deno.test("a version 1 cassette is replayed, and update adds its answer for nothing", async () => {
  await using test = await studio();
  const written = Deno.readTextFileSync(FIXTURE);
  test.scratch.write("tapes/a.json", `\ufeff${written.replaceAll("\n", "\r\n")}`);
  const { request } = readCassette(FIXTURE).takes[0].exchanges[1];
  assert.match(request.body.messages[0].content, /^You handle refunds.*\nLook the order up/);
  const agent = async (env) => {
    const replies = [];
    for (const { request } of readCassette(FIXTURE).takes[0].exchanges) {
      replies.push(await ask(env, "", request.body));
    }
    return replies.at(-1);
  };
  assert.equal(
    (await test.play("replay", agent)).cases[0].runs[0].preview,
    '"I have refunded $40."',
  );
  test.suite.suite = readCassette(FIXTURE).suite;
  await test.play("update", agent);
  const [before, after] = [FIXTURE, test.scratch.path("tapes/a.json")].map((file) =>
    readCassette(file).takes[0]
  );
  assert.deepEqual([after.exchanges, test.mock.requests], [before.exchanges, []]);
  assert.deepEqual(after.turns, [{ answer: { actual: "I have refunded $40." } }]);
});

Deno.test("a version 2 cassette is written again as it is", () => {
  const file = FIXTURE.replace("v1", "v2");
  assert.equal(cassetteText(readCassette(file)), Deno.readTextFileSync(file));
});

Deno.test("a damaged cassette is refused by its place, and only record replaces it", async () => {
  await using test = await studio();
  const written = Deno.readTextFileSync(FIXTURE);
  const play = (mode, text) => {
    test.scratch.write("tapes/a.json", text);
    return test.play(mode, (env) => ask(env, "x"));
  };
  const damaged = [
    written.replace('"trial"', '<<<<<<< ours\n"trial"'),
    written.replace('"after": 1', '"after": 3'),
    written.replace('"status": 200', '"status": "OK"'),
  ];
  for (const text of damaged) {
    await assert.rejects(play("update", text), /a\.json:\d+:\d+: the cassette is damaged/);
    assert.equal((await play("record", text)).status, "passed");
  }
  await assert.rejects(play("record", written.replace('"version": 1', '"version": 3')), /upgrade/);
  await assert.rejects(play("record", '{"name": "a package"}'), /is not one/);
});
