/** Judges one call before it is made, with the very checks that `check` runs. It fails closed. */

import { isJson, toJson } from "../../base/json/from_js.ts";
import { field, type Json } from "../../base/json/value.ts";
import type { Assertion } from "../../core/assertions/assertion.ts";
import type { Case } from "../../core/engine/case.ts";
import { concealments } from "../../core/engine/contract.ts";
import { Explainer } from "../../core/engine/explain.ts";
import { judgeTrial } from "../../core/engine/judge.ts";
import { withOwnAssertions } from "../../core/engine/plugins.ts";
import { Session } from "../../core/engine/session.ts";
import { makeTrial } from "../../core/engine/trial.ts";
import { Mistakes } from "../../core/records/mistakes.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import type { Problem } from "../../core/results/report.ts";
import { maskCredentials } from "../../core/secrets/mask.ts";
import { laidOut, type Masked, ours } from "../../core/secrets/masked.ts";
import { Redactor } from "../../core/secrets/redactor.ts";
import { SuiteFile } from "../../core/suite/suite.ts";
import { readUpTo, TranscriptError, transcriptKind } from "../../core/transcripts/read.ts";
import type { Guard, GuardDecision, PendingCall } from "./results.ts";

const ALLOWED: Masked<GuardDecision> = { decision: "allow", message: ours``, problems: [] };
const MOST_PROBLEMS = 3;
/** The model knows what it has called, and what the agent said. */
const NEEDLESS = /^(calls|call|agent said|rule)$/;

/** What a coding agent says beside the transcript: where it started, and where its shell is now. */
interface Folders {
  readonly root?: string;
  readonly current?: string;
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

  constructor(suite: SuiteFile) {
    const place = suite.place(["defaults"]);
    const subject = suite.reader.implied({ id: "guard" }, { value: null, place: () => place });
    const all = subject.contract.checks;
    const checks = all.filter(({ judge, severity }) => judge.looksBack && severity === "error");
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
        checks: [...checks, ...idle],
        extract: undefined,
        parse: undefined,
      },
    };
  }

  /** Whether some check needs the conversation to decide on a call of this tool. */
  looksBack(tool: string): boolean {
    return this.#subject.contract.checks.some(({ judge }) => judge.looksBack!(tool));
  }

  decide(transcript: unknown, call: PendingCall, folders: Folders = {}): Masked<GuardDecision> {
    try {
      const given = toJson(call, ["call"]);
      const name = field(given, "name");
      if (typeof name !== "string" || name === "") return refusal('the call has no "name"');
      return this.#judge(transcript, { name, args: field(given, "args") }, folders);
    } catch (error) {
      // The reason may name a key of the arguments, which may be just what the policy forbids.
      const mask = new Redactor().mask(concealments(this.#subject.contract.checks));
      return refusal(mask.value(error instanceof Error ? error.message : String(error)));
    }
  }

  #judge(
    saved: unknown,
    call: { name: string; args?: Json },
    { root, current }: Folders,
  ): Masked<GuardDecision> {
    const subject = this.#subject;
    const { transcript, focus, isRead = true } = read(saved, call);
    const recorded = {
      transcript: {
        ...transcript,
        folder: transcript.folder ?? root,
        current: current === undefined ? undefined : { call: focus, folder: current },
      },
    };
    const trial = {
      ...makeTrial(subject, recorded, { prices: new Map() }),
      focus,
      error: undefined,
    };
    // No waiver covers a transcript that was not read at all.
    const verdict = judgeTrial(
      subject.contract,
      isRead ? trial : { ...trial, gaps: transcript.gaps },
    );
    if (verdict.status === "passed") return ALLOWED;
    const explainer = new Explainer(subject, verdict, new Redactor());
    if (verdict.crash) throw explainer.crash(verdict.crash);
    // A lack of calls shows only where a check would have held.
    const asks = !verdict.trial.gaps?.calls &&
      verdict.violations.every(({ check, violation }) =>
        check.judge.asks && !violation.undecidable
      );
    const problems = explainer.problems(true);
    return { decision: asks ? "ask" : "deny", message: laidOut(messageOf, problems), problems };
  }
}

/** A transcript that cannot be read is one that lacks every call, which only some checks mind. */
function read(
  saved: unknown,
  call: { name: string; args?: Json },
): ReturnType<typeof readUpTo> & { isRead?: boolean } {
  try {
    if (saved === undefined || saved === null) throw new TypeError("there is none");
    const value = isJson(saved) ? saved : toJson(saved, ["transcript"]);
    if (field(value, "error") && !transcriptKind(value)) throw new TypeError("it is only an error");
    return readUpTo(value, call);
  } catch (error) {
    if (!(error instanceof TranscriptError || error instanceof TypeError)) throw error;
    const { transcript, focus } = readUpTo([], call);
    return {
      transcript: {
        ...transcript,
        gaps: { calls: `the transcript cannot be read: ${error.message}` },
      },
      focus,
      isRead: false,
    };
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
    const facts = evidence.filter(({ label }) => !NEEDLESS.test(label))
      .flatMap(({ label, text, lines = [] }) => text === undefined ? lines : `${label}: ${text}`);
    const details = description === undefined ? facts : [message, ...facts];
    return [`${rule}: ${description ?? message}`, ...details.map((line) => `  ${line}`)];
  }).join("\n");
}
