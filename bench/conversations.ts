/** Reading conversations beside bare parsing, and the memory that one long JSON array takes. */

import { vouchedFor } from "../lib/core/secrets/masked.ts";
import { writeAtomically } from "../lib/core/io/write.ts";
import { writeJson, writeLines } from "./inputs.ts";
import { agentproof, denoRun, expectOutput, measure, printRatio, type Setting } from "./measure.ts";
import { conversation } from "./rules.ts";

const ROUNDS = 3;
const ARRAY_BYTES = 215e6;

function writeSuite(folder: string, files: string): void {
  writeJson(`${folder}/suite.json`, {
    recordings: { files },
    defaults: { assert: { forbidden_tools: ["delete_*"], max_tool_calls: 100 } },
  });
}

export async function conversationsBesideParsing({ folder }: Setting): Promise<void> {
  const corpus = Deno.env.get("AGENTPROOF_CORPUS");
  const real: { traj: object }[] | undefined = corpus &&
    JSON.parse(Deno.readTextFileSync(`${corpus}/tau-bench/gpt-4o-airline.json`));
  console.log(`check, 10,000 ${real ? "tau-bench" : "made-up"} conversations, two checks on calls`);
  writeLines(
    `${folder}/out.jsonl`,
    10_000,
    (id) => real ? { id, transcript: real[id % real.length].traj } : conversation(id, ROUNDS),
  );
  writeSuite(folder, "out.jsonl");
  const [ours, bare] = await measure(
    [
      { label: "agentproof", command: agentproof("check", "suite.json") },
      {
        label: "JSON.parse in the tightest loop",
        command: denoRun("bench/floors/parse_lines.ts", "out.jsonl"),
      },
    ],
    7,
    folder,
  );
  expectOutput(ours, / 10000\/10000 cases passed/);
  printRatio(ours, bare, "the tightest loop");
}

export async function aLargeArray({ folder }: Setting): Promise<void> {
  console.log("one JSON array of conversations, 215 MB");
  let count = 0;
  function* array(): Generator<string> {
    for (let bytes = 0; bytes < ARRAY_BYTES; count++) {
      const record = { ...conversation(count, ROUNDS), input: `From user${count}@example.com` };
      const item = `${count === 0 ? "[" : ","}${JSON.stringify(record)}`;
      bytes += item.length;
      yield item;
    }
    yield "]";
  }
  writeAtomically(`${folder}/out.json`, vouchedFor(array()));
  writeSuite(folder, "out.json");
  const [checked, sanitized] = await measure(
    [
      { label: "check", command: agentproof("check", "suite.json") },
      { label: "sanitize", command: agentproof("sanitize", "out.json", "--output", "clean.json") },
    ],
    1,
    folder,
  );
  expectOutput(checked, new RegExp(` ${count}/${count} cases passed`));
  expectOutput(sanitized, new RegExp(` ${count.toLocaleString("en-US")} replacements`));
}
