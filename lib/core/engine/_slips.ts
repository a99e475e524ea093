/**
 * Gathers a suite's probable slips. One that would let a check pass unchecked refuses the suite, and
 * any other draws a warning. `waive` with its code says that it is meant.
 */

import { isEmpty, type Pointer } from "../../base/json/value.ts";
import { Memo } from "../../base/memo.ts";
import type { Note, Slip } from "../../base/shape/shape.ts";
import { misspelt } from "../../base/text/spelling.ts";
import { wildcard } from "../../base/text/wildcard.ts";
import type { Check } from "../assertions/check.ts";
import { outcomeOf } from "../assertions/violation.ts";
import type { Place, Severity } from "../results/diagnostic.ts";
import type { Problem } from "../results/report.ts";
import { isUsable, type Trial } from "../results/trial.ts";
import { cutSafely } from "../secrets/cut.ts";
import { laidOut, type Masked } from "../secrets/masked.ts";
import type { Redactor } from "../secrets/redactor.ts";
import { type Case, placeOf } from "./case.ts";
import { PREAMBLE } from "./preamble.ts";
import type { Score } from "./scores/score.ts";
import { orWaive } from "./waivers.ts";

/** A generated suite may have another slip, or another tool, in each of a million cases. */
const MOST_SLIPS = 100;
const MOST_TOOLS = 2000;
const MESSAGE_WIDTH = 300;

const IDLE_RULE = {
  code: "idle_rule",
  message: "the rule applied to nothing in the whole suite",
  help: "add a case that it covers, or correct its scope or its condition",
};

const IDLE_PATH = {
  code: "idle_path",
  message: "the * found no items in the whole suite, so nothing was checked",
  help: 'add a case that has some, or demand them with "required"',
};

const IDLE_SCORE = {
  code: "idle_score",
  message: "every minimum is 0, and a case has no checks, so any answer passes",
  help: "raise a minimum, or add a check",
};

const SILENT = {
  code: "all_empty",
  message: "every output in the suite is empty, so there was nothing to search",
  help: "record them again, or correct the map",
};

/** Where something is written. */
type Site = readonly [subject: Case, check: Check, at: Pointer];

interface ScoredSuite {
  readonly scores: readonly Score[];
  place(pointer: Pointer): Place | undefined;
}

export class Slips {
  readonly #redactor: Redactor;
  readonly #refusals = new Map<string, Masked<Problem>>();
  readonly #warnings = new Map<string, Masked<Problem>>();
  /** The slips that belong to no case. */
  readonly #ofSuite = new Map<string, Problem>();
  /** The codes that every case so far waives, as all do those of the defaults. */
  #waivedByAll?: readonly string[];
  /** Every tool that the suite names, with the places where a typo in it would go unnoticed. */
  readonly #named = new Map<string, Site[]>();
  /** The tools that the suite defines, and the name of the check that does. */
  readonly #defined = new Map<string, string>();
  /** The tools that a trial called or was offered. */
  readonly #seen = new Set<string>();
  /** Where each rule is that has not applied to anything so far; `null` for one that has. */
  readonly #idleRules = new Map<string, Site | null>();
  /** The same for each path with a `*`. */
  readonly #idlePaths = new Map<string, Site | null>();
  /** Set if the suite's scores have minimums that any answers would meet. */
  readonly #idleScore?: Problem;
  /** A security check that has had only blanks to search; `null` once a trial has had more. */
  #silent?: Site | null;
  /** Most cases share their checks with others. */
  readonly #noted = new Memo<readonly Check[], true>(100);

  constructor(redactor: Redactor, suite: ScoredSuite) {
    this.#redactor = redactor;
    const minimums = suite.scores.flatMap(({ minimums }) => minimums);
    if (minimums.length > 0 && minimums.every((each) => each.min <= 0 && !each.needsEveryValue)) {
      const place = suite.place(["scores"]);
      this.#idleScore = { rule: "scores", severity: "error", ...IDLE_SCORE, place };
    }
  }

