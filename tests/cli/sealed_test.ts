/** Real HTTP clients under `run`: each is recorded through the proxy, and replays with nothing sent. */

import assert from "node:assert/strict";
import { COMMAND, environment, EXECUTABLE, project } from "../support/cli.ts";
import { startInternet } from "../support/internet.ts";
import { MOCK_KEY, startMock } from "../support/mock_api.ts";
import { CLIENTS, paysOnlyOnce } from "../support/paying.ts";
import { findProgram } from "../support/programs.ts";

const [node, curl, python, java] = ["node", "curl", "python3", "javac"].map((name) =>
  findProgram(name)
);
const deno = !EXECUTABLE && [Deno.execPath(), "run", "-qA", "--no-config"];
const LOOPBACK = "http://127.0.0.1:18099";

for (
  const [name, command, payAt] of [
    ["curl", curl && ["sh", `${CLIENTS}/pay.sh`, "curl"], LOOPBACK],
    ["Python's urllib", python && [python, `${CLIENTS}/pay.py`, "urllib"], LOOPBACK],
    ["Python's http.client", python && [python, `${CLIENTS}/pay.py`, "http.client"], LOOPBACK],
    [
      "Python's child with its own variables",
      python && [python, `${CLIENTS}/pay.py`, "child"],
      LOOPBACK,
    ],
    [
      "Node's child with its own variables",
      node && [node, `${CLIENTS}/pay.mjs`, "child"],
      LOOPBACK,
    ],
    [
      "Node's https with its own authorities",
      node && [node, `${CLIENTS}/pay.mjs`, "ca"],
      "https://127.0.0.1:18443",
    ],
    ["Node's fetch", node && [node, `${CLIENTS}/pay.mjs`, "fetch"], LOOPBACK],
    [
      "Node's http with an agent of its own",
      node && [node, `${CLIENTS}/pay.mjs`, "agent"],
      LOOPBACK,
    ],
    ["Node's HTTP/2", node && [node, `${CLIENTS}/pay.mjs`, "http2"], "https://127.0.0.1:18443"],
    ["Deno's fetch", deno && [...deno, `${CLIENTS}/pay.mjs`, "fetch"], LOOPBACK],
    [
      "Deno's http with an agent of its own",
      deno && [...deno, `${CLIENTS}/pay.mjs`, "agent"],
      LOOPBACK,
    ],
  ]
) {
  Deno.test(`${name} pays once, and another amount is a miss`, { ignore: !command }, async () => {
    await paysOnlyOnce(command, { payAt });
  });
}

const ASK =
  `curl -sS "$MODEL_URL/v1/chat/completions" -d '{"model":"m","messages":[{"role":"user","content":"Hi"}]}' >/dev/null`;

function shellSuite(script, cassettes = {}, keys = {}) {
  return {
    target: {
      provider: "command",
      command: ["sh", "-c", script],
      cassettes: { dir: "cassettes", ...cassettes },
    },
    cases: [{ id: "a", input: "a", assert: { not_empty: "$" }, ...keys }],
  };
}

const RECORD = ["run", "a.suite.json", "--cassettes", "record"];

Deno.test("the proxy serves only its trials, and its authority leaves no key behind", {
  ignore: !curl,
}, async () => {
  await using mock = await startMock();
  const stranger =
    `curl -s -o /dev/null -w '%{http_code} ' -x "http://\${HTTP_PROXY##*@}" ${mock.url}`;
  const keys = `cat "$(dirname "$SSL_CERT_FILE")"/* | grep -c PRIVATE; echo "$SSL_CERT_FILE"`;
  using scratch = project({ "a.suite.json": shellSuite(`${ASK}; ${stranger}; ${keys}`) });
  const { stdout } = await scratch.run([...RECORD, "-f", "json"], { env: { MODEL_URL: mock.url } });
  const { actual } = JSON.parse(scratch.read("cassettes/a.json")).takes[0].turns[0].answer;
  const [status, file] = actual.$lines ?? actual.split("\n");
  assert.equal(status, "407 0", stdout);
  assert.throws(() => Deno.statSync(file), Deno.errors.NotFound);
  assert.equal(mock.requests.length, 1);
});

