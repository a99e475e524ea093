/** Adds a user's own checks to the built-in ones, and holds them to the rules of a judge. */

import { type Assertion, defineAssertion, type Violation } from "../assertions/assertion.ts";
import { BUILT_IN } from "../assertions/built_in.ts";
import { toJson } from "../json/from_js.ts";
import { inputError } from "../results/diagnostic.ts";
import { maskCredentials } from "../secrets/mask.ts";

/** The built-in checks, and then `own`. Throws an `InputError` if one is malformed or clashes. */
export function withOwnAssertions(own: readonly Assertion[] = []): readonly Assertion[] {
  const all = [...BUILT_IN];
  for (const assertion of own) {
    const { key, description, compile } = Object(assertion);
    if (
      typeof key !== "string" || typeof description !== "string" || typeof compile !== "function"
    ) {
      throw inputError(
        "plugin",
        'a check needs a "key", a "description" and a "compile" function',
        {
          help: "make it with defineAssertion",
        },
      );
    }
    if (all.some((known) => known.key === key)) {
      throw inputError("plugin", `there is already a check named "${key}"`, {
        help: "give it another key",
      });
    }
    all.push(guarded(defineAssertion(assertion)));
  }
  return all;
}

/** A judge that returns `false`, a promise or nothing has not said that the trial passes. */
function guarded(assertion: Assertion): Assertion {
  return {
    // Only its author knows whether an empty configuration means anything, or how two would merge.
    whole: true,
    ...assertion,
    compile(config, reading, resources) {
      try {
        const judge = assertion.compile(config, reading, resources);
        return (trial) => checkedViolations(judge(trial));
      } catch (error) {
        const reason = maskCredentials(error instanceof Error ? error.message : String(error));
        reading.reject(`the check "${assertion.key}" refused its configuration: ${reason}`);
        return () => [{ message: reason }];
      }
    },
  };
}

function checkedViolations(verdict: unknown): Violation[] {
  if (!Array.isArray(verdict) || !verdict.every((item) => typeof item?.message === "string")) {
    throw new TypeError("a judge must at once return a list of { message }, empty for a pass");
  }
  return verdict.map((violation) => {
    const path = typeof violation.path === "string" ? violation.path.split(".") : violation.path;
    return toJson({ ...violation, path }, ["violation"]) as unknown as Violation;
  });
}
