// The expected values were worked out in Python, with math.comb and fractions.Fraction.

import assert from "node:assert/strict";
import { caseTest, suiteTest } from "../../lib/baseline/significance.ts";

const side = (trials_passed, trials) => ({ status: "failed", trials, trials_passed });
const pair = (a, n, b, m) => [side(a, n), side(b, m)];
const times = (count, item) => new Array(count).fill(item);
const flips = (fell, rose) => [...times(fell, pair(1, 1, 0, 1)), ...times(rose, pair(0, 1, 1, 1))];

function assertClose(actual, expected) {
  assert.ok(Math.abs(actual / expected - 1) < 1e-9, `${actual} is not ${expected}`);
}

Deno.test("the sign test gives the exact binomial tail, up to 100,000 cases", () => {
  for (
    const [fell, rose, p] of [
      [9, 10, 6.761970520020e-1],
      [5, 0, 3.125e-2],
      [0, 7, 1],
      [15, 5, 2.069473266602e-2],
      [60, 40, 2.844396682049e-2],
      [1100, 900, 4.228544767752e-6],
      [50300, 49700, 2.909867655510e-2],
      [52000, 48000, 5.765469333361e-37],
    ]
  ) assertClose(suiteTest(flips(fell, rose), 0.05).p_value, p);
});

Deno.test("a p-value too small for a double is 0, not NaN", () => {
  const { p_value, verdict } = suiteTest(flips(100_000, 0), 0.05);
  assert.deepEqual([p_value, verdict], [0, "worse"]);
  assert.equal(suiteTest(flips(1, 99_999), 0.05).p_value, 1);
});

Deno.test("cases that did not move carry no weight", () => {
  assert.deepEqual(suiteTest([...flips(5, 0), ...times(95, pair(2, 4, 1, 2))], 0.05), {
    level: 0.05,
    p_value: 0.03125,
    cases: 100,
    worse: 5,
    better: 0,
    verdict: "worse",
  });
});

Deno.test("too little data is told apart from noise", () => {
  assert.equal(suiteTest(flips(4, 0), 0.05).verdict, "too_little_data");
  assert.equal(suiteTest(flips(4, 1), 0.05).verdict, "within_noise");
  assert.equal(suiteTest(flips(6, 0), 0.01).verdict, "too_little_data");
  assert.equal(suiteTest([], 0.05).verdict, "within_noise");
});

Deno.test("the sign test stays exact when the sides have different numbers of trials", () => {
  const mixed = [
    ...times(6, pair(1, 4, 0, 1)),
    ...times(2, pair(3, 4, 1, 1)),
    pair(4, 4, 0, 1),
    ...times(2, pair(2, 3, 1, 5)),
    pair(1, 1, 0, 1),
  ];
  assertClose(suiteTest(mixed, 0.05).p_value, 1.538089795918e-2);
  // The one pass in five trials falls to the baseline's four with a chance of 0.8.
  assertClose(suiteTest(times(10, pair(1, 4, 0, 1)), 0.05).p_value, 0.8 ** 10);
});

Deno.test("a case's own trials get Fisher's exact test, times the number of cases", () => {
  for (
    const [counts, p] of [
      [[10, 10, 0, 10], 5.412544112235e-6],
      [[9, 10, 4, 10], 2.863777089783e-2],
      [[20, 20, 1, 4], 1.976284584980e-3],
      [[4, 4, 3, 4], 0.5],
      [[900, 1000, 850, 1000], 4.475437693453e-4],
    ]
  ) {
    assertClose(caseTest(pair(...counts), 1), p);
    assertClose(caseTest(pair(...counts), 50), Math.min(1, 50 * p));
  }
  assert.equal(caseTest(pair(3, 3, 0, 3), 1), 0.05);
});
