import assert from "node:assert/strict";
import { parseSince, periodFor, startOf } from "../../../lib/features/journal/time.ts";
import { readHistory, renderHistory } from "../../../mod.ts";
import { ROOT } from "../../support/cli.ts";
import { doubtful, runLog, withLogs } from "./_logs.ts";

async function historyOf(logs, options = {}) {
  using scratch = withLogs(logs);
  return await readHistory({ logs: scratch.path("logs"), ...options });
}

Deno.test("the totals of the version 1 fixture", async () => {
  const history = await readHistory({ logs: `${ROOT}tests/fixtures/journal-v1` });
  assert.deepEqual(history.summary, {
    runs: 3,
    passed: 2,
    failed: 1,
    errored: 1,
    routed_to_human: 2,
    pass_rate: 2 / 3,
    handoff_rate: 2 / 3,
    latency_ms: { mean: 20433.333333333, p50: 900, p95: 60000, p99: 60000, max: 60000 },
    cost_usd: 0.3,
    runs_with_cost: 2,
    input_tokens: 160,
    output_tokens: 40,
  });
  assert.deepEqual(history.reviews, {
    items: 2,
    pending: 1,
    approved: 0,
    rejected: 1,
    corrected: 1,
  });
  assert.deepEqual(history.cases.map((one) => one.case), ["forecast", "capital", "sum"]);
  assert.deepEqual(history.trend.map(({ start, runs, cost_usd }) => [start, runs, cost_usd]), [
    ["2026-01-05T00:00:00.000Z", 2, 0.3],
    ["2026-01-07T00:00:00.000Z", 1, null],
  ]);
});

Deno.test("percentiles are by nearest rank, in every grouping", async () => {
  const logs = Array.from({ length: 100 }, (_, at) =>
    runLog({
      metrics: { latency_ms: 100 - at },
      model: at < 10 ? "large" : "small",
      started_at: new Date(Date.UTC(2026, 0, 5 + (at % 2), at % 5)).toISOString(),
    }));
  const { summary, models, trend } = await historyOf(logs);
  assert.deepEqual(summary.latency_ms, { mean: 50.5, p50: 50, p95: 95, p99: 99, max: 100 });
  assert.deepEqual(models.map((one) => [one.model, one.latency_ms.p50]), [["small", 45], [
    "large",
    95,
  ]]);
  assert.deepEqual(trend.map(({ latency_ms }) => latency_ms.p50), [50, 49]);
});

Deno.test("a rule counts once in a run, and apart for each severity", async () => {
  const outcome = (severity, passed) => ({ rule: "contains", severity, passed, message: "" });
  const { rules } = await historyOf([
    runLog({ validations: [true, false, false].map((passed) => outcome("error", passed)) }),
    runLog({ validations: [outcome("error", true), outcome("warning", true)] }),
  ]);
  assert.deepEqual(rules.map(({ severity, runs, failed }) => [severity, runs, failed]), [
    ["error", 2, 1],
    ["warning", 1, 0],
  ]);
});

Deno.test("since is inclusive, applies to reviews too, and may not leave nothing", async () => {
  const logs = [
    doubtful("old", { started_at: "2026-01-01T23:59:59.999Z" }),
    runLog({ started_at: "2026-01-02T00:00:00.000Z" }),
  ];
  const { summary, reviews, since } = await historyOf(logs, { since: "2026-01-02" });
  assert.deepEqual([summary.runs, reviews.items, since], [1, 0, "2026-01-02T00:00:00.000Z"]);
  await assert.rejects(historyOf(logs, { since: "2026-02-01" }), /the latest began at 2026-01-02/);
  await assert.rejects(historyOf([]), /there are no run logs/);
});

Deno.test("since is a date, a time or an age", () => {
  const now = new Date("2026-03-10T12:00:00Z");
  for (
    const [written, time] of Object.entries({
      "30m": "2026-03-10T11:30Z",
      "12h": "2026-03-10T00:00Z",
      "7d": "2026-03-03T12:00Z",
      "1w": "2026-03-03T12:00Z",
      "2026-02-28": "2026-02-28T00:00Z",
      "2026-02-28 09:15": "2026-02-28T09:15Z",
      "2026-03-01T00:30:00+02:00": "2026-02-28T22:30Z",
    })
  ) assert.deepEqual(parseSince(written, now), new Date(time));
  for (const written of ["7", "-1d", "1y", "2026-02-30", "2026-13-01", "03/04/2026", "today", ""]) {
    assert.throws(() => parseSince(written, now), /neither a date nor an age/);
  }
});

Deno.test("the trend's period suits the time spanned, and weeks begin on Monday", () => {
  const periods = ["01-01T20:00", "01-20T00:00", "04-01T00:00", "12-01T00:00"]
    .map((last) => periodFor("2026-01-01T00:00Z", `2026-${last}Z`));
  assert.deepEqual(periods, ["hour", "day", "week", "month"]);
  assert.deepEqual(
    periods.map((period) => startOf(period, "2026-01-04T09:30Z").slice(0, 16)),
    ["2026-01-04T09:00", "2026-01-04T00:00", "2025-12-29T00:00", "2026-01-01T00:00"],
  );
});

Deno.test("names stay text in each format, and a long table says what it leaves out", async () => {
  const odd = doubtful("x", { case: "::error::a|<b>\x1b[2J" });
  const history = await historyOf([
    odd,
    ...Array.from({ length: 44 }, (_, n) => runLog({ case: `c${n}` })),
  ]);
  const text = await renderHistory(history);
  assert.ok(text.includes("\n\\u003a:error::a|<b>\\u001b[2J "));
  assert.match(text, /\n5 more cases not listed/);
  assert.doesNotMatch(await renderHistory(history, "text", { verbose: true }), /not listed/);
  assert.ok((await renderHistory(history, "markdown")).includes("| `\\u003a:error::a\\u007c<b>"));
  assert.deepEqual(JSON.parse(await renderHistory(history, "json")), { version: 1, ...history });
});

Deno.test("several runs within an hour make a trend on the page", async () => {
  const at = (...times) =>
    historyOf(times.map((time) => runLog({ started_at: `2026-01-05T${time}.000Z` })));
  const points = async (history) =>
    Array.from(
      (await renderHistory(history, "html")).matchAll(/<title>([^<]*): passed/g),
      ([, name]) => name,
    );
  const minutes = await at("09:01:05", "09:01:40", "09:20:00", "09:45:10");
  assert.deepEqual(await points(minutes), ["09:01 UTC", "09:20 UTC", "09:45 UTC"]);
  assert.deepEqual([minutes.period, minutes.trend.length], ["hour", 1]);
  assert.deepEqual(await points(await at("09:00:01", "09:00:09")), [
    "09:00:01 UTC",
    "09:00:09 UTC",
  ]);
  assert.equal((await at("09:00:00", "11:00:00")).short_trend, undefined);
});
