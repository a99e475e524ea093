/** Tools print their results in the ways of their languages. */

import { embeddedIn } from "../../base/json/embedded.ts";
import { toJson } from "../../base/json/from_js.ts";
import { fromPython } from "../../base/json/python.ts";
import type { Json } from "../../base/json/value.ts";
import { YAML } from "./packages.ts";

/** The object or list in a result that is JSON, Python's `repr` or YAML. */
export function valueInResult(text: string): Json | undefined {
  return embeddedIn(text) ?? (/^\s*[[{(]/.test(text) ? fromPython(text) : fromYaml(text));
}

/** Nearly any text is YAML, so it must open with a key or an item. An alias could make it huge. */
function fromYaml(text: string): Json | undefined {
  if (!YAML.isLoaded || !/^\s*(---\s+)?(- |[\w'"][^:\n]{0,80}:\s)/.test(text)) return undefined;
  const { load, CORE_SCHEMA: schema } = YAML.code;
  try {
    const value = load?.(text, { schema, maxAliases: 100 });
    return typeof value === "object" && value !== null ? toJson(value, []) : undefined;
  } catch {
    return undefined;
  }
}
