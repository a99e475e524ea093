/** Gathers a suite's probable slips: checks that may be meant as they are, but could never fire. */

import { isEmpty, type Pointer } from "../../base/json/value.ts";
import { Memo } from "../../base/memo.ts";
import type { Slip } from "../../base/shape/shape.ts";
import { misspelt } from "../../base/text/spelling.ts";
import { wildcard } from "../../base/text/wildcard.ts";
import type { Check } from "../assertions/check.ts";
import { outcomeOf } from "../assertions/violation.ts";
import type { Severity } from "../results/diagnostic.ts";
import type { Problem } from "../results/report.ts";
import { isUsable, type Trial } from "../results/trial.ts";
import { cutSafely } from "../secrets/cut.ts";
import { laidOut, type Masked } from "../secrets/masked.ts";
import type { Redactor } from "../secrets/redactor.ts";
import { type Case, placeOf } from "./case.ts";

/** A generated suite may have another slip, or another tool, in each of a million cases. */
const MOST_SLIPS = 100;
const MOST_TOOLS = 2000;
const MESSAGE_WIDTH = 300;

const IDLE_RULE = {
  code: "idle_rule",
  message: "the rule applied to nothing in the whole suite",
  help: "add a case that it covers, or correct its scope or its condition",
};

const SILENT = {
  code: "all_empty",
  message: "every output in the suite is empty, so there was nothing to search",
  help: "record them again, or correct the map",
};

/** Where something is written. */
type Site = readonly [subject: Case, check: Check, at: Pointer];

export class Slips {
  readonly #redactor: Redactor;
  readonly #found = new Map<string, Masked<Problem>>();
  /** Every tool that the suite names, with a place where a typo in it would go unnoticed. */
  readonly #named = new Map<string, Site | undefined>();
  /** Where each rule is that has not applied to anything so far; `null` for one that has. */
  readonly #idle = new Map<string, Site | null>();
  readonly #called = new Set<string>();
  /** A security check that has had only blanks to search; `null` once a trial has had more. */
  #silent?: Site | null;
  /** Most cases share their checks with others. */
  readonly #noted = new Memo<readonly Check[], true>(100);

  constructor(redactor: Redactor) {
    this.#redactor = redactor;
  }

  addCase(subject: Case): void {
    const { checks } = subject.contract;
    if (this.#noted.get(checks)) return;
    if (this.#noted.isWorthAsking()) this.#noted.keep(checks, true);
    for (const check of checks) {
      if (check.notes.length === 0) continue;
      for (const note of check.notes) {
        if (note.kind === "slip") this.#addAt(note, [subject, check, note.at]);
        if (note.kind !== "tool" || this.#named.get(note.name) || this.#named.size >= MOST_TOOLS) {
          continue;
        }
        this.#named.set(note.name, note.silent ? [subject, check, note.at] : undefined);
      }
    }
  }

  addTrial(subject: Case, trial: Trial): void {
    const { calls } = trial;
    if (this.#silent !== null) this.#silent = silentSite(subject, trial);
    for (const check of subject.contract.checks) {
      if (!check.source?.assertion.named || !check.judge.appliesTo) continue;
      if (this.#idle.get(check.name) === null || this.#idle.size >= MOST_TOOLS) continue;
      const applies = isUsable(trial) && check.judge.appliesTo(trial);
      this.#idle.set(
        check.name,
        applies ? null : this.#idle.get(check.name) ?? [subject, check, []],
      );
    }
    if (calls && this.#called.size < MOST_TOOLS) {
      for (const { name } of calls) this.#called.add(name);
    }
  }

  add(slip: Problem): void {
    this.#keep(`${slip.rule} ${slip.message}`, () => slip);
  }

  /** Each slip once, where it first stands. If the suite was judged only in part, a rule may apply in the rest. */
  problems(partial = false): Masked<Problem[]> {
    for (const site of partial ? [] : this.#idle.values()) if (site) this.#addAt(IDLE_RULE, site);
    if (this.#silent && !partial) this.#addAt(SILENT, this.#silent, "error");
    for (const [name, site] of this.#named) {
      const meant = site && this.#meantBy(name);
      if (meant === undefined) continue;
      this.#addAt({
        code: "doubtful_tool",
        message: `no trial calls "${name}", but one calls "${meant}"`,
        help: "if they are the same tool, correct the name; * stands for any text",
      }, site!);
    }
    return [...this.#found.values()];
  }

  /** The tool that was called and that `name` nearly is, if no call has that very name. */
  #meantBy(name: string): string | undefined {
    const called = [...this.#called];
    if (called.some(wildcard(name))) return undefined;
    // A suite that names both get_user and get_users knows that they are two.
    const isOther = (tool: string) =>
      this.#named.has(tool) && (tool.startsWith(name) || name.startsWith(tool));
    return called.find((tool) => !isOther(tool) && nearlyNames(name, tool));
  }

  #addAt(
    { code, message, help }: Slip,
    [subject, check, at]: Site,
    severity: Severity = "warning",
  ): void {
    this.#keep(`${check.name} ${at} ${message}`, () => ({
      rule: check.name,
      severity,
      code,
      message,
      place: placeOf(subject, check, at),
      help,
    }));
  }

  #keep(key: string, problem: () => Problem): void {
    if (this.#found.size >= MOST_SLIPS || this.#found.has(key)) return;
    const { message, help, ...rest } = this.#redactor.names(problem());
    const cut = (text: Masked) => laidOut(cutSafely, text, MESSAGE_WIDTH);
    this.#found.set(key, { ...rest, message: cut(message), help: help && cut(help) });
  }
}

/** The security check that passed on a blank, where no other check asked for one. */
function silentSite(subject: Case, trial: Trial): Site | null {
  const { actual, calls = [], replies = [] } = trial;
  const { checks } = subject.contract;
  const security = typeof actual === "string" && isEmpty(actual) &&
    calls.length + replies.length === 0 &&
    checks.find(({ security }) => security);
  const passes = (trial: Trial) => checks.every(({ judge }) => outcomeOf(judge(trial)) === "holds");
  return security && passes(trial) && passes({ ...trial, actual: "some text" })
    ? [subject, security, []]
    : null;
}

function nearlyNames(name: string, tool: string): boolean {
  const plain = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}*]/gu, "");
  // Clients put the name of a server before a tool's, and permission lists put arguments after it.
  const bare = (text: string) => text.replace(/\(.*/, "").replace(/.*(__|[.:/])(?!\*$)/, "");
  const written = [name, bare(name), ...name.split(" ")].map(plain).filter((each) =>
    /[^*]/.test(each)
  );
  const fits = (pattern: string, text: string) => wildcard(pattern)(plain(text));
  if (fits(plain(name), bare(tool)) || written.some((each) => fits(each, tool))) return true;
  // Of `delte_*`, the part before the star is held to as many words of the tool's name.
  const stem = /^(\w+)_\*$/.exec(name)?.[1];
  const words = stem === undefined
    ? tool
    : tool.split("_").slice(0, stem.split("_").length).join("_");
  return misspelt(stem ?? name, [words]) !== undefined;
}
