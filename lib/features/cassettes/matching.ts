/** Tells whether two requests are the same, and shows how they differ. */

import { canonical, inline } from "../../base/json/stringify.ts";
import { mapTexts } from "../../base/json/texts.ts";
import { isEmpty, isList, isObject, type Json } from "../../base/json/value.ts";
import type { Pattern } from "../../base/regex/pattern.ts";
import { diffLines } from "../../base/text/diff.ts";
import { Mask } from "../../core/secrets/mask.ts";
import type { ModelRequest } from "./http.ts";

/** A real key and the placeholder for it are masked under different names. */
const MASKED = /\[masked:[a-z\d-]+\]/g;

/** A value without what does not count as a difference. */
export function comparable(value: Json, ignore: readonly Pattern[] = []): Json {
  return mapTexts(
    value,
    (text) => ignore.reduce(withoutMatches, text).replace(MASKED, "[masked]"),
  );
}

/** What `sanitize` puts in a cassette, whose credentials are masked already. */
const SANITIZED = /\[(?:email|phone|card|iban|ssn|pattern)-(?:\d{1,9}|[\da-f]{12})\]/g;

/** Whether a `recorded` request is the one that was `made`, but sanitized. Both are comparable. */
export function isSanitizedFrom(recorded: ModelRequest, made: ModelRequest): boolean {
  const written = canonical(recorded as unknown as Json);
  if (written.search(SANITIZED) === -1) return false;
  const masked = canonical(new Mask({ personal: true }).value(made as unknown as Json));
  const blanked = (text: string) =>
    text.replace(SANITIZED, "[masked]").replace(
      /\[(?:masked(?::[a-z\d-]+)?|ignored)\]/g,
      "[masked]",
    );
  return blanked(written) === blanked(masked);
}

/** A mark stays in the place of a match, so that a line which is deleted still counts. */
function withoutMatches(text: string, pattern: Pattern): string {
  let [rest, done] = ["", 0];
  for (const { start, end } of pattern.spans(text)) {
    if (start === end) continue;
    rest += `${text.slice(done, start)}[ignored]`;
    done = end;
  }
  return rest + text.slice(done);
}

/** The candidate that differs from `request` in the fewest lines. */
export function closest(
  request: ModelRequest,
  candidates: readonly ModelRequest[],
): ModelRequest | undefined {
  const own = new Set(linesOf(request));
  const distances = candidates.map((candidate) => {
    const theirs = new Set(linesOf(candidate));
    return own.size + theirs.size - 2 * [...theirs].filter((line) => own.has(line)).length;
  });
  return candidates[distances.indexOf(Math.min(...distances))];
}

/** A short diff. The requests must be masked first, since it cuts them. */
export function requestDiff(before?: ModelRequest, after?: ModelRequest): string[] {
  const [a, b] = [before, after].map((request) => request ? linesOf(request).join("\n") : "");
  return a === b ? [] : diffLines(a, b).filter((line) => !/^[-+] $/.test(line));
}

/** A request laid out much as YAML is, so that each line of a prompt is a line. */
function linesOf({ api, method, path, body = null, hash }: ModelRequest): string[] {
  const content = hash ? [`a body with the hash ${hash}`] : body === null ? [] : outline(body);
  return [`${method} ${api} ${path}`, ...content];
}

/** A message is known by these, so they come first. */
const LEADING_KEYS = ["role", "type", "name"];

function outline(value: Json): string[] {
  if (typeof value === "string" && value.includes("\n")) return value.split("\n");
  if (!(isList(value) || isObject(value)) || isEmpty(value)) return [inline(value)];
  if (isList(value)) {
    return value.flatMap((item) => outline(item).map((line, at) => (at ? "  " : "· ") + line));
  }
  const keys = new Set([
    ...LEADING_KEYS.filter((key) => key in value),
    ...Object.keys(value).sort(),
  ]);
  return [...keys].flatMap((key) => {
    const lines = outline(value[key]);
    return lines.length === 1 && !isObject(value[key])
      ? `${key}: ${lines[0]}`
      : [`${key}:`, ...lines.map((line) => `  ${line}`)];
  });
}
