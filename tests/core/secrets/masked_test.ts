import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { project, ROOT } from "../../support/cli.ts";

const SOURCES = readdirSync(`${ROOT}lib`, { recursive: true }).filter((file) =>
  file.endsWith(".ts")
);
const read = (file) => Deno.readTextFileSync(`${ROOT}lib/${file}`);

const IMPORTS = {
  "core/io/terminal.ts": "printErr, printOut",
  "core/io/write.ts": "appendToFile, streamAtomically, writeAtomically",
  "core/results/evidence.ts": "preview",
  "core/results/report.ts": "type Problem, type Report",
  "core/results/trial.ts": "type Trial",
  "core/secrets/mask.ts": "type Mask",
  "core/secrets/masked.ts": "laidOut, type Masked, ours",
  "cli/output.ts": "type Output",
  "features/baseline/file.ts": "writeBaseline",
  "features/baseline/snapshot.ts": "type Snapshot",
  "core/cassettes/cassette.ts": "type Take",
  "features/run/_cassette_store.ts": "type CassetteStore",
  "features/journal/journal.ts": "type Journal",
  "features/journal/run_log.ts": "type RunLog",
  "features/journal/webhook.ts": "type Webhook",
};

const GIVEN = `declare const trial: Trial, mask: Mask, name: Masked, any: never;
  declare const output: Output<Report>, report: Masked<Report>, problem: Masked<Problem>;
  declare const journal: Journal, webhook: Webhook, log: Masked<RunLog>;
  declare const snapshot: Masked<Snapshot>, take: Masked<Take>, store: CassetteStore;`;

/** `$` is a recorded text. */
const WRITES = [
  "printOut($);",
  "printErr([$]);",
  "printOut(ours`said ${$}`);",
  "printOut(laidOut(preview, $));",
  'writeAtomically("file", $);',
  'streamAtomically("file", [$]);',
  'appendToFile("file", $);',
  "output.write({ ...report, suites: [{ ...report.suites[0], warnings: [{ ...problem, message: $ }] }] });",
  "journal.write({ ...log, actual: { deep: [$] } });",
  "webhook.post({ ...log, error: $ });",
  'writeBaseline("file", name, [{ ...snapshot, outputs: [{ actual: $ }] }], any, any, any);',
  'store.keep("id", { ...take, model: $ });',
];

Deno.test("a writer that is handed recorded text compiles only once it is masked", async () => {
  const imports = Object.entries(IMPORTS).map(([file, names]) =>
    `import { ${names} } from "./lib/${file}";`
  );
  const given = (text) => WRITES.map((write) => write.replace(/\$(?!\{)/, text));
  const leaks = given("trial.error!");
  using scratch = project({
    // Their types still count. Looking for errors within them would take most of the time.
    ...Object.fromEntries(SOURCES.map((file) => [`lib/${file}`, `// @ts-nocheck\n${read(file)}`])),
    "writes.ts": [...imports, GIVEN, ...given("mask.value(trial.error!)"), ...leaks].join("\n"),
  });
  const { stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["check", "--config", `${ROOT}deno.json`, scratch.path("writes.ts")],
    env: { NO_COLOR: "1" },
  }).output();
  const said = new TextDecoder().decode(stderr);
  const lines = scratch.read("writes.ts").split("\n");
  const refused = [...said.matchAll(/^ {4}at \S*writes\.ts:(\d+)/gm)].map(([, line]) =>
    lines[line - 1]
  );
  assert.deepEqual(refused, leaks, said);
});

Deno.test("only these files pass text off as masked", () => {
  const files = SOURCES.filter((file) =>
    !file.startsWith("core/secrets/") &&
    /\bvouchedFor\b|\bas Masked(Bytes)?\b/.test(read(file))
  );
  assert.deepEqual(files.sort(), [
    "cli/printing.ts",
    "cli/review_actions.ts",
    "core/io/lease.ts",
    "core/records/takes.ts",
    "core/reporters/reporter.ts",
    "core/results/case_list.ts",
    "core/results/trial.ts",
    "features/baseline/_revision.ts",
    "features/baseline/file.ts",
    "features/draft/layout.ts",
    "features/journal/run_log.ts",
    "features/journal/webhook.ts",
    "features/proxy/trust.ts",
    "features/replay/keeping.ts",
    "features/replay/masking.ts",
    "features/review/terminal.ts",
    "features/run/_logbook.ts",
    "features/run/_recording.ts",
    "features/run/_resume.ts",
    "features/run/_take.ts",
    "features/sanitize/sanitize.ts",
    "features/scan/config.ts",
  ]);
});
