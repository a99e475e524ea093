/** Gathers what readers find, turn by turn, into a transcript. */

import { tryParseJson } from "../json/parse.ts";
import { field, isList, type Json } from "../json/value.ts";
import type { Stop, ToolCall } from "../results/trial.ts";
import type { Usage } from "../results/usage.ts";
import { isTag, type Node } from "./_node.ts";
import { type Identity, Waiting } from "./_waiting.ts";
import type { Transcript } from "./transcript.ts";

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
  readonly outcome?: Outcome;
}

/** How a call ended. */
export interface Outcome {
  readonly result?: Json;
  readonly failed?: boolean;
}

/** A result, and what it says about its call. */
export interface Answer extends Identity, Arguments, Outcome {}

type Recorded = { -readonly [Key in keyof ToolCall]: ToolCall[Key] };

/** A transcript in the making. A turn is what the model says and calls in one go. */
export class Conversation {
  readonly #replies: string[] = [];
  readonly #calls: Recorded[] = [];
  readonly #usage: Usage[] = [];
  readonly #waiting = new Waiting<Recorded>();
  readonly #latestById = new Map<string | undefined, Recorded>();
  #turns = 0;
  #inTurn = false;
  #last: { text: string; waits?: boolean; stop?: Stop; error?: string } = { text: "" };

  get callCount(): number {
    return this.#calls.length;
  }

  /** Nothing that a model did has been read. */
  get isEmpty(): boolean {
    return this.#turns === 0 && this.#calls.length === 0 && this.#last.error === undefined;
  }

  beginTurn(): void {
    this.#turns++;
    this.#inTurn = true;
    this.#last = { text: "" };
  }

  /** For shapes that spread a turn over several items. */
  continueTurn(): void {
    if (!this.#inTurn) this.beginTurn();
  }

  endTurn(): void {
    this.#inTurn = false;
  }

  /** Adds the whole text of one assistant message. */
  reply(text: string): void {
    this.#last.text = text;
    if (text !== "") this.#replies.push(text);
  }

  call(call: Call): void {
    const { name, args, raw_args, outcome } = call;
    const recorded: Recorded = {
      name,
      ...(args !== undefined && { args }),
      ...(raw_args !== undefined && { raw_args }),
      result: outcome?.result ?? null,
      failed: outcome?.failed ?? call.invalid ?? false,
    };
    this.#calls.push(recorded);
    if (call.id !== undefined) this.#latestById.set(call.id, recorded);
    if (outcome === undefined) this.#waiting.add(recorded, call, this.#turns);
    if (!call.hosted) this.#last.waits = true;
  }

  /** Gives a result to the call that waits for it, and says whether one did. */
  settle(answer: Answer): boolean {
    return update(this.#waiting.take(answer), answer);
  }

  /** Gives a result to a call that must be there. A second result for an id replaces the first. */
  answer(place: Node, answer: Answer): void {
    if (this.settle(answer) || update(this.#latestById.get(answer.id), answer)) return;
    throw place.error(
      "this tool result answers no call in the transcript",
      "save the whole conversation: a call that is left out cannot be checked",
    );
  }

  /** Takes a result that may have been seen already, and so only fills a gap. */
  recall(answer: Answer): void {
    const call = this.#latestById.get(answer.id);
    if (!this.settle(answer) && call?.result === null) update(call, answer);
  }

  /** Records why the turn ended. A refusal stands, whatever reason comes with it. */
  stopped(stop: Stop | undefined): void {
    if (this.#last.stop !== "refused") this.#last.stop = stop ?? this.#last.stop;
  }

  /** Records one model call's tokens. Half a count would pass for a whole one, so it is dropped. */
  used({ model, input, output, cacheRead, cacheWrite }: Partial<Usage>): void {
    if (input === undefined || output === undefined) return;
    this.#usage.push({
      ...(model ? { model } : {}),
      input,
      output,
      ...(cacheRead ? { cacheRead } : {}),
      ...(cacheWrite ? { cacheWrite } : {}),
    });
  }

  /** Records a failed request. Only its code is kept: providers' messages quote keys and prompts. */
  fail(what: string, error?: Node): void {
    const code = ["code", "status", "type"].map((key) => error?.get(key).string ?? "").find(isTag);
    this.#last.error = code === undefined ? what : `${what} (${code})`;
    this.#last.stop = "other";
    this.endTurn();
  }

  finish(): Transcript {
    const { text, waits, error, stop = this.#turns > 0 ? "finished" : "other" } = this.#last;
    return {
      text,
      replies: this.#replies,
      calls: this.#calls,
      // Gemini, and OpenAI when a tool is forced, report an ordinary stop after a call.
      stop: stop === "finished" && waits ? "tool_call" : stop,
      usage: this.#usage,
      ...(error !== undefined && { error }),
    };
  }
}

function update(call: Recorded | undefined, answer: Answer): boolean {
  if (call === undefined) return false;
  const { args, raw_args, result, failed = false } = answer;
  // A tool's span may have the arguments that the model's span left out.
  if (call.args === undefined && call.raw_args === undefined) {
    if (args !== undefined) call.args = args;
    if (raw_args !== undefined) call.raw_args = raw_args;
  }
  call.result = result ?? call.result;
  call.failed ||= failed;
  return true;
}

/** Arguments saved as a value or as JSON text. None at all, or blank text, is `{}`. */
export function argumentsOf({ value = {} }: Node): Arguments {
  if (typeof value !== "string") return { args: value };
  const args = value.trim() === "" ? {} : tryParseJson(value);
  return args === undefined ? { raw_args: value } : { args };
}

/** A result as it was saved, except that a list of text blocks becomes their text. */
export function resultOf({ value }: Node): Json | undefined {
  if (!isList(value) || value.length === 0) return value;
  const texts = value.map((block) =>
    ["text", "input_text", "output_text"].includes(field(block, "type") as string) &&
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
