/** What a trial's traffic says of how it ended: whether it is an answer, and if not, why not. */

import { field } from "../../base/json/value.ts";
import { orWaive } from "../../core/engine/waivers.ts";
import { recordOfTake } from "../../core/records/takes.ts";
import { isPaid, wasSent } from "../replay/attempt.ts";
import { keyOfEntry, unusedEntry } from "../replay/given.ts";
import type { Miss } from "../replay/playlist.ts";
import type { Ending, NonAnswer } from "./_attempts.ts";
import { faultIn, setbackIn } from "./_faults.ts";
import { describeMiss } from "./_misses.ts";
import type { TapedTrial } from "./_taped_trial.ts";

/** The ending of a replay that has no traffic to run the agent on. */
export function endingWithoutRun(taped: TapedTrial): Ending | undefined {
  if (taped.canRun) return undefined;
  const { before, setting: { cassette }, job: { model, trial } } = taped;
  // What leaked is masked, so the stored answer is judged, as `check` would judge it.
  if (before) {
    const record = recordOfTake(before, taped.places);
    return { record, hidden: before.hidden ?? "leak", latencyMs: 0 };
  }
  const lacking = cassette?.takes.some((take) => take.model === model)
    ? `trial ${trial}`
    : model ?? "a run that names no model";
  const message = cassette
    ? `the cassette has no recording of ${lacking}`
    : "the case has no cassette";
  return { nonAnswer: taped.nonAnswer("not_recorded", message), latencyMs: 0 };
}

/** The ending in the light of the traffic. A miss comes first, since it is why an agent fails. */
export function withTraffic(ending: Ending, taped: TapedTrial): Ending {
  const { tape, setting: { mode } } = taped;
  const { heard, miss } = tape;
  const waited = heard.reduce((sum, { replayed }) => sum + (replayed?.latency_ms ?? 0), 0);
  const timed = { ...ending, replayedMs: waited };
  if (miss) return { ...timed, nonAnswer: missed(miss, taped) };
  const faults = heard.flatMap((each) => faultIn(each) ?? []);
  const fatal = faults.find(({ consequence }) => consequence.fatal);
  if (fatal) {
    return { ...timed, failure: ending.failure?.consequence.fatal ? ending.failure : fatal };
  }
  const expiry = expiryIn(taped);
  if (expiry) return { ...timed, nonAnswer: taped.nonAnswer("expired", expiry, "record") };
  // The proxy's own answer hides the cause from the agent.
  const isUnreached = taped.isConnected && heard.some(({ response, ended }) => !response && ended);
  if (ending.failure && !isUnreached) return timed;
  if (faults.length > 0 && mode) {
    const message = `the recording failed, and is not kept: ${faults[0].message}`;
    return { ...timed, nonAnswer: taped.nonAnswer("not_kept", message, mode) };
  }
  if (ending.failure) return timed;
  const leftOver = mode === "replay" ? tape.leftOver : undefined;
  const nonAnswer = unheard(taped) ?? (leftOver && missed(leftOver, taped)) ?? unused(taped) ??
    setback(taped);
  return { ...timed, nonAnswer };
}

/** Why a live request cannot go on from what was replayed before it, if it cannot. */
function expiryIn({ isReplayed, tape }: TapedTrial): string | undefined {
  if (tape.lacksRealId) return "a new request holds an id or a token that the cassette has made up";
  if (tape.outdated) return tape.outdated;
  const lacksLogin = tape.maskedReplays.length > 0;
  for (const attempt of isReplayed ? tape.heard.filter(wasSent) : []) {
    const { request: { body }, response: { status = 0 } = {} } = attempt;
    const previous = field(body, "previous_response_id") ?? field(body, "previous_interaction_id");
    if (isPaid(attempt) && previous != null && [400, 404].includes(status)) {
      return "the server does not know the recorded response that the agent goes on from";
    }
    // The agent may have encoded its token, or signed with it.
    if (!isPaid(attempt) && lacksLogin && status === 401) {
      return "a new request got a 401, and the login that was replayed is not the real one";
    }
  }
}

function missed(miss: Miss, taped: TapedTrial): NonAnswer {
  const { message, ...details } = describeMiss(miss);
  return { ...taped.nonAnswer(miss.kind, message), ...details };
}

function unheard(taped: TapedTrial): NonAnswer | undefined {
  const isHeard = taped.tape.heard.some(({ kind }) => kind === "model");
  if (isHeard || taped.job.subject.contract.waivers?.includes("no_traffic")) return undefined;
  const message = "no request to a model was seen, so the agent may have gone round the proxy";
  return {
    ...taped.nonAnswer("no_traffic", message),
    help: orWaive("docs/cassettes.md lists the clients that need a setting", "no_traffic"),
  };
}

/** A model is given its results by `run` itself, and need not call every tool. */
function unused({ job, given, setting, isConnected }: TapedTrial): NonAnswer | undefined {
  const { http_results = [], tool_results = [] } = job.script ?? {};
  const entry = [...http_results, ...isConnected ? tool_results : []]
    .find((each) => !given.used.has(each) && !setting.inherited.has(each));
  return entry && { ...unusedEntry(entry), place: job.subject.place([keyOfEntry(entry)]) };
}

function setback(taped: TapedTrial): NonAnswer | undefined {
  const failure = taped.isKept ? setbackIn(taped.tape, taped.before?.exchanges ?? []) : undefined;
  return failure === undefined ? undefined : {
    ...taped.nonAnswer("not_kept", `${failure}, so the earlier recording stays`),
    help: "record it again later; if the failure is meant, delete the cassette first",
  };
}