  addCase(subject: Case): void {
    const { checks, preamble, waivers } = subject.contract;
    if (this.#noted.get(checks)) return;
    // What one case waives, the next with the same checks may not.
    if (!subject.waived && this.#noted.isWorthAsking()) this.#noted.keep(checks, true);
    if (this.#waivedByAll?.length !== 0) {
      this.#waivedByAll = (this.#waivedByAll ?? waivers ?? [])
        .filter((code) => waivers?.includes(code));
    }
    if (this.#idleScore && checks.length === 0 && preamble === PREAMBLE) this.add(this.#idleScore);
    for (const check of checks) {
      for (const note of check.notes) {
        if (note.kind === "slip") this.#doubt(note, [subject, check, note.at]);
        else if (note.kind === "tool") this.#name(note, subject, check);
        else if (note.kind === "definition" && this.#defined.size < MOST_TOOLS) {
          if (!note.name.includes("*")) this.#defined.set(note.name, check.name);
        }
      }
    }
  }

  #name({ name, silent, at }: Note & { kind: "tool" }, subject: Case, check: Check): void {
    if (this.#named.size >= MOST_TOOLS) return;
    const sites = this.#named.get(name) ?? this.#named.set(name, []).get(name)!;
    if (!silent || subject.contract.waivers?.includes("doubtful_tool")) return;
    for (const [, other] of sites) {
      if (other.name === check.name && other.severity === check.severity) return;
    }
    if (sites.length < MOST_SLIPS) sites.push([subject, check, at]);
  }

  addTrial(subject: Case, trial: Trial): void {
    const { calls, offered } = trial;
    if (this.#silent !== null) this.#silent = silentSite(subject, trial);
    for (const check of subject.contract.checks) {
      if (check.starred) {
        for (const path of check.starred) {
          if (!isOpen(this.#idlePaths, path.text)) continue;
          const applies = isUsable(trial) && path.follow(trial).length > 0;
          settle(this.#idlePaths, path.text, applies ? null : [subject, check, [path.text]]);
        }
      }
      if (!check.source?.assertion.named || !check.judge.appliesTo) continue;
      if (!isOpen(this.#idleRules, check.name)) continue;
      const applies = isUsable(trial) && check.judge.appliesTo(trial);
      settle(this.#idleRules, check.name, applies ? null : [subject, check, []]);
    }
    if (calls && this.#seen.size < MOST_TOOLS) {
      for (const { name } of calls) this.#seen.add(name);
      if (offered) this.addTools(offered);
    }
  }

  addTools(offered: readonly string[]): void {
    for (const name of offered) this.#seen.add(name);
  }

  add(slip: Problem): void {
    if (this.#ofSuite.size < MOST_SLIPS) this.#ofSuite.set(`${slip.rule} ${slip.message}`, slip);
  }

  /** The slips that would let a check pass unchecked. `early`, the tools may not be known yet. */
  refusals(early: boolean): Masked<Problem[]> {
    for (const [name, sites] of early && this.#seen.size === 0 ? [] : this.#named) {
      for (const site of sites) {
        const meant = this.#meantBy(name, site);
        if (meant === undefined) continue;
        this.#doubt({
          code: "doubtful_tool",
          message: `no tool "${name}" is called or offered, but there is "${meant}"`,
          help: "correct the name, in which * stands for any text",
        }, site);
      }
    }
    for (const [key, slip] of this.#ofSuite) {
      // Where no case was judged, nothing has passed.
      if (this.#waivedByAll?.includes(slip.code!) ?? true) continue;
      const help = orWaive(slip.help, slip.code, " in the defaults");
      if (slip.severity === "warning") this.#keep(this.#warnings, key, () => slip);
      else this.#keep(this.#refusals, key, () => ({ ...slip, help }));
    }
    return [...this.#refusals.values()];
  }

  /** The other slips, after {@linkcode refusals}. In a `partial` suite, a check may apply in the rest. */
  warnings(partial = false): Masked<Problem[]> {
    if (!partial) {
      for (const site of this.#idleRules.values()) if (site) this.#warn(IDLE_RULE, site);
      for (const site of this.#idlePaths.values()) if (site) this.#warn(IDLE_PATH, site);
      if (this.#silent) this.#addAt(this.#warnings, SILENT, this.#silent, "error");
    }
    return [...this.#warnings.values()];
  }

  /** The tool that `name` nearly is, if no tool has that very name. */
  #meantBy(name: string, [, check, at]: Site): string | undefined {
    // A definition is no proof of its own spelling.
    const defined = [...this.#defined].flatMap(([tool, by]) => by === check.name ? [] : [tool]);
    const tools = [...this.#seen, ...defined];
    if (tools.some(wildcard(name))) return undefined;
    // A list such as [Edit, edit] is for several agents, and covers the tool whichever it is.
    const beside = check.notes.flatMap((note) =>
      note.kind === "tool" && inOneList(note.at, at) ? [wildcard(note.name)] : []
    );
    // A suite that names both get_user and get_users knows that they are two.
    const isOther = (tool: string) =>
      this.#named.has(tool) && (tool.startsWith(name) || name.startsWith(tool));
    return tools.find((tool) =>
      nearlyNames(name, tool) && !isOther(tool) && !beside.some((covers) => covers(tool))
    );
  }

  /** A check under `warn` passes nothing, and one that the slip would fail passes nothing by it. */
  #doubt(slip: Slip, site: Site): void {
    const [{ contract }, { severity, source }] = site;
    if (severity === "warning" || source?.assertion.demanding) return this.#warn(slip, site);
    if (contract.waivers?.includes(slip.code)) return;
    this.#addAt(this.#refusals, { ...slip, help: orWaive(slip.help, slip.code) }, site, "error");
  }

  #warn(slip: Slip, site: Site): void {
    if (site[0].contract.waivers?.includes(slip.code)) return;
    this.#addAt(this.#warnings, slip, site, "warning");
  }

  #addAt(
    found: Map<string, Masked<Problem>>,
    { code, message, help }: Slip,
    [subject, check, at]: Site,
    severity: Severity,
  ): void {
    this.#keep(found, `${check.name} ${at} ${message}`, () => ({
      rule: check.name,
      severity,
      code,
      message,
      place: placeOf(subject, check, at),
      help,
    }));
  }

  /** Keeps each slip once, where it first stands. */
  #keep(found: Map<string, Masked<Problem>>, key: string, problem: () => Problem): void {
    if (found.size >= MOST_SLIPS || found.has(key)) return;
    const { message, help, ...rest } = this.#redactor.names(problem());
    const cut = (text: Masked) => laidOut(cutSafely, text, MESSAGE_WIDTH);
    found.set(key, { ...rest, message: cut(message), help: help && cut(help) });
  }
}

function isOpen(idle: Map<string, Site | null>, key: string): boolean {
  return idle.get(key) !== null && idle.size < MOST_TOOLS;
}

function settle(idle: Map<string, Site | null>, key: string, site: Site | null): void {
  idle.set(key, site && (idle.get(key) ?? site));
}

function inOneList(a: Pointer, b: Pointer): boolean {
  return typeof a.at(-1) === "number" && a.length === b.length &&
    a.slice(0, -1).every((step, index) => step === b[index]);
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
  if (tool.startsWith(`${name}__`)) return true;
  if (fits(plain(name), bare(tool)) || written.some((each) => fits(each, tool))) return true;
  // Of `delte_*`, the part before the star is held to as many words of the tool's name.
  const stem = /^(\w+)_\*$/.exec(name)?.[1];
  const words = stem === undefined
    ? tool
    : tool.split("_").slice(0, stem.split("_").length).join("_");
  return misspelt(stem ?? name, [words]) !== undefined;
}
