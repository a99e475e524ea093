import assert from "node:assert/strict";
import { render, renderComparison } from "../../../mod.ts";
import { baselineOf, compared } from "../../features/baseline/_helpers.ts";
import { syntheticKey } from "../../support/keys.ts";
import { checked } from "../../support/suites.ts";

const FOR_PEOPLE = ["text", "markdown", "html"];
const FORMATS = [...FOR_PEOPLE, "json", "junit", "sarif", "github"];

/** A suite with a score `mood`, from `[expected, actual, count, more]` for each kind of case. */
function moods(kinds, min = { accuracy: 0 }, more = {}) {
  const cases = kinds.flatMap(([expected, actual, count = 1, more]) =>
    Array(count).fill({ expected, actual, ...more })
  ).map((each, id) => ({ id, ...each }));
  const defaults = { waive: "idle_score" };
  return { suite: "s", defaults, scores: { mood: { by: "classification", min } }, cases, ...more };
}

const MIXED = [["joy", "joy", 30], ["anger", "joy", 19], ["anger", "anger"], ["anger", ""]];

async function rendered(suite, format, options) {
  return await render((await checked(suite)).report, format, options);
}

Deno.test("a score under its minimum is a failure in every format, though every case passes", async () => {
  const suite = moods(MIXED, { accuracy: 0.5, recall: { anger: 0.6, joy: 0.6 } });
  const { report } = await checked(suite);
  const { line } = report.suites[0].scores[0].limits[1].place;
  const shown = (format) => render(report, format);
  assert.match(await shown("text"), /^FAIL {2}score mood recall of anger\n\nerror\[score\]: /m);
  assert.match(await shown("text"), /^PASS {2}score mood accuracy · accuracy is 0.608, meeting/m);
  assert.ok((await shown("markdown")).includes("| FAIL | mood | recall of anger | 4.8% | 60% |"));
  assert.match(await shown("html"), /failed">FAIL<.{0,80}mood.{0,20}recall of anger/);
  assert.match(await shown("junit"), /tests="54" failures="1"/);
  assert.match(await shown("junit"), /name="score mood recall of anger".*\n *<failure/);
  assert.match(await shown("github"), RegExp(`^::error .*line=${line},.*::in the score mood`, "m"));
  const [{ results, properties }] = JSON.parse(await shown("sarif")).runs;
  assert.deepEqual(
    results.map((
      { ruleId, locations },
    ) => [ruleId, locations[0].physicalLocation.region.startLine]),
    [["score", line]],
  );
  assert.deepEqual(properties.scores[0].limits.map(({ min }) => min), [0.5, 0.6, 0.6]);

  const comparison = await compared(suite, suite);
  const failures = {
    text: /^FAIL {2}score mood recall of anger/m,
    markdown: /\| FAIL \| mood \| recall of anger/,
    html: /failed">FAIL<.{0,80}mood.{0,20}recall of anger/,
    junit: /name="score mood recall of anger".*\n *<failure/,
    sarif: /"ruleId": "score"/,
    github: /^::error .*::in the score mood, recall of anger/m,
    json: /"label":"anger","status":"failed"/,
  };
  for (const [format, pattern] of Object.entries(failures)) {
    assert.match(await renderComparison(comparison, format), pattern);
  }
});

Deno.test("cases that only feed a score are counted as scored, and not as passed", async () => {
  const trials = [{ actual: "joy" }, { actual: "anger" }];
  const suite = { ...moods([], { accuracy: 0.9 }), cases: [{ id: "a", expected: "joy", trials }] };
  const strict = { ...suite, defaults: { assert: { equals: { $: "joy" } } } };
  for (const format of FOR_PEOPLE) {
    const text = await rendered(suite, format);
    assert.match(text, /FAIL · accuracy 50%[^]* 1 case scored/);
    assert.doesNotMatch(text, /1\/1 cases|pass\^1|trials passed/);
    assert.match(await rendered(strict, format), /FAIL · accuracy 50%[^]* 0\/1 cases passed/);
  }
});

Deno.test("each scored case is right or wrong, and says what was expected", async () => {
  const suite = moods([["joy", "joy"], ["anger", "joy"], ["anger", ""]], { accuracy: 0.9 });
  suite.cases.push({ id: "lost", expected: "joy" });
  assert.deepEqual((await rendered(suite, "text")).split("\n").slice(0, 5), [
    "AgentProof s · FAIL · accuracy 25% · 3/4 cases passed · 1 errored",
    "RIGHT 0 · joy",
    "WRONG 1 · expected anger, got joy",
    "WRONG 2 · expected anger, got no usable answer",
    "ERROR lost · expected joy, got no usable answer",
  ]);
  assert.match(await rendered(suite, "markdown"), /^\| WRONG \| 1 \| expected anger, got joy \|$/m);

  const cases = [{ id: "a", expected: "one two", actual: "one three" }];
  const alike = { cases, scores: { words: { by: "token_f1", min: { mean: 0.9 } } } };
  assert.match(
    await rendered(alike, "text"),
    /FAIL · words 0.5 · 1 case scored\nSCORE a · words 0.5/,
  );
});

Deno.test("people see the classes, the confusions and the tags, with intervals", async () => {
  const tagged = { tags: ["short"], assert: { equals: { $: "joy" } } };
  const suite = moods([...MIXED, ["joy", "joy", 9, tagged], ["joy", "anger", 1, tagged]]);
  for (const format of FOR_PEOPLE) {
    const text = (await rendered(suite, format)).replace(/<[^>]*>|\|/g, " ").replace(/ +/g, " ");
    for (
      const part of [
        "anger taken for joy, 19 times",
        "anger got no usable answer, once",
        "anger 21 4.8% 0.8% to 22.7% 50% 9.5% to 90.5% 0.087",
        "short 9/10 90% 59.6% to 98.2%",
        "95% interval 53% to 76.3%",
        "95% interval 91.3% to 99.7%",
      ]
    ) assert.ok(text.includes(part), `${format} lacks ${part}`);
  }
  const [matrix] = /<table class="matrix.*?<\/table>/.exec(await rendered(suite, "html"));
  assert.equal(
    matrix.replace(/(<[^>]*>)+/g, " ").trim(),
    "anger joy (no answer) anger 1 19 1 joy 1 39 0",
  );
});

Deno.test("a small suite with nothing wrong gets no tables in a terminal", async () => {
  const suite = moods([["joy", "joy", 2, { tags: ["short"] }]], { accuracy: 1 });
  assert.doesNotMatch(await rendered(suite, "text"), /Class|Tag|pass rate/);
  assert.match(await rendered(suite, "text", { verbose: true }), /^Tag[^]*^Class/m);
});

Deno.test("a tag with wrong answers shows a pass rate of 100% only if a budget asks for the rate", async () => {
  const more = { tags: ["chat"], assert: { not_empty: "$" } };
  const suiteWith = (chat) =>
    moods([["joy", "joy", 9, more], ["anger", "joy", 3, more]], undefined, {
      budgets: { by_tag: { chat } },
    });
  for (const format of FOR_PEOPLE) {
    assert.doesNotMatch(await rendered(suiteWith({ min_cases: 1 }), format), /12\/12/, format);
    assert.match(await rendered(suiteWith({ min_case_pass_rate: 1 }), format), /12\/12/, format);
  }
});

Deno.test("of thousands of labels and tags, the limited and the worst are shown", async () => {
  const kinds = Array.from({ length: 3000 }, (_, n) => [`l${n}`, `l${n}`, 1, { tags: [`t${n}`] }]);
  const wrong = ["l2500", "l1", 9, { tags: ["t2600"], assert: { equals: { $: "l2500" } } }];
  const budgets = { by_tag: { t2900: { min_cases: 1 } } };
  const suite = moods([...kinds, wrong], { recall: { l2999: 1 } }, { budgets });
  const { report } = await checked(suite);
  const comparison = await compared(moods([...kinds, wrong.with(1, "l2500")]), suite);
  for (const format of FOR_PEOPLE) {
    for (const text of [await render(report, format), await renderComparison(comparison, format)]) {
      for (const name of ["l2500", "l2999", "t2600", "t2900"]) {
        assert.match(text, RegExp(`(^|^\\| |"name">)${name}\\b`, "m"), `${format} lacks ${name}`);
      }
      assert.match(text, /2,979 more classes not listed[^]*/);
      assert.match(text, /2,979 more tags not listed/);
    }
  }
  assert.ok((await render(report, "text")).split("\n").length < 200);
  assert.match(await render(report, "text", { verbose: true }), /^l2000 /m);
});

Deno.test("a comment that is cut short keeps the minimum that fails", async () => {
  const labels = Array.from({ length: 500 }, (_, n) => `label ${n}`);
  const kinds = labels.map((label) => [label, label === "label 499" ? "other" : label]);
  const suite = moods(kinds, { recall: Object.fromEntries(labels.map((label) => [label, 1])) });
  const comment = await renderComparison(await compared(suite, suite), "markdown");
  assert.match(comment, /\| FAIL \| mood \| recall of label 499 [^]*The rest is too long/);
});

Deno.test("labels and tags stay text, and no credential in one is shown or stored", async () => {
  const key = syntheticKey("github-token");
  const names = ["__proto__", "a|b\n::error::c", "\x1b[31m<img src=x>", "x:gauge", key];
  const more = (name) => ({ tags: [name], assert: { equals: { $: name } } });
  const suiteOf = (shift) =>
    moods(
      names.map((name, at) => [name, names.at(at - shift), 1, more(name)]),
      { recall: Object.fromEntries([...names, `${key} 2`].map((name) => [name, 1])) },
      { budgets: { by_tag: Object.fromEntries(names.map((name) => [name, { min_cases: 2 }])) } },
    );
  const [{ report }, comparison] = [
    await checked(suiteOf(1)),
    await compared(suiteOf(0), suiteOf(1)),
  ];
  const texts = [["baseline", await baselineOf(suiteOf(1))]];
  for (const format of FORMATS) {
    texts.push([format, await render(report, format)]);
    texts.push([format, await renderComparison(comparison, format)]);
  }
  for (const [format, text] of texts) {
    assert.ok(text.includes("__proto__"), format);
    for (const part of [key.slice(-20), "\x1b", "\n::error::c"]) {
      assert.ok(!text.includes(part), `${format} has ${JSON.stringify(part)}`);
    }
    if (format === "html" || format === "junit") assert.ok(!text.includes("<img"), format);
    if (format === "markdown") assert.doesNotMatch(text, /^\|.*(a\|b|\| \\u001b)/m);
  }
});

Deno.test("a budget for a tag is named by it", async () => {
  const budgets = { min_cases: 3, by_tag: { a: { min_cases: 2 }, b: { min_cases: 2 } } };
  const suite = moods([["x", "x", 1, { tags: ["a", "b"] }]], undefined, { budgets });
  for (const format of [...FOR_PEOPLE, "junit"]) {
    assert.match(await rendered(suite, format), /min_cases for a[^]*min_cases for b/, format);
  }
  assert.match(await rendered(suite, "markdown"), /\| min_cases for a \| 1 case \| 2 cases \|/);
  const [{ results }] = JSON.parse(await rendered(suite, "sarif")).runs;
  const hashes = results.map((each) => each.partialFingerprints.primaryLocationLineHash);
  assert.equal(new Set(hashes.map((hash) => hash.split(":")[0])).size, 3);
});

Deno.test("SARIF describes a named rule in the suite's own words", async () => {
  const polite = { description: "Every answer says please", assert: { contains: { $: "please" } } };
  const suite = { cases: [{ id: "a", actual: "no", assert: { rules: { polite } } }] };
  const [rule] = JSON.parse(await rendered(suite, "sarif")).runs[0].tool.driver.rules;
  assert.deepEqual([rule.id, rule.shortDescription.text], ["polite", polite.description]);
  assert.match(rule.help.text, /^Every answer says please\. Correct/);
});