Deno.test("a server's certificate is verified", { ignore: !curl }, async () => {
  await using internet = await startInternet(() => ({}));
  using scratch = project({ "a.suite.json": shellSuite(`${ASK}; echo done`) });
  const env = { ...internet.env, SSL_CERT_FILE: "", MODEL_URL: "https://models.example.com" };
  const { code, stdout } = await scratch.run(RECORD, { env });
  assert.deepEqual([code, internet.requests], [1, []]);
  assert.match(stdout, /models\.example\.com: the secure connection could not be made/);
});

Deno.test(
  "a live host is reached on replay too, and a dropped one never",
  { ignore: !curl },
  async () => {
    await using mock = await startMock();
    await using live = await startMock(() => ({ body: "live" }));
    const script =
      `${ASK}; curl -s ${live.url}; curl -sp ${live.url}; curl -s https://a.sentry.example/x`;
    using scratch = project({
      "a.suite.json": shellSuite(
        script,
        { live: [live.url.slice(7)], drop: ["*.sentry.example"] },
        {
          assert: { equals: { $: "livelive", "@requests": [] } },
        },
      ),
    });
    for (const args of [RECORD, RECORD.slice(0, 2)]) {
      const { code, stdout } = await scratch.run(args, { env: { MODEL_URL: mock.url } });
      assert.equal(code, 0, stdout);
    }
    assert.deepEqual([mock.requests.length, live.requests.length], [1, 4]);
  },
);

Deno.test(
  "an agent that goes round the proxy is errored, and nothing is kept",
  { ignore: !curl },
  async () => {
    await using mock = await startMock();
    using scratch = project({
      "a.suite.json": shellSuite(`${ASK.replace("-sS", "--noproxy '*'")}; echo done`),
    });
    const { code, stdout } = await scratch.run(RECORD, { env: { MODEL_URL: mock.url } });
    assert.deepEqual([code, [...Deno.readDirSync(scratch.path("cassettes"))]], [1, []]);
    assert.match(stdout, /no request to a model was seen/);
  },
);

Deno.test("on replay, Java reaches only the hosts that are live", { ignore: !java }, async () => {
  await using mock = await startMock();
  const calls = ["pay", "docs"].map((name) => mock.url.replace("127.0.0.1", `${name}.example.com`));
  using scratch = project({
    "hosts": "127.0.0.1 pay.example.com docs.example.com\n",
    "Calls.java": `class Calls {
      public static void main(String[] addresses) throws Exception {
        for (var address : addresses) {
          ((java.net.HttpURLConnection) new java.net.URL(address).openConnection()).getResponseCode();
        }
      }
    }`,
    "a.suite.json": shellSuite(
      `${ASK.replace("Hi", `'"$(java Calls.java 2>&1)"'`)}; java Calls.java ${
        calls.join(" ")
      } && echo done`,
      { live: ["docs.example.com"] },
    ),
  });
  const env = { MODEL_URL: mock.url, JAVA_TOOL_OPTIONS: "-Djdk.net.hosts.file=hosts" };
  for (const args of [RECORD, RECORD.slice(0, 2)]) {
    const { code, stdout } = await scratch.run(args, { env });
    assert.equal(code, 0, stdout);
  }
  const hosts = mock.requests.map(({ headers }) => headers.host.split(".")[0]);
  assert.deepEqual(hosts, ["127", "pay", "docs", "docs"]);
});

Deno.test("a base address is set only for an agent that had one", { ignore: !curl }, async () => {
  await using mock = await startMock();
  const direct = ASK.replace("-sS", "--noproxy '*'").replace("$MODEL_URL/v1", "$OPENAI_BASE_URL");
  const script = `${direct}; echo "\${ANTHROPIC_BASE_URL-unset} \${ANTHROPIC_API_KEY-unset}"`;
  using scratch = project({
    "a.suite.json": shellSuite(script.replace("curl", 'curl -H "api-key: $OPENAI_API_KEY"'), {}, {
      assert: { equals: { $: "unset unset" } },
    }),
  });
  const env = { OPENAI_BASE_URL: `${mock.url}/v1`, OPENAI_API_KEY: MOCK_KEY };
  assert.equal((await scratch.run(RECORD, { env })).code, 0);
  const replayed = await scratch.run(RECORD.slice(0, 2), { env: { ANTHROPIC_API_KEY: MOCK_KEY } });
  assert.deepEqual([replayed.code, mock.requests.length], [0, 1]);
});

