/** A conversation with a program, a server or a function, which is asked once for each turn. */

import { field, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import type { ScriptMessage } from "../../core/engine/case.ts";
import { whyUnfinished } from "../../core/results/trial.ts";
import { type Answer, readRecord } from "./_answer.ts";
import { unsentFollowUps } from "./_model.ts";
import { textOf } from "./_output.ts";
import { openingOf } from "./_prompt.ts";
import { trafficTranscript } from "./_traffic.ts";
import { joinTurns, type Turn } from "./_turns.ts";
import type { NextRequest, Target, Task } from "./target.ts";

/** What an agent is given besides the task. */
export interface Question {
  /** The conversation so far, if the case is one. */
  readonly messages?: readonly ScriptMessage[];
  /** The variables that point its SDKs at a cassette. */
  readonly env?: Readonly<Record<string, string>>;
}

/** What is particular to one kind of agent. */
export interface AgentApi extends Omit<Target, "begin"> {
  /** Gives the record of one turn, or throws a `CallFailure`. */
  ask(task: Task, question: Question, signal: AbortSignal): Promise<Json>;
}

export function agentTarget({ ask, ...known }: AgentApi): Target {
  return {
    ...known,
    begin(task, wiring) {
      const { messages: given, follow_ups = [] } = task.script ?? {};
      const isConversation = given !== undefined || follow_ups.length > 0;
      const stepAt =
        (messages: readonly ScriptMessage[], earlier: Turn[]): NextRequest => async (signal) => {
          const question = {
            messages: isConversation ? messages : undefined,
            env: await wiring?.env(),
          };
          const own = await ask(task, question, signal);
          await wiring?.tape.endTurn();
          const told = messages.slice(earlier.length && -1);
          const given = readRecord(own);
          const traffic = wiring && isObject(own)
            ? trafficTranscript(wiring.tape.heard, {
              turn: earlier.length,
              told: told.flatMap(({ role, content }) => role === "user" ? content : []),
              output: typeof given === "object" ? replyOf(given) : undefined,
            })
            : undefined;
          const isReported = (field(own, "transcript") ?? field(own, "tool_calls")) != null;
          const record = traffic && !isReported
            ? { ...own as JsonObject, transcript: traffic }
            : own;
          const answer = record === own ? given : readRecord(record);
          if (typeof answer !== "object" || !(isConversation || (traffic && isReported))) {
            return { record };
          }
          const turns = [...earlier, {
            told,
            answer,
            traffic,
            isReported,
            isHeard: Boolean(wiring),
          }];
          const whole = joinTurns(turns);
          const left = follow_ups.slice(earlier.length);
          const { transcript, error = transcript?.error } = answer.recorded;
          if (left.length === 0 || error !== undefined) return { record: whole };
          const obstacle = whyUnfinished(transcript?.stop);
          if (obstacle) return { record: { ...whole, error: unsentFollowUps(obstacle, left) } };
          const said: ScriptMessage[] = [
            { role: "assistant", content: replyOf(answer) },
            { role: "user", content: left[0] },
          ];
          return { record: whole, next: stepAt([...messages, ...said], turns) };
        };
      return stepAt(openingOf(task), []);
    },
  };
}

function replyOf({ recorded: { actual, transcript } }: Answer): string {
  return textOf(actual === undefined ? transcript?.text ?? "" : actual);
}
