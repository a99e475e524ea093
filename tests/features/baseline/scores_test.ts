import assert from "node:assert/strict";
import { differenceTest, valuePairs } from "../../../lib/features/baseline/significance.ts";
import { approve, compare, renderComparison } from "../../../mod.ts";
import { project, ROOT } from "../../support/cli.ts";
import { baselineOf, compared, many } from "./_helpers.ts";

const PET = { pet: { by: "classification", min: { accuracy: 0 } } };
/** Only the baseline holds these scores. */
const defaults = { waive: "idle_score" };

/** Each word is a case: its expected label, then its answer. The expected label is its tag too. */
function pets(words, scores = PET) {
  const cases = words.split(" ").map(([expected, actual], index) => (
    { id: `c${index}`, tags: [expected], expected, actual }
  ));
  return { suite: "s", defaults, scores, cases };
}

const judged = (values) => ({
  scores: { judged: { by: "value", min: { mean: 0 } } },
  cases: many(values.length, (id, index) => ({ id, actual: values[index] })),
});

Deno.test("a version 2 baseline is read, and is what approve writes", async () => {
  const fixture = Deno.readTextFileSync(`${ROOT}tests/fixtures/v2.baseline.json`);
  const suite = pets("cc cd dd d", { ...PET, near: { by: "edit" } });
  assert.equal(await baselineOf(suite), fixture.replaceAll("\r\n", "\n"));
  using scratch = project({ "s.suite.json": suite, "s.baseline.json": fixture });
  const { score_movements } = await compare(scratch.path("s.suite.json"));
  assert.deepEqual(score_movements.map(({ before }) => before.accuracy ?? before.mean), [0.5, 0.5]);
});

Deno.test("compare shows how each score, class and tag moved", async () => {
  const defaults = { assert: { equals: { $: { $from: "@expected" } } } };
  const comparison = await compared(
    { ...pets("cc cc dd dc"), defaults },
    { ...pets("cd cd dd dd"), defaults },
  );
  const [{ before, after }] = comparison.score_movements;
  assert.deepEqual(after, comparison.scores[0].values);
  assert.deepEqual([before.accuracy, before.recall], [0.75, { c: 1, d: 0.5 }]);
  assert.deepEqual(comparison.tag_movements, [
    { tag: "c", cases: 2, passed_before: 2, passed_after: 0 },
    { tag: "d", cases: 2, passed_before: 1, passed_after: 2 },
  ]);
  for (const format of ["text", "markdown", "html"]) {
    const text = (await renderComparison(comparison, format)).replace(/<[^>]*>|\|/g, " ")
      .replace(/ +/g, " ");
    assert.match(text, /pet accuracy 75% 50% -25 points 4 cases/);
    assert.match(text, /c 100% → 0% -100 points 66.7% → 0% -66.7 points 0.8 → 0 -0.8/);
    assert.match(text, /d 50% 100% \+50 points 2 cases/);
  }
});

Deno.test("filters, new cases and lost cases make no false movement", async () => {
  const same = pets("cc cd dd dd");
  for (
    const comparison of [
      await compared(same, same, { tags: ["c"] }),
      await compared(same, same, { cases: ["c1"] }),
      await compared(same, pets("cc cd dd dd dc dc")),
      await compared(same, pets("cc cd")),
    ]
  ) {
    const [{ before, after, cases }] = comparison.score_movements;
    assert.ok(cases > 0);
    assert.deepEqual(before, after);
    assert.ok(comparison.tag_movements.every((each) => each.passed_before === each.passed_after));
  }
});

Deno.test("approving some cases changes only their part of a score", async () => {
  using scratch = project({
    "s.suite.json": pets("cd cd dc dc"),
    "s.baseline.json": await baselineOf(pets("cc cc dd dd")),
  });
  await approve(scratch.path("s.suite.json"), { tags: ["c"] });
  assert.equal(scratch.read("s.baseline.json"), await baselineOf(pets("cd cd dd dd")));
});

Deno.test("a baseline without outputs keeps no label, and still follows the accuracy", async () => {
  const approved = pets("ĉĉ ĉď");
  const unlabelled = { ...approved, cases: approved.cases.map((each) => ({ ...each, tags: [] })) };
  assert.doesNotMatch(await baselineOf(unlabelled, { outputs: false }), /ĉ|ď/);
  const [{ before, after }] = (await compared(approved, pets("ĉĉ ĉĉ"), {}, { outputs: false }))
    .score_movements;
  assert.deepEqual([before, after], [{ accuracy: 0.5 }, { accuracy: 1 }]);
});

