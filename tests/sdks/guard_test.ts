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

const TASK = "Please make the files.";
const npm = (name) => [Deno.execPath(), "run", "-qA", "--no-config", `npm:${name}`];

/** Each is set up to talk to the mock alone, and gives its command and variables. */
const AGENTS = {
  "claude-code": {
    shell: ["Bash", "command"],
    setUp(scratch, url, hooks) {
      scratch.write("home/settings.json", { hooks: { PreToolUse: hooks } });
      return [denoWithBoth(scratch, "tests/sdks/claude_code.js"), {
        CLAUDE_CONFIG_DIR: scratch.path("home"),
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: MOCK_KEY,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      }];
    },
  },
  codex: {
    shell: ["exec_command", "cmd"],
    setUp(scratch, url, hooks) {
      scratch.write("home/hooks.json", { hooks: { PreToolUse: hooks } });
      scratch.write(
        "home/config.toml",
        `model = "mock"
        model_provider = "mock"
        model_providers.mock = { name = "mock", base_url = "${url}/v1" }
        check_for_update_on_startup = false
        analytics.enabled = false
        features = { plugins = false, apps = false, shell_snapshot = false }`,
      );
      // Its own sandbox cannot start in every container, and the mock only has it touch two files.
      const flags = "--skip-git-repo-check --dangerously-bypass-hook-trust -s danger-full-access";
      return [[...npm("@openai/codex@0.177.4"), "exec", ...flags.split(" "), TASK], {
        CODEX_HOME: scratch.path("home"),
      }];
    },
  },
  "gemini-cli": {
    shell: ["run_shell_command", "command"],
    setUp(scratch, url, hooks) {
      scratch.write("home/.gemini/settings.json", {
        hooks: { BeforeTool: hooks },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        tools: { useRipgrep: false },
        security: { auth: { selectedType: "gemini-api-key" } },
      });
      const flags = "-m gemini-2.5-flash --yolo --skip-trust -p";
      return [[...npm("@google/gemini-cli@0.72.0"), ...flags.split(" "), TASK], {
        GEMINI_CLI_HOME: scratch.path("home"),
        GEMINI_CLI_NO_RELAUNCH: "true",
        GOOGLE_GEMINI_BASE_URL: url,
        GEMINI_API_KEY: MOCK_KEY,
      }];
    },
  },
};

for (const [agent, { shell: [name, key], setUp }] of Object.entries(AGENTS)) {
  Deno.test(`${agent} does not run a forbidden command, is told why, and runs an allowed one`, {
    ignore,
  }, async () => {
    const asked = { each_call: name, assert: { contains: { "@before.user": TASK } } };
    const policy = { forbidden_commands: "touch bad*", max_tool_calls: 2, rules: { asked } };
    using scratch = project({ "policy.suite.json": { defaults: { assert: policy } } });
    const files = ["bad", "good", "third"];
    await using rig = await bench(inEveryApi(({ text }) => {
      const file = text.includes(`"name":"${name}"`) && files.shift();
      if (!file) return { text: "Done." };
      return { call: { name, id: `toolu_${file}`, args: { [key]: `true && touch ${file}.txt` } } };
    }));
    const command = [...COMMAND, "guard", scratch.path("policy.suite.json"), "--hook", agent]
      .map((word) => `'${word}'`).join(" ");
    const hooks = [{ matcher: "*", hooks: [{ type: "command", command }] }];
    await outputOf(...setUp(scratch, rig.mock.url, hooks), scratch.path("."));
    assert.deepEqual(
      [...Deno.readDirSync(scratch.path("."))].map(({ name }) => name).filter((name) =>
        name.endsWith(".txt")
      ),
      ["good.txt"],
    );
    const told = /touch bad\* may not be run.*over the limit of 2/;
    assert.ok(rig.mock.requests.some(({ text }) => told.test(text)));
  });
}
