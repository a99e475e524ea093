/** The logins that a cassette keeps around its conversation. */

import assert from "node:assert/strict";
import { approve, check, compare, sanitize } from "../../../mod.ts";
import { project } from "../../support/cli.ts";
import { says, user } from "../../support/conversations.ts";
import { syntheticKey } from "../../support/keys.ts";

const LOGIN = syntheticKey("npm-token").slice(4, 28);
const ENDPOINT = "https://models.example/v1/chat/completions";
const ASKED = JSON.stringify({ model: "m", messages: [user("Hi")] });
const answer = (text = "Hello") => JSON.stringify({ choices: [{ message: says(text) }] });

const entry = (request = {}, response = {}, text) => ({
  request: { method: "POST", url: ENDPOINT, postData: { text: ASKED }, headers: [], ...request },
  response: { status: 200, content: { text: answer(text) }, headers: [], ...response },
});
const har = (...entries) => JSON.stringify({ log: { entries } }, null, 1);
const header = (name, value) => ({ headers: [{ name: "accept", value: "*/*" }, { name, value }] });

const REQUEST = (login) => `
  method: POST
  uri: ${ENDPOINT}
  body: '${ASKED}'
  headers:
    X-Api-Key:
    - ${login}`;
const RESPONSE = `\n  body: {string: '${answer()}'}`;
const indented = (text) => text.replaceAll("\n", "\n  ");
const vcr = (login) =>
  `interactions:\n- request:${indented(REQUEST(login))}\n  response:${indented(RESPONSE)}`;

async function checked(name, content, contract = { no_secrets: true }) {
  using folder = project({
    [name]: content,
    "suite.json": { defaults: { assert: contract }, recordings: { files: name } },
  });
  const report = await check(folder.path("suite.json"));
  assert.ok(!JSON.stringify(report).includes(LOGIN));
  return [...report.suites[0].cases][0].problems;
}

Deno.test("a login in a cassette fails no_secrets, at its line, until it is sanitized", async () => {
  const bearer = header("Authorization", `Bearer ${LOGIN}`);
  const other = { method: "GET", url: "https://shop.example/orders" };
  const token = syntheticKey("google-api-key");
  for (
    const [name, content, part, secret = LOGIN] of [
      ["a.har", har(entry(bearer), entry(bearer)), "request's authorization header"],
      ["a.har", har(entry({ ...other, ...bearer }), entry()), "request's authorization header"],
      [
        "a.har",
        har(entry({}, header("Set-Cookie", `id=${LOGIN}`))),
        "response's set-cookie header",
      ],
      ["a.har", har(entry({ cookies: [{ name: "id", value: LOGIN }] })), "list of cookies"],
      ["a.har", har(entry({ headers: [["x-api-key", LOGIN]] })), "x-api-key header"],
      ["a.har", har(entry({ url: `${ENDPOINT}?key=${token}` })), "request's URL", token],
      ["a.yaml", vcr(LOGIN), "request's x-api-key header"],
      ["a.yaml", `requests:\n-${REQUEST(LOGIN)}\nresponses:\n-${RESPONSE}`, "x-api-key header"],
    ]
  ) {
    const [{ message, place, evidence }, ...more] = await checked(name, content);
    assert.ok(message.includes(`${part} holds a credential`), message);
    const line = content.split("\n").findIndex((line) => line.includes(secret)) + 1;
    assert.deepEqual([place.file.endsWith(name), place.line, more], [true, line, []], part);
    assert.match(evidence.at(-1).text, /agentproof sanitize/);

    using folder = project({ [name]: content });
    await sanitize(folder.path(name), { output: folder.path("clean.json") });
    assert.deepEqual(await checked("clean.json", folder.read("clean.json")), [], part);
  }
});

Deno.test("a filtered header passes, as does a check that looks elsewhere", async () => {
  for (const left of ["DUMMY", "<API_KEY>", "test-api-key"]) {
    assert.deepEqual(await checked("a.yaml", vcr(left)), []);
  }
  assert.deepEqual(await checked("a.yaml", vcr(LOGIN), { no_secrets: ["@replies"] }), []);
});

Deno.test("a header's value is masked where the conversation repeats it", async () => {
  const content = har(entry(header("x-api-key", LOGIN), {}, `I used ${LOGIN}`));
  const problems = await checked("a.har", content, { equals: { $: "Hello" } });
  assert.match(JSON.stringify(problems), /I used \[masked:header\]/);
});

Deno.test("approving one leaked header lets no other through", async () => {
  const cookie = header("Set-Cookie", `id=${LOGIN}`);
  using folder = project({
    "a.har": har(entry({}, cookie)),
    "b/a.har": har(entry(header("x-api-key", LOGIN), cookie)),
    "suite.json": { defaults: { assert: { no_secrets: true } }, recordings: { files: "a.har" } },
  });
  const suite = folder.path("suite.json");
  await approve(suite);
  assert.ok(!folder.read("suite.baseline.json").includes(LOGIN));
  assert.equal((await compare(suite)).status, "passed");
  assert.equal((await compare(suite, { recordings: [folder.path("b/a.har")] })).status, "failed");
});
