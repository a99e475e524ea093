/** `run` against a loopback mock, in a process of its own, that takes 100 ms to answer. */

import { writeJson } from "./inputs.ts";
import { agentproof, denoRun, expectOutput, measure, printRatio, type Setting } from "./measure.ts";

const [TASKS, CONCURRENCY, DELAY_MS] = [1000, 50, 100];

export async function againstAMock({ folder }: Setting): Promise<void> {
  const [program, ...args] = denoRun("tests/support/mock_api.ts", String(DELAY_MS));
  const mock = new Deno.Command(program, { args, stdin: "piped", stdout: "piped" }).spawn();
  try {
    const { value } = await mock.stdout.getReader().read();
    const env = JSON.parse(new TextDecoder().decode(value));
    const cases = Array.from({ length: TASKS }, (_, id) => ({ id, input: `Task ${id}` }));
    for (const provider of ["anthropic", "openai"]) {
      console.log(`run, 1,000 tasks at concurrency ${CONCURRENCY}, ${provider} target`);
      writeJson(`${folder}/suite.json`, {
        target: { provider, model: "mock" },
        harness: true,
        cases,
      });
      const command = agentproof("run", "suite.json", "--concurrency", String(CONCURRENCY));
      const [ours] = await measure([{ label: "agentproof", command, env }], 5, folder);
      expectOutput(ours, new RegExp(` ${TASKS}/${TASKS} cases passed`));
      printRatio(ours, TASKS / CONCURRENCY * DELAY_MS / 1000, "the ideal");
    }
  } finally {
    await mock.stdin.close();
    await mock.status;
  }
}
