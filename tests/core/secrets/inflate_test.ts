import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { constants, deflateSync, gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { inflate } from "../../../lib/core/secrets/_inflate.ts";

const inflated = (packed, most = 1e7) => {
  const { bytes, ending } = inflate(packed.toString("latin1"), most);
  return [Buffer.from(bytes), ending];
};

const contents = fc.array(fc.tuple(fc.uint8Array({ maxLength: 300 }), fc.nat(200)))
  .map((pieces) =>
    Buffer.concat(
      pieces.flatMap(([bytes, times]) => Array(times).fill(bytes)).concat(
        pieces.map(([bytes]) => bytes),
      ),
    )
  );
const options = fc.record({
  level: fc.nat(9),
  strategy: fc.constantFrom(0, constants.Z_FIXED, constants.Z_HUFFMAN_ONLY, constants.Z_RLE),
});

Deno.test("what zlib packs is unpacked, and so is the beginning of what breaks off", async () => {
  await fc.assert(
    fc.property(
      contents,
      options,
      fc.constantFrom(gzipSync, deflateSync),
      fc.nat(),
      (bytes, how, pack, cut) => {
        const packed = pack(bytes, how);
        assert.deepEqual(inflated(packed), [bytes, "whole"]);
        const [beginning, ending] = inflated(
          packed.subarray(0, cut % Math.max(1, packed.length - 8)),
        );
        assert.deepEqual([beginning, ending], [bytes.subarray(0, beginning.length), "broken"]);
      },
    ),
    { seed: 19, numRuns: 150 },
  );
});

Deno.test("a file's name and further members are read past", () => {
  const packed = gzipSync("one ");
  packed[3] = 8;
  const named = [packed.subarray(0, 10), Buffer.from("a.json\0"), packed.subarray(10)];
  assert.equal(`${inflated(Buffer.concat([...named, gzipSync("two")]))}`, "one two,whole");
});

Deno.test("a wrong checksum, or other bytes after the end, hide nothing", () => {
  const packed = gzipSync("one two");
  const damaged = [packed.with(-6, ~packed.at(-6)), Buffer.concat([packed, Buffer.from("more")])];
  for (const each of damaged) assert.equal(`${inflated(Buffer.from(each))}`, "one two,broken");
});

Deno.test("unpacking stops at the limit, and any bytes come to an end", async () => {
  assert.match(`${inflated(gzipSync("a".repeat(1e6)), 3)}`, /^a{1,3},too_large$/);
  await fc.assert(
    fc.property(fc.uint8Array({ size: "medium" }), (bytes) => {
      assert(inflated(Buffer.from([0x78, 0x9c, ...bytes]), 1000)[0].length <= 1000);
    }),
    { seed: 19, numRuns: 3000 },
  );
});
