/** JUnit XML in the form that Jenkins, GitLab and the GitHub reporters all read. */

import type { RenderOptions } from "./reporter.ts";
import { xmlAttributes, xmlText } from "./xml.ts";

export interface TestCase {
  readonly name: string;
  readonly milliseconds?: number;
  /** Readers show only the first of these, so there is one, and its `text` has all the details. */
  readonly outcome?: {
    readonly element: "failure" | "error" | "skipped";
    readonly message: string;
    readonly type?: string;
    readonly text?: string;
  };
  /** Remarks on a test that passed. */
  readonly output?: string;
}

export interface TestSuite {
  readonly name: string;
  readonly file?: string;
  readonly tests: number;
  readonly failures: number;
  readonly errors: number;
  readonly skipped: number;
  readonly milliseconds: number;
  readonly cases: Iterable<TestCase>;
}

function seconds(milliseconds = 0): string {
  // From 1e21 `toFixed` writes an exponent, which the schema refuses.
  return Math.min(milliseconds / 1000, 1e15).toFixed(3);
}

export function* junitDocument(
  suites: readonly TestSuite[],
  { gitlab, repositoryPath = (file) => file }: RenderOptions,
): Generator<string> {
  const sum = (key: "tests" | "failures" | "errors" | "milliseconds") =>
    suites.reduce((total, suite) => total + suite[key], 0);
  const totals = { tests: sum("tests"), failures: sum("failures"), errors: sum("errors") };
  yield '<?xml version="1.0" encoding="UTF-8"?>\n';
  yield `<testsuites${
    xmlAttributes({ name: "AgentProof", ...totals, time: seconds(sum("milliseconds")) })
  }>\n`;
  for (const { cases, milliseconds, ...attributes } of suites) {
    // GitLab drops a test whose suite and name it has already seen.
    const shared = suites.filter(({ name }) => name === attributes.name).length > 1;
    const name = shared ? `${attributes.name} (${attributes.file})` : attributes.name;
    const file = gitlab && attributes.file ? repositoryPath(attributes.file) : undefined;
    const opening = `    <testcase${xmlAttributes({ classname: name, file })}`;
    yield `  <testsuite${xmlAttributes({ ...attributes, name, time: seconds(milliseconds) })}>\n`;
    for (const test of cases) {
      const head = `${opening}${xmlAttributes({ name: test.name })} time="${
        seconds(test.milliseconds)
      }"`;
      const body = bodyOf(test);
      yield body === "" ? `${head}/>\n` : `${head}>\n      ${body}\n    </testcase>\n`;
    }
    yield "  </testsuite>\n";
  }
  yield "</testsuites>\n";
}

function bodyOf({ outcome, output }: TestCase): string {
  if (!outcome) return output ? `<system-out>${xmlText(output)}</system-out>` : "";
  const { element, message, type, text = "" } = outcome;
  return `<${element}${xmlAttributes({ message, type })}>${xmlText(text)}</${element}>`;
}
