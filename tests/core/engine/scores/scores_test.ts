import assert from "node:assert/strict";
import { rateInterval } from "../../../../lib/core/results/statistics.ts";
import { bestLikeness, LIKENESSES } from "../../../../lib/base/text/likeness.ts";
import { loadSuite, run } from "../../../../mod.ts";
import { CORPUS, jsonLines, project } from "../../../support/cli.ts";
import { syntheticKey } from "../../../support/keys.ts";
import { checked, refusal } from "../../../support/suites.ts";

const casesOf = (...pairs) => pairs.map(([expected, actual], id) => ({ id, expected, actual }));

/** The one score of a suite over `cases`, and the suite's status. */
async function scored(score, cases, more = {}, options = {}) {
  const { report, status } = await checked({ scores: { s: score }, cases, ...more }, options);
  return { ...report.suites[0].scores[0], suite: status };
}

const ANIMALS = casesOf(["cat", "cat"], ["cat", "dog"], ["dog", "dog"], ["dog", "eel"], [
  "dog",
  "dog",
]);

Deno.test("a classification has scikit-learn's measures, and one class can fail it", async () => {
  const score = await scored(
    { by: "classification", min: { accuracy: 0.6, recall: { cat: 0.6 } } },
    ANIMALS,
  );
  assert.deepEqual(score.labels, ["cat", "dog", "eel"]);
  assert.deepEqual(score.confusion, [[1, 1, 0], [0, 2, 1], [0, 0, 0]]);
  const { accuracy, macro_f1, weighted_f1, precision } = score.values;
  assert.deepEqual([accuracy, macro_f1, weighted_f1].map((each) => each.toFixed(4)), [
    "0.6000",
    "0.4444",
    "0.6667",
  ]);
  assert.deepEqual([precision.cat, precision.eel], [1, 0]);
  assert.deepEqual(score.limits.map(({ message }) => message), [
    "accuracy is 0.6, meeting the minimum of 0.6",
    "recall of cat is 0.5, under the minimum of 0.6",
  ]);
  assert.deepEqual([score.status, score.suite], ["failed", "failed"]);
  const every = await scored({ by: "classification", min: { recall: 0.5 } }, ANIMALS);
  assert.deepEqual([every.suite, every.limits[0].label], ["passed", "cat"]);
});

Deno.test("a trial with no usable answer counts as wrong, or as 0", async () => {
  const cases = [
    ...casesOf([1, "1"], [1, ""], [1, { a: 1 }]),
    { id: "errored", expected: 1, actual: 1, error: "lost" },
    { id: "unrecorded", expected: 1 },
    { id: "skipped", expected: 1, skip: "later" },
  ];
  const score = await scored({ by: "classification", min: { accuracy: 0.1 } }, cases);
  assert.deepEqual([score.values.accuracy, score.trials, score.unanswered, score.labels], [
    0.2,
    5,
    4,
    ["1"],
  ]);
  assert.deepEqual(score.confusions, [{ expected: "1", actual: null, trials: 4 }]);
  assert.equal((await scored({ by: "edit", min: { mean: 0.1 } }, cases)).values.mean, 0.2);
  const judged = [{ id: 1, metrics: { n: 5 } }, { id: 2, metrics: {} }];
  assert.equal(
    (await scored({ by: "value", actual: "@metrics.n", min: { mean: 3 } }, judged)).suite,
    "failed",
  );
});

Deno.test("a minimum that cannot be measured fails, and says why", async () => {
  const meant = { defaults: { waive: "idle_score" } };
  const message = async (...args) => (await scored(...args)).limits[0].message;
  assert.equal(
    await message({ by: "classification", min: { f1: { cats: 0 } } }, ANIMALS, meant),
    'f1 of cats is not known: no trial has that label, though some have "cat"',
  );
  const sly = [...ANIMALS, { id: "own", actual: { a: "cat", "@expected": "cat" } }];
  assert.match(
    await message({ by: "token_f1", min: { mean: 0 } }, sly, meant),
    /1 trial has no expected value/,
  );
  const one = await scored({ by: "classification", min: { recall: { dog: 1 } } }, ANIMALS, {}, {
    cases: ["0"],
  });
  assert.equal(one.suite, "passed");
});

