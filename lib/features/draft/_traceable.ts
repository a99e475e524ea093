/** The arguments of a tool that name something, and so should come from the user or from a result. */

import { field, isList, type Json } from "../../base/json/value.ts";
import type { Outline } from "../survey/outline.ts";
import { pathOfKey, Structure } from "../survey/structure.ts";
import type { ToolUse } from "../survey/tool_use.ts";
import { FEWEST_CASES } from "./evidence.ts";

/** Any other number may be worked out, and a small one is in any conversation by chance. */
const ID_KEY = /(?:^|[_-])(?:id|number|no)s?$|\p{Ll}(?:Id|ID|Number)s?$/u;

interface Traceable {
  /** Its key. */
  readonly name: string;
  /** Its path in a call. */
  readonly path: string;
  /** The path that a call must have, if not every call does. */
  readonly when?: string;
  /** How many values were recorded. */
  readonly values: number;
}

/** It follows the drafted schema, so it names no key that a draft would not copy. */
export function traceableArguments({ args, calls }: ToolUse): Traceable[] {
  if (args.count < calls || !args.isAlways("object")) return [];
  return [...within(args, Structure.schemaOf(args), { name: "", path: "args" })];
}

function* within(
  outline: Outline,
  schema: Json,
  { name, path, when }: Omit<Traceable, "values">,
): Generator<Traceable> {
  const { count, items, fields, texts, cases } = outline;
  const isId = outline.isAlways("number") && ID_KEY.test(name);
  // A label, or a text that never varies, is the tool's own vocabulary.
  const isName = outline.isAlways("string") && !field(schema, "enum") && texts?.size !== 1;
  const isKnown = when === undefined || (cases.recurs && count >= 2 * FEWEST_CASES);
  if ((isId || isName) && isKnown) yield { name, path, when, values: count };
  if (items && outline.isAlways("array")) {
    yield* within(items, field(schema, "items")!, { name, path: `${path}.*`, when });
  }
  if (!outline.isAlways("object")) return;
  const required = field(schema, "required");
  for (const [key, inner] of Object.entries(field(schema, "properties") ?? {})) {
    const below = `${path}.${pathOfKey(key)}`;
    const isAlways = isList(required) && required.includes(key);
    // One condition cannot speak for each item of a list.
    if (!isAlways && path.includes("*")) continue;
    yield* within(fields.get(key)!, inner, {
      name: key,
      path: below,
      when: isAlways ? when : below,
    });
  }
}
