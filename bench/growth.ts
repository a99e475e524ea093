/** The other commands at a usual size and at ten times it. Time should grow no faster than input. */

import { formatCount } from "../lib/base/text/wording.ts";
import { vouchedFor } from "../lib/core/secrets/masked.ts";
import { encodeRunLog, type RunLog } from "../lib/features/journal/run_log.ts";
import { approve } from "../mod.ts";
import { CONTRACT, record, writeJson, writeLines } from "./inputs.ts";
import {
  agentproof,
  expectOutput,
  type Job,
  measure,
  printRatio,
  type Setting,
} from "./measure.ts";

const SIZES = [10_000, 100_000];

/** Writes its input under `folder`, and says how to run on it and what that must print. */
type Workload = (
  folder: string,
  size: number,
) => Promise<Omit<Job, "label"> & { readonly prints: string }>;

const WORKLOADS: Record<string, Workload> = {
  async "compare, cases"(folder, size) {
    const suite = `${folder}/a.suite.json`;
    writeJson(suite, { defaults: { assert: CONTRACT }, recordings: { files: "out.jsonl" } });
    writeLines(
      `${folder}/out.jsonl`,
      size,
      (number) => ({ ...record(number), actual: record(0).actual }),
    );
    await approve(suite);
    writeLines(`${folder}/out.jsonl`, size, (number) => ({
      ...record(number),
      actual: { ...record(number, 100).actual, draft: record(0).actual.draft },
    }));
    return {
      command: agentproof("compare", suite),
      exits: 1,
      prints: `${formatCount(size / 100)} regressed`,
    };
  },

  "sanitize, records"(folder, size) {
    writeLines(
      `${folder}/raw.jsonl`,
      size,
      (number) => ({ ...record(number), input: `I am user${number}@example.org` }),
    );
    const command = agentproof(
      "sanitize",
      `${folder}/raw.jsonl`,
      "--output",
      `${folder}/clean.jsonl`,
    );
    return Promise.resolve({ command, prints: formatCount(size) });
  },

  "report, logs"(folder, size) {
    Deno.mkdirSync(folder);
    for (let number = 0; number < size; number++) {
      const { actual, metrics } = record(number);
      const log = encodeRunLog(vouchedFor<RunLog>({
        run_id: `run-${number}`,
        suite: "bench",
        case: `case-${number % 500}`,
        trial: 1,
        started_at: new Date(Date.UTC(2026, 0, 1) + number * 60_000).toISOString(),
        input: "Why was I charged twice?",
        actual: { ...actual },
        metrics: { ...metrics },
        status: "passed",
        routed_to_human: false,
        routing_reasons: [],
        validations: [{ rule: "equals", severity: "error", passed: true, message: "holds" }],
      }));
      Deno.writeTextFileSync(`${folder}/run-${number}.json`, log);
    }
    return Promise.resolve({
      command: agentproof("report", "--logs", folder),
      prints: `${formatCount(size)} runs`,
    });
  },

  "check with a schema, cases"(folder, size) {
    const text = { type: "string", minLength: 1 };
    const line = {
      type: "object",
      required: ["sku"],
      properties: { sku: { ...text, pattern: "^[A-Z]-\\d+$" } },
    };
    const schema = {
      required: ["category"],
      properties: { category: text, lines: { items: line } },
    };
    writeLines(`${folder}/a.suite.jsonl`, size, (number) => ({
      id: number,
      actual: { category: "billing", lines: [{ sku: `A-${number}` }, { sku: "B-1" }] },
      assert: { schema },
    }));
    return Promise.resolve({
      command: agentproof("check", `${folder}/a.suite.jsonl`),
      prints: `${size}/${size}`,
    });
  },
};

export async function atTenTimesTheSize({ folder }: Setting): Promise<void> {
  for (const [index, [name, prepare]] of Object.entries(WORKLOADS).entries()) {
    console.log(name);
    const jobs = [];
    for (const size of SIZES) {
      jobs.push({ label: formatCount(size), ...await prepare(`${folder}/${index}-${size}`, size) });
    }
    const measured = await measure(jobs, 3, folder);
    jobs.forEach(({ prints }, at) => expectOutput(measured[at], new RegExp(prints)));
    printRatio(measured[1], measured[0], "the time for ten times the input");
  }
}
