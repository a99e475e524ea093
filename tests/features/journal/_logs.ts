/** Run logs for tests, judged by the real harness. */

import { DEFAULT_HARNESS, harnessChecks } from "../../../lib/core/engine/harness.ts";
import { Session } from "../../../lib/core/engine/session.ts";
import { encodeRunLog } from "../../../lib/features/journal/run_log.ts";
import { project } from "../../support/cli.ts";

const UNDER_HARNESS = {
  contract: { preamble: harnessChecks(DEFAULT_HARNESS), checks: [] },
  place: () => undefined,
};

let made = 0;

/** A run that passed with confidence, but for `changes`. Each begins a second after the last. */
export function runLog({ harness = true, ...changes } = {}) {
  const started_at = new Date(Date.UTC(2026, 0, 5, 9, 0, ++made)).toISOString();
  const log = {
    run_id: `${started_at.replace(/[-:.]/g, "")}-${String(made).padStart(12, "0")}`,
    suite: "quiz",
    case: "capital",
    trial: 1,
    started_at,
    model: "small",
    input: "What is the capital of Australia?",
    actual: { result: "Canberra", confidence: 0.9 },
    metrics: { latency_ms: 100 },
    ...changes,
  };
  const outcomes = harness
    ? new Session().open({ budgets: [], scores: [] }, {}, { validate: true }).judgeTrial(
      UNDER_HARNESS,
      log,
    ).validations
    : [{ rule: "contains", severity: "error", passed: false, message: "a text is missing" }];
  const unmet = outcomes.filter(({ passed }) => !passed);
  const reasons = unmet.filter((one) => one.severity === "error" || one.rule.endsWith("threshold"));
  const failed = unmet.some(({ severity }) => severity === "error");
  return {
    status: log.error ? "errored" : failed ? "failed" : "passed",
    routed_to_human: reasons.length > 0,
    routing_reasons: reasons.map(({ rule, message }) => `${rule}: ${message}`),
    validations: outcomes,
    ...log,
  };
}

/** A run that is routed for its low confidence. */
export function doubtful(result = "Sydney", changes = {}) {
  return runLog({ actual: { result, confidence: 0.4 }, ...changes });
}

/** A call that succeeded, but for `changes`. */
export function call(name, args = {}, changes = {}) {
  return { name, args, failed: false, thread: 0, ...changes };
}

/** A request to a shop, which succeeded. */
export function request(method, path, body = null) {
  return { method, url: `https://shop.example${path}`, body, status: 200 };
}

/** A doubtful run that says "Refunded." after these calls. */
export const acting = (...tool_calls) => doubtful("Refunded.", { tool_calls });

/** A scratch project whose `logs` folder holds `logs`. */
export function withLogs(logs, files = {}) {
  const stored = logs.map((log) => [`logs/${log.run_id}.json`, encodeRunLog(log)]);
  return project({ "logs/.gitignore": "*\n", ...Object.fromEntries(stored), ...files });
}
