/** Adds a user's own checks to the built-in ones, and holds them to the rules of a judge. */

import { toJson } from "../../base/json/from_js.ts";
import { valueAt } from "../../base/json/path.ts";
import { someText } from "../../base/json/texts.ts";
import type { Json } from "../../base/json/value.ts";
import { Lazy } from "../../base/lazy.ts";
import { defineAssertion } from "../assertions/assertion.ts";
import type { Assertion, Catalogue, IdentityPart, Violation } from "../assertions/assertion.ts";
import { BUILT_IN } from "../assertions/built_in.ts";
import { SCHEMA_COMPILER } from "../assertions/schema_config.ts";
import { identity } from "../assertions/violation.ts";
import { inputError } from "../results/diagnostic.ts";
import { ROOTS, type Trial } from "../results/trial.ts";

/** The built-in checks, and then `own`. Throws an `InputError` if one is malformed or clashes. */
export function withOwnAssertions(own: readonly Assertion[] = []): Catalogue {
  const all = new Map(BUILT_IN);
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
    if (all.has(key)) {
      throw inputError("plugin", `there is already a check named "${key}"`, {
        help: "give it another key",
      });
    }
    all.set(key, Lazy.of(guarded(defineAssertion(assertion))));
  }
  return all;
}

/** A judge that returns `false`, a promise or nothing has not said that the trial passes. */
function guarded(assertion: Assertion): Assertion {
  return {
    // Only its author knows whether an empty configuration means anything, or how two would merge.
    whole: true,
    needs: [SCHEMA_COMPILER],
    ...assertion,
    compile(config, reading, resources, written) {
      reading.note({ kind: "plugin" });
      // Its code is closed to us, so an `@` name in its configuration is taken to be one that it reads.
      for (const name of ROOTS.keys()) {
        if (someText(written, (text) => text === name)) reading.note({ kind: "root", name });
      }
      try {
        const judge = assertion.compile(config, reading, resources, written);
        return (trial) =>
          checkedViolations(judge(trial)).map((violation) => ({
            ...violation,
            identities: identity(...pointedTo(violation, written, trial)),
          }));
      } catch (error) {
        const reason = error instanceof Error ? error.message : String(error);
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
    // Under `not`, a check that means "cannot tell" by this would pass.
    if (violation.unrecorded) throw new TypeError('write "undecidable" in place of "unrecorded"');
    const path = typeof violation.path === "string" ? violation.path.split(".") : violation.path;
    const { code, undecidable } = violation;
    return toJson({
      ...violation,
      path,
      code: typeof code === "string" && /^[a-z][a-z_]{0,39}$/.test(code) ? code : "failed",
      undecidable: Boolean(undecidable),
      // Only the engine may say that a violation is no failure.
      blocked: undefined,
      slip: undefined,
      security: undefined,
    }, ["violation"]) as unknown as Violation;
  });
}

/** All that a violation points to: the tool, the place, and an item of its configuration by value. */
function pointedTo(
  { at = [], path, calls }: Violation,
  written: Json,
  trial: Trial,
): IdentityPart[] {
  const tool = typeof calls === "object" ? trial.calls?.[calls.index]?.name : undefined;
  const key = at.map((step, depth) =>
    typeof step === "string" ? step : valueAt(written, at.slice(0, depth + 1).map(String)) ?? step
  );
  return [
    ...tool === undefined ? [] : [{ recorded: [tool] }],
    ...path ? [{ recorded: path }] : [],
    { key },
  ];
}
