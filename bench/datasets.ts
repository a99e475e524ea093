/** `check` on a million CSV rows with a classification score. */

import { vouchedFor } from "../lib/core/secrets/masked.ts";
import { writeAtomically } from "../lib/core/io/write.ts";
import { plural } from "../lib/base/text/wording.ts";
import { writeJson } from "./inputs.ts";
import { agentproof, expectOutput, measure, printRatio, type Setting } from "./measure.ts";

const LABELS = ["billing", "shipping", "account", "bug", "other"];
const SIZES = [100_000, 1_000_000];

/** One prediction in ten is wrong, and every text needs its quotes. */
function* rows(count: number): Generator<string> {
  yield "id,text,gold,pred\r\n";
  for (let number = 0; number < count; number++) {
    const [gold, pred] = [number, number % 10 === 0 ? number + 1 : number]
      .map((index) => LABELS[index % LABELS.length]);
    yield `ticket-${number},"Hello, order ${number} says ""pending"" again.",${gold},${pred}\r\n`;
  }
}

export async function aMillionRows({ folder }: Setting): Promise<void> {
  console.log("check, CSV rows with a classification score");
  const jobs = SIZES.map((size) => {
    writeAtomically(`${folder}/${size}.csv`, vouchedFor(rows(size)));
    writeJson(`${folder}/${size}.json`, {
      cases: { files: `${size}.csv`, map: { input: "text", expected: "gold", actual: "pred" } },
      scores: { label: { by: "classification", min: { accuracy: 0.9 } } },
    });
    return { label: plural(size, "row"), command: agentproof("check", `${size}.json`) };
  });
  const [usual, large] = await measure(jobs, 3, folder);
  expectOutput(large, /PASS · accuracy 90% · 1,000,000 cases scored/);
  printRatio(large, usual, "the time for ten times the rows");
}
