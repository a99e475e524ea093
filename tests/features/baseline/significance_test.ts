// The expected values were worked out in Python, with math.comb and fractions.Fraction.

import assert from "node:assert/strict";
import * as fc from "fast-check";
import { caseTest, suiteTest } from "../../../lib/features/baseline/significance.ts";
import { holds } from "../../support/property.ts";

const side = (trials_passed, trials) => ({ status: "failed", trials, trials_passed });
const pair = (a, n, b, m) => [side(a, n), side(b, m)];
const times = (count, item) => new Array(count).fill(item);
const flips = (fell, rose) => [...times(fell, pair(1, 1, 0, 1)), ...times(rose, pair(0, 1, 1, 1))];

function assertClose(actual, expected) {
  assert.ok(Math.abs(actual / expected - 1) < 1e-9, `${actual} is not ${expected}`);
}

Deno.test("one trial a case gives the exact binomial tail, up to 100,000 cases", () => {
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

Deno.test("a case counts by how far it moved", () => {
  const [fall, rise] = [pair(10, 10, 3, 10), pair(9, 10, 10, 10)];
  const suite = (fell, rose) => suiteTest([...times(fell, fall), ...times(rose, rise)], 0.05);
  assertClose(suite(30, 20).p_value, 5.061920305138e-8);
  assert.equal(suite(15, 35).verdict, "worse");
  assertClose(suite(12_700, 87_300).p_value, 2.883454838366e-2);
  const reversed = [...times(40, rise.toReversed()), ...times(10, fall.toReversed())];
  assert.equal(suiteTest(reversed, 0.05).verdict, "within_noise");
});

Deno.test("too little data is told apart from noise", () => {
  assert.equal(suiteTest(flips(4, 0), 0.05).verdict, "too_little_data");
  assert.equal(suiteTest(flips(4, 1), 0.05).verdict, "within_noise");
  assert.equal(suiteTest(flips(6, 0), 0.01).verdict, "too_little_data");
  assert.equal(suiteTest([], 0.05).verdict, "within_noise");
  assert.equal(suiteTest(times(4, pair(10, 10, 0, 10)), 0.05).verdict, "too_little_data");
  assert.equal(suiteTest(times(13, pair(1, 4, 0, 1)), 0.05).verdict, "too_little_data");
  assert.equal(suiteTest(times(14, pair(1, 4, 0, 1)), 0.05).verdict, "worse");
});

Deno.test("the suite test stays exact when the sides have different numbers of trials", () => {
  const mixed = [
    ...times(6, pair(1, 4, 0, 1)),
    ...times(2, pair(3, 4, 1, 1)),
    pair(4, 4, 0, 1),
    ...times(2, pair(2, 3, 1, 5)),
    pair(1, 1, 0, 1),
  ];
  assertClose(suiteTest(mixed, 0.05).p_value, 1.922737632653e-2);
  // The one pass in five trials falls to the baseline's four with a chance of 0.8.
  assertClose(suiteTest(times(10, pair(1, 4, 0, 1)), 0.05).p_value, 0.8 ** 10);
});

/** Every equally likely change of a case that moved, in sixtieths. The first is the real one. */
function rearrangements([a, n, b, m]) {
  const change = (today) => today * 60 / m - (a + b - today) * 60 / n;
  if (n === m) return [change(b), -change(b)];
  const ones = (bits) => bits.toString(2).replaceAll("0", "").length;
  const passing = 2 ** (a + b) - 1;
  const dealt = Array.from({ length: 2 ** (n + m) }, (_, bits) => bits)
    .filter((bits) => ones(bits) === m).map((bits) => ones(bits & passing));
  return [b, ...dealt.toSpliced(dealt.indexOf(b), 1)].map(change).filter((each) => each !== 0);
}

Deno.test("the suite test agrees with counting every rearrangement", async () => {
  const counts = (most) => fc.integer({ min: 1, max: most });
  const scores = (n, m) => fc.tuple(fc.nat(n), fc.constant(n), fc.nat(m), fc.constant(m));
  const even = counts(6).chain((n) => scores(n, n));
  const any = fc.tuple(counts(5), counts(4)).chain(([n, m]) => scores(n, m));
  await holds(fc.array(even, { maxLength: 6 }), fc.array(any, { maxLength: 3 }), (some, more) => {
    const cases = [...some, ...more];
    const changes = cases.filter(([a, n, b, m]) => a * m !== b * n).map(rearrangements);
    const sums = changes.reduce((sums, each) => sums.flatMap((s) => each.map((c) => s + c)), [0]);
    const share = sums.filter((sum) => sum <= sums[0]).length / sums.length;
    const { p_value, worse } = suiteTest(cases.map((each) => pair(...each)), 0.05);
    assertClose(p_value, worse > 0 ? share : 1);
  });
});

/** Suites from an agent whose chance of passing a case is `change` of what it was. */
function simulator(trialsOf, change = (chance) => chance) {
  let seed = 1;
  const random = () => (seed = seed * 48271 % 2147483647) / 2147483647;
  const run = (trials, chance) =>
    side(times(trials, 0).filter(() => random() < chance).length, trials);
  return (cases) =>
    times(cases, 0).map(() => {
      // Mostly hard cases, on which a test that assumed symmetry would raise false alarms.
      const chance = random() ** 2;
      const [n, m] = trialsOf((most) => Math.ceil(random() * most));
      return [run(n, chance), run(m, change(chance))];
    });
}

Deno.test("an unchanged agent is called worse no more often than the level", () => {
  for (const trials of [[1, 1], [10, 10], [4, 1], [1, 4], [10, 3], undefined]) {
    const suite = simulator((upTo) => trials ?? [upTo(4), upTo(4)]);
    const alarms = times(2000, 0).filter(() => suiteTest(suite(30), 0.05).verdict === "worse");
    // The level, and two standard errors of 2,000 draws.
    assert.ok(alarms.length / 2000 <= 0.06, `${alarms.length} alarms at ${trials}`);
  }
});

Deno.test("rounded changes keep the level over every outcome", () => {
  // Their common denominator is far too large, and each pool of trials has two passes.
  const sizes = [[7, 11], [13, 3], [17, 19], [5, 23]];
  const ways = ([n, m]) => [n * (n - 1) / 2, n * m, m * (m - 1) / 2];
  const outcomes = sizes.reduce(
    (all, [n, m]) =>
      all.flatMap(({ pairs, count }) =>
        ways([n, m]).map((each, today) => ({
          pairs: [...pairs, pair(2 - today, n, today, m)],
          count: count * each,
        }))
      ),
    [{ pairs: [], count: 1 }],
  ).map(({ pairs, count }) => ({ count, p: suiteTest(pairs, 0.05).p_value }));
  const total = (list) => list.reduce((sum, { count }) => sum + count, 0);
  for (const { p } of outcomes.filter(({ p }) => p < 0.3)) {
    assertClose(total(outcomes.filter((other) => other.p <= p)) / total(outcomes), p);
  }
});

Deno.test("many different numbers of trials show a small fall, in any order", () => {
  const pairs = simulator((upTo) => [upTo(40), upTo(40)], (chance) => chance * 0.95)(3000);
  const found = suiteTest(pairs, 0.001);
  assert.equal(found.verdict, "worse");
  assert.deepEqual(suiteTest(pairs.toReversed(), 0.001), found);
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
