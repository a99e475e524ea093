import { reportBlocks } from "../../../lib/core/reporters/check/blocks.ts";
import { asMarkdown } from "../../../lib/core/reporters/markdown.ts";
import assert from "node:assert/strict";
import { stepSummary } from "../../../lib/core/reporters/github.ts";
import { REPORT_FORMATS } from "../../../lib/core/reporters/check/formats.ts";
import { xmlAttributes, xmlText } from "../../../lib/core/reporters/xml.ts";
import { render } from "../../../mod.ts";
import { CORPUS } from "../../support/cli.ts";
import { syntheticKey } from "../../support/keys.ts";
import { awkwardText, holds } from "../../support/property.ts";
import { checked } from "../../support/suites.ts";

const FORMATS = Object.keys(REPORT_FORMATS);
const HOSTILE =
  '\x1b[2J\0\ud800\uffff\u202e]]>&<b>"|```\n::error::x\r\n  ::add-mask::x ##[error]x {0} [a](b)';

const hostileReport = async () =>
  (await checked({
    "ä b%.suite.json": {
      suite: HOSTILE,
      budgets: { max_total_cost_usd: 0, max_p95_latency_ms: 1e30 },
      defaults: {
        assert: { equals: { $: `${"expected ".repeat(20)}\nlines` }, forbidden: ["leak"] },
        warn: { allowed_tools: [] },
      },
      cases: [
        {
          id: HOSTILE,
          actual: HOSTILE,
          tool_calls: [{ name: HOSTILE, args: { [HOSTILE]: "leak" } }],
          metrics: { latency_ms: 1e25 },
        },
        { id: "::error::", error: HOSTILE, metrics: { latency_ms: 0.12345 } },
        { id: "skipped", skip: HOSTILE },
      ],
    },
  })).report;

