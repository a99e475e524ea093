import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { check } from "../../../mod.ts";
import { findInValue, findSensitive } from "../../../lib/core/secrets/places.ts";
import { project } from "../../support/cli.ts";
import { syntheticKey } from "../../support/keys.ts";

const found = (value) =>
  findInValue(value, findSensitive).map(({ rule, secret }) => `${rule} ${secret}`);

Deno.test("in a list of headers, any value of a login counts", () => {
  for (
    const value of [
      { headers: { Authorization: "open sesame" } },
      { requestHeaders: { "X-Goog-Api-Key": ["open sesame"] } },
      { headers: [{ name: "x-amz-security-token", value: "open sesame" }] },
      { headers: [["accept", "*/*"], ["x-secret", "open sesame"]] },
      { rawHeaders: ["accept", "*/*", "X-Key", "open sesame"] },
      { headers: [], cookies: [{ name: "id", value: "open sesame", path: "/" }] },
      { headers: {}, cookies: { id: "open sesame" } },
      { "http.request.header.authorization": ["open sesame"] },
      { headers: JSON.stringify({ token: "open sesame" }) },
    ]
  ) assert.deepEqual(found(value), ["header open sesame"], JSON.stringify(value));
});

Deno.test("what is only called a header, a cookie or an authorization is left alone", () => {
  for (
    const value of [
      { authorization: "approved", prior_authorization: "PA-20240517-01" },
      { authorization: "Basic plan", cookie: "chocolate chip" },
      { cookies: [{ name: "Oatmeal", value: "3.50" }] },
      { headers: ["key", "value"], allowed: ["Authorization", "Content-Type"] },
      { headers: [{ key: "name", label: "Name" }] },
      { headers: { "Idempotency-Key": "a81b", "x-ratelimit-remaining-tokens": "39000" } },
      ...["", "Bearer ${KEY}", "Bearer <token>", "REDACTED", "DUMMY", "[header-1]", "sk-***"]
        .map((Authorization) => ({ headers: { Authorization } })),
      { headers: { "Set-Cookie": "id=[masked:header]; Path=/; HttpOnly" } },
    ]
  ) assert.deepEqual(found(value), [], JSON.stringify(value));
});

Deno.test("what a recorder leaves in a header is no login, unless a key follows it", () => {
  const random = syntheticKey("npm-token").slice(4, 24);
  for (
    const left of [
      ...["Bearer test_openai_api_key", "test-api-key", "Bearer fake-key-123", "sk-ant-REDACTED"],
      ...["--REDACTED--", "**REDACTED**", "(redacted)", "Sanitized", "REMOVED", "Bearer sk-<KEY>"],
      ...["AWS4-HMAC-SHA256 REDACTED", "Bearer", "Bearer TOKEN"],
      'OAuth oauth_consumer_key="<KEY>", oauth_signature="<SIGNATURE>"',
    ]
  ) {
    assert.deepEqual(found({ headers: { authorization: [left], cookie: left } }), [], left);
    assert.equal(found({ headers: { authorization: `${left}-${random}` } }).length, 1, left);
  }
  const allowed = "authorization,x-amz-content-sha256, x-api-key, x-b3-traceid";
  assert.deepEqual(found({ headers: { "access-control-allow-headers": allowed } }), []);
  assert.deepEqual(found(`x-api-key,${random}7`), [`header ${random}7`]);
});

Deno.test("a key labels its parts and its list, and nothing further down", () => {
  assert.deepEqual(found({ phone: { home: 4155552671, id: 4155552672 } }), ["phone 4155552671"]);
  assert.deepEqual(found({ card: { number: "675942085613" } }), ["card 675942085613"]);
  assert.equal(found({ phones: ["4155552671", "4155552672"], next: ["4155552673"] }).length, 2);
  assert.deepEqual(found([{ type: "ssn", value: 536228145 }]), ["ssn 536228145"]);
});

Deno.test("a key excuses an id or an order number, but not a text that opens with one", () => {
  const card = 4111111111111111;
  assert.deepEqual(found({ userId: card, created_at: card, order: { number: `${card}` } }), []);
  assert.deepEqual(found({ invoice_no: "415-555-2671" }), []);
  assert.deepEqual(found({ n: card }), [`card ${card}`]);
  assert.deepEqual(found({ id: "536-22-8145" }), ["ssn 536-22-8145"]);
  assert.deepEqual(found({ ticket: "415-555-2671 is mine" }), ["phone 415-555-2671"]);
});

Deno.test("a repeated key, or any depth, hides nothing in JSON within a string", () => {
  assert.deepEqual(found('{"ssn": "536228145", "ssn": ""}'), ["ssn 536228145"]);
  let value = "ann@example.com";
  for (let layer = 0; layer < 8; layer++) {
    value = "[".repeat(990) + JSON.stringify(value) + "]".repeat(990);
  }
  assert.deepEqual(new Set(found(value)), new Set(["email ann@example.com"]));
});

Deno.test("gzip that is too large to search counts as sensitive", () => {
  const packed = gzipSync(`${" ".repeat(2 ** 26)}${syntheticKey()}`).toString("base64");
  assert.deepEqual(new Set(found(packed)), new Set([`oversized-gzip ${packed}`]));
});

Deno.test("a path or a rule that leads to a bare value keeps the value's label", async () => {
  const actual = { user: { ssn: "536228145" }, fields: [{ name: "phone", value: "4155552671" }] };
  const checks = [
    ...["user.ssn", "user.*", "fields.0.value", "fields.*.value", "@output.user.ssn"]
      .map((path) => ({ no_pii: [path] })),
    { rules: { r: { each: "user.*", assert: { no_pii: true } } } },
    { rules: { r: { each: "fields.*", assert: { no_pii: ["value"] } } } },
  ];
  const cases = checks.map((assert, id) => ({ id: `${id}`, actual, assert }));
  using folder = project({ "a.json": { cases } });
  for (const { id, problems } of (await check(folder.path("a.json"))).suites[0].cases) {
    assert.match(JSON.stringify(problems), /holds personal data/, id);
    assert.doesNotMatch(JSON.stringify(problems), /536228145|4155552671/, id);
  }
});

Deno.test("a suite's own value is masked by the path that it is expected at", async () => {
  const key = syntheticKey("mistral-api-key").slice(-32);
  const checks = [
    { equals: { "env.MISTRAL_API_KEY": key } },
    { one_of: { "env.MISTRAL_API_KEY": [key, "b"] } },
    { contains: { "env.MISTRAL_API_KEY": key } },
    { equals: { "user.ssn": 536228145 }, no_pii: true },
    { equals: { "user.ssn": { $from: "@expected" } }, no_pii: true },
    { equals: { "headers.Authorization": "open sesame" } },
    { tool_calls: [{ name: "a", args: { MISTRAL_API_KEY: key } }] },
  ];
  const actual = { env: { MISTRAL_API_KEY: "" }, user: { ssn: 1 }, headers: { Authorization: "" } };
  const tool_calls = [{ name: "a", args: { MISTRAL_API_KEY: "" } }];
  const cases = checks.map((assert, id) => ({
    id: `${id}`,
    actual,
    expected: "536228145",
    tool_calls,
    assert,
  }));
  using folder = project({ "a.json": { cases } });
  for (const { id, problems } of (await check(folder.path("a.json"))).suites[0].cases) {
    assert.match(JSON.stringify(problems), /\[masked:/, id);
    assert.doesNotMatch(JSON.stringify(problems), new RegExp(`${key}|536228145|sesame`), id);
  }
});
