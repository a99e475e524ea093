import type { Json, Pointer } from "../json/value.ts";
import type { Place } from "../results/diagnostic.ts";
import type { Trial } from "../results/trial.ts";
import { type Concealment, Mask } from "../secrets/mask.ts";
import type { Contract } from "./contract.ts";

/** A task and its contract. */
export interface Case {
  readonly id: string;
  readonly tags: readonly string[];
  /** Why it is not to be checked. */
  readonly skip?: string;
  readonly input?: Json;
  readonly contract: Contract;
  /** The trials written in the case itself. */
  readonly trials: readonly Trial[];
  /** Where a part of the case is written or, if `inherited`, that part of the suite's `defaults`. */
  place(pointer: Pointer, inherited?: boolean): Place | undefined;
}

/** Hides credentials, what the contract conceals and `more`, wherever this trial is shown. */
export function maskFor({ checks }: Contract, trial: Trial, more: Concealment = {}): Mask {
  const all = [more, ...checks.flatMap(({ concealment }) => concealment ?? [])];
  const { input = null, actual = null, replies = null, calls = null, error = null } = trial;
  const concealment = {
    patterns: all.flatMap(({ patterns = [] }) => patterns),
    personal: all.some(({ personal }) => personal),
    secrets: all.flatMap(({ secrets = [] }) => secrets),
  };
  const exchanged = calls?.map((
    { name, args, raw_args, result },
  ) => [name, raw_args ?? args ?? null, result]);
  return new Mask(concealment, [actual, replies, exchanged ?? null, error, input]);
}
