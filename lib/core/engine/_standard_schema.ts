/** Validates with a schema of Zod, Valibot, ArkType or the like, in place of a JSON Schema. */

import type { StandardIssue, StandardSchema } from "../../base/json/from_js.ts";
import type { Validator } from "../assertions/assertion.ts";

export function standardValidator(schema: StandardSchema): Validator {
  return (value) => {
    // Some validators strip or coerce in place, and the other checks must see what was recorded.
    const result = schema.validate(structuredClone(value));
    if (result instanceof Promise) {
      result.catch(() => {});
      throw new TypeError("the schema is asynchronous, and a check cannot wait");
    }
    if (!result.issues) return [];
    return Array.from(
      result.issues.length > 0 ? result.issues : [{ message: "" }],
      (issue: StandardIssue) => ({
        code: "invalid",
        path: Array.from(issue.path ?? [], (step) => {
          const key = typeof step === "object" ? step.key : step;
          return typeof key === "number" ? key : String(key);
        }),
        message: "does not fit the schema",
        note: issue.message || undefined,
      }),
    );
  };
}
