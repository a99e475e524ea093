/** Skipping what an earlier revision showed, and reading in windows, must change no finding. */

import assert from "node:assert/strict";
import * as fc from "fast-check";
import { pythonPattern } from "../../../lib/base/regex/pattern.ts";
import { Detector } from "../../../lib/features/scan/_detector.ts";
import { FileSearch } from "../../../lib/features/scan/_file_search.ts";
import { Inspector } from "../../../lib/features/scan/_inspector.ts";
import { newUnits } from "../../../lib/features/scan/_revisions.ts";
import { sharedAfter, sharedBefore } from "../../../lib/features/scan/_shared_bytes.ts";
import { scan } from "../../../lib/features/scan/scan.ts";
import { syntheticKey } from "../../support/keys.ts";
import { repository, utf16 } from "./_repository.ts";

const encode = (text) => new TextEncoder().encode(text);
const newText = (revision, known) =>
  newUnits(revision, known).map((bytes) => new TextDecoder().decode(bytes)).join("");
const filler = (from, count) =>
  Array.from({ length: count }, (_, at) => `const é${from + at} = call(${(from + at) ** 3});\n`);

const KEY = syntheticKey("github-token");
const PEM = syntheticKey("private-key").split("\n");
const WRAPPED = btoa(`${"words ".repeat(7)}${KEY} and more`).match(/.{1,76}/g);

// Each is harmless alone, and makes a secret with the other, or without it.
const HALVES = [
  [KEY.slice(0, 20), `${KEY.slice(20)}\n`],
  [`${WRAPPED[0]}\n`, `${WRAPPED[1]}\n`],
  [`${WRAPPED[0]}\r\n`, `  ${WRAPPED[1]}\r\n`],
  [`${PEM[0]}\n\n`, `${PEM[1]}\n`],
  [`${PEM[0].replace("K", "\\u004b")}\n\n`, `${PEM[1]}\n`],
  ["MISTRAL_API_KEY=", `${KEY.slice(4, 36)}\n`],
  ["- name: MISTRAL_API_KEY\n", `  value: ${KEY.slice(4, 36)}\n`],
  [`- value: ${KEY.slice(4, 36)}\n`, "  name: MISTRAL_API_KEY\n"],
  ['"MISTRAL_API_KEY",\n "value": {\n', `"stringValue": "${KEY.slice(4, 36)}"\n`],
  [`"${WRAPPED[0]}",\n`, `  "${WRAPPED[1]}"\n`],
  ["own-", "12345\n"],
  [`${KEY} `, "# agentproof:allow\n"],
  [
    new TextDecoder().decode(utf16(KEY.slice(0, 20))),
    new TextDecoder().decode(utf16(KEY.slice(20))),
  ],
];

Deno.test("a revision's findings are the same with the shortcut as without", async () => {
  const edit = fc.record({
    action: fc.constantFrom("first", "second", "both", "parted", "delete", "move", "unpart"),
    at: fc.oneof(fc.nat(200), fc.integer({ min: 99, max: 102 })),
  });
  let [clean, dirty] = [0, 0];
  await fc.assert(
    fc.property(fc.constantFrom(...HALVES), fc.array(edit, { maxLength: 10 }), ([a, b], edits) => {
      const detector = new Detector([{ id: "own", pattern: pythonPattern("^own-\\d+$") }]);
      const inspector = new Inspector(detector, Infinity);
      const parting = `;\n${filler(500, 40).join("")}`;
      let pieces = filler(0, 200);
      for (const { action, at } of [{ action: "none" }, ...edits]) {
        const inserted = { first: [a], second: [b], both: [a, b], parted: [a, parting, b] }[action];
        if (inserted) pieces.splice(at, 0, ...inserted);
        if (action === "delete") pieces.splice(at, 1);
        if (action === "move") pieces.push(...pieces.splice(at, 50));
        if (action === "unpart") pieces = pieces.filter((piece) => piece !== parting);
        const bytes = encode(pieces.join(""));
        const inspection = inspector.blob(bytes.length, "file");
        inspection.write(bytes);
        const { hits } = new FileSearch(detector).write(bytes).close();
        assert.deepEqual(inspection.close().hits, hits);
        hits.length > 0 ? dirty++ : clean++;
      }
    }),
    { seed: 5, numRuns: 600 },
  );
  assert(clean > 500 && dirty > 500);
});

Deno.test("every line that the old revision lacks is among the new units", async () => {
  const lines = fc.array(fc.nat(30).map((n) => `${"line ".repeat(n)}${n}\n`), { size: "large" });
  await fc.assert(
    fc.property(lines, lines, lines, (kept, removed, added) => {
      const [before, after] = [
        [...removed, ...kept],
        [...kept, ...added, ...kept].map((line, at) => at % 50 === 49 ? `${at}${line}` : line),
      ];
      const fresh = newText(encode(after.join("")), encode(before.join("")));
      const covered = new Set([...before, ...fresh.split(/(?<=\n)/)]);
      assert(after.every((line) => covered.has(line)));
    }),
    { seed: 5, numRuns: 100 },
  );
});

