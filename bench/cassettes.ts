/** Recording and replaying agents that do nothing but ask. */

import { agentproof, denoRun, expectOutput, measure, type Setting } from "./measure.ts";

const [CASES, TURNS] = [1000, 10];

export async function replaying({ folder }: Setting): Promise<void> {
  console.log(
    `run, ${CASES.toLocaleString("en")} cases of ${TURNS} turns, replayed from cassettes`,
  );
  const job = (label: string, mode: string) => ({
    label,
    command: denoRun("bench/floors/ten_turns.ts", mode, String(CASES), String(TURNS)),
    before: () => new Deno.Command("rm", { args: ["-rf", `${folder}/logs`] }).outputSync(),
  });
  await measure([job("recording, from a server in the same process", "record")], 1, folder);
  const [floor, ours] = await measure(
    [job("the agent and that server alone", "alone"), job("agentproof, replaying", "replay")],
    3,
    folder,
  );
  for (const each of [floor, ours]) expectOutput(each, new RegExp(`^${CASES} passed`));
  const added = (ours.seconds - floor.seconds) * 1000 / (CASES * TURNS);
  console.log(`  => ${added.toFixed(2)} ms more for each request, with judging and logging`);
}

/** What the proxy adds to a program's run and to each request, and what long traffic takes in memory. */
export async function proxying({ folder }: Setting): Promise<void> {
  const large = new TextEncoder().encode("order,status,total\n".repeat(66e6 / 19));
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    if (request.method === "GET") return new Response(large);
    const { messages } = await request.json();
    const message = {
      role: "assistant",
      content: `Answer ${messages.length}. ${"It is on its way. ".repeat(10)}`,
    };
    const usage = { prompt_tokens: 900, completion_tokens: 90 };
    return Response.json({ choices: [{ message, finish_reason: "stop" }], usage });
  });
  const MODEL_URL = `http://127.0.0.1:${server.addr.port}`;
  const seconds = async (
    title: string,
    command: string[],
    modes: string[],
    waive: string[] = [],
  ) => {
    console.log(`run, ${title}`);
    const target = { provider: "command", command, env: { MODEL_URL }, cassettes: "proxied" };
    const cases = [{ id: "a", input: "a", waive, assert: { not_empty: "$" } }];
    await Deno.writeTextFile(`${folder}/proxied.suite.json`, JSON.stringify({ target, cases }));
    const jobs = modes.map((mode) => ({
      label: mode,
      command: agentproof("run", "proxied.suite.json", "--cassettes", mode),
    }));
    const all = await measure(jobs, 3, folder);
    for (const each of all) expectOutput(each, /1\/1 cases passed/);
    return all.map(({ seconds }) => seconds);
  };
  const asking = (...args: string[]) => denoRun("bench/floors/asking.ts", ...args);
  const [off, , replay] = await seconds("one request", asking("1"), ["off", "record", "replay"]);
  console.log(`  => ${(replay - off).toFixed(2)} s more for a run`);
  const [longOff, , longReplay] = await seconds("2,000 requests", asking("2000"), [
    "off",
    "record",
    "replay",
  ]);
  console.log(
    `  => ${((longReplay - longOff - replay + off) / 2).toFixed(2)} ms more for each request`,
  );
  await seconds("a conversation of 300 turns", asking("300", "history"), ["record", "replay"]);
  await seconds("a response of 66 MB", ["sh", "-c", 'curl -s "$MODEL_URL" | wc -c'], [
    "record",
    "replay",
  ], ["no_traffic"]);
  await server.shutdown();
}
