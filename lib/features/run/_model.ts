/** A conversation with a model: each request, the results of its calls, and the follow-ups. */

import { tryParseJson } from "../../base/json/parse.ts";
import { textOf } from "../../base/json/stringify.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";
import { plural } from "../../base/text/wording.ts";
import type { Script } from "../../core/engine/case.ts";
import { readRecord } from "../../core/records/answer.ts";
import { whyUnfinished } from "../../core/results/trial.ts";
import { MODERATED } from "../../core/traffic/models.ts";
import { GIVEN_KEY, SAID_KEY } from "../../core/transcripts/transcript.ts";
import { resultFor } from "../replay/given.ts";
import type { Tape } from "../replay/tape.ts";
import { unlessModerated } from "./_exchange.ts";
import { openingOf, sendsInput } from "./_prompt.ts";
import { CallFailure, type NextRequest, type Reply, type Target } from "./target.ts";

export const MAX_STEPS = 20;

/** What a tool is said to have answered. */
export interface Answered {
  readonly content: string;
  readonly failed: boolean;
}

/** The part of every request that the suite sets. */
export interface ModelRequest {
  readonly model: string;
  readonly system?: string;
  readonly max_tokens?: number;
  readonly tools?: readonly JsonObject[];
  readonly params?: JsonObject;
}

/** What is particular to one provider. */
export interface ModelApi extends Pick<Target, "identity" | "secrets"> {
  /** Gives the text of a successful response. */
  post(messages: readonly Json[], signal: AbortSignal, tape?: Tape): Promise<string>;
  /** The model's message in a response, as it is to be sent back. */
  messageIn(body: Json): Json;
  /** The messages that answer the calls of a response, in their order. */
  answers(body: Json, results: readonly Answered[]): Json[];
}

export interface ModelSettings {
  readonly system?: string;
  readonly prompt?: string;
  readonly maxSteps?: number;
}

/** How far a conversation has come. */
interface State {
  /** What the next request says. */
  readonly messages: readonly Json[];
  /** The same, with whole responses in place of the model's messages. */
  readonly transcript: readonly Json[];
  readonly followUps: readonly string[];
  readonly steps: number;
}

export function modelTarget(api: ModelApi, settings: ModelSettings): Target {
  const { system, prompt, maxSteps = MAX_STEPS } = settings;
  return {
    identity: (prompt ?? settings.maxSteps) === undefined
      ? api.identity
      : [api.identity, prompt ?? null, maxSteps],
    secrets: api.secrets,
    repeatable: true,
    begin(task, wiring) {
      const { script = {} } = task;
      const stepAt = (state: State): NextRequest => async (signal): Promise<Reply> => {
        const text = await unlessModerated(api.post(state.messages, signal, wiring?.tape));
        const body = text === undefined ? MODERATED : tryParseJson(text);
        if (body === undefined) throw new CallFailure("the response is not JSON");
        // A case that says nothing more is recorded as its response alone.
        if (!task.script && prompt === undefined) return { record: { transcript: body } };
        const transcript = [...state.transcript, body];
        const turn = nextTurn(api, script, state, body);
        if (turn === undefined) return { record: { transcript } };
        if (typeof turn === "string") return { record: { transcript, error: turn } };
        if (state.steps >= maxSteps) {
          const error = `the model had not finished after ${
            plural(maxSteps, "request")
          } (max_steps)`;
          return { record: { transcript, error } };
        }
        const next = stepAt({
          messages: [...state.messages, api.messageIn(body), ...turn.said],
          transcript: [...transcript, ...turn.said],
          followUps: turn.followUps,
          steps: state.steps + 1,
        });
        return { record: { transcript }, next };
      };
      const messages = openingOf(task, prompt);
      // The words of a template are not the user's.
      const told = prompt !== undefined && sendsInput(task)
        ? [...messages.slice(0, -1), { ...messages.at(-1), [SAID_KEY]: [textOf(task.input)] }]
        : messages;
      const given = told.map((each) =>
        "tool_calls" in each ? { ...each, [GIVEN_KEY]: true } : each
      );
      const transcript = [...system ? [{ role: "system", content: system }] : [], ...given];
      return stepAt({ messages, transcript, followUps: script.follow_ups ?? [], steps: 1 });
    },
  };
}

/** What to say to a response; or why the conversation cannot go on; or nothing, at its end. */
function nextTurn(
  api: ModelApi,
  { tool_results }: Script,
  { followUps }: State,
  body: Json,
): { said: Json[]; followUps: readonly string[] } | string | undefined {
  const answer = readRecord({ transcript: body });
  const transcript = typeof answer === "string" ? undefined : answer.recorded.transcript;
  // The whole record is read later, and says what is wrong with it.
  if (!transcript || transcript.error !== undefined) return undefined;
  const { calls, stop } = transcript;
  const unfinished = whyUnfinished(stop);
  // A provider's own tools have their results already.
  const awaited = calls.filter(({ result }) => result === undefined);
  if (unfinished === undefined && awaited.length > 0 && tool_results) {
    const results = awaited.map((call) => resultFor(call, tool_results));
    const unanswered = awaited[results.indexOf(undefined)];
    if (!unanswered) {
      const answered = results.map((each) => ({
        content: textOf(each!.result),
        failed: each!.failed ?? false,
      }));
      return { said: api.answers(body, answered), followUps };
    }
    const args = unanswered.raw_args ?? textOf(unanswered.args ?? {});
    return `"tool_results" has no entry for ${unanswered.name} with ${args}`;
  }
  if (followUps.length === 0) return undefined;
  const obstacle = unfinished ??
    (awaited.length > 0 ? 'the model called a tool, and there are no "tool_results"' : undefined);
  if (obstacle) return unsentFollowUps(obstacle, followUps);
  return { said: [{ role: "user", content: followUps[0] }], followUps: followUps.slice(1) };
}

/** A conversation that ends early is an error, whatever its checks would make of it so far. */
export function unsentFollowUps(obstacle: string, followUps: readonly string[]): string {
  return `${obstacle}, so ${plural(followUps.length, "follow-up")} could not be sent`;
}
