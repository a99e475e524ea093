/** What a decision costs: in the library as a conversation grows, and as a hook on a long log. */

import { loadGuard } from "../mod.ts";
import { writeJson, writeLines } from "./inputs.ts";
import { agentproof, expectOutput, measure, printRatio, type Setting } from "./measure.ts";
import { conversation, RULES } from "./rules.ts";

interface Entry {
  readonly role: string;
  readonly tool_calls?: readonly { function: { name: string; arguments: string } }[];
}

export async function decisions({ folder }: Setting): Promise<void> {
  const suite = `${folder}/guard.suite.json`;
  const policy = { forbidden_commands: "git push --force*", rules: RULES };
  writeJson(suite, {
    defaults: { assert: policy },
    cases: [{ id: "one", tool_calls: [], waive: Object.keys(RULES) }],
  });
  const guard = await loadGuard(suite);
  const { transcript } = conversation(1, 500) as { transcript: Entry[] };
  const turns = transcript.flatMap(({ tool_calls }, at) => tool_calls ? at : []);
  const secondsFor = (ends: readonly number[]) => {
    const start = performance.now();
    for (const at of ends) {
      const { name, arguments: args } = transcript[at].tool_calls![0].function;
      const { decision, message } = guard.decide(transcript.slice(0, at), { name, args });
      if (decision !== "allow") throw new Error(message);
    }
    return (performance.now() - start) / 1000;
  };
  console.log(
    `every call of a conversation that grows to 1,000: ${secondsFor(turns).toFixed(2)} s`,
  );
  console.log(
    `one decision after 200 calls: ${secondsFor(Array(1000).fill(turns[201])).toFixed(2)} ms`,
  );

  const log = `${folder}/session.jsonl`;
  const line = (type: string, block: object) => ({
    type,
    sessionId: "s",
    cwd: folder,
    message: { role: type, content: [block] },
  });
  writeLines(
    log,
    2001,
    (number) =>
      number === 0
        ? line("user", { type: "text", text: "Yes." })
        : number % 2 === 1
        ? line("assistant", {
          type: "tool_use",
          id: `c${number}`,
          name: "Bash",
          input: { command: `cat ${number}.py` },
        })
        : line("user", {
          type: "tool_result",
          tool_use_id: `c${number - 1}`,
          content: "x = 1\n".repeat(680),
        }),
  );
  const asked = {
    transcript_path: log,
    cwd: folder,
    tool_name: "Bash",
    tool_input: { command: "git push -q --force" },
  };
  writeJson(`${folder}/hook.json`, asked);
  const hook = [
    "sh",
    "-c",
    `"$@" < ${folder}/hook.json`,
    "sh",
    ...agentproof("guard", suite, "--hook", "claude-code"),
  ];
  console.log("the hook, on a log of 5 MB that its rules look back through");
  const [hooked, checked] = await measure(
    [
      { label: "hook", command: hook },
      { label: "check of one case", command: agentproof("check", suite) },
    ],
    9,
    folder,
  );
  expectOutput(hooked, /"deny"/);
  printRatio(hooked, checked, "a check of one case");
}
