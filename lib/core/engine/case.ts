import type { Json, JsonObject, Pointer } from "../../base/json/value.ts";
import type { Check } from "../assertions/check.ts";
import type { Place } from "../results/diagnostic.ts";
import type { Contract } from "./contract.ts";
import type { Recorded } from "./recorded.ts";

/** A message of a conversation that `run` holds with an agent. */
export type ScriptMessage = {
  /** Who said it. */
  readonly role: "system" | "user" | "assistant" | "tool";
  /** What was said, or what the tool answered. */
  readonly content: string;
  /** The calls that the assistant made, as Chat Completions writes them. */
  readonly tool_calls?: readonly {
    readonly id: string;
    readonly type: "function";
    readonly function: { readonly name: string; readonly arguments: string };
  }[];
  /** The call that a tool's message answers. */
  readonly tool_call_id?: string;
};

/** How the calls of the tools that fit `tool` are answered, if they have these `args`. */
export interface ToolResult {
  readonly tool: string;
  readonly args?: JsonObject;
  readonly result: Json;
  readonly failed?: boolean;
}

/** How the requests that fit `request` are answered, in place of a server. */
export interface HttpResult {
  readonly request: string;
  readonly status?: number;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: Json;
}

/** What `run` says to the agent besides the input. */
export interface Script {
  readonly messages?: readonly ScriptMessage[];
  readonly follow_ups?: readonly string[];
  readonly tool_results?: readonly ToolResult[];
  readonly http_results?: readonly HttpResult[];
}

/** A task and its contract. */
export interface Case {
  readonly id: string;
  readonly tags: readonly string[];
  /** Why it is not to be checked. */
  readonly skip?: string;
  readonly input?: Json;
  readonly script?: Script;
  readonly expected?: Json;
  readonly meta?: Json;
  /**
   * The values that `map` took from under a name such as `api_key`, each under that name.
   * @internal
   */
  readonly labelled?: readonly Json[];
  readonly contract: Contract;
  /** The default checks that do not apply to it. */
  readonly waived?: readonly string[];
  /** The trials written in the case itself. */
  readonly recorded: readonly Recorded[];
  /** Where a part of the case is written or, if `inherited`, that part of the suite's `defaults`. */
  place(pointer: Pointer, inherited?: boolean): Place | undefined;
}

/** Where a check, or the part of it `at` a pointer, is written; or else where its case is. */
export function placeOf(subject: Case, check: Check, at: Pointer = []): Place | undefined {
  if (!check.source) return subject.place([]);
  const section = check.severity === "error" ? "assert" : "warn";
  return subject.place([section, ...check.source.at, ...at], check.inherited);
}

/** Whether a conversation ends with the user's message or a tool's result. */
export function awaitsAnswer(messages: readonly ScriptMessage[] = []): boolean {
  return /^(user|tool)$/.test(messages.at(-1)?.role ?? "");
}
