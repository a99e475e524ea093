import * as fc from "fast-check";

/** Runs a property on the same inputs every time. It must be awaited. */
export async function holds(...parts) {
  await fc.assert(fc.property(...parts), { seed: 20261225, numRuns: 300 });
}

const AWKWARD = [
  ..."\"'`\\<>&|:#[]{}()*_%,@ \n\r\t\0\x1b\x7f\x85\u2028\u202e\ufffe\ud800é😀a",
  "::",
  "##[",
  "]]>",
  "```",
];

/** Text made of the characters that break terminals, markup and parsers. */
export const awkwardText = fc.array(fc.constantFrom(...AWKWARD), { maxLength: 12 }).map((parts) =>
  parts.join("")
);

/** Any JSON value, with awkward keys and strings. */
export const jsonValue = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, true, false, 0.5, -1e-7),
    fc.integer(),
    awkwardText,
    fc.array(tie("value"), { maxLength: 3 }),
    fc.array(fc.tuple(fc.oneof(awkwardText, fc.constant("__proto__")), tie("value")), {
      maxLength: 3,
    })
      .map(Object.fromEntries),
  ),
})).value;
