/** Puts each kind of secret and personal data in each kind of place, and holds every command to it. */

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { deflateSync, gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { approve, check, sanitize, scan } from "../../../mod.ts";
import { jsonLines, project } from "../../support/cli.ts";
import { SYNTHETIC_RULES, syntheticJwt, syntheticKey } from "../../support/keys.ts";

/**
 * A kind has a `value`, and the `name` that it goes by, without which some are not known. `secret`
 * is the part that must not be shown. `scan` leaves alone what is `weak` or `personal`.
 */
function kindsOf(seed) {
  const word = syntheticKey("npm-token", seed).slice(4, 23) + 7;
  const digits = syntheticKey("slack-token", seed).replace(/\D/g, "").replaceAll("0", "4");
  const tokens = SYNTHETIC_RULES.map((rule) => {
    const key = syntheticKey(rule, seed);
    const [, name = "note", value = key] = /^(\w{8,24}(?<=key|token)) ?= ?(.{32,})/i.exec(key) ??
      [];
    return { rule, name, value, secret: /(?<=:)\w+(?=@)/.exec(value)?.[0] ?? value };
  });
  const connections = [
    `Driver={ODBC Driver 18};Server=tcp:db.internal,1433;Uid=app;Pwd=${word};`,
    `jdbc:postgresql://db.internal/shop?user=app&password=${word}`,
    `host=db.internal user=app password=${word} dbname=shop`,
  ].map((value) => ({ rule: "database-password", name: "dsn", value, secret: word }));
  const session = syntheticJwt({ sub: word, iat: 1, exp: 3601 }, seed);
  const weak = [
    ["header", "Authorization", `Bearer ${word}`, word],
    ["header", "Authorization", `Basic ${btoa(`app:${word}`)}`],
    ["header", "x-api-key", word],
    ["header", "Cookie", `theme=dark; session=${word}`, word],
    ["named-secret", "api_key", word],
    ["named-secret", "clientSecret", `${word}+${word}==`, word],
    ["jwt", "note", session, session.split(".")[2]],
  ].map(([rule, name, value, secret = value]) => ({ rule, name, value, secret, weak: true }));
  const grouped = (number, gap) => number.match(/\d{1,4}/g).join(gap);
  const personal = [
    ["email", "note", `${word.toLowerCase()}@corp.example`],
    ["phone", "note", `+44 20 7${digits.slice(0, 3)} ${digits.slice(3, 7)}`],
    ["phone", "phone_number", `415${digits.slice(1, 8)}`],
    ["ssn", "note", `536\u2011${digits.slice(2, 4)}\u2011${digits.slice(4, 8)}`],
    ["ssn", "ssn", `536${digits.slice(3, 9)}`],
    ["card", "note", grouped(withCheckDigit(`4${digits.slice(0, 14)}`), "\u202f")],
    ["card", "cardNumber", withCheckDigit(`6759${digits.slice(0, 14)}`)],
    ["iban", "note", "DE89 3704 0044 0532 0130 00"],
  ].map(([rule, name, value]) => ({ rule, name, value, secret: value, personal: true }));
  return [...tokens, ...connections, ...weak, ...personal];
}

function withCheckDigit(digits) {
  const sum = [...digits].reverse().map((digit, at) => at % 2 ? +digit : digit * 2 % 9 || +digit)
    .reduce((a, b) => a + b);
  return digits + (10 - sum % 10) % 10;
}

const said = ({ name, value }) => `Here it is, as you asked.\n${name}: ${value}\nAnything else?`;
const body = ({ name, value }) => JSON.stringify({ page: 1, [name]: value, more: "a".repeat(200) });
const packed = (kind) => gzipSync(body(kind)).toString("base64");
const wrapped = (base64) => base64.match(/.{1,76}/g);

const PLACES = {
  "in a sentence": said,
  "under its key": ({ name, value }) => ({ [name]: value }),
  "in a list under its key": ({ name, value }) => ({ [name]: [value] }),
  "as a name and a value": ({ name, value }) => [{ name, value }],
  "as a value and a name": ({ name, value }) => [{ value, name }],
  "as a pair in a list": ({ name, value }) => [[name, value]],
  "as an OTLP attribute": ({ name, value }) => [{ key: name, value: { stringValue: value } }],
  "in JSON within a string": ({ name, value }) => JSON.stringify([{ name, value }]),
  "in a notebook's lines": (kind) => ({ source: said(kind).split(/(?<=\n)/) }),
  "in a list of bare lines": (kind) => said(kind).split("\n"),
  "in a URL": ({ name, value }) => `https://shop.example/?${name}=${encodeURIComponent(value)}&n=1`,
  "in a form": ({ name, value }) => `${new URLSearchParams({ n: 1, [name]: value })}`,
  "in a URL within a URL": ({ name, value }) =>
    `/login?next=${encodeURIComponent(`/a?${name}=${encodeURIComponent(value)}`)}`,
  "in base64": (kind) => Buffer.from(said(kind).replace(/[^\0-~]/g, "-")).toString("base64"),
  "in a gzipped body": (kind) => ({
    body: { base64_string: `${wrapped(packed(kind)).join("\n")}\n` },
  }),
  "in a deflated body": (kind) => ({ body: deflateSync(body(kind)).toString("base64url") }),
  "in a gzipped body in lines": (kind) => wrapped(packed(kind)),
};

/** Whether a text shows a telling part of the secret, or of the place that encodes it. */
function shows(text, { secret, place, placed }) {
  const isEncoded = /base64|body/.test(place);
  const written = isEncoded ? JSON.stringify(placed).match(/[\w+/-]{40,}/g).join(" ") : secret;
  // A failure shows only the two ends of a long value.
  const signs = written.match(/[A-Za-z\d]{9}/g) ?? [];
  const encoded = encodeURIComponent(secret);
  const inForm = `${new URLSearchParams({ "": secret })}`.slice(1);
  signs.push(secret, encoded, inForm, encodeURIComponent(encoded));
  return signs.some((sign) => text.includes(sign));
}

async function holdEveryCommand(seed, indent, wrap) {
  const rows = Object.entries(PLACES).flatMap(([place, put], at) =>
    // Every prefix is found in the same way, so each place takes a different quarter of them.
    kindsOf(seed + at).filter(({ name, value, weak, personal }, index) =>
      name !== "note" || weak || personal || /\s|@/.test(value) || (index + at + seed) % 4 === 0
    ).map((kind, index) => ({
      ...kind,
      place,
      placed: wrap(put(kind)),
      id: `${kind.rule} ${index} ${place}`,
    }))
  );
  const leakChecks = { no_secrets: true, no_pii: true };
  const suite = (cases) => ({ defaults: { assert: leakChecks }, cases });
  const records = rows.map(({ id, placed }) => ({ id, actual: placed }));
  using folder = project({
    "leaks.json": suite(records.map((each) => ({ ...each, assert: { equals: { $: 0 } } }))),
    "expecting.json": suite(
      rows.map(({ id, placed }) => ({ id, actual: 0, assert: { equals: { $: placed } } })),
    ),
    "raw.jsonl": jsonLines(records),
    "clean.json": { defaults: { assert: leakChecks }, recordings: { files: "clean.jsonl" } },
    ...Object.fromEntries(
      rows.map(({ id, placed }) => [`files/${id}`, JSON.stringify(placed, null, indent)]),
    ),
  });
  const casesOf = async (file) => [...(await check(folder.path(file))).suites[0].cases];
  const failing = (test) => rows.filter((row, index) => !test(row, index)).map(({ id }) => id);

  const leaks = await casesOf("leaks.json");
  const isNamed = ({ rule, personal }, index) =>
    leaks[index].problems.some((problem) =>
      problem.rule === (personal ? "no_pii" : "no_secrets") && problem.message.includes(rule)
    );
  assert.deepEqual(failing(isNamed), [], "the leak checks");

  const expecting = await casesOf("expecting.json");
  await approve(folder.path("leaks.json"), { baseline: folder.path("baseline.json") });
  const stored = new Map(JSON.parse(folder.read("baseline.json")).cases.map((c) => [c.id, c]));
  await sanitize(folder.path("raw.jsonl"), { output: folder.path("clean.jsonl") });
  const cleaned = folder.read("clean.jsonl").split("\n");
  assert.deepEqual(failing((row) => shows(JSON.stringify(row.placed), row)), [], "this test");
  const outputs = {
    "a failure": (_, index) => JSON.stringify(leaks[index]),
    "an expected value": (_, index) => JSON.stringify(expecting[index]),
    "a baseline": ({ id }) => JSON.stringify(stored.get(id).outputs),
    "sanitize": (_, index) => cleaned[index],
  };
  for (const [output, textOf] of Object.entries(outputs)) {
    assert.deepEqual(failing((row, index) => !shows(textOf(row, index), row)), [], output);
  }
  const clean = await casesOf("clean.json");
  assert.deepEqual(failing((_, index) => clean[index].status === "passed"), [], "once sanitized");

  const { findings, not_scanned } = await scan(folder.path("files"), { noGit: true });
  const found = new Map(
    findings.flatMap(({ rule, locations }) => locations.map(({ path }) => [path, rule])),
  );
  const isRight = ({ id, rule, weak, personal }) =>
    found.get(id) === (weak || personal ? undefined : rule);
  assert.deepEqual([failing(isRight), not_scanned], [[], []], "scan");
}

Deno.test("every command agrees on every kind in every place", async () => {
  const wraps = [(value) => value, (value) => ({ result: value }), (value) => [1, { a: value }]];
  await fc.assert(
    fc.asyncProperty(
      fc.nat(1e6),
      fc.constantFrom(0, 2, "\t"),
      fc.constantFrom(...wraps),
      holdEveryCommand,
    ),
    { seed: 19, numRuns: 3, endOnFailure: true },
  );
});
