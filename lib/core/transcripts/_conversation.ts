/** Gathers what readers find, turn by turn, into a transcript. */

import { wasThrown } from "../../base/json/from_js.ts";
import type { Gaps, Message, Stop, ToolCall } from "../results/trial.ts";
import type { Usage } from "../results/usage.ts";
import type { Answer, Call } from "./_call.ts";
import { isTag, type Node } from "./_node.ts";
import { type Counts, usageFrom } from "./_tokens.ts";
import { Waiting } from "./_waiting.ts";
import type { Transcript } from "./transcript.ts";

type Recorded = { -readonly [Key in keyof ToolCall]: ToolCall[Key] };

/** A call, with its place in the conversation. */
interface Made {
  readonly call: Recorded;
  readonly message: number;
  /** How many calls had been made when its result came. */
  answeredAfter?: number;
  /** How many had been made when its turn ended. */
  readonly turn: { calls: number };
  readonly hosted?: boolean;
}

/** Open models write their reasoning first, and one that is cut off never closes the block. */
const THINKING = /^\s*<think>([^]*?)(<\/think>\s*|$)/;

/** A transcript in the making. A turn is what the model says and calls in one go. */
export class Conversation {
  readonly #messages: Message[] = [];
  readonly #made: Made[] = [];
  readonly #reasoning: string[] = [];
  readonly #usage: Usage[] = [];
  readonly #waiting = new Waiting<Made>();
  readonly #latestById = new Map<string | undefined, Made>();
  #turns = 0;
  #savesResults = false;
  #lacksUsage = false;
  #gaps?: Gaps;
  #isDelegated = false;
  /** The index of a summary that no turn has followed yet. */
  #summaryAt?: number;
  #inTurn = false;
  #turn = { calls: 0 };
  /** The assistant message that is being written. */
  #open?: { role: "assistant"; text: string; calls: ToolCall[] };
  #last: { text?: string; waits?: boolean; thinks?: boolean; stop?: Stop; error?: string } = {
    text: "",
  };

  get callCount(): number {
    return this.#made.length;
  }

  get usageCount(): number {
    return this.#usage.length;
  }

  /** Nothing that a model did has been read. */
  get isEmpty(): boolean {
    return this.#turns === 0 && this.#made.length === 0 && this.#last.error === undefined;
  }

  beginTurn(): void {
    this.endTurn();
    this.#turns++;
    this.#summaryAt = undefined;
    this.#inTurn = true;
    this.#last = { text: "" };
  }

  /** For shapes that spread a turn over several items. */
  continueTurn(): void {
    if (!this.#inTurn) this.beginTurn();
  }

  endTurn(): void {
    this.#inTurn = false;
    this.#open = undefined;
    if (this.#turn.calls > 0) this.#turn = { calls: 0 };
  }

  /** Adds a message to the model. */
  prompt(role: "system" | "user", text: string): void {
    this.endTurn();
    if (this.#isDelegated) return;
    if (role === "user") this.#takeSummaryAsReply();
    this.#messages.push({ role, text, calls: [] });
  }

  /**
   * Adds a summary that a framework wrote in the model's role, as a system message. If no turn
   * follows, the model may have written it after all, so it is checked as a reply.
   */
  summary(text: string): void {
    this.prompt("system", text);
    if (!this.#isDelegated) this.#summaryAt = this.#messages.length - 1;
  }

  #takeSummaryAsReply(): void {
    if (this.#summaryAt === undefined) return;
    const { text } = this.#messages[this.#summaryAt];
    this.#messages[this.#summaryAt] = { role: "assistant", text, calls: [] };
    this.#last.text = text;
    this.#summaryAt = undefined;
  }

  /** Adds the whole text of one assistant message. */
  reply(text: string): void {
    if (this.#isDelegated) {
      if (text !== "") this.#reasoning.push(text);
      return;
    }
    for (let block; (block = THINKING.exec(text)); text = text.slice(block[0].length)) {
      this.#reasoning.push(block[1]);
      this.#last.thinks = block[2] === "";
    }
    this.#last.text = text;
    if (text !== "" && this.#open?.text) this.#open = undefined;
    this.#message().text ||= text;
  }

  /** Records that the last thing the model said was not saved, which differs from silence. */
  replyNotRecorded(): void {
    this.#last.text = undefined;
  }

  call(call: Call): void {
    const { name, args, raw_args, outcome, hosted } = call;
    const result = outcome?.result ?? null;
    const failed = (outcome?.failed ?? call.invalid) || wasThrown(result);
    const recorded: Recorded = args !== undefined
      ? { name, args, result, failed }
      : { name, ...(raw_args !== undefined && { raw_args }), result, failed };
    this.#message().calls.push(recorded);
    const message = this.#messages.length - 1;
    const made: Made = { call: recorded, message, turn: this.#turn, hosted };
    this.#turn.calls = this.#made.push(made);
    if (call.id !== undefined) this.#latestById.set(call.id, made);
    if (outcome === undefined) this.#waiting.add(made, call, this.#turns);
    else made.answeredAfter = this.#made.length;
    if (!hosted) this.#last.waits = true;
  }

  #message(): { text: string; calls: ToolCall[] } {
    if (!this.#open) this.#messages.push(this.#open = { role: "assistant", text: "", calls: [] });
    return this.#open;
  }

  /** Gives a result to the call that waits for it, and says whether one did. */
  settle(answer: Answer): boolean {
    return this.#update(this.#waiting.take(answer), answer);
  }

  /** Gives a result to a call that must be there. A second result for an id replaces the first. */
  answer(place: Node, answer: Answer): void {
    this.#savesResults = true;
    if (this.settle(answer) || this.#update(this.#latestById.get(answer.id), answer)) return;
    throw place.error(
      "this tool result answers no call in the transcript",
      "save the whole conversation: a call that is left out cannot be checked",
    );
  }

  /** Takes a result that may have been seen already, and so only fills a gap. */
  recall(answer: Answer): void {
    const made = this.#latestById.get(answer.id);
    if (!this.settle(answer) && made?.call.result === null) this.#update(made, answer);
  }

  #update(made: Made | undefined, { args, raw_args, result, failed = false }: Answer): boolean {
    if (made === undefined) return false;
    const { call } = made;
    // A tool's span may have the arguments that the model's span left out.
    if (call.args === undefined && call.raw_args === undefined) {
      if (args !== undefined) call.args = args;
      if (raw_args !== undefined) call.raw_args = raw_args;
    }
    call.result = result ?? call.result;
    call.failed ||= failed || wasThrown(result);
    made.answeredAfter ??= this.#made.length;
    return true;
  }

  /** Records why the turn ended. A refusal stands, whatever reason comes with it. */
  stopped(stop: Stop | undefined): void {
    if (this.#last.stop !== "refused") this.#last.stop = stop ?? this.#last.stop;
  }

  /** Records one model call's tokens, or that they were not saved. */
  used(counts: Counts): void {
    const usage = usageFrom(counts);
    if (usage === undefined) this.#lacksUsage = true;
    else this.#usage.push(usage);
  }

  /** Records what the transcript is known to leave out. */
  lacks(gaps: Gaps): void {
    this.#gaps = { ...gaps, ...this.#gaps };
  }

  /** Reads a sub-agent's work. Its calls and tokens count, but it does not talk to the user. */
  delegate(read: () => void): void {
    const [last, wasDelegated] = [this.#last, this.#isDelegated];
    this.endTurn();
    [this.#last, this.#isDelegated] = [{}, true];
    read();
    this.endTurn();
    [this.#last, this.#isDelegated] = [last, wasDelegated];
  }

  /** Records a failed request. Only its code is kept: providers' messages quote keys and prompts. */
  fail(what: string, error?: Node): void {
    const code = ["code", "status", "type"].map((key) => error?.get(key).string ?? "").find(isTag);
    this.#last.error = code === undefined ? what : `${what} (${code})`;
    this.#last.stop = "other";
    this.endTurn();
  }

  finish(): Transcript {
    this.#takeSummaryAsReply();
    const { text, waits, thinks, error } = this.#last;
    const apparent = thinks && !waits ? "cut_off" : this.#turns > 0 ? "finished" : "other";
    const stop = this.#last.stop ?? apparent;
    if (this.#lacksUsage && this.#usage.length > 0) {
      this.lacks({ usage: "some of the model's responses were saved without their tokens" });
    }
    return {
      messages: this.#messages,
      text,
      replies: this.#messages.filter(({ role, text }) => role === "assistant" && text !== "")
        .map(({ text }) => text),
      calls: this.#made.map(({ call }) => call),
      timing: this.#made.map((made) => ({
        message: made.message,
        seenFrom: seenFrom(made, this.#savesResults ? this.#made.length : 0),
      })),
      reasoning: this.#reasoning,
      // Gemini, and OpenAI when a tool is forced, report an ordinary stop after a call.
      stop: stop === "finished" && waits ? "tool_call" : stop,
      usage: this.#usage,
      ...(error !== undefined && { error }),
      ...(this.#gaps && { gaps: this.#gaps }),
    };
  }
}

/**
 * The model reads a provider's own tool within its turn, and any other only in the next. Where no
 * results were saved, as in a list of response bodies, the next turn is taken to have had them.
 * `unanswered` is when a call that has no result counts as answered.
 */
function seenFrom({ answeredAfter, turn, hosted }: Made, unanswered: number): number {
  return hosted ? answeredAfter ?? turn.calls : Math.max(answeredAfter ?? unanswered, turn.calls);
}