Deno.test("lines that were not neighbours before are searched together", async () => {
  const line = fc.nat(60).map((n) => `${n}${" word".repeat(n)}\n`);
  const edit = fc.tuple(fc.nat(120), fc.nat(8), fc.array(line, { maxLength: 4 }));
  const triples = (lines) => lines.slice(2).map((_, at) => lines.slice(at, at + 3).join(""));
  await fc.assert(
    fc.property(fc.array(line, { size: "large" }), fc.array(edit), (before, edits) => {
      const after = [...before];
      for (const [at, removed, added] of edits) after.splice(at, removed, ...added);
      const fresh = newText(encode(after.join("")), encode(before.join("")));
      const known = new Set(triples(before));
      assert(triples(after).every((triple) => known.has(triple) || fresh.includes(triple)));
    }),
    { seed: 5, numRuns: 500 },
  );
});

Deno.test("one changed byte ends what is shared, wherever in a block it lies", () => {
  const size = 3 * 4096 + 13;
  const ours = new DataView(new ArrayBuffer(size));
  const theirs = new DataView(new ArrayBuffer(size + 8), 5);
  const shared =
    () => [sharedAfter(ours, 0, theirs, 3), sharedBefore(ours, size, theirs, size + 3, size)];
  assert.deepEqual(shared(), [size, size]);
  for (let at = 0; at < size; at++) {
    ours.setUint8(at, 0x80);
    assert.deepEqual(shared(), [at, size - at - 1]);
    ours.setUint8(at, 0);
  }
});

Deno.test("little of a lightly edited file is searched again", () => {
  const lines = filler(0, 20_000);
  const before = encode(lines.join(""));
  lines.splice(5000, 300, "new\n");
  lines.unshift(...lines.splice(15_000, 1000));
  assert(newText(encode(lines.join("")), before).length < before.length / 100);
});

Deno.test("windows find what one search of the whole text finds", async () => {
  const detector = new Detector([]);
  const secrets = [KEY, PEM.join('",\n"'), WRAPPED.join("\n"), syntheticKey("database-password")];
  await fc.assert(
    fc.property(
      fc.nat(700),
      fc.integer({ min: 1000, max: 70_000 }),
      fc.boolean(),
      (shift, size, wide) => {
        // Secrets so dense that every cut falls in one or beside one.
        const text = " ".repeat(shift) + `${secrets.join(" 語 ")},\n`.repeat(700);
        const bytes = wide ? utf16(text) : encode(text);
        const search = new FileSearch(detector);
        for (let at = 0; at < bytes.length; at += size) search.write(bytes.subarray(at, at + size));
        let [line, counted] = [1, 0];
        const expected = detector.find(text).sort((a, b) => a.start - b.start).map((found) => {
          for (; counted < found.start; counted++) if (text[counted] === "\n") line++;
          return { secret: detector.secretOf(found), line };
        });
        assert.equal(expected.length, 2800);
        assert.deepEqual(search.close().hits, expected);
      },
    ),
    { seed: 5, numRuns: 8 },
  );
});

Deno.test("a key is found anywhere in megabytes of unbroken base64, in a streamed blob", () => {
  const keys = Array.from({ length: 40 }, (_, seed) => syntheticKey("npm-token", seed));
  const bytes = encode(btoa(keys.map((key) => `${"\xff".repeat(500_000)}${key}`).join("")));
  const inspection = new Inspector(new Detector([]), Infinity).blob(bytes.length, "file");
  inspection.write(bytes);
  assert.deepEqual([...new Set(inspection.close().hits.map(({ secret }) => secret.value))], keys);
});

Deno.test("following the changes reads every blob that git can reach", async () => {
  const step = fc.record({
    action: fc.constantFrom("commit", "commit", "branch", "merge", "tree", "index", "stash"),
    path: fc.constantFrom("a", "b", "c/a", "c/d/a"),
    other: fc.nat(),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 12, maxLength: 16 }), async (steps) => {
      using repo = repository();
      const commits = [repo.commit()];
      for (const [seed, { action, path, other }] of steps.entries()) {
        const earlier = commits[other % commits.length];
        if (action === "branch") repo.git("switch", "--quiet", "--create", `b${seed}`, earlier);
        if (action === "merge") repo.git("merge", "--no-ff", "--no-commit", "-s", "ours", earlier);
        const file = action === "index" ? `.git/other${seed}/${path}` : path;
        const git = (...args) => repo.git("-C", file.slice(0, -path.length) || ".", ...args);
        if (action === "index") repo.git("worktree", "add", "--detach", `.git/other${seed}`);
        repo.write(file, syntheticKey("npm-token", seed));
        git("add", path);
        if (action === "tree") repo.git("tag", `t${seed}`, repo.git("write-tree"));
        if (action === "tree") repo.git("reset", "--hard");
        else if (action === "stash") repo.git("stash");
        else if (action !== "index") commits.push(repo.commit());
      }
      assert.equal((await scan(repo.root)).findings.length, steps.length);
    }),
    { seed: 5, numRuns: 6, endOnFailure: true },
  );
});
