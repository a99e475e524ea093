/** Tools print their results in the ways of their languages. */

import { embeddedIn } from "../../base/json/embedded.ts";
import { toJson } from "../../base/json/from_js.ts";
import { tryParseJson } from "../../base/json/parse.ts";
import type { Json } from "../../base/json/value.ts";
import { YAML } from "./packages.ts";

/** The object or list in a result that is JSON, Python's `repr` or YAML. */
export function valueInResult(text: string): Json | undefined {
  return embeddedIn(text) ?? (/^\s*[[{(]/.test(text) ? fromPython(text) : fromYaml(text));
}

const PYTHON_TOKEN =
  /'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d+)(?=:)|\b(?:True|False|None)\b|,?\s*\)|\(/gs;
const PYTHON_WORDS: Record<string, string> = {
  True: "true",
  False: "false",
  None: "null",
  "(": "[",
};

function fromPython(text: string): Json | undefined {
  const value = tryParseJson(text.replace(PYTHON_TOKEN, (token, key) => {
    if (key) return `"${key}"`;
    if (!/^['"]/.test(token)) return PYTHON_WORDS[token] ?? "]";
    const inner = token.slice(1, -1).replace(
      /\\(?:x(..)|U(.{8})|.)|"/gs,
      (escape, byte, wide) =>
        byte ?? wide
          ? JSON.stringify(
            String.fromCodePoint(Math.min(parseInt(byte ?? wide, 16) || 0, 0x10ffff)),
          ).slice(1, -1)
          : escape === "\\'"
          ? "'"
          : escape === '"'
          ? '\\"'
          : escape,
    );
    return `"${inner}"`;
  }));
  return typeof value === "object" && value !== null ? value : undefined;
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