Deno.test("a missing value does not meet a minimum of 0 or less", async () => {
  const under = (mean, ...outputs) =>
    scored(
      { by: "value", actual: "n", min: { mean } },
      outputs.map((actual, id) => ({ id, actual })),
    );
  assert.equal((await under(-0.5, { n: -0.75 }, { n: -0.25 })).suite, "passed");
  assert.equal((await under(0.5, { n: 1 }, {})).suite, "passed");
  for (const mean of [-0.5, 0]) {
    const { suite, limits } = await under(mean, { n: 0 }, { renamed: -9 });
    assert.equal(suite, "failed");
    assert.equal(limits[0].message, "mean is not known: 1 trial has no value");
  }
});

Deno.test("a score that is misspelt, or is all that a suite has and gates nothing, is refused", async () => {
  for (
    const [score, expected] of [
      [{ by: "classification" }, /there are no checks.*give a score a "min"/],
      [{ by: "clasification" }, /did you mean "classification"/],
      [{ by: "classification", min: { mean: 1 } }, /unknown key "mean"/],
      [{ by: "edit", min: { mean: 80 } }, /from 0 to 1/],
      [{ by: "value", actual: "a.*", min: { mean: 1 } }, /without \*/],
    ]
  ) assert.match((await refusal({ scores: { s: score }, cases: ANIMALS }))[0], expected);
});

