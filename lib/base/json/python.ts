/** Reads a dict or a list as Python prints it. */

import { tryParseJson } from "./parse.ts";
import type { Json } from "./value.ts";

const PYTHON_TOKEN =
  /'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d+)(?=:)|\b(?:True|False|None)\b|,?\s*\)|\(/gs;
const PYTHON_WORDS: Record<string, string> = {
  True: "true",
  False: "false",
  None: "null",
  "(": "[",
};

export function fromPython(text: string): Json | undefined {
  if (!/^\s*[[{(]/.test(text)) return undefined;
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