Deno.test("no format lets a control character or a runner command through", async () => {
  const report = await hostileReport();
  for (const format of FORMATS) {
    const lines = (await render(report, format)).split("\n");
    const foreign = lines.filter((line) =>
      format !== "github" || !/^::(error|warning) file=[^:]*::/.test(line)
    );
    assert.doesNotMatch(lines.join(""), /[\p{Cc}\p{Cs}\uffff\u202e]|##\[/u, format);
    assert.deepEqual(foreign.filter((line) => /^\s*::/.test(line)), [], format);
  }
  assert.equal(JSON.parse(await render(report, "json")).suites[0].cases[0].id, HOSTILE);
});

Deno.test("no format shows a credential, a forbidden match or guarded personal data", async () => {
  const [key, email] = [syntheticKey(), ["mia.li", "postbox.org"].join("@")];
  const secrets = `code: Zq81xw hunter.two ${key} ${email}`;
  const padding = "x ".repeat(92);
  const { report } = await checked({
    suite: key,
    defaults: {
      assert: { forbidden: ["hunter\\.two", "(?<=code: )\\w+"], no_pii: true },
      warn: { schema: { additionalProperties: false }, max_tool_calls: 0 },
    },
    cases: [
      {
        id: key,
        actual: {
          text: secrets,
          echo: "Zq81xw",
          long: `${padding}${secrets}`,
          "hunter.two": 1,
          [key]: 1,
        },
        tool_calls: [{ name: "f", args: { "hunter.two": secrets } }],
        assert: {
          equals: { text: "a", echo: "b", long: "c", $: {}, "*": "hunter.two!" },
          not_contains: { text: ["hunter.two", key] },
          required: ["hunter_two"],
          tool_calls: { expect: [{ name: "f", args: {} }], args: "exact" },
        },
      },
      { id: "error", error: secrets },
      { id: "unparsed", parse: "json", actual: `{${secrets}` },
    ],
  });
  for (const format of FORMATS) {
    const text = await render(report, format, { verbose: true });
    assert.match(text, /masked:forbidden/, format);
    for (const secret of ["Zq81", "hunter.t", "hunter\\.t", key.slice(14, 24), "mia.li"]) {
      assert.ok(!text.includes(secret), `${format} shows ${secret}`);
    }
  }
});

Deno.test("every format shows a broken budget with its measure, limit and heaviest case", async () => {
  const { report } = await checked({
    budgets: { max_p95_latency_ms: 700 },
    cases: [{
      id: "slowest",
      actual: 1,
      metrics: { latency_ms: 912 },
      assert: { required: ["$"] },
    }],
  });
  for (const format of FORMATS) {
    const text = await render(report, format);
    for (const fact of ["max_p95_latency_ms", "912", "700", "slowest"]) {
      assert.ok(text.includes(fact), `${format} lacks ${fact}`);
    }
  }
});

Deno.test("JUnit is valid against the Jenkins schema", { ignore: !CORPUS }, async () => {
  const args = ["--noout", "--schema", `${CORPUS}/schemas/junit-10.xsd`, "-"];
  const xmllint = new Deno.Command("xmllint", { args, stdin: "piped", stderr: "piped" }).spawn();
  await new Blob([await render(await hostileReport(), "junit")]).stream().pipeTo(xmllint.stdin);
  assert.equal(await new Response(xmllint.stderr).text(), "- validates\n");
  assert.ok((await xmllint.status).success);
});

Deno.test("SARIF is valid against the OASIS schema", { ignore: !CORPUS }, async () => {
  const { default: Ajv } = await import("ajv-draft-04");
  const schema = JSON.parse(Deno.readTextFileSync(`${CORPUS}/schemas/sarif-schema-2.1.0.json`));
  const validate = new Ajv({ strict: false, validateFormats: false }).compile(schema);
  validate(JSON.parse(await render(await hostileReport(), "sarif")));
  assert.equal(validate.errors, null);
});

Deno.test("SARIF has what GitHub asks for", async () => {
  const [{ tool, results, columnKind }] =
    JSON.parse(await render(await hostileReport(), "sarif")).runs;
  assert.equal(columnKind, "utf16CodeUnits");
  for (const rule of tool.driver.rules) {
    assert.ok(rule.shortDescription.text && rule.fullDescription.text && rule.help.text);
    assert.equal(
      rule.properties?.["security-severity"],
      rule.id === "forbidden" ? "8.0" : undefined,
    );
  }
  for (const { ruleId, ruleIndex, message, locations: [{ physicalLocation }] } of results) {
    assert.equal(tool.driver.rules[ruleIndex].id, ruleId);
    assert.doesNotMatch(message.text.replace(/\{\{|\}\}/g, ""), /[{}]/);
    assert.match(physicalLocation.artifactLocation.uri, /\/%C3%A4%20b%25\.suite\.json$/);
    assert.ok(physicalLocation.region.startLine > 1);
  }
  assert.equal(
    new Set(results.map((result) => result.partialFingerprints.primaryLocationLineHash)).size,
    results.length,
  );
});

Deno.test("a large suite lists some failures and counts the rest, within each format's limits", async () => {
  const { report } = await checked({
    defaults: { assert: { equals: { $: 0 } } },
    cases: Array.from({ length: 12_000 }, (_, id) => ({ id, actual: id % 2 })),
  });
  const count = async (format, pattern, options) =>
    (await render(report, format, options)).match(pattern).length;
  assert.equal(await count("text", /^(PASS|FAIL) /gm), 3);
  assert.equal(await count("text", /^(PASS|FAIL) /gm, { verbose: true }), 12_000);
  assert.match(
    await render(report, "markdown"),
    /11,997 more cases not listed, 5,997 of them failing/,
  );
  assert.equal(await count("junit", /<testcase /g), 12_000);
  assert.equal(await count("github", /^::error /gm), 10);
  assert.equal(await count("sarif", /"ruleId"/g), 5000);
  const summary = [...stepSummary(asMarkdown(reportBlocks(report, { verbose: true })), 2000)].join(
    "",
  );
  assert.ok(new TextEncoder().encode(summary).length <= 2000);
  assert.match(summary, /```\n\nThe summary stops here/);
});

Deno.test("Markdown cannot be broken out of", async () => {
  await holds(awkwardText, (text) => {
    const drawn = (block) => [...asMarkdown([block])].join("");
    const [, , row, ...after] = drawn({ kind: "table", columns: ["a"], rows: [[text]] }).split(
      "\n",
    );
    const cell = row.slice(2, -2);
    assert.deepEqual([after, /[|\r]/.test(cell)], [[""], false]);
    // A code span ends at the next run of as many backticks. Before a digit, < opens no tag.
    const outside = cell.replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "").replace(
      /\\\$|[<>](?=[\d ]|$)/g,
      "",
    );
    assert.doesNotMatch(outside, /[<>[\]*@#&`\\$~]|:\/\/|www\./);
    assert.doesNotMatch(
      drawn({ kind: "paragraph", sentences: [text] }),
      /^([-+=>#]|\d+[.)] | {4}|```[^`]*$)/,
    );
    const snippet = { kind: "snippet", lead: "a", language: "", lines: [text] };
    const [opening, ...rest] = drawn(snippet).split("\n").slice(2);
    assert.ok(!rest.slice(0, -2).join("\n").includes(opening));
  });
});

Deno.test("XML holds only legal characters, and no markup", async () => {
  await holds(awkwardText, (text) => {
    const illegal = /[<>"\p{Cs}\ufffe]|[^\P{Cc}\n]|&(?!amp;|lt;|gt;|quot;)/u;
    assert.doesNotMatch(xmlText(text), illegal);
    assert.doesNotMatch(xmlAttributes({ a: text }).slice(4, -1), illegal);
  });
});

Deno.test("SARIF leaves the category to whoever uploads it", async () => {
  const [run] = JSON.parse(await render(await hostileReport(), "sarif")).runs;
  assert.ok(!("automationDetails" in run));
});
