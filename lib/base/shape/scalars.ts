/** Shapes of single values. */

import { isList, isNumber, isObject, type Json } from "../json/value.ts";
import { type Pattern, PatternError, pythonPattern } from "../regex/pattern.ts";
import { suggest } from "../text/spelling.ts";
import { listed } from "../text/wording.ts";
import { otherKeys, refine } from "./combinators.ts";
import type { Reading, Shape, Slip } from "./shape.ts";

/** Any JSON value. */
export const anything: Shape<Json> = {
  expects: "any value",
  schema: {},
  fits: () => true,
  read: (value) => value,
  inherit(base, own) {
    if (isObject(base) && isObject(own)) return otherKeys(base, own);
    return [base, own].some((value) => isList(value) || isObject(value)) ? base : undefined;
  },
};

/** Text, which may be empty. */
export const text: Shape<string> = {
  expects: "text",
  schema: { type: "string" },
  fits: (value) => typeof value === "string",
  read: (value) => value as string,
};

/** Text that is not empty. */
export const name: Shape<string> = {
  ...text,
  schema: { type: "string", minLength: 1 },
  read: (value, reading) =>
    value === "" ? reading.reject(`${reading.subject} must not be empty`) : value as string,
};

/** `true` or `false`. */
export const boolean: Shape<boolean> = {
  expects: "true or false",
  schema: { type: "boolean" },
  fits: (value) => typeof value === "boolean",
  read: (value) => value as boolean,
};

/** Any number, long integers kept exact. */
export const number: Shape<number | bigint> = {
  expects: "a number",
  schema: { type: "number" },
  fits: isNumber,
  read: (value) => value as number | bigint,
};

/** A number within inclusive bounds. */
export function numberFrom(min: number, max: number = Infinity, whole = false): Shape<number> {
  const bounds = max === Infinity ? `from ${min} up` : `from ${min} to ${max}`;
  const expects = `a ${whole ? "whole " : ""}number ${bounds}`;
  return {
    expects,
    schema: {
      type: whole ? "integer" : "number",
      minimum: min,
      ...(max < Infinity && { maximum: max }),
    },
    fits: isNumber,
    read(value, reading) {
      const number = Number(value);
      const valid = number >= min && number <= max && (!whole || Number.isInteger(number));
      return valid ? number : reading.mustBe(expects, value);
    },
  };
}

/** A number from 0 up. */
export const amount: Shape<number> = numberFrom(0);

/** A whole number from 0 up. */
export const count: Shape<number> = numberFrom(0, Infinity, true);

/** A number from 0 to 1. */
export const share: Shape<number> = numberFrom(0, 1);

/** One of a few words. */
export function word<const T extends string>(...words: T[]): Shape<T> {
  const expects = listed(words.map((word) => `"${word}"`), "or");
  return {
    expects,
    schema: { enum: words },
    fits: text.fits,
    read: (value, reading) =>
      words.includes(value as T)
        ? value as T
        : reading.reject(`${reading.subject} must be ${expects}`, suggest(value as string, words)),
  };
}

/** A Python `re` pattern. */
export const pattern: Shape<Pattern> = {
  ...name,
  expects: "a pattern",
  read(value, reading) {
    if (name.read(value, reading) === undefined) return undefined;
    reading.doubt(slipInPattern(value as string));
    noteSlashes(value as string, reading);
    try {
      return pythonPattern(value as string);
    } catch (error) {
      if (!(error instanceof PatternError)) throw error;
      const help = "patterns use Python's re syntax; a backslash makes a special character literal";
      return reading.reject(`${reading.subject} is not a valid pattern: ${error.message}`, help);
    }
  },
};

/** The same where nothing can be waived, so that a slip is a mistake. */
export const surePattern: Shape<Pattern> = refine(pattern, (pattern, reading) => {
  const { source } = pattern;
  const slip = slipInPattern(source) ?? (isSlashed(source) ? SLASHES : undefined);
  if (!slip) return pattern;
  return reading.reject(
    slip.message,
    `${slip.help}; if it is meant, put the character in brackets`,
  );
});

/** `/word/i`, or `/\bword\b/` with a special character in it. A path such as `/etc/` is neither. */
export const BETWEEN_SLASHES = /^\/(?:[^/]+\/(?!.*(.).*\1)[gimsu]+|[^/]*[\\|^$][^/]*\/)$/;

/** These are surely paths, and "etc." or "go home" in an answer says nothing about them. */
const FOLDER = /^\/(?:\.[\w.-]+|etc|home|root|usr|var|tmp|s?bin|lib|dev|proc|sys|opt|mnt|Users)\/$/;

function isSlashed(text: string): boolean {
  return text[0] === "/" && /^\/[^/]+\/$/.test(text) && !FOLDER.test(text);
}

/** Notes a text such as `/password/`, unless it is a slip already. */
export function noteSlashes(text: string, reading: Reading): void {
  if (isSlashed(text) && !BETWEEN_SLASHES.test(text)) reading.note({ kind: "slashed", text });
}

export const SLASHES: Slip = {
  code: "doubtful_pattern",
  message: "the pattern looks for its slashes too",
  help: "leave them out, and open it with (?i) in place of a closing i",
};

/** The pattern is not quoted, because it may spell out the very text that it forbids. */
function slipInPattern(source: string): Slip | undefined {
  const slip = (message: string, help: string) => ({ code: "doubtful_pattern", message, help });
  if (source.includes("\b")) {
    return slip(
      "the pattern holds a backspace, where \\b was probably meant",
      "write the backslash twice, or in YAML use single quotes",
    );
  }
  if (/(?<!\\)\\\\(?:[dsw][+*{]|b$)/.test(source)) {
    return slip(
      "the pattern looks for a backslash itself",
      "write each backslash only half as often",
    );
  }
  if (/(?<![\\[])\$\d/.test(source) && !/\[[^\]]*\$/.test(source)) {
    return slip(
      "a $ in the pattern is the end of the text, so it never matches",
      "write \\$ for a dollar sign",
    );
  }
  if (/\[:[a-z]+:\]/.test(source)) {
    return slip("Python's patterns have no classes such as [:digit:]", "write \\d, \\w or \\s");
  }
  if (/^\\<\w+\\>$/.test(source)) {
    return slip("in Python's patterns, \\< and \\> are no word boundaries", "write \\b");
  }
  if (/^r(["']).+\1$/.test(source)) {
    return slip("the pattern looks for its r and its quotes too", "leave them out");
  }
  if (/[^\n]\n$/.test(source) && !source.startsWith("(?x")) {
    return slip(
      "the pattern ends in a line break, which must then match too",
      "in YAML, open the block with |- or >-",
    );
  }
  return BETWEEN_SLASHES.test(source) ? SLASHES : undefined;
}
