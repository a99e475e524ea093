/** Gathers what readers find, turn by turn and thread by thread, into a transcript. */

import type { Json } from "../../base/json/value.ts";
import { splitThinking } from "../results/answer.ts";
import { repliesIn, USERS_WORDS } from "../results/trial.ts";
import type { Gaps, Message, Stop, ToolCall } from "../results/trial.ts";
import type { Usage } from "../results/usage.ts";
import { type Answer, type Call, callKey } from "./_call.ts";
import { leftOver } from "./_left_over.ts";
import { isTag, type Node } from "./_node.ts";
import { type Counts, usageFrom } from "./_tokens.ts";
import { Waiting } from "./_waiting.ts";
import type { Transcript } from "./transcript.ts";

type Recorded = { -readonly [Key in keyof ToolCall]: ToolCall[Key] };

type Open = { role: "assistant"; text: string; calls: ToolCall[] };

/** A call, with its place in the conversation. */
interface Made {
  readonly call: Recorded;
  readonly id?: string;
  readonly message: number;
  /** How many calls had been made when its result came. */
  answeredAfter?: number;
  /** How many had been made when its turn ended. */
  readonly turn: { calls: number };
  readonly hosted?: boolean;
}

/** One conversation with a model. Ids are its own, since another may use the same ones. */
class Thread {
  readonly waiting = new Waiting<Made>();
  readonly latestById = new Map<string | undefined, Made>();
  /** What is known of its last turn. */
  last: {
    text?: string;
    waits?: boolean;
    thinks?: boolean;
    stop?: Stop;
    error?: string;
    /** Why `text` may not be all that it said. */
    doubt?: string;
    /** The next response is the rest of it. */
    goesOn?: boolean;
  } = { text: "" };

  constructor(readonly number: number) {}
}

/** A transcript in the making. A turn is what the model says and calls in one go. */
export class Conversation {
  /** A coding agent's working folder. */
  folder?: string;
  /** The tier of service, where only what holds the responses shows it. */
  tier?: string;
  /** It is still going on, so a sub-agent may be within its turn. */
  isLive = false;
  /** The names of the tools that the model was offered. */
  readonly offered = new Set<string>();
  readonly #messages: Message[] = [];
  readonly #responseIds = new Set<Json>();
  readonly #made: Made[] = [];
  readonly #reasoning: string[] = [];
  readonly #usage: Usage[] = [];
  #thread = new Thread(0);
  readonly #threads = new Map<unknown, Thread>().set(0, this.#thread);
  #turns = 0;
  #savesResults = false;
  #lacksUsage = false;
  #gaps?: Gaps;
  /** What has been taken from the entry that is being accounted for. */
  #taken?: (Json | undefined)[];
  /** The index of a summary that no turn has followed yet. */
  #summaryAt?: number;
  #inTurn = false;
  #turn = { calls: 0 };
  /** The assistant message that is being written. */
  #open?: Open;

  get callCount(): number {
    return this.#made.length;
  }

  get callIds(): (string | undefined)[] {
    return this.#made.map(({ id }) => id);
  }

  get usageCount(): number {
    return this.#usage.length;
  }

  /** Nothing that a model did has been read. */
  get isEmpty(): boolean {
    return this.#turns === 0 && this.#made.length === 0 && this.#thread.last.error === undefined;
  }

