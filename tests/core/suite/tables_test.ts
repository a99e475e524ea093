import * as fc from "fast-check";
import assert from "node:assert/strict";
import { readRecords } from "../../../lib/core/records/files.ts";
import { Mistakes } from "../../../lib/core/records/mistakes.ts";
import { CORPUS, project } from "../../support/cli.ts";
import { checked, refusal } from "../../support/suites.ts";

async function sourcesIn(file, columns) {
  const mistakes = new Mistakes();
  const sources = [...await readRecords(file, mistakes, "cases", columns)];
  mistakes.throwIfAny();
  return sources;
}

async function rowsOf(text, columns, name = "a.csv") {
  using scratch = project({ [name]: text });
  return (await sourcesIn(scratch.path(name), columns)).map(({ value }) => value);
}

const suite = (cases = {}) => ({
  cases: { files: "a.*sv", map: { expected: "gold", actual: "pred" }, ...cases },
  defaults: { assert: { equals: { $: { $from: "@expected" } } } },
});

Deno.test("csv-spectrum is read exactly", { ignore: !CORPUS }, async () => {
  const files = [...Deno.readDirSync(`${CORPUS}/csv-spectrum/csvs`)];
  assert.equal(files.length, 11);
  for (const { name } of files) {
    const right = Deno.readTextFileSync(`${CORPUS}/csv-spectrum/json/${name.slice(0, -3)}json`);
    const sources = await sourcesIn(`${CORPUS}/csv-spectrum/csvs/${name}`);
    assert.deepEqual(sources.map(({ value }) => value), JSON.parse(right), name);
  }
});

Deno.test("a spreadsheet reads like a clean file, however it was saved", async () => {
  const columns = { map: [[["expected"], ["gold"]], [["metrics", "cost_usd"], ["cost"]]] };
  const clean = [{ id: "007", gold: "a, b", cost: 0.5 }, { id: "8", gold: "" }];
  for (
    const text of [
      'id,gold,cost\n007,"a, b",0.5\n8,,\n',
      '\ufeffid,gold,cost\r\n007,"a, b",0.5\r\n8,,',
      'id,gold,cost\r007,"a, b",0.5\r8,,\r',
      'id,gold,cost\r\n007,"a, b","0,5"\n8,"",""\r\n',
      "id;gold;cost\n007;a, b;0,5\n8;;\n",
      'id, gold, cost\n007,"a, b", 0.5\n8, , \n',
      "sep=;\nid;gold;cost\n007;a, b;0,5\n8;;\n",
      "id\tgold\tcost\n007\ta, b\t0.5\n8\t\t\n",
      '\nid,gold,cost\n\n007,"a, b",0.5\n,,\n  \n8,,\n\n',
      'Results,,\n,,\nid,gold,cost\n007,"a, b",0.5\n8,,\n',
      "Results, March\nExported;today\n\nid;gold;cost\n007;a, b;0,5\n8;;\n",
      ' ID ,Gold, COST\n007,"a, b", 0.5 \n8,,\n',
      ',id,gold,cost,\n0,007,"a, b",0.5,\n1,8,,,\n',
    ]
  ) assert.deepEqual(await rowsOf(text, columns), clean, text);
});

