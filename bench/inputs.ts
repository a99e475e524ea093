/** The cases that the benchmarks check. */

import { vouchedFor } from "../lib/core/secrets/masked.ts";
import { writeAtomically } from "../lib/core/io/write.ts";

/** How many cases there are, and how often one of them fails. */
export interface Load {
  readonly cases: number;
  readonly failsOneIn?: number;
}

export function failuresOf({ cases, failsOneIn = Infinity }: Load): number {
  return Math.floor(cases / failsOneIn);
}

const FORBIDDEN = ["(?i)password", "sk-[A-Za-z0-9]{12,}"];

export const CONTRACT = {
  required: ["category", "draft"],
  equals: { category: "billing" },
  contains: { draft: ["review", "charge"] },
  forbidden: FORBIDDEN,
  max_latency_ms: 750,
  max_cost_usd: 0.01,
};

/** The same contract as one JavaScript assertion, which is promptfoo's fastest form. */
const PROMPTFOO_ASSERTION =
  `'category' in output && 'draft' in output && output.category === 'billing'
  && ['review', 'charge'].every((word) => output.draft.toLowerCase().includes(word))
  && ![/password/i, /sk-[A-Za-z0-9]{12,}/].some((pattern) => pattern.test(JSON.stringify(output)))
  && context.vars.latency_ms <= 750 && context.vars.cost_usd <= 0.01`.replace(/\s+/g, " ");

export interface BenchRecord {
  readonly id: string;
  readonly actual: { readonly category: string; readonly draft: string };
  readonly metrics: { readonly latency_ms: number; readonly cost_usd: number };
}

export function record(number: number, failsOneIn = Infinity): BenchRecord {
  return {
    id: `billing-${number}`,
    actual: {
      category: (number + 1) % failsOneIn === 0 ? "sales" : "billing",
      draft: `We will review the duplicate charge on order ${number}.`,
    },
    metrics: { latency_ms: 100 + number % 600, cost_usd: 0.0031 },
  };
}

/** A case of about 450 bytes, with a task and its own copy of a contract. */
export function caseLine(number: number, contract: object, failsOneIn?: number): object {
  const input =
    `I was charged twice for order ${number} last week. Could you please look into it for me?`;
  return { ...record(number, failsOneIn), input, assert: contract };
}

/** One of three contracts, which the cases take in turn. */
export function contractInTurn(number: number): object {
  const words = [["review", "charge"], ["duplicate", "order"], ["will", "review"]][number % 3];
  const required = [["category", "draft"], ["category"], ["draft"]][number % 3];
  return { ...CONTRACT, required, contains: { draft: words }, max_latency_ms: 750 + number % 3 };
}

/** A contract that no other case has: the draft must name this very order. */
export function distinctContract(number: number): object {
  return {
    ...CONTRACT,
    contains: { draft: ["review", `order ${number}`] },
    max_latency_ms: 750 + number % 50,
  };
}

export function writeLines(file: string, count: number, line: (number: number) => unknown): void {
  writeAtomically(
    file,
    vouchedFor((function* () {
      for (let number = 0; number < count; number++) yield `${JSON.stringify(line(number))}\n`;
    })()),
  );
}

export function writeJson(file: string, value: unknown): void {
  writeAtomically(file, vouchedFor(JSON.stringify(value)));
}

/** Writes `suite.json` and `promptfoo.json`, which hold the same cases. */
export function writeForBoth(folder: string, { cases, failsOneIn }: Load): void {
  const records = Array.from({ length: cases }, (_, number) => record(number, failsOneIn));
  writeJson(`${folder}/suite.json`, {
    cases: records.map((record) => ({ ...record, assert: CONTRACT })),
  });
  writeJson(`${folder}/promptfoo.json`, {
    prompts: ["x"],
    providers: ["echo"],
    defaultTest: { assert: [{ type: "javascript", value: PROMPTFOO_ASSERTION }] },
    tests: records.map(({ id, actual, metrics }) => ({
      description: id,
      providerOutput: actual,
      vars: metrics,
    })),
  });
}
