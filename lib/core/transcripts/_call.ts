/** Calls and their results as readers find them. */

import { tryParseJson } from "../../base/json/parse.ts";
import { canonical } from "../../base/json/stringify.ts";
import { field, isList, isObject, type Json } from "../../base/json/value.ts";
import type { ToolCall } from "../results/trial.ts";
import type { Node } from "./_node.ts";
import type { Identity } from "./_waiting.ts";

/** The types of the blocks that hold plain text. */
export const TEXT_TYPES = ["text", "input_text", "output_text"];

/** A call's arguments, parsed or not. Neither is set if they were not recorded. */
export type Arguments = Pick<ToolCall, "args" | "raw_args">;

/** A call as a reader finds it. */
export interface Call extends Identity, Arguments {
  readonly name: string;
  /** The provider ran it, so the model did not stop to wait. */
  readonly hosted?: boolean;
  /** The recording marks it as one that could not be run. */
  readonly invalid?: boolean;
  /** Set when the call carries its own outcome. */
  readonly outcome?: CallResult;
}

/** How a call ended. */
export interface CallResult {
  readonly result?: Json;
  readonly failed?: boolean;
}

/** A result, and what it says about its call. */
export interface Answer extends Identity, Arguments, CallResult {}

/**
 * Arguments saved as a value or as JSON text, of which blank text is `{}`. Where there are none
 * they are unknown, unless the format leaves out those that are `absent`.
 */
export function argumentsOf(saved: Node, absent?: Json): Arguments {
  const { value = absent } = saved;
  if (typeof value !== "string") return value === undefined ? {} : { args: value };
  const args = value.trim() === "" ? {} : tryParseJson(value);
  if (args === undefined) return { raw_args: value };
  // Some models and proxies encode the arguments twice.
  const inner = typeof args === "string" ? tryParseJson(args) : undefined;
  return { args: isObject(inner) ? inner : args };
}

/** A result as it was saved, except that a list of text blocks becomes their text. */
export function resultOf({ value }: Node): Json | undefined {
  if (!isList(value) || value.length === 0) return value;
  const texts = value.map((block) =>
    TEXT_TYPES.includes(field(block, "type") as string) &&
    field(block, "text")
  );
  return texts.every((text) => typeof text === "string") ? texts.join("") : value;
}

/** A call's id. Some servers number their calls, and some leave the id blank. */
export function idOf({ value }: Node): string | undefined {
  return typeof value === "object" || value === undefined || value === "" ? undefined : `${value}`;
}

/** A tool's name, which every call must have. */
export function nameOf(name: Node): string {
  if (name.string) return name.string;
  throw name.error("this tool call has no name");
}

/** What a call has in common with a request's copy of it. */
export function callKey({ name, args = {} }: Pick<Call, "name" | "args">): string {
  return canonical([name, args]);
}

/** The same for a text. A client may put the model's reasoning before it, so only its end counts. */
export function textKey(text: string): string {
  return text.replace(/\s/g, "").slice(-40);
}

/** Both, for all that a model wrote in one go. */
export function keysOf(
  calls: readonly Pick<Call, "name" | "args">[],
  texts: readonly string[],
): string[] {
  return [...calls.map(callKey), ...texts.map(textKey).filter(Boolean)];
}
