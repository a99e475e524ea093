/** Loads, checks and renders whole suites. */

import { toJson } from "../base/json/from_js.ts";
import type { Json } from "../base/json/value.ts";
import { withOwnAssertions } from "../core/engine/plugins.ts";
import { Mistakes } from "../core/records/mistakes.ts";
import { REPORT_FORMATS, type ReportFormat } from "../core/reporters/check/formats.ts";
import { renderIn, type RenderOptions } from "../core/reporters/reporter.ts";
import type { Report } from "../core/results/report.ts";
import { type CheckOptions, checkSuites } from "../core/suite/check.ts";
import { SuiteFile } from "../core/suite/suite.ts";
import { CHECKING, known } from "./_options.ts";

/** A suite whose keys and cases are valid. */
export interface Suite {
  /** Its name. */
  readonly name: string;
  /** The file that it came from. */
  readonly file: string;
  /** The cases written in it. */
  readonly cases: readonly {
    readonly id: string;
    readonly tags: readonly string[];
    readonly input?: Json;
  }[];
}

const opened = new WeakMap<Suite, SuiteFile>();

/** What a suite that {@linkcode loadSuite} made stands for; a path stands for itself. */
export function unwrapSuite(suite: string | Suite): string | SuiteFile {
  const file = typeof suite === "string" ? suite : opened.get(suite);
  if (file === undefined) throw new TypeError("a suite is a path, or what loadSuite returned");
  return file;
}

/**
 * Reads and validates a suite, from a file or from an object with the same keys. Throws an
 * `InputError` that lists every mistake in it.
 *
 * @example
 * ```ts
 * import { check, loadSuite } from "@agentproof/cli";
 * import assert from "node:assert/strict";
 *
 * const suite = await loadSuite({
 *   suite: "greetings",
 *   cases: [{ id: "hello", actual: "Hello!", assert: { contains: { $: "hello" } } }],
 * });
 *
 * assert.equal((await check(suite)).status, "passed");
 * ```
 */
export async function loadSuite(
  source: string | object,
  options: Pick<CheckOptions, "assertions"> = {},
): Promise<Suite> {
  const assertions = withOwnAssertions(options.assertions);
  const mistakes = new Mistakes();
  const file = typeof source === "string"
    ? await SuiteFile.open(source, assertions, mistakes)
    : await SuiteFile.of(
      "suite",
      { value: toJson(source, ["suite"], "contract"), place: () => ({ file: "suite" }) },
      assertions,
      mistakes,
    );
  const cases: Suite["cases"][number][] = [];
  await file?.forEachCase(mistakes, ({ id, tags, input }) => cases.push({ id, tags, input }));
  mistakes.throwIfAny();
  const suite = { name: file!.name, file: file!.file, cases };
  opened.set(suite, file!);
  return suite;
}

/**
 * Checks loaded suites, or files, folders and globs, as `agentproof check` does. A failed check is
 * a report; an `InputError` is thrown only when no verdict can be reached.
 *
 * @example
 * ```ts
 * import { check } from "@agentproof/cli";
 * import assert from "node:assert/strict";
 *
 * const report = await check("examples/support-triage.suite.json");
 *
 * assert.equal(report.summary.passed, 1);
 * for (const { id } of report.suites[0].cases) assert.equal(id, "billing-refund");
 * ```
 */
export async function check(
  suites: string | Suite | readonly (string | Suite)[],
  options: CheckOptions = {},
): Promise<Report> {
  return await checkSuites([suites].flat().map(unwrapSuite), known(options, [...CHECKING]));
}

/**
 * A report as text in any of the command line's formats.
 *
 * @example
 * ```ts
 * import { check, render } from "@agentproof/cli";
 * import assert from "node:assert/strict";
 *
 * const report = await check("examples/support-triage.suite.json");
 *
 * assert.match(await render(report, "junit"), /<testcase .*name="billing-refund"/);
 * ```
 */
export function render(
  report: Report,
  format: ReportFormat = "text",
  options: RenderOptions = {},
): Promise<string> {
  return renderIn(REPORT_FORMATS, format, report, options);
}
