/** A conversation with a program, a server or a function, which is asked once for each turn. */

import type { Json, JsonObject } from "../../base/json/value.ts";
import type { ScriptMessage } from "../../core/engine/case.ts";
import { replyOf, Turns } from "../../core/records/turns.ts";
import { whyUnfinished } from "../../core/results/trial.ts";
import { TranscriptError } from "../../core/transcripts/transcript.ts";
import { unsentFollowUps } from "./_model.ts";
import { openingOf } from "./_prompt.ts";
import { CallFailure } from "./target.ts";
import type { Asking, NextRequest, Target, Task, Variables } from "./target.ts";

/** What an agent is given besides the task. */
export interface Question {
  /** The conversation so far, if the case is one. */
  readonly messages?: readonly ScriptMessage[];
  /** The variables that lead its traffic to a cassette. */
  readonly env?: Variables;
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
      const turns = new Turns(task.input);
      const stepAt =
        (messages: readonly ScriptMessage[], turn: number): NextRequest => async (signal) => {
          const asked: Asking<Json> = (signal, env) =>
            ask(task, { messages: isConversation ? messages : undefined, env }, signal);
          const answer = await (wiring ? wiring.connected(asked, signal) : asked(signal));
          await wiring?.tape.endTurn();
          const said = { told: isConversation ? messages.slice(turn && -1) : undefined, answer };
          wiring?.said.push(said);
          const { record, last } = readingTraffic(() => turns.add(said, wiring?.tape.heard));
          const left = follow_ups.slice(turn);
          const { transcript, error = transcript?.error } = last?.recorded ?? {};
          if (!last || left.length === 0 || error !== undefined) return { record };
          const obstacle = whyUnfinished(transcript?.stop);
          if (obstacle) {
            return { record: { ...record as JsonObject, error: unsentFollowUps(obstacle, left) } };
          }
          const added: ScriptMessage[] = [
            { role: "assistant", content: replyOf(last) },
            { role: "user", content: left[0] },
          ];
          return { record, next: stepAt([...messages, ...added], turn + 1) };
        };
      return stepAt(openingOf(task), 0);
    },
  };
}

function readingTraffic<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof TranscriptError)) throw error;
    throw new CallFailure(`the model's response is unreadable: ${error.message}`);
  }
}
