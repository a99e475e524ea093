/** The memory that `show` takes for a gigabyte of logs. */

import { formatCount } from "../lib/base/text/wording.ts";
import { writeLines, writeSession } from "./inputs.ts";
import { agentproof, expectOutput, measure, type Setting } from "./measure.ts";
import { conversation } from "./rules.ts";

const BYTES = 1e9;

/** Half is one file of short conversations, and half a folder of long sessions. */
export async function aGigabyteOfLogs({ folder }: Setting): Promise<void> {
  const talks = Math.ceil(BYTES / 2 / JSON.stringify(conversation(0, 4)).length);
  writeLines(`${folder}/logs/talks.jsonl`, talks, (id) => conversation(id, 4));
  let sessions = 0;
  for (let bytes = 0; bytes < BYTES / 2; sessions++) {
    const file = `${folder}/logs/sessions/${sessions}.jsonl`;
    writeSession(file, 2000);
    bytes += Deno.statSync(file).size;
  }
  console.log(`show, 1 GB: ${formatCount(talks)} conversations, and ${sessions} long sessions`);
  const reports = ["--report", "json=out.json", "--report", "html=out.html"];
  const shown = await measure(
    [
      { label: "text", command: agentproof("show", "logs") },
      { label: "text, JSON and HTML at once", command: agentproof("show", "logs", ...reports) },
    ],
    1,
    folder,
  );
  const calls = formatCount(8 * talks + 2000 * sessions);
  const totals = new RegExp(` ${formatCount(talks + sessions)} conversations · ${calls} calls`);
  for (const each of shown) expectOutput(each, totals);
}
