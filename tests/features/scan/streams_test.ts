import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { scan } from "../../../lib/features/scan/scan.ts";
import { jsonLines } from "../../support/cli.ts";
import { syntheticKey } from "../../support/keys.ts";
import { repository } from "./_repository.ts";

const KEY = syntheticKey("npm-token");
const chunk = (content) => ({ choices: [{ index: 0, delta: { content } }] });
const EVENTS = ["Use ", ...KEY.match(/.{1,9}/g)].map(chunk);
const SENT = EVENTS.map((each) => `data: ${JSON.stringify(each)}\n\n`).join("");

Deno.test("a token that is split over events is one finding, at the line where it begins", async () => {
  const files = {
    "a.jsonl": jsonLines(EVENTS),
    "b.sse": SENT,
    "c.json": JSON.stringify({ events: EVENTS }, null, 2),
    "d.har": JSON.stringify({ response: { text: SENT } }, null, 2),
    "e.yaml": `body: |\n${SENT.replace(/^/gm, "  ")}`,
    "f.txt": KEY,
    "g.yaml": `body: ${JSON.stringify(SENT).replaceAll('\\"', '\\"\\\n    ')}`,
    "h.yaml": `body: !!binary |\n  ${gzipSync(SENT).toString("base64")}`,
    "i.csv": `id,body\na,"${SENT.replaceAll('"', '""')}"\n`,
    "j.log": EVENTS.map((each) => `DEBUG got ${JSON.stringify(each)}\n`).join(""),
    "k.jsonl": new Uint8Array(
      Uint16Array.from(`\ufeff${jsonLines(EVENTS)}`, (unit) => unit.charCodeAt(0)).buffer,
    ),
    "l.jsonl": jsonLines(
      KEY.match(/.{1,9}/g).map((text, index) => ({ index, token: { text }, generated_text: null })),
    ),
  };
  using repo = repository();
  repo.commit(files);
  const [{ locations }, ...others] = (await scan(repo.root)).findings;
  assert.deepEqual(others, []);
  assert.deepEqual(
    locations.map(({ path, line }) => `${path}:${line}`).sort(),
    ["a.jsonl:2", "b.sse:3", "c.json:18", "d.har:3", "e.yaml:4", "f.txt:1"]
      .concat("g.yaml:17", "h.yaml:2", "i.csv:4", "j.log:2", "k.jsonl:2", "l.jsonl:1"),
  );
});

Deno.test("a revision that only completes a split token is searched whole", async () => {
  const opening = Array.from({ length: 30 }, () => chunk("and so on "));
  using repo = repository();
  repo.commit({ "a.jsonl": jsonLines([...opening, ...EVENTS.slice(0, -1)]) });
  assert.equal((await scan(repo.root)).status, "passed");
  repo.commit({ "a.jsonl": jsonLines([...opening, ...EVENTS]) });
  repo.commit({ "a.jsonl": jsonLines([...opening, ...EVENTS.slice(0, -1), chunk(" ")]) });
  assert.equal((await scan(repo.root)).status, "failed");
});

Deno.test("so is one that only adds the signs of events, or their texts, to the other", async () => {
  const apart = Object.fromEntries(Array.from({ length: 60 }, (_, at) => [`field${at}`, at]));
  const events = KEY.match(/.{1,9}/g).map((content, at) => ({
    delta: { before: { ...apart, at }, content, after: { ...apart, at } },
  }));
  const stream = JSON.stringify(events, null, 2);
  for (const part of ['"delta"', '"content"']) {
    using repo = repository();
    repo.commit({ "a.json": stream });
    repo.commit({ "a.json": stream.replaceAll(part, '"other"') });
    assert.equal((await scan(repo.root)).status, "failed", part);
  }
});

/** The lines of each finding in a file of events. */
async function linesIn(events) {
  using repo = repository();
  repo.commit({ "a.jsonl": jsonLines(events) });
  return (await scan(repo.root)).findings.map(({ locations }) => locations.map(({ line }) => line));
}

Deno.test("the pieces of each text are joined, and kept from those of other texts", async () => {
  const pieces = KEY.match(/.{1,9}/g);
  const delta = (text) => ({ type: "content_block_delta", index: 0, delta: { text } });
  const end = { choices: [{ index: 0, delta: {}, finish_reason: "stop" }] };
  for (
    const eventsOf of [
      (text) => [delta(text), { type: "ping" }],
      (delta) => [{ type: "response.output_text.delta", output_index: 0, delta }],
      (text) => [{ object: "text_completion", choices: [{ index: 0, text }] }],
      (text) => [{ candidates: [{ content: { parts: [{ text }] }, finishReason: "STOP" }] }],
      (content) => [{ model: "m", message: { content }, done: false }],
      (text) => [chunk(text), { choices: [{ index: 1, delta: { content: " and " } }] }],
      (text) =>
        [text, " and "].map((each, at) => (
          { event: delta(each), parent_tool_use_id: `agent${at}` }
        )),
    ]
  ) assert.deepEqual(await linesIn(pieces.flatMap(eventsOf)), [[1]], String(eventsOf));
  const between = [chunk("Hello"), end, ...pieces.map(chunk), end, chunk("Goodbye")];
  assert.deepEqual(await linesIn(between), [[3]]);
  assert.deepEqual(await linesIn([chunk(KEY), chunk("s")]), [[1]]);
  assert.deepEqual(await linesIn([chunk("a"), ...pieces.map((text) => ({ text }))]), []);
});

Deno.test("a split token is found wherever it lies in a long stream", async () => {
  const padded = (text) => ({ ...chunk(text), obfuscation: "x ".repeat(10_000) });
  const events = Array.from({ length: 40 }, () => [" ", ...KEY.match(/.{1,9}/g)]).flat().map(
    padded,
  );
  assert.deepEqual(await linesIn(events), [Array.from({ length: 40 }, (_, at) => 6 * at + 2)]);
});
