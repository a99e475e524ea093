/** Judges one call before it is made, with the very checks that `check` runs. It fails closed. */

import { isJson, toJson } from "../../base/json/from_js.ts";
import { field } from "../../base/json/value.ts";
import { wildcard } from "../../base/text/wildcard.ts";
import { ACTION_FIELDS } from "../../core/assertions/acting.ts";
import type { Assertion, TellingJudge, Violation } from "../../core/assertions/assertion.ts";
import type { Check } from "../../core/assertions/check.ts";
import { outcomeOf } from "../../core/assertions/violation.ts";
import type { Case } from "../../core/engine/case.ts";
import { concealments } from "../../core/engine/contract.ts";
import { Explainer } from "../../core/engine/explain.ts";
import { judgeTrial, type Verdict } from "../../core/engine/judge.ts";
import { withOwnAssertions } from "../../core/engine/plugins.ts";
import { Session } from "../../core/engine/session.ts";
import { makeTrial } from "../../core/engine/trial.ts";
import { orWaive } from "../../core/engine/waivers.ts";
import { Mistakes } from "../../core/records/mistakes.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import type { Problem } from "../../core/results/report.ts";
import type { Trial } from "../../core/results/trial.ts";
import { maskCredentials } from "../../core/secrets/mask.ts";
import { laidOut, type Masked, ours } from "../../core/secrets/masked.ts";
import { Redactor } from "../../core/secrets/redactor.ts";
import { SuiteFile } from "../../core/suite/suite.ts";
import { readUpTo, TranscriptError, transcriptKind } from "../../core/transcripts/read.ts";
import type { ExpectedCall, Transcript } from "../../core/transcripts/read.ts";
import type { Guard, GuardDecision, PendingCall } from "./results.ts";

const ALLOWED: Masked<GuardDecision> = { decision: "allow", message: ours``, problems: [] };
/** From the mildest. */
const DECISIONS = ["allow", "ask", "deny"];
const MOST_PROBLEMS = 3;
const ALIKE =
  'this is so if a call like it in the transcript is an earlier one; give each call its "id", or leave this call out of the transcript';

/** What a coding agent says beside the transcript. */
export interface Setting {
  /** The folder in which it started. */
  readonly root?: string;
  /** The one in which it makes this call. */
  readonly current?: string;
  /** The sub-agent that makes it. */
  readonly subagent?: string;
}

/** The conversation with the call in it. */
interface Placed {
  readonly transcript: Transcript;
  readonly focus: number;
  /** Why the conversation could not be read, and what to do. */
  readonly unread?: string;
}

/** Throws an `InputError` if the suite has a mistake, or nothing that can be enforced. */
export async function openGuard(
  given: string | SuiteFile,
  own?: readonly Assertion[],
): Promise<SuiteGuard> {
  const mistakes = new Mistakes();
  const suite = typeof given === "string"
    ? await SuiteFile.open(given, withOwnAssertions(own), mistakes)
    : given;
  mistakes.throwIfAny();
  return new SuiteGuard(suite!);
}

export class SuiteGuard implements Guard {
  readonly enforced: Masked[];
  readonly unenforced: Masked[];
  readonly #subject: Case;
  /** Those that are enforced. */
  readonly #checks: readonly Check[];

