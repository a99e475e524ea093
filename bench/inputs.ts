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

/** Writes a session as Claude Code saves one: rounds of a search, a read, an edit and a test run. */
export function writeSession(file: string, calls: number): void {
  const entry = (type: string, message: object) => (
    { type, sessionId: file, cwd: "/repo", message: { role: type, ...message } }
  );
  const says = (id: number, block: object, stop_reason: string) => {
    const usage = { input_tokens: 10, cache_read_input_tokens: 20_000, output_tokens: 80 };
    const model = "claude-haiku-4-5";
    return entry("assistant", { id: `m${id}`, model, content: [block], stop_reason, usage });
  };
  const step = (at: number): [name: string, input: object, result: string] => {
    const [name, file_path] = [`handler_${at >> 2}`, `/repo/src/module_${at >> 2}.py`];
    const source = `def ${name}(request):\n    return respond(request)\n`.repeat(60);
    const edit = { file_path, old_string: `def ${name}(`, new_string: `async def ${name}(` };
    const steps: ReturnType<typeof step>[] = [
      ["Grep", { pattern: name }, file_path],
      ["Read", { file_path }, source],
      ["Edit", edit, `The file ${file_path} has been updated.`],
      ["Bash", { command: `pytest -k ${name}` }, at % 40 === 3 ? "Error: 1 test failed" : "passed"],
    ];
    return steps[at % 4];
  };
  writeLines(file, 2 * calls + 2, (line) => {
    if (line === 0) return entry("user", { content: "Make every handler asynchronous." });
    const at = (line - 1) >> 1;
    if (at === calls) return says(at, { type: "text", text: "They all are now." }, "end_turn");
    const [name, input, content] = step(at);
    return line % 2 === 1
      ? says(at, { type: "tool_use", id: `c${at}`, name, input }, "tool_use")
      : entry("user", { content: [{ type: "tool_result", tool_use_id: `c${at}`, content }] });
  });
}
