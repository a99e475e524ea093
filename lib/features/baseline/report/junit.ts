/** A comparison for CI test tabs. A test fails just when it fails the comparison. */

import { printable } from "../../../base/text/printable.ts";
import { gateTests, warningTest } from "../../../core/reporters/check/junit.ts";
import { waivedPhrase } from "../../../core/reporters/check/phrases.ts";
import { junitDocument, type TestCase } from "../../../core/reporters/junit.ts";
import type { RenderOptions } from "../../../core/reporters/reporter.ts";
import { detailsOf } from "../../../core/reporters/text.ts";
import type { CaseChange, Comparison, IncreaseLimit } from "../results.ts";
import { changeItem } from "./blocks.ts";
import {
  changePhrases,
  knownPhrase,
  limitName,
  sidePhrases,
  significancePhrase,
} from "./phrases.ts";
import { chancePhrases } from "./scores.ts";

export function junitComparison(comparison: Comparison, options: RenderOptions): Iterable<string> {
  const { suite, file, changes, unchanged, limits, significance } = comparison;
  const known = new Set(comparison.known_failures.map(({ id }) => id));
  // A failure that was approved is neither news nor a pass.
  const outcome = { element: "skipped", message: `fails ${knownPhrase(comparison)}` } as const;
  const cases: TestCase[] = [
    ...changes.map((change) => changeTest(change, comparison.approve_command)),
    ...unchanged.map((name) => ({ name })),
  ].map((test: TestCase) => known.has(test.name) ? { outcome, ...test } : test);
  cases.push(
    ...limits.map(limitTest),
    ...gateTests(comparison),
    ...comparison.warnings.map(warningTest),
  );
  const waived = waivedPhrase(comparison.waived);
  if (waived) cases.push({ name: "waived", output: waived });
  if (significance) cases.push({ name: "significance", output: significancePhrase(significance) });
  const chance = [...sidePhrases(comparison), ...chancePhrases(comparison)].map(printable);
  if (chance.length > 0) cases.push({ name: "difference", output: chance.join("\n") });
  const count = (element: string) =>
    cases.filter(({ outcome }) => outcome?.element === element).length;
  return junitDocument([{
    name: suite,
    file,
    tests: cases.length,
    failures: count("failure"),
    errors: 0,
    skipped: count("skipped"),
    milliseconds: 0,
    cases,
  }], options);
}

function changeTest(change: CaseChange, command: string): TestCase {
  const { id: name, change: type } = change;
  const message = [type, ...changePhrases(change)].join(" · ");
  const output = `${message}\n${detailsOf(changeItem(change))}`;
  if (!change.blocking) return { name, output };
  const text = output + (command && `\nTo accept these results: ${command}\n`);
  return { name, outcome: { element: "failure", message, type, text } };
}

function limitTest(limit: IncreaseLimit): TestCase {
  const { name: type, status, message } = limit;
  const name = `limit ${limitName(limit)}`;
  return status === "passed"
    ? { name, output: message }
    : { name, outcome: { element: "failure", message, type, text: message } };
}