  /** Reads in the thread that `key` stands for. A number is the thread's own, and 0 the user's. */
  inThread(key: unknown, read: () => void): void {
    const outer = this.#thread;
    if (!this.#threads.has(key)) {
      this.#threads.set(key, new Thread(typeof key === "number" ? key : this.#threads.size));
    }
    if (this.#threads.get(key) === outer) return read();
    this.endTurn();
    this.#thread = this.#threads.get(key)!;
    read();
    this.endTurn();
    this.#thread = outer;
  }

  beginTurn(): void {
    const { goesOn, waits, text } = this.#thread.last;
    this.endTurn();
    this.#turns++;
    this.#summaryAt = undefined;
    this.#inTurn = true;
    this.#thread.last = goesOn ? { text, waits, goesOn } : { text: "" };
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

  /** Adds a message to the model. `said` is what the user said, if a program wrote the message. */
  prompt(role: "system" | "user", text: string, said?: readonly string[]): void {
    this.endTurn();
    if (this.#thread.number > 0) return;
    if (role === "user") this.#takeSummaryAsReply();
    this.#thread.last.goesOn &&= role !== "user";
    this.#messages.push({ role, text, calls: [] });
    if (said) USERS_WORDS.set(this.#messages.at(-1)!, said);
  }

  /**
   * Adds a summary that a framework wrote in the model's role, as a system message. If no turn
   * follows, the model may have written it after all, so it is checked as a reply.
   */
  summary(text: string): void {
    this.prompt("system", text);
    if (this.#thread.number === 0) this.#summaryAt = this.#messages.length - 1;
  }

  #takeSummaryAsReply(): void {
    if (this.#summaryAt === undefined) return;
    const { text } = this.#messages[this.#summaryAt];
    this.#messages[this.#summaryAt] = { role: "assistant", text, calls: [] };
    this.#thread.last.text = text;
    this.#summaryAt = undefined;
  }

  /** Adds the whole text of one assistant message. */
  reply(written: string): void {
    const { last, number } = this.#thread;
    this.#taken?.push(written);
    if (number > 0) return this.aside(written);
    const split = splitThinking(written);
    let text = split?.text ?? written;
    if (split) this.#reasoning.push(...split.thoughts);
    if (split) last.thinks = !split.isClosed;
    if (last.goesOn && last.text) {
      const at = this.#messages.findLastIndex(({ text }) => text === last.text);
      this.#messages[at] = { ...this.#messages[at], text: last.text += text };
      text = "";
    } else last.text = text;
    if (text !== "" && this.#open?.text) this.#open = undefined;
    if (!last.goesOn || text !== "") this.#message().text ||= text;
    last.goesOn = false;
  }

  /** Notes the `id` of a response that is about to be read, and of the one that it says it continues. */
  follows(id: Json | undefined, previous: Json | undefined): void {
    const ids = this.#responseIds;
    // Earlier turns that were saved as items have no response's id.
    if (previous && !ids.has(previous) && (ids.size > 0 || this.isEmpty)) {
      const reason = "the response continues an earlier one that is not in the transcript";
      this.lacks({ calls: reason, usage: reason });
    }
    if (id) ids.add(id);
  }

  /** Records that the next response carries on the text of this one. */
  goesOn(): void {
    this.#thread.last.goesOn = true;
  }

  /** Keeps a model's text that is no reply, for the security checks. */
  aside(text: string): void {
    if (text !== "") this.#reasoning.push(text);
  }

  /** Records that the last thing the model said was not saved, which differs from silence. */
  replyNotRecorded(): void {
    this.#thread.last.text = undefined;
  }

  /** Records that the last turn may have said more than its reply. */
  doubtReply(reason: string): void {
    this.#thread.last.doubt = reason;
    if (this.#thread.number === 0) this.lacks({ replies: reason });
  }

  /** Runs `read` on something that a model wrote, and keeps whatever text it did not take. */
  accountFor(entry: Node, read: () => void, ignored: readonly string[] = []): void {
    if (this.#taken) return read();
    this.#taken = [];
    read();
    const { texts, maySpeak, mayAct } = leftOver(entry.value, this.#taken, ignored);
    this.#taken = undefined;
    for (const text of texts) this.aside(text);
    if (maySpeak) this.doubtReply(`the text under ${maySpeak} was not read`);
    if (mayAct) this.lacks({ calls: `what is under ${mayAct} may be a call, and was not read` });
  }

  call(call: Call): void {
    const made = this.#make(call);
    if (call.outcome) this.#update(made, call.outcome);
    else this.#thread.waiting.add(made, call, this.#turns);
  }

  /**
   * Finds a call that is about to be made among those that wait in a last message. It is not sure of
   * one that is merely alike, which may be an earlier call.
   */
  findExpected({ id, name, ...given }: Call): { index: number; isSure: boolean } | undefined {
    const key = callKey({ name, ...given });
    const fitting = this.#made.filter((made) =>
      made.call.name === name && this.#waits(made) && (made.id ?? id) === (id ?? made.id)
    );
    const isSure = (made: Made) => id !== undefined && made.id === id;
    const made = fitting.findLast((made) => callKey(made.call) === key) ?? fitting.findLast(isSure);
    if (!made) return undefined;
    // An agent may fill in the arguments before it runs a call.
    delete made.call.args;
    delete made.call.raw_args;
    Object.assign(made.call, given);
    return { index: this.#made.indexOf(made), isSure: isSure(made) };
  }

  /** Adds a call that is about to be made, to a message whose calls still wait. Gives its index. */
  expect(call: Call): number {
    const last = this.#made.at(-1);
    if (last && !last.hosted && last.call.thread === this.#thread.number && this.#waits(last)) {
      [this.#open, this.#turn] = [this.#messages.at(-1) as Open, last.turn];
    } else this.beginTurn();
    this.call(call);
    return this.#made.length - 1;
  }

  /** Whether a call has no result, and nothing has been said or done since in its thread. */
  #waits({ answeredAfter, turn, message, call: { thread } }: Made): boolean {
    return answeredAfter === undefined &&
      turn === this.#made.findLast(({ call }) => call.thread === thread)!.turn &&
      (thread > 0 || !this.#messages.slice(message + 1).some(({ text }) => text !== ""));
  }

  /** Starts the call that waits, or else makes it. What this returns takes its result. */
  start(call: Call): (answer: Answer) => void {
    const waiting = this.#find(({ waiting }) => waiting.take(call));
    if (!waiting && call.hosted) this.endTurn();
    const made = waiting ?? this.#make(call);
    return (answer) => this.#update(made, answer);
  }

  #make({ id, name, args, raw_args, invalid: failed = false, hosted }: Call): Made {
    const { number: thread, latestById, last } = this.#thread;
    const call: Recorded = args !== undefined
      ? { name, args, failed, thread }
      : { name, ...(raw_args !== undefined && { raw_args }), failed, thread };
    this.#taken?.push(name, args ?? raw_args);
    this.#message().calls.push(call);
    const made: Made = { call, id, message: this.#messages.length - 1, turn: this.#turn, hosted };
    this.#turn.calls = this.#made.push(made);
    if (id !== undefined) latestById.set(id, made);
    if (!hosted) last.waits = true;
    return made;
  }

  #message(): Open {
    if (!this.#open) this.#messages.push(this.#open = { role: "assistant", text: "", calls: [] });
    return this.#open;
  }

  /** This thread's call or, since a log may name one thread in two ways, another's. */
  #find(look: (thread: Thread) => Made | undefined): Made | undefined {
    let made = look(this.#thread);
    if (!made) { for (const thread of this.#threads.values()) made ??= look(thread); }
    return made;
  }

  /** Gives a result to the call that waits for it, and says whether one did. */
  settle(answer: Answer): boolean {
    return this.#update(this.#thread.waiting.take(answer), answer);
  }

  /** Gives a result to a call that must be there. A second result for an id replaces the first. */
  answer(place: Node, answer: Answer): void {
    this.#savesResults = true;
    const made = this.#find(({ waiting, latestById }) =>
      waiting.take(answer) ?? latestById.get(answer.id)
    );
    // The result is there, so one with nothing in it is known to be empty.
    if (this.#update(made, answer)) return void (made!.call.result ??= null);
    throw place.error(
      "this tool result answers no call in the transcript",
      "save the whole conversation: a call that is left out cannot be checked",
    );
  }

  /** Takes a result that may have been seen already, and so only fills a gap. */
  recall(answer: Answer): void {
    const made = this.#thread.latestById.get(answer.id);
    if (!this.settle(answer) && made?.call.result === undefined) this.#update(made, answer);
  }

  #update(made: Made | undefined, { args, raw_args, result, failed = false }: Answer): boolean {
    this.#taken?.push(result);
    if (made === undefined) return false;
    const { call } = made;
    // A tool's span may have the arguments that the model's span left out.
    if (call.args === undefined && call.raw_args === undefined) {
      if (args !== undefined) call.args = args;
      if (raw_args !== undefined) call.raw_args = raw_args;
    }
    if (result !== undefined) call.result = result;
    call.failed ||= failed;
    made.answeredAfter ??= this.#made.length;
    return true;
  }

  /** Records why the turn ended. A refusal stands, whatever reason comes with it. */
  stopped(stop: Stop | undefined): void {
    const { last } = this.#thread;
    if (last.stop !== "refused") last.stop = stop ?? last.stop;
  }

  /** Records that the recording ends within a turn, of which the rest is not known. */
  breaksOff(reason: string): void {
    this.stopped("cut_off");
    this.lacks({ usage: reason, [this.#thread.number === 0 ? "ending" : "calls"]: reason });
  }

  /** Records one model call's tokens, or that they were not saved. */
  used(counts: Counts): void {
    const usage = usageFrom(this.tier ? { ...counts, tier: this.tier } : counts);
    if (usage === undefined) this.#lacksUsage = true;
    else this.#usage.push(usage);
  }

  /** Records what the transcript is known to leave out. */
  lacks(gaps: Gaps): void {
    this.#gaps = { ...gaps, ...this.#gaps };
  }

  /** Records a failed request. Only its code is kept: providers' messages quote keys and prompts. */
  fail(what: string, error?: Node): void {
    const code = ["code", "status", "type"].map((key) => error?.get(key).string ?? "").find(isTag);
    this.#thread.last.error = code === undefined ? what : `${what} (${code})`;
    this.#thread.last.stop = "other";
    this.endTurn();
  }

  finish(): Transcript {
    this.#takeSummaryAsReply();
    const { text, waits, thinks, error, doubt, stop: reason } = this.#thread.last;
    const apparent = thinks && !waits ? "cut_off" : this.#turns > 0 ? "finished" : "other";
    const stop = reason ?? apparent;
    if (doubt) this.lacks({ output: doubt });
    if (this.#lacksUsage && this.#usage.length > 0) {
      this.lacks({ usage: "some of the model's responses were saved without their tokens" });
    }
    return {
      messages: this.#messages,
      text,
      replies: repliesIn(this.#messages),
      calls: this.#made.map(({ call }) => call),
      timing: this.#made.map((made) => ({
        message: made.message,
        seenFrom: seenFrom(made, this.#savesResults ? this.#made.length : 0),
      })),
      reasoning: this.#reasoning,
      // Gemini, and OpenAI when a tool is forced, report an ordinary stop after a call.
      stop: stop === "finished" && waits ? "tool_call" : stop,
      usage: this.#usage,
      ...(this.offered.size > 0 && { offered: [...this.offered] }),
      ...(error !== undefined && { error }),
      ...(this.folder && { folder: this.folder }),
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