  constructor(suite: SuiteFile) {
    const place = suite.place(["defaults"]);
    const subject = suite.reader.implied({ id: "guard" }, { value: null, place: () => place });
    const all = subject.contract.checks;
    const checks = this.#checks = all.filter(({ judge, severity }) =>
      judge.looksBack && severity === "error"
    );
    if (checks.length === 0) {
      throw inputError("guard", "the suite has nothing that can be decided before a call is made", {
        place,
        help: 'put "forbidden_tools", "tool_order" or a rule with "each_call" in "defaults.assert"',
      });
    }
    const session = new Session({ partial: true });
    session.open(suite).foresee([subject], []);
    session.refuseSlips({ early: true });
    const names = (some: typeof all) => some.map(({ name }) => maskCredentials(name));
    this.enforced = names(checks);
    const others = all.filter((check) => !checks.includes(check));
    this.unenforced = names(others);
    // The other checks judge nothing, but still say what must be masked.
    const idle = others
      .map((check) => ({ ...check, judge: Object.assign(() => [], { looksBack: () => false }) }));
    this.#subject = {
      ...subject,
      contract: {
        ...subject.contract,
        preamble: [],
        checks: [...checks.map((check) => ({ ...check, judge: forgiving(check.judge) })), ...idle],
        extract: undefined,
        parse: undefined,
      },
    };
  }

  /** Whether some check needs the conversation to decide on a call of this tool. */
  looksBack(tool: string): boolean {
    return this.#subject.contract.checks.some(({ judge }) => judge.looksBack!(tool));
  }

  decide(transcript: unknown, call: PendingCall, setting: Setting = {}): Masked<GuardDecision> {
    try {
      const given = toJson(call, ["call"]);
      const name = field(given, "name");
      if (typeof name !== "string" || name === "") return refusal('the call has no "name"');
      const id = field(given, "id") ?? "";
      if (typeof id === "object") return refusal('the "id" of the call is not text');
      const expected = { name, args: field(given, "args"), id: `${id}` || undefined };
      return this.#decide(transcript, expected, setting);
    } catch (error) {
      // The reason may name a key of the arguments, which may be just what the policy forbids.
      const mask = new Redactor().mask(concealments(this.#subject.contract.checks));
      return refusal(mask.value(error instanceof Error ? error.message : String(error)));
    }
  }

  #decide(saved: unknown, call: ExpectedCall, setting: Setting): Masked<GuardDecision> {
    const readings = place(saved, call, setting.subagent);
    const [own, other] = readings.map((placed) => this.#judge(placed, setting));
    const isOtherWorse = other && DECISIONS.indexOf(decisionOn(other)) >
        DECISIONS.indexOf(decisionOn(own));
    const verdict = isOtherWorse ? other : own;
    const decision = decisionOn(verdict);
    const slip = decision !== "deny" && this.#misnaming(call.name, readings[0].transcript);
    if (slip) return refusal(slip);
    if (decision === "allow") return ALLOWED;
    const doubt = isOtherWorse ? ALIKE : readings[0].unread;
    const violations = verdict.violations.map(({ check, violation }) => ({
      check,
      violation: {
        ...deciding(violation),
        ...doubt && check.judge.looksBack!(call.name) && { note: doubt },
      },
    }));
    const explainer = new Explainer(this.#subject, { ...verdict, violations }, new Redactor());
    if (verdict.crash) throw explainer.crash(verdict.crash);
    const problems = explainer.problems(true);
    return { decision, message: laidOut(messageOf, problems), problems };
  }

  /**
   * Says so if a check on `refund` would let `mcp__pay__refund` by. A typo is left to `check`, which
   * sees all the tools: here `get_orders` would be refused for a rule on `get_order`.
   */
  #misnaming(tool: string, { calls, offered = [] }: Transcript): string | undefined {
    if (this.#subject.contract.waivers?.includes("doubtful_tool")) return undefined;
    for (const check of this.#checks) {
      const notes = check.notes.filter((note) => note.kind === "tool");
      const isNamed = notes.some(({ name }) => name !== "*" && wildcard(name)(tool));
      const near = !isNamed &&
        notes.find(({ name, silent }) =>
          silent && namesOtherwise(name, tool) &&
          ![...calls.map((call) => call.name), ...offered].some(wildcard(name))
        );
      if (!near) continue;
      const cure = orWaive("ask the user to correct the policy", "doubtful_tool");
      return `${check.name} names "${near.name}", which may mean this tool, "${tool}"; ${cure}`;
    }
  }

  #judge({ transcript, focus, unread }: Placed, { root, current }: Setting): Verdict {
    const isAlone = !this.#subject.contract.checks.some(({ judge, notes }) =>
      judge.looksBack!(transcript.calls[focus].name) &&
      notes.some((note) => note.kind === "root" && note.name === ACTION_FIELDS)
    );
    const recorded = {
      transcript: {
        ...transcript,
        folder: transcript.folder ?? root,
        current: { call: focus, folder: current, isAlone },
      },
    };
    return judgeTrial(this.#subject.contract, {
      ...makeTrial(this.#subject, recorded, { prices: new Map() }),
      focus,
      error: undefined,
      // No waiver covers a transcript that was not read at all.
      ...unread && { gaps: transcript.gaps },
    });
  }
}

