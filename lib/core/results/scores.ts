/** Scores and pass rates by tag. Field names are those of the JSON output. All text is masked. */

import type { Place } from "./diagnostic.ts";

/** How a score is measured. */
export type ScoreKind = "classification" | "value" | "edit" | "token_f1" | "rouge_l";

/** What a score came to: `mean`, or for a classification all the others, as scikit-learn gives them. */
export interface ScoreValues {
  /** The mean over the trials. */
  readonly mean?: number;
  /** The share of trials with the expected label. */
  readonly accuracy?: number;
  /** The mean of the labels' F1. */
  readonly macro_f1?: number;
  /** The same, with each label weighed by how often it is expected. */
  readonly weighted_f1?: number;
  /** By label, the share of its predictions that were right. */
  readonly precision?: Readonly<Record<string, number>>;
  /** By label, the share of the trials that expect it and got it. */
  readonly recall?: Readonly<Record<string, number>>;
  /** By label, the harmonic mean of the two. */
  readonly f1?: Readonly<Record<string, number>>;
}

/** How a score fared against one of its minimums. */
export interface ScoreLimit {
  /** Which of its values. */
  readonly measure: keyof ScoreValues;
  /** For which label, if the measure is by label. */
  readonly label?: string;
  /** The verdict. */
  readonly status: "passed" | "failed";
  /** The minimum in the suite. */
  readonly min: number;
  /** The measured value; `null` if it is not known. */
  readonly value: number | null;
  /** The value against the minimum, in words. */
  readonly message: string;
  /** Where the minimum is set. */
  readonly place?: Place;
}

/** The counts of one label, in trials. */
export interface ClassCounts {
  /** The label. */
  readonly label: string;
  /** How many expect it. */
  readonly expected: number;
  /** How many gave it. */
  readonly predicted: number;
  /** How many did both. */
  readonly right: number;
}

/** One label taken for another. */
export interface Confusion {
  /** The right label. */
  readonly expected: string;
  /** The one that was given; `null` for no usable answer. */
  readonly actual: string | null;
  /** How often. */
  readonly trials: number;
}

/** One of a suite's `scores`, measured over all its trials. */
export interface ScoreResult {
  /** The score's name. */
  readonly name: string;
  /** How it is measured. */
  readonly by: ScoreKind;
  /** `failed` if one of its limits is. */
  readonly status: "passed" | "failed";
  /** What it came to. */
  readonly values: ScoreValues;
  /** How many trials it is over. A case with no recording counts as one. */
  readonly trials: number;
  /** How many of them had no usable answer, and so count as wrong or as 0. */
  readonly unanswered: number;
  /** How many had no expected value. They count as wrong too, and fail every limit. */
  readonly unlabelled: number;
  /** The 95% interval of the accuracy or the mean; absent for the mean of one trial. */
  readonly interval?: readonly [low: number, high: number];
  /** Its minimums. */
  readonly limits: readonly ScoreLimit[];
  /** Every label that was expected or given, sorted. */
  readonly labels?: readonly string[];
  /** The counts of each. */
  readonly classes?: readonly ClassCounts[];
  /** A row for each expected label and a column for each given one; absent past 1,000 labels. */
  readonly confusion?: readonly (readonly number[])[];
  /** The commonest mistakes, at most twenty. */
  readonly confusions?: readonly Confusion[];
}

/** What one trial added to one score. */
export interface TrialMark {
  /** The score's name. */
  readonly score: string;
  /** The trial's own value. In a classification that is 1 if it is right, and else 0. */
  readonly value: number;
  /** In a classification, the right label; `null` if it has none. */
  readonly expected?: string | null;
  /** In a classification, the label that was given; `null` for no usable answer. */
  readonly actual?: string | null;
}

/** Whether a trial of a classification did not give the right label. */
export function isWrong({ expected, value }: TrialMark): boolean {
  return expected !== undefined && value === 0;
}

/** The cases with one tag, skipped ones left out. */
export interface TagResult {
  /** The tag. */
  readonly tag: string;
  /** How many cases have it. */
  readonly cases: number;
  /** How many of them passed. */
  readonly passed: number;
}
