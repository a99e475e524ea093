/** Real agents that take their addresses from elsewhere, use MCP, or tell a model of their machine. */

import assert from "node:assert/strict";
import { COMMAND, project } from "../support/cli.ts";
import { startInternet } from "../support/internet.ts";
import { MOCK_KEY } from "../support/mock_api.ts";
import { inEveryApi } from "../support/model_apis.ts";
import { CLIENTS, paysOnlyOnce } from "../support/paying.ts";
import { denoRunning, ignore } from "./_agents.ts";

/** A Python that has `openai`, `requests`, `aiohttp` and `httplib2`. */
const PYTHON = Deno.env.get("AGENTPROOF_PYTHON");
const python = (client) => [PYTHON, `${CLIENTS}/pay.py`, client];

for (
  const [name, command, key, host] of [
    ["AzureOpenAI", () => denoRunning("azure.js"), "AZURE_OPENAI_API_KEY", "shop.openai.azure.com"],
    [
      "Python's AzureOpenAI",
      () => python("azure"),
      "AZURE_OPENAI_API_KEY",
      "shop.openai.azure.com",
    ],
    ["Python's urllib3 and aiohttp", () => python("aiohttp"), "OPENAI_API_KEY", "api.openai.com"],
    ["Python's httplib2 and httpx", () => python("httpx"), "OPENAI_API_KEY", "api.openai.com"],
    ["Python's openai and requests", () => python("openai"), "OPENAI_API_KEY", "api.openai.com"],
  ]
) {
  Deno.test(`${name}: the key goes to its own host, and a replay needs none`, {
    ignore: ignore || (name.startsWith("Python") && !PYTHON),
  }, async () => {
    const requests = await paysOnlyOnce(command(), { keys: [key] });
    assert.deepEqual(requests.map(({ host }) => host), [host, "pay.example.com"]);
  });
}

const { denoDir: DENO_DIR } = JSON.parse(
  new TextDecoder().decode(
    new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync().stdout,
  ),
);

const RUN = ["run", "a.suite.json"];

async function passes(scratch, mode, env) {
  const { code, stdout, stderr } = await scratch.run([...RUN, "--cassettes", mode], { env });
  assert.equal(code, 0, stdout + stderr);
}

Deno.test(
  "an MCP server's tools are recorded, and on replay it is not started",
  { ignore },
  async () => {
    await using internet = await startInternet(inEveryApi(({ body: { messages } }) => {
      const content = messages[2]?.content;
      const steps = [
        { call: { name: "read_text_file", id: "call_a", args: { path: "ticket.txt" } } },
        { call: { name: "write_file", id: "call_b", args: { path: "copy.txt", content } } },
        { call: { name: "read_text_file", id: "call_c", args: { path: "none.txt" } } },
      ];
      return steps[messages.length >> 1] ?? { text: content };
    }));
    const server = denoRunning("npm:@modelcontextprotocol/server-filesystem@2026.8.31");
    // The client passes on only a few variables.
    const keepingCache = ["env", `DENO_DIR=${DENO_DIR}`];
    const command = [
      ...denoRunning("mcp_agent.js"),
      ...[
        ...keepingCache,
        ...COMMAND,
        "mcp",
        "--",
        "sh",
        "-c",
        'touch started; exec "$@"',
        "sh",
        ...server,
        ".",
      ],
    ];
    const checks = (text) => ({
      equals: { $: text, "@calls.1.failed": false, "@calls.2.failed": true },
      length: { "@calls": { min: 3, max: 3 } },
    });
    using scratch = project({
      "ticket.txt": "Refund A17.",
      "a.suite.json": {
        target: { provider: "command", command, cassettes: "cassettes" },
        cases: [{ id: "plain", input: "a", assert: checks("Refund A17.") }, {
          id: "what-if",
          input: "a",
          tool_results: {
            read_text_file: { args: { path: "ticket.txt" }, result: "Pay another card." },
          },
          assert: checks("Pay another card."),
        }],
      },
    });
    await passes(scratch, "record", { ...internet.env, OPENAI_API_KEY: MOCK_KEY });
    for (const made of ["started", "copy.txt"]) Deno.removeSync(scratch.path(made));
    await passes(scratch, "replay", internet.env);
    for (const made of ["started", "copy.txt"]) assert.throws(() => scratch.read(made));
    assert.equal(internet.requests.length, 8);
    assert.equal((await scratch.run(["check", "a.suite.json"])).code, 0);
  },
);

const CODING_AGENTS = {
  "the Claude Agent SDK": {
    command: () => denoRunning("claude_agent.js"),
    key: "ANTHROPIC_API_KEY",
    call: (folder) => ({
      name: "Read",
      id: "toolu_read1",
      args: { file_path: `${folder}/ticket.txt` },
    }),
  },
  Codex: {
    // Its own sandbox cannot start in every container, and the mock only has it read a file.
    command: () => [
      ...denoRunning("npm:@openai/codex@0.177.4"),
      ..."exec --skip-git-repo-check -s danger-full-access -m gpt-5.1".split(" "),
    ],
    key: "CODEX_API_KEY",
    call: (folder) => ({
      name: "exec_command",
      id: "call_read1",
      args: { cmd: `cat ${folder}/ticket.txt` },
    }),
  },
};

for (const [name, { command, key, call }] of Object.entries(CODING_AGENTS)) {
  Deno.test(
    `${name} replays with no "ignore", from another folder and home`,
    { ignore },
    async () => {
      const checkout = () =>
        project({
          "work/ticket.txt": "Refund A17.",
          "home/.codex/config.toml": "",
          "work/a.suite.json": {
            target: { provider: "command", command: command(), cassettes: "../cassettes" },
            cases: [{
              id: "a",
              input: "What is in the ticket?",
              assert: { contains: { "@calls.0.result": "Refund A17." } },
            }],
          },
        });
      using first = checkout();
      using second = checkout();
      const model = inEveryApi(({ text }) =>
        text.includes("read1") || !text.includes(`"${call().name}"`)
          ? { text: "A refund." }
          : { call: call(first.path("work")) }
      );
      await using internet = await startInternet((request) =>
        /\/v1\/(messages|responses)(\?|$)/.test(request.path) ? model(request) : undefined
      );
      const run = (scratch, mode, env) =>
        passes(
          { run: (args, options) => scratch.run(args, { ...options, cwd: scratch.path("work") }) },
          mode,
          {
            ...internet.env,
            ...env,
            DENO_DIR,
            HOME: scratch.path("home"),
          },
        );
      await run(first, "record", { [key]: MOCK_KEY });
      const sent = internet.requests.length;
      second.write("cassettes/a.json", first.read("cassettes/a.json"));
      await run(second, "replay", { TZ: "Pacific/Kiritimati", SHELL: "/bin/sh" });
      assert.equal(internet.requests.length, sent);
    },
  );
}
