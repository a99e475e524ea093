/**
 * A mask may hide the very text that a check would fail on. So a masked record lists the checks that
 * `held` on the real text, and no other check may pass on a part of it that has a mask.
 */

import { formatSteps } from "../../base/json/path.ts";
import { canonical, type Writable } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import { fingerprint } from "../../base/text/hash.ts";
import { type Check, isPlugin } from "../assertions/check.ts";
import { isHidden, isHiddenOrMadeUp } from "../cassettes/stand_ins.ts";
import type { Case } from "../engine/case.ts";
import { judgeTrial, type Verdict } from "../engine/judge.ts";
import type { Recorded } from "../engine/recorded.ts";
import type { Trial } from "../results/trial.ts";
import { hasMask } from "../secrets/masked.ts";
import type { SuiteFile } from "./suite.ts";

/** All but the checks themselves that decides the verdict on an answer. */
export function termsOf(
  suite: SuiteFile,
  { contract: { extract, parse, toolErrors, shellTools, waivers }, expected, meta }: Case,
): Record<string, Writable> {
  const { schemas, schema_formats, prices, harness } = suite.header;
  const files = Array.from(suite.referenced.values(), ({ value }) => value);
  return {
    schemas: [schemas ?? null, schema_formats ?? null, files],
    extract: typeof extract === "object" ? [extract.pattern.source, extract.pick ?? null] : extract,
    parse,
    toolErrors: toolErrors?.map(({ source }) => source),
    shellTools: shellTools?.map(([name, steps]) => [name, formatSteps(steps)]),
    waivers,
    expected,
    meta,
    harness,
    prices,
  } as Record<string, Writable>;
}

/** Gives a check's hash. Those that a suite does not write, such as the harness's, share one. */
function hashing(suite: SuiteFile, subject: Case): (check: Check) => string {
  const terms = fingerprint(canonical(termsOf(suite, subject)));
  return ({ name, source }) =>
    fingerprint(canonical([terms, source ? [name, source.written] : null])).slice(0, 8);
}

/** The hashes of the checks that held, as a record keeps them. */
export function heldIn(
  { violations, remarks = [] }: Verdict,
  suite: SuiteFile,
  subject: Case,
): string {
  const { preamble, checks } = subject.contract;
  const unproven = new Set([...violations, ...remarks].map(({ check }) => check));
  const held = [preamble[0], ...checks.filter((check) => !unproven.has(check))];
  return held.map(hashing(suite, subject)).join(" ");
}

const PARTS = ["input", "actual", "raw", "replies", "messages", "calls", "requests"] as const;

/** What a record's mark says held. If `run` masked its answer and listed nothing, nothing is known to. */
export function heldOn(mark: Recorded["agentproof"], trial: Trial): string | undefined {
  if (mark?.held !== undefined || mark?.input_hash === undefined) return mark?.held;
  const { raw, messages, calls } = trial;
  return hasMask([raw, messages, calls] as Json) ? "" : undefined;
}

/** Whether a check that is not among those that `held` holds now, and needs a masked part to. */
export function restsOnMasks(trial: Trial, held: string, suite: SuiteFile, subject: Case): boolean {
  const [{ contract }, hashOf] = [subject, hashing(suite, subject)];
  const { raw, replies, reasoning, calls = [] } = trial;
  const shows = (part: unknown, test = isHiddenOrMadeUp) => test(part as Json);
  // A plugin's code may have changed, and may read anything. Only a made-up id is as good to it.
  const isBlind = shows([raw, replies, reasoning, calls], isHidden);
  const isNew = (check: Check) => !held.includes(hashOf(check)) || (isBlind && isPlugin(check));
  const [preamble, checks] = [contract.preamble.filter(isNew), contract.checks.filter(isNew)];
  const brokenOn = (trial: Trial) => {
    const { violations, crash } = judgeTrial({ ...contract, preamble, checks }, trial);
    return [...violations, ...crash ? [crash] : []].map(({ check }) => check)
      .filter((check) => preamble.includes(check) || checks.includes(check));
  };
  // A security check searches whatever the model wrote, and would not miss a part that is gone.
  const isWritten = shows([
    raw,
    replies,
    reasoning,
    calls.map((call) => call.raw_args ?? call.args),
  ]);
  const searching = checks.filter((check) =>
    isPlugin(check) ? isBlind : isWritten && check.security
  );
  const blanks = PARTS.filter((part) => shows(trial[part])).map((part) => [part, undefined]);
  const broken = brokenOn(trial);
  return [...searching, ...brokenOn({ ...trial, ...Object.fromEntries(blanks) })]
    .some((check) => !broken.includes(check));
}
