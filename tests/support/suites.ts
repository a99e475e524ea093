/** Checks suites in this process, for tests of the library. */

import assert from "node:assert/strict";
import { check, InputError } from "../../mod.ts";
import { project } from "./cli.ts";

/** Checks the first of `files`, or one suite object, and gives the report with its cases unpacked. */
export async function checked(files, options = {}) {
  using scratch = project("cases" in files ? { "a.suite.json": files } : files);
  const [first] = "cases" in files ? ["a.suite.json"] : Object.keys(files);
  const recordings = options.recordings?.map(scratch.path);
  const report = await check(scratch.path(first), { ...options, recordings });
  const cases = report.suites.flatMap((suite) => [...suite.cases]);
  return {
    report,
    cases,
    status: report.status,
    summary: report.summary,
    budgets: report.suites[0].budgets,
  };
}

/** The mistakes that refuse a suite, each as `line:column message (help)`. */
export async function refusal(files, options) {
  try {
    await checked(files, options);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return error.diagnostics.map(({ place, message, help }) =>
      `${place?.line ?? ""}:${place?.column ?? ""} ${message}${help ? ` (${help})` : ""}`
    );
  }
  assert.fail("the input was accepted");
}

export const statuses = ({ cases }) =>
  Object.fromEntries(cases.map(({ id, status }) => [id, status]));
