import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { itemId } from "../../../lib/features/journal/item_id.ts";
import { Journal } from "../../../lib/features/journal/journal.ts";
import { Webhook } from "../../../lib/features/journal/webhook.ts";
import { syntheticKey } from "../../support/keys.ts";
import { doubtful, withLogs } from "./_logs.ts";
import { receiver, status } from "./_receiver.ts";

const SECRET = "a phrase that both ends know";

function webhookIn(scratch, url, options = {}) {
  const journal = Journal.open(scratch.path("logs"));
  return new Webhook(url, journal, { secret: SECRET, retryDelaysMs: [0, 0], ...options });
}

async function deliver(url, logs, options) {
  using scratch = withLogs([]);
  const webhook = webhookIn(scratch, url, options);
  logs.forEach((log) => webhook.post(log));
  return await webhook.flush();
}

async function signatureOf({ headers, body }, secret) {
  const bytes = (text) => new TextEncoder().encode(text);
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", bytes(secret), hmac, false, ["sign"]);
  const signed = bytes(`${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`);
  const signature = new Uint8Array(await crypto.subtle.sign(hmac, key, signed));
  return `v1,${btoa(String.fromCharCode(...signature))}`;
}

async function isSigned(request, secret = SECRET) {
  return request.headers["webhook-signature"] === await signatureOf(request, secret);
}

Deno.test("a run is posted signed, masked and under its own id", async () => {
  await using hook = receiver();
  const log = doubtful(`é ${syntheticKey()}`);
  for (const secret of [SECRET, `whsec_${btoa(SECRET)}`]) {
    assert.deepEqual(await deliver(hook.url, [log], { secret }), {
      sent: 1,
      kept: 0,
      warnings: [],
    });
    assert.ok(await isSigned(hook.requests.at(-1)));
  }
  const [{ headers, body }] = hook.requests;
  assert.equal(headers["idempotency-key"], log.run_id);
  assert.match(headers["webhook-timestamp"], /^\d{10}$/);
  assert.deepEqual(JSON.parse(body), {
    version: 1,
    type: "run.routed",
    item: itemId(log),
    run: { ...log, actual: { result: "é [masked:anthropic-api-key]", confidence: 0.4 } },
  });
});

Deno.test("a bare secret that is base64 signs both as text and decoded", async () => {
  await using hook = receiver();
  await deliver(hook.url, [doubtful()], { secret: btoa(SECRET) });
  const [request] = hook.requests;
  assert.deepEqual(request.headers["webhook-signature"].split(" "), [
    await signatureOf(request, btoa(SECRET)),
    await signatureOf(request, SECRET),
  ]);
});

Deno.test("a receiver that compares the whole header still gets every run", async () => {
  const secret = btoa(SECRET);
  for (const [refusal, attempts] of [[400, 1], [401, 1], [403, 1], [500, 3]]) {
    await using hook = receiver(async (_, request) =>
      status(await isSigned(request, secret) ? 200 : refusal)
    );
    const delivery = await deliver(hook.url, [doubtful("a"), doubtful("b")], { secret });
    assert.deepEqual(delivery, { sent: 2, kept: 0, warnings: [] });
    assert.equal(hook.requests.length, attempts + 2);
  }
  await using closed = receiver(() => status(401));
  assert.equal((await deliver(closed.url, [doubtful()], { secret })).kept, 1);
});

Deno.test("without a secret a run is sent unsigned, with a warning", async () => {
  await using hook = receiver();
  const { warnings } = await deliver(hook.url, [doubtful()], { secret: "" });
  assert.equal(hook.requests[0].headers["webhook-signature"], undefined);
  assert.match(warnings[0].help, /AGENTPROOF_WEBHOOK_SECRET/);
});

Deno.test("a busy receiver is tried again with the same key and body", async () => {
  await using hook = receiver((at) => status([503, 429, 204][at], { "retry-after": "0" }));
  // The receiver's own wait is honoured, so these are never waited for.
  const retryDelaysMs = [3_600_000, 3_600_000];
  assert.equal((await deliver(hook.url, [doubtful()], { retryDelaysMs })).sent, 1);
  const sent = hook.requests.map(({ headers, body }) => headers["idempotency-key"] + body);
  assert.deepEqual(sent, Array(3).fill(sent[0]));
});

Deno.test("what was not delivered is kept, without the URL, and sent later once", async () => {
  using scratch = withLogs([]);
  await using hook = receiver((at) => status(at < 3 ? 502 : 200));
  const logs = [doubtful("a"), doubtful("b")];
  const webhook = webhookIn(scratch, hook.url);
  logs.forEach((log) => webhook.post(log));
  const stored = readdirSync(scratch.path("logs/outbox")).map((name) =>
    scratch.read(`logs/outbox/${name}`)
  );
  assert.equal(stored.length, 2);
  const first = await webhook.flush();
  assert.deepEqual([first.sent, first.kept, hook.requests.length], [0, 2, 3]);
  assert.match(first.warnings[0].message, /2 runs did not reach.*status 502/);
  assert.doesNotMatch(JSON.stringify([stored, first]), /unguessable|127\.0/);

  assert.equal((await webhookIn(scratch, hook.url).flush()).sent, 2);
  assert.equal((await webhookIn(scratch, hook.url).flush()).sent, 0);
  const ids = hook.requests.slice(3).map(({ headers }) => headers["webhook-id"]);
  assert.deepEqual(ids, logs.map(({ run_id }) => run_id));
});

Deno.test("a refused run is not retried, and does not hold up the next", async () => {
  await using hook = receiver((at) => status(at === 0 ? 413 : 200));
  const { sent, kept } = await deliver(hook.url, [doubtful("a"), doubtful("b")]);
  assert.deepEqual([sent, kept, hook.requests.length], [1, 1, 2]);
});

Deno.test("a redirect is not followed", async () => {
  await using elsewhere = receiver();
  await using hook = receiver(() => status(307, { location: elsewhere.url }));
  const { kept, warnings } = await deliver(hook.url, [doubtful()]);
  assert.deepEqual([kept, elsewhere.requests.length], [1, 0]);
  assert.match(warnings[0].message, /redirect/);
});

Deno.test("a stall, a dropped connection and a stop each leave the run in the outbox", async () => {
  const released = Promise.withResolvers();
  await using stalling = receiver(() => released.promise.then(() => status(200)));
  const stalled = await deliver(stalling.url, [doubtful()], { timeoutMs: 20, retryDelaysMs: [] });
  const stopped = await deliver(stalling.url, [doubtful()], { signal: AbortSignal.abort() });
  released.resolve();

  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  listener.accept().then((connection) => connection.close());
  const url = `http://127.0.0.1:${listener.addr.port}/unguessable`;
  const dropped = await deliver(url, [doubtful()], { retryDelaysMs: [] });

  assert.deepEqual(
    [stalled, stopped, dropped].map((
      { kept, warnings },
    ) => [kept, warnings[0].message.split(": ")[1]]),
    [[1, "it did not answer in time"], [1, "the sending was stopped"], [
      1,
      "the connection failed",
    ]],
  );
});

Deno.test("a bad URL or secret is refused without being quoted", () => {
  using scratch = withLogs([]);
  const refusal = (fault) => ({ message }) => fault.test(message) && !/unguessable/.test(message);
  for (const url of ["unguessable", "file:///unguessable", "https://[unguessable"]) {
    assert.throws(() => webhookIn(scratch, url), refusal(/not a valid URL/));
  }
  const secret = "whsec_!unguessable";
  assert.throws(() => webhookIn(scratch, "https://a.invalid", { secret }), refusal(/not base64/));
});
