/** What the recorded trials have in common, gathered one trial at a time. */

import { embeddedIn } from "../../base/json/embedded.ts";
import { isList, isObject, type Json } from "../../base/json/value.ts";
import { waiversOf } from "../../core/engine/gaps.ts";
import { totalTokens, type Trial } from "../../core/results/trial.ts";
import { mayBeLabel } from "./copying.ts";
import { Outline } from "./outline.ts";
import { addCalls, type ToolUse } from "./tool_use.ts";

const UNSPACED =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Mymr}\p{sc=Tibt}]/u;

export class Survey {
  /** The trials that completed. An errored one says nothing of what a good answer is like. */
  trials = 0;
  /** The outputs as they were recorded. */
  readonly outputs = new Outline();
  /** The outputs as `"parse": "json"` would leave them, without those that it would fail. */
  readonly parsed = new Outline();
  /** How many outputs are text that holds a JSON object or list. */
  embedded = 0;
  /** How many trials have a transcript. */
  transcripts = 0;
  /** How many have an input. */
  inputs = 0;
  readonly cases = new Set<string>();
  /** How each tool was used, by its name. */
  readonly tools = new Map<string, ToolUse>();
  /** How many trials have a right answer, and in how many it is a label, or one or more texts. */
  readonly answers = { count: 0, labels: 0, texts: 0 };
  /** How many of those texts are in a script that has no spaces between words. */
  unspacedAnswers = 0;
  /** What a suite must waive for the gaps in the recordings. */
  readonly waivers = new Set<string>();
  /** A number from each trial that recorded one. */
  readonly measures = {
    calls: [] as number[],
    latency: [] as number[],
    cost: [] as number[],
    tokens: [] as number[],
  };

  add(id: string, trial: Trial): void {
    const { actual, expected, replies, calls, metrics, error } = trial;
    if (error !== undefined) return;
    this.trials++;
    this.cases.add(id);
    if (actual !== undefined) this.#addOutput(actual, id);
    if (expected !== undefined) this.#addAnswer(expected);
    if (replies) this.transcripts++;
    for (const waiver of waiversOf(trial.gaps ?? {})) this.waivers.add(waiver);
    if (trial.input !== undefined) this.inputs++;
    if (calls) addCalls(this.tools, id, trial);
    const { measures } = this;
    const tokens = totalTokens(metrics);
    if (calls) measures.calls.push(calls.length);
    if (metrics.latency_ms !== undefined) measures.latency.push(metrics.latency_ms);
    if (metrics.cost_usd !== undefined) measures.cost.push(metrics.cost_usd);
    if (tokens !== undefined) measures.tokens.push(tokens);
  }

  #addAnswer(expected: Json): void {
    if (expected === null || (typeof expected === "string" && expected.trim() === "")) return;
    const { answers } = this;
    answers.count++;
    if (!isList(expected) && !isObject(expected) && mayBeLabel(String(expected))) answers.labels++;
    const texts = isList(expected) ? expected : [expected];
    const isText = texts.length > 0 && texts.every((text) => typeof text === "string");
    if (isText && this.outputs.isAlways("string")) answers.texts++;
    if (isText && texts.some((text) => UNSPACED.test(text))) this.unspacedAnswers++;
  }

  #addOutput(actual: Json, id: string): void {
    this.outputs.add(actual, id);
    const value = typeof actual === "string" ? embeddedIn(actual) : actual;
    if (value === undefined) return;
    this.parsed.add(value, id);
    if (value !== actual) this.embedded++;
  }
}
