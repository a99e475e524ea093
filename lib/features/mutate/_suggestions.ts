/** Tries proposals: a suggestion catches every survivor of its kind and place, and fails no recording. */

import { jsonEquals } from "../../base/json/equals.ts";
import { canonical } from "../../base/json/stringify.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";
import { Reading } from "../../base/shape/shape.ts";
import { limitsShape } from "../../core/engine/budgets.ts";
import type { Case } from "../../core/engine/case.ts";
import { Session } from "../../core/engine/session.ts";
import type { SuiteResult } from "../../core/results/report.ts";
import type { MutationKind } from "../../core/suite/mutation.ts";
import type { SuiteFile } from "../../core/suite/suite.ts";
import type { TrialSink } from "../../core/suite/trials.ts";
import { Candidate, withChecks } from "../survey/candidate.ts";
import { suiteLimit } from "../survey/limits.ts";
import { Gates } from "./_gates.ts";
import type { Plan, Regression } from "./_plan.ts";
import { proposals } from "./_proposals.ts";
import { escapes, judgeMutant, type Mutant } from "./_verdicts.ts";

/** Hands every trial of the suite to a sink, whether or not it is in the sample. */
export type AllTrials = <Open extends { readonly subject: Case }>(
  sink: TrialSink<Open>,
) => Promise<void>;

export class Suggestions {
  readonly #suite: SuiteFile;
  readonly #plan: Plan;
  readonly #gates: Gates;
  readonly #allTrials: AllTrials;
  readonly #strict?: boolean;
  /** By their text. It is `undefined` for one that a trial in the sample fails. */
  readonly #tried = new Map<string, Candidate | undefined>();
  readonly #chosen = new Set<Candidate>();
  /** The names of the checks and rules that some case has. */
  readonly #taken = new Set<string>();
  /** The rules that have been suggested, by name, so that no two different ones share a name. */
  readonly #named = new Map<string, Json>();

  constructor(suite: SuiteFile, plan: Plan, gates: Gates, allTrials: AllTrials, strict?: boolean) {
    this.#strict = strict;
    this.#suite = suite;
    this.#plan = plan;
    this.#gates = gates;
    this.#allTrials = allTrials;
    for (const { subject } of plan.cases) {
      for (const { name } of subject.contract.checks) this.#taken.add(name);
    }
  }

  /** The first proposal that works on the sample. It stands only if `confirm` does not refute it. */
  async contractFor(
    { site }: Regression,
    mutants: readonly Mutant[],
    survivors: readonly Mutant[],
  ): Promise<Candidate | undefined> {
    for (const proposal of proposals(site, this.#plan.survey)) {
      const candidate = await this.#passingTheSample(this.#addable(proposal, site));
      if (!candidate || !this.#catches(candidate, mutants, survivors)) continue;
      this.#chosen.add(candidate);
      for (const [name, rule] of Object.entries(candidate.contract.rules ?? {})) {
        this.#named.set(name, rule);
      }
      return candidate;
    }
  }

  /** Tries the chosen contracts on the trials that are not in the sample too. */
  async confirm(): Promise<void> {
    if (this.#chosen.size === 0) return;
    await this.#allTrials({
      open: (subject) => subject.skip === undefined ? { subject } : undefined,
      add: ({ subject }, trial) => this.#chosen.forEach((each) => each.tryOn(subject, trial)),
    });
  }

  /** A budget that the whole suite meets, and under which `isCaught` holds. */
  async budgetFor(
    kind: MutationKind,
    isCaught: (gates: Gates) => boolean,
  ): Promise<JsonObject | undefined> {
    const name = BUDGETS[kind];
    if (name === undefined) return undefined;
    const measured = await this.#measured(name);
    if (typeof measured?.value !== "number") return undefined;
    const limit = name === "min_cases" ? measured.value : suiteLimit(measured.value);
    const whole = { budgets: [{ ...measured, limit, status: "passed" as const }], scores: [] };
    const gates = new Gates(this.#withBudgets({ [name]: limit }), whole, this.#plan.cases);
    return isCaught(gates) ? { [name]: limit } : undefined;
  }

  async #measured(name: string): Promise<SuiteResult["budgets"][number] | undefined> {
    const judging = new Session().open(this.#withBudgets({ [name]: 0 }));
    const passed = { status: "passed", violations: [], unforgivable: false } as const;
    await this.#allTrials({
      open: (subject) => judging.begin(subject),
      add: (open, trial) => open.add({ ...passed, trial }),
      close: (open) => open.close(),
    });
    return judging.result().budgets[0];
  }

  #withBudgets(written: JsonObject) {
    const { name, file } = this.#suite;
    const budgets = new Reading().read(limitsShape, written)!;
    return { name, file, budgets, scores: [], place: () => undefined };
  }

  /** A second `schema` would replace the first, or be replaced by a case's. A rule of its own cannot. */
  #addable(proposal: JsonObject, { kind, tool, steps }: Regression["site"]): JsonObject {
    const [[key, written]] = Object.entries(proposal);
    if (key !== "rules" && !this.#taken.has(key)) return proposal;
    // Only a name that the proposal holds is known to be safe to copy.
    const names = [tool, steps?.findLast((step) => step !== "*")]
      .filter((name) => name && canonical(proposal).includes(name));
    const words = ["catch", kind, ...names];
    const [stem, rule] = key === "rules"
      ? Object.entries(written!)[0]
      : [words.join("-"), { assert: proposal }];
    const isFree = (name: string) =>
      !this.#taken.has(name) && jsonEquals(this.#named.get(name) ?? rule, rule);
    let name = stem;
    for (let number = 2; !isFree(name); number++) name = `${stem}-${number}`;
    return { rules: { [name]: rule } };
  }

  async #passingTheSample(contract: JsonObject): Promise<Candidate | undefined> {
    const key = canonical(contract);
    if (!this.#tried.has(key)) {
      const candidate = await Candidate.of(this.#suite, contract, this.#strict);
      const passes = candidate &&
        this.#plan.cases.every(({ subject, results }) =>
          results.every(({ trial }) => candidate.tryOn(subject, trial))
        );
      this.#tried.set(key, passes ? candidate : undefined);
    }
    return this.#tried.get(key);
  }

  #catches(
    candidate: Candidate,
    mutants: readonly Mutant[],
    survivors: readonly Mutant[],
  ): boolean {
    const again = new Map<Mutant, Mutant>();
    for (const mutant of survivors) {
      const judged = judgeMutant(
        mutant,
        mutant.result.trial,
        withChecks(mutant.kept.subject, candidate.checks),
      );
      if (judged.result.status === "passed") return false;
      again.set(mutant, judged);
    }
    // A pass rate might still forgive them.
    const all = mutants.map((mutant) => again.get(mutant) ?? mutant);
    return escapes(all, this.#gates).survivors.length === 0;
  }
}

/** What catches a kind when no contract can, as where a quick trial ten times over is still quick. */
const BUDGETS: Partial<Record<MutationKind, string>> = {
  lose_case: "min_cases",
  slow: "max_mean_latency_ms",
  costly: "max_mean_cost_usd",
};
