/** Shows how two requests differ. */

import { inline } from "../../base/json/stringify.ts";
import { isEmpty, isList, isObject, type Json } from "../../base/json/value.ts";
import { diffLines } from "../../base/text/diff.ts";
import type { TapedRequest } from "../../core/cassettes/cassette.ts";

/** The candidate that differs from `request` in the fewest lines. */
export function closest(
  request: TapedRequest,
  candidates: readonly TapedRequest[],
): TapedRequest | undefined {
  const own = new Set(linesOf(request));
  const distances = candidates.map((candidate) => {
    const theirs = new Set(linesOf(candidate));
    return own.size + theirs.size - 2 * [...theirs].filter((line) => own.has(line)).length;
  });
  return candidates[distances.indexOf(Math.min(...distances))];
}

/** A short diff. The requests must be masked first, since it cuts them. */
export function requestDiff(before?: TapedRequest, after?: TapedRequest): string[] {
  const [a, b] = [before, after].map((request) => request ? linesOf(request).join("\n") : "");
  return a === b ? [] : diffLines(a, b).filter((line) => !/^[-+] $/.test(line));
}

/** A request laid out much as YAML is, so that each line of a prompt is a line. */
function linesOf({ method, url, headers, body = null, hash, digest }: TapedRequest): string[] {
  return [
    `${method} ${url}`,
    ...headers ? outline(headers) : [],
    ...body === null ? [] : outline(body),
    ...hash ? [`a body with the hash ${hash}`] : [],
    ...digest === undefined ? [] : [`masked values with the digest ${digest}`],
  ];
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
