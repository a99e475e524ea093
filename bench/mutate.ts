/** What `mutate` costs beside one `check`: on conversations, on a sample of many cases, and on tau-bench. */

import { writeJson, writeLines, writeSession } from "./inputs.ts";
import { agentproof, expectOutput, measure, printRatio, type Setting } from "./measure.ts";
import { conversation, RULES } from "./rules.ts";

export async function mutantsOfAPolicy({ folder }: Setting): Promise<void> {
  const compare = async (title: string, suite: string, exits = 0) => {
    console.log(title);
    const jobs = [
      { label: "check", command: agentproof("check", suite), exits },
      { label: "mutate", command: agentproof("mutate", suite) },
    ];
    const [checked, mutated] = await measure(jobs, 3, folder);
    expectOutput(mutated, /mutants caught/);
    console.log(`  ${/mutation score.*/.exec(mutated.output)![0]}`);
    printRatio(mutated, checked, "the time of one check");
  };

  writeLines(`${folder}/talks.jsonl`, 200, (number) => conversation(number, 4));
  writeJson(`${folder}/talks.suite.json`, {
    recordings: { files: "talks.jsonl" },
    defaults: { assert: { rules: RULES } },
  });
  await compare("mutate, 200 conversations of 8 calls", "talks.suite.json");

  writeLines(`${folder}/orders.jsonl`, 100_000, (id) => ({
    id,
    actual: { total: id % 500, status: id % 2 ? "paid" : "open", note: `This is order ${id}.` },
  }));
  writeJson(`${folder}/orders.suite.json`, {
    recordings: { files: "orders.jsonl" },
    defaults: { assert: { required: ["status"] } },
  });
  await compare("mutate, a sample of 100,000 cases", "orders.suite.json");

  const corpus = Deno.env.get("AGENTPROOF_CORPUS");
  if (corpus === undefined) return console.log("For tau-bench too, set AGENTPROOF_CORPUS.");
  const policy = Deno.realPathSync(`${corpus}/tau-bench/policy.suite.yaml`);
  // Half of them break it.
  await compare("mutate, tau-bench's 200 conversations under its policy", policy, 1);
}

/** Both try rules that look back over every earlier call, which must not take quadratic time. */
export async function oneLongSession({ folder }: Setting): Promise<void> {
  const sizes = [500, 5000];
  for (const calls of sizes) writeSession(`${folder}/${calls}.jsonl`, calls);
  for (const name of ["init", "mutate"]) {
    console.log(`${name}, one session of 500 calls and one of 5,000`);
    const jobs = sizes.map((calls) => ({
      label: String(calls),
      command: name === "init"
        ? agentproof("init", `${calls}.jsonl`, "--force")
        : agentproof("mutate", `${calls}.suite.json`),
    }));
    const [short, long] = await measure(jobs, 3, folder);
    expectOutput(long, /mutants caught/);
    printRatio(long, short, "the time for ten times the calls");
  }
}