Deno.test("labels are counted as they are, and shown masked", async () => {
  const cases = casesOf(["pin 1", "pin 2"], ["a", syntheticKey("mistral-api-key")]);
  const defaults = { warn: { forbidden: "pin \\d" } };
  const score = await scored({ by: "classification" }, cases, { defaults });
  assert.equal(score.values.accuracy, 0);
  assert.deepEqual(score.labels.slice(1), ["a", "[masked:forbidden]", "[masked:forbidden] (2)"]);
  assert.match(score.labels[0], /\[masked:mistral/);
});

Deno.test("budgets by tag cover their cases, and min_cases notices lost ones", async () => {
  const cases = [["easy", 1], ["hard", 1], ["hard", 2]].map(([tags, actual], id) => ({
    id,
    tags,
    actual,
  }));
  const under = (budgets, options) =>
    checked({ defaults: { assert: { equals: { $: 1 } } }, budgets, cases }, options);
  const hard = (min_case_pass_rate) => ({ by_tag: { hard: { min_case_pass_rate, min_cases: 2 } } });
  const { status, report } = await under(hard(0.5));
  assert.equal(status, "passed");
  assert.deepEqual(report.suites[0].tags, [{ tag: "easy", cases: 1, passed: 1 }, {
    tag: "hard",
    cases: 2,
    passed: 1,
  }]);
  assert.equal((await under({ min_case_pass_rate: 0.5, ...hard(0.6) })).status, "failed");
  assert.equal((await under({ by_tag: { easy: { min_case_pass_rate: 0 } } })).status, "failed");
  const { budgets: [typo] } = await under({ by_tag: { hardd: { max_total_tokens: 5 } } });
  assert.equal(typo.message, "for the tag hardd, there is no case, though some have the tag hard");
  assert.equal((await under({ min_cases: 3, ...hard(1) }, { tags: ["easy"] })).status, "passed");
  assert.equal((await under({ min_cases: 4 }, { tags: ["easy"] })).status, "failed");
});

Deno.test("run measures scores too, and an agent cannot give its own right answer", async () => {
  using scratch = project();
  const suite = await loadSuite({
    scores: { s: { by: "classification", min: { accuracy: 0.5 } } },
    cases: [{ id: 1, input: "a", expected: "a" }, { id: 2, input: "b", expected: "c" }],
  });
  const target = (input) => ({ actual: input, expected: input });
  const { suites: [{ scores }] } = await run(suite, {
    target,
    returns: "record",
    logs: scratch.root,
    repeat: 2,
  });
  assert.deepEqual([scores[0].trials, scores[0].values.accuracy], [4, 0.5]);
});

Deno.test("9 of 10 may be anything from 60% to 98%", () => {
  assert.deepEqual(rateInterval(9, 10).map((end) => end.toFixed(4)), ["0.5958", "0.9821"]);
});

/** Checks one of the files of real predictions, numbering its rows. */
const rowsOf = (file) =>
  Deno.readTextFileSync(`${CORPUS}/labelled/${file}`).trim().split("\n").map(JSON.parse);

async function labelled(file, map, rest) {
  const { report, summary } = await checked({
    "a.json": { recordings: { files: "r.jsonl", map }, ...rest },
    "r.jsonl": jsonLines(rowsOf(file).map((row, id) => ({ ...row, id }))),
  });
  return { passed: summary.passed, values: report.suites[0].scores.map(({ values }) => values) };
}

Deno.test("real predictions get their known answers", { ignore: !CORPUS }, async () => {
  const from = ($from, more) => ({ $from, ...more });
  const snli = await labelled("snli.jsonl", { actual: "predicted", expected: "gold" }, {
    defaults: { assert: { equals: { $: from("@expected") } } },
    scores: { label: { by: "classification" } },
  });
  const [{ macro_f1, weighted_f1 }] = snli.values;
  assert.deepEqual([snli.passed, macro_f1.toFixed(6), weighted_f1.toFixed(6)], [
    8644,
    "0.653896",
    "0.856821",
  ]);

  const finder = { extract: { pattern: "A: *(.*)", pick: "last" }, parse: "number" };
  const models = {
    "6b_finetuning": 286,
    "6b_verification": 515,
    "175b_finetuning": 458,
    "175b_verification": 742,
  };
  for (const [model, right] of Object.entries(models)) {
    const map = { actual: `${model}.solution`, expected: "ground_truth" };
    const defaults = { ...finder, assert: { equals: { $: from("@expected", finder) } } };
    assert.equal((await labelled("gsm8k.jsonl", map, { defaults })).passed, right, model);
  }

  const xquad = await labelled("xquad.jsonl", { actual: "predicted", expected: "gold" }, {
    scores: { f1: { by: "token_f1", min: { mean: 0.8 } } },
  });
  const summaries = await labelled("summaries.jsonl", { actual: "output", expected: "reference" }, {
    scores: { rouge: { by: "rouge_l", min: { mean: 0.2 } }, edit: { by: "edit" } },
  });
  assert.deepEqual([...xquad.values, ...summaries.values].map(({ mean }) => mean.toFixed(6)), [
    "0.823598",
    "0.229283",
    "0.304184",
  ]);
});

Deno.test("each real row has the likeness that its own tools gave it", { ignore: !CORPUS }, () => {
  const near = (ours, theirs) => assert.ok(Math.abs(ours - theirs) < 1e-9, `${ours}, ${theirs}`);
  for (const { predicted, gold, f1 } of rowsOf("xquad.jsonl")) {
    near(bestLikeness(LIKENESSES.token_f1, predicted, gold), f1);
  }
  for (const { output, reference, rougeL, levenshtein, token_f1 } of rowsOf("summaries.jsonl")) {
    const longer = Math.max([...output].length, [...reference].length);
    near(LIKENESSES.rouge_l(output, reference), rougeL);
    near(LIKENESSES.token_f1(output, reference), token_f1);
    near(LIKENESSES.edit(output, reference), 1 - levenshtein / longer);
  }
});

Deno.test("a score or a budget that could hold nothing is refused or fails", async () => {
  const cases = [["a", "x"], ["b", "X, y"]].map(([label, tag], id) => (
    { id, expected: label, actual: label, tags: [tag] }
  ));
  const score = (more) => ({ by: "classification", min: { accuracy: 1 }, ...more });
  const under = async (label) =>
    (await scored(score({ min: { recall: { [label]: 1 } } }), cases, {}, { tags: ["x"] })).suite;
  assert.deepEqual([await under("b"), await under("typo")], ["passed", "failed"]);

  for (const own of [{ expected: "@output" }, { actual: "@expected" }]) {
    assert.match((await refusal({ scores: { s: score(own) }, cases }))[0], /with itself/);
  }
  const recordings = { files: "a.csv", map: { actual: "gold", expected: "gold" } };
  assert.match((await refusal({ scores: { s: score() }, recordings, cases }))[0], /are the same/);

  const budgets = { by_tag: { x: { min_case_pass_rate: 1 } } };
  const idle = { scores: { s: score({ min: { accuracy: 0 } }) }, budgets, cases };
  const waive = ["idle_score", "doubtful_tag", "idle_budget"];
  assert.deepEqual((await refusal(idle)).map((each) => /waive (\w+)/.exec(each)[1]), waive);
  assert.equal((await refusal({ ...idle, cases: [{ ...cases[0], waive }, cases[1]] })).length, 3);
  assert.equal((await checked({ ...idle, defaults: { waive } })).status, "passed");
  const blank = {
    id: 1,
    actual: "",
    expected: "",
    assert: { equals: { $: { $from: "@expected" } } },
  };
  const both = await checked({ cases: [blank, { ...blank, id: 2, waive: "blank" }] });
  assert.deepEqual(both.cases.map(({ status, problems }) => [status, problems[0]?.code]), [
    ["failed", "blank"],
    ["passed", undefined],
  ]);
});
