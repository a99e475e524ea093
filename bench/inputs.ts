/** The cases that the benchmarks check. One in a hundred fails, so that verdicts can be compared. */

import { writeAtomically } from "../lib/io/write.ts";

export const FAILS_ONE_IN = 100;

export function failuresAmong(cases: number): number {
  return Math.floor(cases / FAILS_ONE_IN);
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

export function record(number: number): BenchRecord {
  return {
    id: `billing-${number}`,
    actual: {
      category: (number + 1) % FAILS_ONE_IN === 0 ? "sales" : "billing",
      draft: `We will review the duplicate charge on order ${number}.`,
    },
    metrics: { latency_ms: 100 + number % 600, cost_usd: 0.0031 },
  };
}

/** A case of about 450 bytes, with a task and its own copy of a contract. */
export function caseLine(number: number, contract: object): object {
  const input =
    `I was charged twice for order ${number} last week. Could you please look into it for me?`;
  return { ...record(number), input, assert: contract };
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
    (function* () {
      for (let number = 0; number < count; number++) yield `${JSON.stringify(line(number))}\n`;
    })(),
  );
}

export function writeJson(file: string, value: unknown): void {
  writeAtomically(file, JSON.stringify(value));
}

/** Writes `suite.json` and `promptfoo.json`, which hold the same cases. */
export function writeForBoth(folder: string, count: number): void {
  const records = Array.from({ length: count }, (_, number) => record(number));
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
