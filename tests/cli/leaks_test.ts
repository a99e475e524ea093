import assert from "node:assert/strict";
import { COMPARISON_FORMATS } from "../../lib/features/baseline/report/formats.ts";
import { REPORT_FORMATS } from "../../lib/core/reporters/check/formats.ts";
import { HISTORY_FORMATS } from "../../lib/features/journal/report/formats.ts";
import { project } from "../support/cli.ts";

const SECRET = "Zq81xw.Kv07";

/** Only `leaks` has the context that its pattern needs. The others merely repeat the secret. */
const suite = (secret) => {
  const echoes = [
    `it is ${secret}`,
    JSON.stringify({ [secret]: secret.replace("q", "\\u0071") }),
    // Cut to size in the middle of it.
    ...[72, 92, 192].map((length) => `${"-".repeat(length)} ${secret} ${"-".repeat(200)}`),
  ];
  const cases = (name) =>
    echoes.map((input, at) => ({
      id: `${name}-${at}`,
      input,
      assert: { equals: { "*": 1, $: "x" } },
    }));
  const leaks = { id: "leaks", input: `pw=${secret}`, assert: { forbidden: "(?<=pw=)\\S+" } };
  return {
    target: { provider: "command", command: ["cat"] },
    cases: [...cases("before"), leaks, ...cases("after")].map((each) => ({
      ...each,
      actual: each.input,
    })),
  };
};

const reports = (formats, name) =>
  Object.keys(formats).flatMap((format) => ["--report", `${format}=out/${name}.${format}`]);

function* filesIn(folder) {
  for (const { name, isDirectory } of Deno.readDirSync(folder)) {
    if (isDirectory) yield* filesIn(`${folder}/${name}`);
    else yield `${folder}/${name}`;
  }
}

Deno.test("what one case's forbidden found is in no output of any command", async () => {
  using scratch = project({ "a.suite.json": suite(SECRET), "old.suite.json": suite("") });
  const logs = ["--logs", "out/logs"];
  const commands = [
    [0, "approve", "old.suite.json", "--baseline", "out/old.json"],
    [1, "check", "a.suite.json", "-v", ...reports(REPORT_FORMATS, "check")],
    [
      1,
      "compare",
      "a.suite.json",
      "--baseline",
      "out/old.json",
      ...reports(COMPARISON_FORMATS, "compare"),
    ],
    [0, "approve", "a.suite.json", "--baseline", "out/new.json"],
    [0, "compare", "a.suite.json", "--baseline", "out/new.json", "--fail-on-change"],
    [
      0,
      "compare",
      "a.suite.json",
      "--baseline",
      "out/new.json",
      "--fail-on-change",
      "--case",
      "before-*",
    ],
    [1, "run", "a.suite.json", "-j", "1", ...logs, ...reports(REPORT_FORMATS, "run")],
    [1, "run", "a.suite.json", "--resume", ...logs],
    [0, "report", ...logs, ...reports(HISTORY_FORMATS, "report")],
    [0, "review", "list", ...logs, "--format", "json"],
    [0, "review", "list", ...logs],
  ];
  const outputs = [];
  for (const [expected, ...args] of commands) {
    const { code, stdout, stderr } = await scratch.run(args);
    assert.equal(code, expected, args.join(" ") + stdout + stderr);
    outputs.push([args.join(" "), stdout + stderr]);
  }
  for (const file of filesIn(scratch.path("out"))) {
    outputs.push([file, Deno.readTextFileSync(file)]);
  }
  assert.ok(outputs.length > 35);
  for (const [name, text] of outputs) assert.doesNotMatch(text, /Zq81|81xw|Kv07/, name);
});

Deno.test("a secret that is named within a text stays masked when a path takes it out", async () => {
  const key = crypto.randomUUID().replaceAll("-", "");
  const caseOf = (id, call, assert) => ({ id, tool_calls: [call], assert });
  const short = { length: { "@calls.0.result.api_key": { max: 5 } } };
  using scratch = project({
    "a.suite.json": {
      cases: [
        caseOf("python", { name: "f", result: `{'api_key': '${key}'}` }, short),
        caseOf("yaml", { name: "f", result: `user: a\napi_key: ${key}\n` }, short),
        caseOf("header", { name: "f", result: `authorization: Bearer ${key}\n` }, {
          length: { "@calls.0.result.authorization": { max: 5 } },
        }),
        caseOf("curl", { name: "Bash", args: { command: `curl -u admin:${key} localhost` } }, {
          not_contains: { "@calls.*.commands": "curl" },
        }),
      ],
    },
  });
  const { stdout } = await scratch.run(["check"]);
  assert.equal(stdout.match(/actual: .*\[masked:[a-z-]+\]/g)?.length, 4, stdout);
  assert.ok(!stdout.includes(key));
});