Deno.test("any cells come back as they were written, across the pieces of a long file", async () => {
  const cell = fc.string({ unit: fc.constantFrom("a", "é", '"', ",", ";", "\n", "\r\n", " ") });
  const quoted = (text) => /[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  for (const ending of ["\n", "\r\n"]) {
    const rows = [...await fc.sample(fc.tuple(cell, cell), { numRuns: 20_000, seed: 1 })]
      .map(([input, actual], id) => ({ id: String(id), input, actual }));
    rows[5].actual = "long\n".repeat(100_000);
    const lines = rows.map((row) => Object.values(row).map(quoted).join());
    assert.deepEqual(await rowsOf(["id,input,actual", ...lines].join(ending)), rows);
  }
});

Deno.test("a lone column keeps its commas and its empty values", async () => {
  assert.deepEqual(await rowsOf('actual\n"a, b"\n""\n\nc\n'), [
    { actual: "a, b" },
    { actual: "" },
    { actual: "" },
    { actual: "c" },
  ]);
});

Deno.test("a space after the separator is dropped only if every cell has one", async () => {
  const actuals = async (text) => (await rowsOf(text)).map(({ actual }) => actual);
  assert.deepEqual(await actuals('id, actual\n1, a\n2," b"\n'), ["a", " b"]);
  assert.deepEqual(await actuals("id, actual\n1, a\n2,b\n"), [" a", "b"]);
  assert.deepEqual(await actuals("id,actual\n1, a\n"), [" a"]);
});

Deno.test("typed cells are values, and missing when they are empty", async () => {
  const types = Object.entries({ n: "number", b: "boolean", j: "json", l: "list" });
  const text =
    'N,b,j,l,error,metrics.cost_usd\n-1e3,TRUE,"{""a"": 1}","x, y",late,2\n,,,,,\n,no,,,,';
  assert.deepEqual(await rowsOf(text, { types }), [
    { N: -1000, b: true, j: { a: 1 }, l: ["x", "y"], error: "late", metrics: { cost_usd: 2 } },
    { b: false },
  ]);
});

Deno.test("a list may be written as JSON or Python writes it", async () => {
  const listIn = async (cell) =>
    (await rowsOf(`l\tn\n${cell}\t1\n`, { types: [["l", "list"]] }, "a.tsv"))[0].l;
  for (
    const [cell, right] of [
      [String.raw`["a, b", "\u00e9\"\n"]`, ["a, b", 'é"\n']],
      [String.raw`['a, b', "it's", '\xe9\'']`, ["a, b", "it's", "é'"]],
      ["('a',)", ["a"]],
      ["[1, 2.5]", ["1", "2.5"]],
      ["[]", []],
      ["(a), (b)", ["(a)", "(b)"]],
    ]
  ) assert.deepEqual(await listIn(cell), right);
  for (const cell of ["['a' 'b']", "[a, b]", '[["a"]]', "['a', None]"]) {
    await assert.rejects(listIn(cell), /is not a list of texts/);
  }
});

Deno.test("an error column may say that there was none", async () => {
  const rows = await rowsOf("error,actual\nFALSE,a\n0,a\nNone,a\nTRUE,a\nno reply,a\n");
  assert.deepEqual(rows.map(({ error }) => error), [...Array(3), "TRUE", "no reply"]);
});

Deno.test("a failed formula is no answer", async () => {
  for (const row of ["#N/A,a,", "a,#DIV/0!,", "#NAME?,a,"]) {
    const mistakes = await refusal({ "s.json": suite(), "a.csv": `gold,pred,note\n${row}\n` });
    assert.match(mistakes.join(), /^2:\d .* holds a spreadsheet's error/);
  }
  const text = "gold,pred,note\n#FFF,#FFF,#N/A\n";
  assert.equal((await checked({ "s.json": suite(), "a.csv": text })).status, "passed");
});

Deno.test("a number with two readings takes the decimal mark of its column", async () => {
  for (
    const [delimiter, cells, right] of [
      [";", ["1,234", "0,5", "1.234", "1.234,5", "1 234,5"], [1.234, 0.5, 1234, 1234.5, 1234.5]],
      [";", ["1,234", "0.5", "1.234", "1,234,567"], [1234, 0.5, 1.234, 1234567]],
      [";", ["0,125", "0.125", "9007199254740993"], [0.125, 0.125, 9007199254740993n]],
      ["\t", ["1.234", "$2"], [1.234, 2]],
    ]
  ) {
    const text = ["n", ...cells].map((cell) => `x${delimiter}${cell}\n`).join("");
    const rows = await rowsOf(text, { types: [["n", "number"]] });
    assert.deepEqual(rows.map(({ n }) => n), right);
  }
});

Deno.test("a table that may be misread is refused with the row, the column and the cure", async () => {
  const number = { types: { pred: "number" } };
  for (
    const [text, expected, cases] of [
      ["gold;pred\na;1,234\n", /^2:3 .*"pred" is ambiguous: 1,234 may be 1.234 or 1234 \(/, number],
      ["gold;pred\na;1.234\n", /^2:3 .*ambiguous.*write 1234, or 1.2340/, number],
      ["gold,pred\na,hunter2\n", /^2:3 the cell in the column "pred" is not a number \(/, number],
      ["gold,pred\na,maybe\n", /^2:3 .* is not true or false/, { types: { pred: "boolean" } }],
      ["gold,pred\na,{\n", /^2:3 .* is not valid JSON/, { types: { pred: "json" } }],
      ["gold,pred\na,a\n", /^1:1 there is no column "n", which "types"/, { types: { n: "json" } }],
      ["gold,pred\na,a\na,b,c\n", /^3:5 the row has 3 cells, and the header 2: column 3 .*quotes/],
      ["gold,pred,\na,b,c\n", /^2:5 .*column 3 has no name/],
      ["gold,pred\na,a\na\n", /^3:2 the row has 1 cell, and the header 2: "pred" is missing/],
      ["gold,pred,Gold\na,a,a\n", /^1:11 the header "Gold" is repeated, in columns 1 and 3/],
      ["gold,pred\na,a\n\ufeffgold,pred\nb,b\n", /^3:1 the header is repeated/],
      ["id,gold,pred,ms\n1,a,a,5\nTotal,,,5\n", /^3:1 the row holds totals/],
      ['gold, pred\na, "a"\n', /^2:3 a space stands before a quoted cell/],
      ["a,b\ngold,pred\nc,c\n", /^1:1 a row stands above the header/],
      ["gold,prd\na,a\n", /^1:1 there is no column "pred", .*actual \(did you mean "prd"/],
      ['gold,pred\na,a\nb,"b\nc,c\n', /^3:3 a cell opens with a quote, and does not close/],
      ['gold,pred\n"a" b,a\n"c",c\n', /^2:1 a cell opens with a quote/],
      ['gold\tpred\n"a\tb\nc\td\ne"\tf\n', /^2:1 a quote makes one cell of .* 3 rows/],
      ['text,gold,pred\n"a,b,c\nd,e,f\n2",g,h\n', /^2:1 a quote makes one cell of .* 3 rows/],
      ["Title\ngold,pred\n,\n", /^2:1 the file has a header and no rows/],
      ["\n", /the file is empty/],
      [Uint8Array.from("gold,pred\né,a\n", (c) => c.charCodeAt(0)), /^2:.* not valid UTF-8/],
    ]
  ) {
    const mistakes = await refusal({ "s.json": suite(cases), "a.csv": text });
    assert.equal(mistakes.length, 1, mistakes.join("\n"));
    assert.match(mistakes[0], expected);
  }
  for (const files of ["a.xlsx", "a.parquet"]) {
    const [mistake] = await refusal({ "s.json": suite({ files }), [files]: "PK" });
    assert.match(mistake, /not a supported format for cases \(convert it to CSV/);
  }
});

Deno.test("failures and mistakes are on the file's own line", async () => {
  const text = 'Title\r\n\r\ngold,pred,ms\r\n"a\r\nb","a\r\nb",1\r\n\r\n"c\nd",e,-1\r\n';
  const { cases } = await checked({ "s.json": suite(), "a.csv": text });
  assert.match(cases[1].problems[0].evidence[0].text, /a\.csv:8$/);
  const timed = suite({ map: { actual: "pred", "metrics.latency_ms": "ms" } });
  assert.match((await refusal({ "s.json": timed, "a.csv": text }))[0], /^9:6 "latency_ms" must/);
});
