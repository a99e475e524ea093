import { JsonError, parseJson } from "./parse.ts";
import type { Json } from "./value.ts";

const OPENING_FENCE = /^(`{3,}|~{3,})[ \t]*(?:json[c5]?\b)?/i;

/**
 * Parses a model's answer: JSON that is bare, or in one code fence with nothing around it. Throws a
 * `JsonError` whose offset counts from the start of `answer`.
 */
export function parseEmbeddedJson(answer: string): Json {
  let body = answer.trim();
  let start = answer.length - answer.trimStart().length;
  const [opening, fence] = OPENING_FENCE.exec(body) ?? [];
  if (opening !== undefined && body.endsWith(fence!)) {
    body = body.slice(opening.length, -fence!.length);
    start += opening.length;
  }
  return parseJson(" ".repeat(start) + body);
}

/** The object or list that a text holds, if it holds one. `42` parses too, but as an answer is text. */
export function embeddedIn(text: string): Json | undefined {
  if (!/^\s*[[{`~]/.test(text)) return undefined;
  try {
    const value = parseEmbeddedJson(text);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
  }
}
