/** Approves one suite and compares another with it, in a scratch folder. */

import { approve, compare } from "../../../mod.ts";
import { project } from "../../support/cli.ts";

/** A list stands for a suite with those cases. */
export function suiteOf(suite) {
  return Array.isArray(suite) ? { suite: "s", cases: suite } : suite;
}

/** The text of the baseline that a suite gives. */
export async function baselineOf(suite, options = {}) {
  using scratch = project({ "s.suite.json": suiteOf(suite) });
  await approve(scratch.path("s.suite.json"), options);
  return scratch.read("s.baseline.json");
}

export async function compared(before, after, options = {}, approval = {}) {
  using scratch = project({
    "s.suite.json": suiteOf(after),
    "s.baseline.json": await baselineOf(before, { assertions: options.assertions, ...approval }),
  });
  return await compare(scratch.path("s.suite.json"), options);
}

/** The verdict and each change, with `!` after those that block: `failed a:regressed!`. */
export function outline({ status, changes }) {
  const each = changes.map(({ id, change, blocking }) => `${id}:${change}${blocking ? "!" : ""}`);
  return [status, ...each].join(" ");
}

/** A case of which `passes` out of `trials` trials pass. */
export function scored(id, passes, trials = 1, more = {}) {
  return {
    id,
    trials: Array.from({ length: trials }, (_, index) => ({ actual: index < passes })),
    assert: { equals: { $: true } },
    ...more,
  };
}

export function many(count, make) {
  return Array.from({ length: count }, (_, index) => make(`c${index}`, index));
}