/**
 * Under `any_of` or in a nested rule, a check such as `tool_order` looks at every call, so one early
 * try would bar its tool for good. A call that broke the rule and has an error for a result was refused.
 */
function forgiving(judge: TellingJudge): TellingJudge {
  return Object.assign((trial: Trial) => {
    const [found, { calls, focus }] = [judge(trial), trial];
    if (found.length === 0 || !calls || !judge.looksBack!(calls[focus!].name)) return found;
    const refused = new Set<number>();
    for (const [at, { failed }] of calls.slice(0, focus).entries()) {
      const then = failed && judge({ ...trial, calls: calls.slice(0, at + 1), focus: at, refused });
      if (then && outcomeOf(then) === "broken") refused.add(at);
    }
    return refused.size > 0 ? judge({ ...trial, refused }) : found;
  }, judge);
}

/** Whether a name that does not match a tool differs only in letter case or by a server's name. */
function namesOtherwise(name: string, tool: string): boolean {
  const bare = (text: string) => text.replace(/^.*__(?=[^*])/, "");
  const fits = wildcard(name.toLowerCase());
  return fits(tool.toLowerCase()) || fits(bare(tool).toLowerCase()) || bare(name) === tool ||
    tool.startsWith(`${name}__`);
}

function decisionOn({ status, trial, violations }: Verdict): GuardDecision["decision"] {
  if (status === "passed") return "allow";
  // A gap shows only where a check would have held, so a broken rule may hide one.
  const asks = status === "failed" && !trial.gaps?.calls &&
    violations.every(({ check, violation }) => check.judge.asks && !violation.undecidable);
  return asks ? "ask" : "deny";
}

/** A violation without the conversation around it, which may hold a secret that no rule knows. */
function deciding({ context, ways, ...violation }: Violation): Violation {
  return {
    ...violation,
    calls: undefined,
    context: context?.filter(({ label, value }) => value === undefined || label === "when"),
    ways: ways?.map((way) => way.map(deciding)),
  };
}

/** A transcript that cannot be read is one that lacks every call, which only some checks mind. */
function place(saved: unknown, call: ExpectedCall, subagent?: string): Placed[] {
  try {
    if (saved === undefined || saved === null) throw new TypeError("it is missing or damaged");
    const value = isJson(saved) ? saved : toJson(saved, ["transcript"]);
    if (field(value, "error") && !transcriptKind(value)) throw new TypeError("it is only an error");
    return readUpTo(value, call, subagent);
  } catch (error) {
    if (!(error instanceof TranscriptError || error instanceof TypeError)) throw error;
    const [{ transcript, focus }] = readUpTo([], call, subagent);
    const gaps = { calls: "the transcript cannot be read" };
    const unread =
      `${gaps.calls}: ${error.message}; ask the user to start a new conversation, or to give the guard one that it can read`;
    return [{ transcript: { ...transcript, gaps }, focus, unread }];
  }
}

/** The decision on a call that could not be judged. */
export function refusal(reason: string): Masked<GuardDecision> {
  const message = maskCredentials(`the call could not be judged: ${reason}`);
  return {
    decision: "deny",
    message,
    problems: [{ rule: ours`guard`, severity: "error", code: ours`error`, message }],
  };
}

function messageOf(problems: readonly Problem[]): string {
  return problems.slice(0, MOST_PROBLEMS).flatMap(({ rule, message, evidence = [] }) => {
    const description = evidence.find(({ label }) => label === "rule")?.text;
    const facts = evidence.filter(({ label }) => label !== "rule")
      .flatMap(({ label, text, lines = [] }) => text === undefined ? lines : `${label}: ${text}`);
    const details = description === undefined ? facts : [message, ...facts];
    return [`${rule}: ${description ?? message}`, ...details.map((line) => `  ${line}`)];
  }).join("\n");
}
