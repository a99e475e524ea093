import assert from "node:assert/strict";
import { approve, compare, renderComparison } from "../../../mod.ts";
import { jsonLines, project } from "../../support/cli.ts";
import { compared, many, outline } from "./_helpers.ts";

const NOISY = { significance: 0.05 };
const answer = (result) => ({ actual: { result, confidence: 1 }, metrics: { latency_ms: 1 } });
const TRIALS = {
  P: answer("right"),
  F: answer("wrong"),
  E: { error: "503" },
  C: {
    transcript: {
      choices: [{ message: { role: "assistant", content: '{"res' }, finish_reason: "length" }],
    },
  },
};

/** Cases with a letter for each trial: it passes, fails, errors or is cut off. */
function suite(letters, { cases = 1, ...more } = {}) {
  return {
    ...more,
    defaults: { min_pass_rate: 0.1, assert: { equals: { result: "right" } } },
    cases: many(cases, (id) => ({ id, trials: Array.from(letters, (letter) => TRIALS[letter]) })),
  };
}

for (const harness of [false, true]) {
  const where = harness ? "with the harness" : "without the harness";
  const between = (before, after, options, cases) =>
    compared(suite(before, { harness, cases }), suite(after, { harness, cases }), options);

  Deno.test(`a greater share of errored trials blocks at any level, ${where}`, async () => {
    for (
      const [before, after, expected] of [
        ["P", "E", "failed c0:regressed!"],
        ["PPPP", "PPPE", "failed c0:regressed!"],
        ["PPFE", "PPEE", "failed c0:regressed!"],
        ["PFFFE", "PPPEE", "failed c0:regressed!"],
        ["PPPE", "PE", "failed c0:regressed!"],
        ["PE", "PEPE", "passed"],
        ["PPEE", "PPPE", "passed c0:fixed"],
        ["PPFE", "PFFE", "passed c0:regressed"],
        ["EE", "EE", "failed"],
        ["EE", "PP", "passed c0:fixed"],
        ["EE", "PF", "failed c0:regressed!"],
      ]
    ) {
      const comparison = await between(before, after, { significance: 1e-9 });
      assert.equal(outline(comparison), expected, `${before} to ${after}`);
    }
  });

  Deno.test(`every format says that more trials errored, ${where}`, async () => {
    const comparison = await between("PPPE", "PFEE", NOISY);
    for (const format of ["text", "markdown", "junit", "html"]) {
      const shown = await renderComparison(comparison, format);
      assert.match(shown, /3\/4 \(1 errored\), now PASS 1\/4 \(2 errored\) · more trials errored/);
      assert.match(shown, /did not complete/);
      assert.doesNotMatch(shown, /security check|may be noise/);
    }
    assert.match(await renderComparison(comparison), /1 case has a greater share .* any level/);
    const [{ errored_more, before, after }] =
      JSON.parse(await renderComparison(comparison, "json")).changes;
    assert.deepEqual([errored_more, before.trials_errored, after.trials_errored], [true, 1, 2]);
  });

  Deno.test(`errors in the baseline do not hide a fall, ${where}`, async () => {
    for (const today of ["PPPPFFFFFF", "PPPPPFFFFF"]) {
      const { status, significance, summary } = await between("PPPPFEEEEE", today, NOISY, 10);
      assert.deepEqual([status, significance.verdict, summary.regressed], ["failed", "worse", 10]);
    }
    assert.equal(outline(await between("PFEE", "PFFF")), "failed c0:regressed!");
    assert.equal(outline(await between("PFEE", "PFPF")), "passed c0:fixed");
  });
}

Deno.test("under the harness, a cut-off answer counts as errored on both sides", async () => {
  const between = (...sides) =>
    compared(...sides.map((letters) => suite(letters, { harness: true })), NOISY);
  assert.equal(outline(await between("PPC", "CPP")), "passed");
  assert.equal(outline(await between("PPC", "PCC")), "failed c0:regressed!");
});

Deno.test("a stale record is one errored trial, even if it is the record of an error", async () => {
  const stale = { agentproof: { input_hash: "0" } };
  const records = (...trials) => jsonLines(trials.map((trial) => ({ id: "a", ...trial })));
  using scratch = project({
    "s.suite.json": { cases: [{ id: "a", input: "x", assert: { equals: { result: "right" } } }] },
    "before.jsonl": records({ ...TRIALS.E, ...stale }, TRIALS.F, TRIALS.P),
    "after.jsonl": records({ ...TRIALS.P, ...stale }, { ...TRIALS.P, ...stale }, TRIALS.P),
  });
  const file = scratch.path("s.suite.json");
  await approve(file, { recordings: [scratch.path("before.jsonl")] });
  const { changes: [{ blocking, before, after }] } = await compare(file, {
    ...NOISY,
    recordings: [scratch.path("after.jsonl")],
  });
  assert.deepEqual([blocking, before.trials_errored, after.trials_errored], [true, 1, 2]);
});

Deno.test("a rule may have the name of one that the engine keeps for errors", async () => {
  const named = (name, letters) => ({
    ...suite(letters),
    defaults: {
      min_pass_rate: 0.1,
      assert: { rules: { [name]: { assert: { equals: { result: "right" } } } } },
    },
  });
  for (const name of ["error", "agent_success", "recording"]) {
    const between = (before, after) => compared(named(name, before), named(name, after), NOISY);
    assert.equal(outline(await between("PPFF", "PPEE")), "failed c0:regressed!");
    assert.equal(outline(await between("PPPP", "PPPF")), "passed c0:regressed");
  }
  const { changes } = await compared(named("other", "PF"), named("parse", "PF"));
  assert.deepEqual(changes[0].no_longer_failing.map(({ rule }) => rule), ["other"]);
});