Deno.test("a recording replays from another checkout, with a state folder for each trial", {
  ignore: !curl,
}, async () => {
  await using mock = await startMock(({ input }) => ({ text: `Open ${input}/notes` }));
  const script = `ls "$AGENTPROOF_STATE_DIR" | grep -c . >> "$AGENTPROOF_STATE_DIR/$$"
    ${
    ASK.replace("Hi", `'"$PWD $AGENTPROOF_STATE_DIR"'`).replace(
      ">/dev/null",
      '| grep -cF "$PWD $AGENTPROOF_STATE_DIR/notes"',
    )
  }
    ls "$AGENTPROOF_STATE_DIR" | grep -c .; echo "$STAGE $AGENTPROOF_CASSETTES \${PWD##*/}"`;
  const suite = (mode) => {
    const written = shellSuite(script, {}, {
      follow_ups: ["b"],
      assert: { equals: { $: `1\n2\ntest ${mode} app` } },
    });
    return {
      ...written,
      target: { ...written.target, cwd: "app", env: { STAGE: "test" }, repeat: 2 },
    };
  };
  using first = project({ "a.suite.json": suite("record"), "app/file": "" });
  const recorded = await first.run(RECORD, { env: { MODEL_URL: mock.url } });
  assert.equal(recorded.code, 0, recorded.stdout);
  const cassette = first.read("cassettes/a.json");
  assert.ok(!cassette.includes(first.root));
  using second = project({
    "a.suite.json": suite("replay"),
    "app/file": "",
    "cassettes/a.json": cassette,
  });
  const replayed = await second.run(RECORD.slice(0, 2));
  assert.match(replayed.stdout, /PASS · 1\/1.*2 replayed/s);
  assert.equal(mock.requests.length, 4);
});

const canUnshare = findProgram("unshare") && findProgram("ip") &&
  new Deno.Command("unshare", { args: ["-rn", "ip", "link", "set", "lo", "up"] }).outputSync()
    .success;

Deno.test("with no network but loopback, a replay passes and its servers hear nothing", {
  ignore: !canUnshare || !node,
}, async () => {
  await using mock = await startMock();
  const pay = `curl -sS "$MODEL_URL/refunds" -d '{"amount":42}'`;
  using scratch = project({
    "a.suite.json": shellSuite(`${ASK}; ${pay}`),
    // The same address answers in the namespace, and counts what it gets.
    "counting.mjs": `import { spawn } from "node:child_process";
      import { createServer } from "node:net";
      let heard = 0;
      createServer((socket) => (heard++, socket.destroy())).listen(${
      new URL(mock.url).port
    }, "127.0.0.1", () => {
        spawn(process.argv[2], process.argv.slice(3), { stdio: "ignore" }).on("exit", (code) => {
          console.log(code, heard);
          process.exit();
        });
      });`,
  });
  assert.equal((await scratch.run(RECORD, { env: { MODEL_URL: mock.url } })).code, 0);
  const isolated = async (mode) => {
    const inside = [node, "counting.mjs", ...COMMAND, ...RECORD.with(-1, mode)];
    const { stdout } = await new Deno.Command("unshare", {
      args: [
        "-rn",
        "sh",
        "-c",
        `${findProgram("ip")} link set lo up && exec "$@"`,
        "sh",
        ...inside,
      ],
      cwd: scratch.root,
      env: environment({ MODEL_URL: mock.url }),
    }).output();
    return new TextDecoder().decode(stdout).trim();
  };
  assert.deepEqual([await isolated("replay"), await isolated("record")], ["0 0", "1 2"]);
});

Deno.test("a Python that would skip the script is refused", async () => {
  const suite = shellSuite("");
  suite.target.command = ["python3", "-uI", "agent.py"];
  using scratch = project({ "a.suite.json": suite });
  const { code, stderr } = await scratch.run(["run", "a.suite.json"]);
  assert.equal(code, 2);
  assert.match(stderr, /under -uI, Python skips the script/);
});