Deno.test("labels that are masked alike stay apart, and a newly forbidden one is hidden", async () => {
  const [sales, legal] = ["sales@corp-mail.com", "legal@corp-mail.com"];
  const routed = (label, more) => ({
    defaults,
    scores: PET,
    cases: [{ id: 1, expected: sales, actual: legal }, {
      id: 2,
      expected: legal,
      actual: label,
      ...more,
    }],
  });
  assert.doesNotMatch(await baselineOf(routed(legal)), /corp-mail/);
  const forbidding = { assert: { forbidden: { $: ["project-\\w+"] } } };
  const comparison = await compared(routed("project-falcon"), routed(legal, forbidding));
  const [{ before, after }] = comparison.score_movements;
  assert.deepEqual([before.accuracy, after.accuracy, Object.keys(after.f1).length], [0, 0.5, 2]);
  assert.doesNotMatch(JSON.stringify(comparison), /corp-mail|falcon/);
});

Deno.test("a label that leaked in a case outside the filters has not moved", async () => {
  const suiteOf = (actual) => ({
    defaults,
    scores: PET,
    cases: [
      { id: "a", expected: "cat", actual },
      {
        id: "b",
        expected: "cat",
        actual: "falcon-77",
        assert: { forbidden: { $: ["falcon-\\d+"] } },
      },
    ],
  });
  const movement = async (actual) =>
    (await compared(suiteOf("falcon-77"), suiteOf(actual), { cases: ["a"] })).score_movements[0];
  const { before, after } = await movement("falcon-77");
  assert.deepEqual(after, before);
  assert.equal((await movement("cat")).after.accuracy, 1);
});

Deno.test("a score that the baseline lacks, or measured another way, is said to be lacking", async () => {
  const [before, after] = [pets("cc dd", { pet: { by: "edit", min: { mean: 0 } } }), pets("cc dd")];
  const comparison = await compared(before, after);
  assert.equal(comparison.status, "passed");
  assert.match(await renderComparison(comparison), /baseline lacks the score pet for 2 cases/);
  assert.equal((await compared(before, after, { significance: 0.05 })).status, "failed");
});

Deno.test("under significance, a score fails if it falls by more than chance", async () => {
  const [high, low] = [[4, 5, 4.5, 3, 5, 4, 2], [3, 4.9, 1, 2, 2.5, 3.75, 2]].map(judged);
  const gated = await compared(high, low, { significance: 0.05 });
  assert.equal(gated.status, "failed");
  assert.match(
    await renderComparison(gated, "junit"),
    /"limit significance for judged".*\n *<failure message="mean fell .*p = 0.0156/,
  );
  assert.equal((await compared(low, high, { significance: 0.05 })).status, "passed");
  assert.match(
    await renderComparison(await compared(high, low)),
    /PASS[^]*The fall in the mean of judged is more than chance[^]*only under its minimum/,
  );
});

Deno.test("the test of values agrees with trying every way that they could have gone", () => {
  const changes = [-30, -12.5, 4, -18, 9, -50, -2, 21, -33, -7];
  const sums = changes.reduce((sums, each) => sums.flatMap((sum) => [sum + each, sum - each]), [0]);
  const observed = Math.abs(changes.reduce((a, b) => a + b));
  const exact = sums.filter((sum) => Math.abs(sum) >= observed).length / sums.length;
  for (const sign of [1, -1]) {
    const { p_value, verdict } = differenceTest(valuePairs(changes.map((each) => sign * each)));
    assert.ok(Math.abs(p_value - exact) < 0.005, `${p_value} against ${exact}`);
    assert.equal(verdict, "within_noise");
  }
  assert.equal(differenceTest(valuePairs([1, 2, 3, 4, 5, 6])).verdict, "better");
  assert.equal(differenceTest(valuePairs([1, 2, 0])).verdict, "too_little_data");
});

Deno.test("to lose a value below 0 is no rise", async () => {
  const suite = (...outputs) => ({
    defaults: { assert: { no_secrets: true } },
    scores: { logprob: { by: "value", actual: "n" } },
    cases: [{ id: "a", trials: outputs.map((actual) => ({ actual })) }],
  });
  const between = (before, after) => compared(before, after, { significance: 0.05 });
  const [whole, partial] = [suite({ n: -1 }, { n: -1 }), suite({ n: -1 }, { renamed: -9 })];
  const { status, limits } = await between(whole, partial);
  assert.equal(status, "failed");
  assert.equal(
    limits[0].message,
    "the change in mean is not known: 1 case has lost a value below 0",
  );
  assert.equal((await between(partial, partial)).status, "passed");
  const [mixed, flattered] = [suite({ n: 5 }, { n: -1 }), suite({ n: 5 }, {})];
  assert.equal((await between(mixed, flattered)).status, "failed");
});
