/** The guard in real agents: a wrong call is not made, the model is told why, and the right one is. */

import assert from "node:assert/strict";
import { bench } from "../features/run/_harness.ts";
import { COMMAND, environment, project, ROOT } from "../support/cli.ts";
import { MOCK_KEY } from "../support/mock_api.ts";
import { inEveryApi } from "../support/model_apis.ts";
import { ignore } from "./_agents.ts";

async function outputOf([program, ...args], env = {}, cwd = ROOT) {
  const { stdout, stderr, success } = await new Deno.Command(program, {
    args,
    cwd,
    env: environment(env),
    clearEnv: true,
  }).output();
  assert.ok(success, new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout);
}

/** A program that imports both the vendors' packages and the library. */
function denoWithBoth(scratch, program) {
  const importsOf = (file) => JSON.parse(Deno.readTextFileSync(ROOT + file)).imports;
  const imports = {
    ...importsOf("deno.json"),
    ...importsOf("tests/sdks/imports.json"),
    "@agentproof/cli": `${ROOT}mod.ts`,
  };
  scratch.write("imports.json", { imports });
  return [
    Deno.execPath(),
    "run",
    "-qA",
    "--no-config",
    `--import-map=${scratch.path("imports.json")}`,
    ROOT + program,
  ];
}

for (const example of ["agents.mjs", "vercel.mjs"]) {
  Deno.test(
    `${example}: the model corrects a refund that the guard has refused`,
    { ignore },
    async () => {
      await using rig = await bench(inEveryApi(({ text }) => {
        const amount = text.includes("that the customer has named") ? 42 : 4200;
        return text.includes('call_42"')
          ? { text: "Done." }
          : { call: { name: "refund", id: `call_${amount}`, args: { amount } } };
      }));
      const env = {
        OPENAI_BASE_URL: `${rig.mock.url}/v1`,
        OPENAI_API_KEY: MOCK_KEY,
        OPENAI_AGENTS_DISABLE_TRACING: "1",
      };
      assert.equal(
        await outputOf(denoWithBoth(rig.scratch, `examples/guard/${example}`), env),
        "refunded 42\n",
      );
      assert.equal(rig.mock.requests.length, 3);
    },
  );
}

Deno.test("lines.py: Python asks the command", { ignore }, async () => {
  assert.equal(await outputOf(["python3", "examples/guard/lines.py", ...COMMAND]), "refunded 42\n");
});

Deno.test("Claude Code does not run a forbidden command, is told why, and runs an allowed one", {
  ignore,
}, async () => {
  const asked = { each_call: "Bash", assert: { contains: { "@before.user": "make the files" } } };
  using scratch = project({
    "policy.suite.json": {
      defaults: { assert: { forbidden_commands: "touch bad*", rules: { asked } } },
    },
  });
  await using rig = await bench(inEveryApi(({ text }) => {
    if (!text.includes('"name":"Bash"') || text.includes("toolu_good")) return { text: "Done." };
    const file = text.includes("touch bad* may not be run") ? "good" : "bad";
    return {
      call: { name: "Bash", id: `toolu_${file}`, args: { command: `true && touch ${file}.txt` } },
    };
  }));
  const command = [...COMMAND, "guard", scratch.path("policy.suite.json"), "--hook", "claude-code"]
    .map((word) => `'${word}'`).join(" ");
  scratch.write("home/settings.json", {
    hooks: { PreToolUse: [{ matcher: "*", hooks: [{ type: "command", command }] }] },
  });
  await outputOf(denoWithBoth(scratch, "tests/sdks/claude_code.js"), {
    CLAUDE_CONFIG_DIR: scratch.path("home"),
    ANTHROPIC_BASE_URL: rig.mock.url,
    ANTHROPIC_API_KEY: MOCK_KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  }, scratch.path("."));
  assert.deepEqual(
    [...Deno.readDirSync(scratch.path("."))].map(({ name }) => name).filter((name) =>
      name.endsWith(".txt")
    ),
    ["good.txt"],
  );
});
