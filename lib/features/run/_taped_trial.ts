/** One trial with its cassette: how the agent is wired to it, and what follows from the traffic. */

import { jsonEquals } from "../../base/json/equals.ts";
import type { Json } from "../../base/json/value.ts";
import type { Pattern } from "../../base/regex/pattern.ts";
import { listed } from "../../base/text/wording.ts";
import { isSecurity } from "../../core/assertions/check.ts";
import { concealments } from "../../core/engine/contract.ts";
import type { Explained } from "../../core/engine/explain.ts";
import { environment } from "../../core/io/permissions.ts";
import { LOOPBACK } from "../../core/io/serve.ts";
import type { Trial } from "../../core/results/trial.ts";
import { maskCredentials } from "../../core/secrets/mask.ts";
import { laidOut, type Masked, ours } from "../../core/secrets/masked.ts";
import { Redactor } from "../../core/secrets/redactor.ts";
import { isNamedLikeASecret } from "../../core/secrets/variables.ts";
import {
  HEADER_VARIABLES,
  KEY_VARIABLES,
  PLACEHOLDER_KEY,
  REQUIRED_KEYS,
} from "../cassettes/apis.ts";
import type { Cassette, Take } from "../cassettes/file.ts";
import { isFailure } from "../cassettes/http.ts";
import { comparable, requestDiff } from "../cassettes/matching.ts";
import type { CassetteServer } from "../cassettes/server.ts";
import { type Heard, type Miss, Tape } from "../cassettes/tape.ts";
import type { Ending, NonAnswer } from "./_attempts.ts";
import type { Connection } from "./_connect.ts";
import { statusFailure } from "./_exchange.ts";
import type { Job } from "./_job.ts";
import { digest } from "./_resume.ts";
import { trafficTranscript } from "./_traffic.ts";
import type { CassetteMode } from "./options.ts";
import { CallFailure, type Wiring } from "./target.ts";

export interface TapeSetting {
  readonly mode: Exclude<CassetteMode, "off">;
  readonly ignore: readonly Pattern[];
  readonly file: string;
  readonly before?: Masked<Cassette>;
  /** Asked before each live request. */
  mayPay(): boolean;
  readonly limitsCost: boolean;
  readonly server: CassetteServer;
  /** How to run this case in another mode. */
  command(mode: CassetteMode): string;
}

const MISSES: Record<Miss["kind"], string> = {
  unrecorded: "the agent made a request that is not in its cassette",
  repeated: "the agent made a request more often than its cassette has it",
  not_made: "the agent did not make a request that is in its cassette",
};

export class TapedTrial implements Wiring {
  readonly tape: Tape;
  readonly #job: Job;
  readonly #connection: Connection;
  readonly #setting: TapeSetting;
  readonly #before?: Masked<Take>;
  #env?: Record<string, string>;

  constructor(job: Job, connection: Connection, setting: TapeSetting) {
    const { mode, ignore, before, mayPay, limitsCost } = setting;
    this.#job = job;
    this.#connection = connection;
    this.#setting = setting;
    this.#before = before?.takes.find(({ model, trial }) =>
      model === job.model && trial === job.trial
    );
    this.tape = new Tape({
      recorded: mode === "record" ? [] : this.#before?.exchanges ?? [],
      ignore,
      keys: [...connection.keys, PLACEHOLDER_KEY],
      mayForward: mode === "replay" ? undefined : mayPay,
      oneAtATime: limitsCost,
    });
  }

  async env(): Promise<Record<string, string>> {
    const { settings, inherited } = this.#connection;
    const valueOf = (name: string) => settings(name) ?? environment(name);
    const exempt = [valueOf("NO_PROXY") ?? valueOf("no_proxy") ?? [], LOOPBACK].flat().join();
    // The agent's tools really run, so a secret that is set stays. A cassette may not set `PATH`.
    const lacking = (this.#before?.variables ?? [])
      .filter((name) => isNamedLikeASecret(name) && !inherited.has(name));
    const placeholders = [
      ...[...REQUIRED_KEYS, ...KEY_VARIABLES.filter(valueOf), ...lacking].map((
        name,
      ) => [name, PLACEHOLDER_KEY]),
      ...HEADER_VARIABLES.filter(valueOf).map((name) => [name, ""]),
      // That SDK would send the whole conversation to OpenAI as a trace, whatever its key.
      ["OPENAI_AGENTS_DISABLE_TRACING", "1"],
    ];
    return this.#env ??= {
      ...await this.#setting.server.insert(this.tape),
      ...!/^\*,/.test(exempt) && { NO_PROXY: exempt, no_proxy: exempt },
      ...this.#setting.mode === "replay" && Object.fromEntries(placeholders),
    };
  }

  /** Why there is nothing to replay, if there is not. The agent is then not run at all. */
  get absence(): NonAnswer | undefined {
    const { mode, before } = this.#setting;
    if (mode !== "replay") return undefined;
    if (this.#before?.leaked) {
      const message = `the trial broke ${
        listed(this.#before.leaked, "and")
      } when it was recorded, so its traffic was not kept`;
      return this.#nonAnswer("leaked", message);
    }
    if (this.#before) return undefined;
    const { model, trial } = this.#job;
    const lacking = before?.takes.some((take) => take.model === model)
      ? `trial ${trial}`
      : model ?? "a run that names no model";
    const message = before
      ? `the cassette has no recording of ${lacking}`
      : "the case has no cassette";
    return this.#nonAnswer("not_recorded", message);
  }

  /** Whether the traffic is to be written down. */
  get isKept(): boolean {
    return this.#setting.mode !== "replay";
  }

  /** Whether the trial is a replay, in whole or in part. */
  get isReplayed(): boolean {
    return this.#setting.mode === "replay" || this.tape.heard.some(({ replayed }) => replayed);
  }

  /** A record of the responses that were paid for in this run, if there were any. */
  get paidFor(): Json | undefined {
    const paid = this.tape.heard.filter(({ replayed, response }) =>
      !replayed && response && !isFailure(response)
    )
      .map((heard) => ({ ...heard, request: { ...heard.request, body: undefined } }));
    try {
      const transcript = trafficTranscript(paid);
      return transcript && { transcript };
    } catch (error) {
      if (!(error instanceof CallFailure)) throw error;
      return {};
    }
  }

  /** The outcome in the light of the traffic. A miss comes first, since it is why an agent fails. */
  explain(outcome: Ending): Ending {
    const { heard, miss, leftOver, mask } = this.tape;
    this.#connection.redactor.addKeys(mask.keys.filter((key) => key !== PLACEHOLDER_KEY));
    const waited = heard.reduce((sum, { replayed }) => sum + (replayed?.latency_ms ?? 0), 0);
    const timed = { ...outcome, replayedMs: waited };
    const missed = miss ??
      (this.#setting.mode === "replay" && !outcome.failure ? leftOver : undefined);
    if (missed) return { ...timed, nonAnswer: this.#missed(missed) };
    const faults = heard.flatMap((each) => faultIn(each) ?? []);
    const fatal = faults.find(({ consequence }) => consequence.fatal);
    if (fatal) {
      return { ...timed, failure: outcome.failure?.consequence.fatal ? outcome.failure : fatal };
    }
    if (faults.length === 0 || outcome.failure) return timed;
    const message = `the recording failed, and is not kept: ${faults[0].message}`;
    return { ...timed, nonAnswer: this.#nonAnswer("not_kept", message, this.#setting.mode) };
  }

  /**
   * The mask may hide just what would fail. So a trial that was given a masked response passes only
   * as the very trial that passed, under the same `contract`, when the response was whole.
   */
  distrust({ status, trial }: Explained, contract: string | undefined): NonAnswer | undefined {
    if (!this.tape.heard.some(({ replayed }) => replayed?.masked)) return undefined;
    const passed = this.#before!.passed_as;
    if (status === "passed" && passed && passed === this.#seal(trial, contract)) return undefined;
    const message = `a credential was masked in the model's response, and ${
      passed === undefined
        ? "the trial is not known to have passed with it"
        : "the trial or its checks are not as they were when it passed"
    }`;
    return this.#nonAnswer("masked", message, "record");
  }

  /** What to keep of a trial that was answered. */
  take(result: Explained, contract: string | undefined): Masked<Take> {
    const { status, trial: judged } = result;
    const { model, trial } = this.#job;
    const leaked = checksThatFoundLeaks(result);
    // What was only replayed is in the file already, and a mistyped pattern is not to wipe it.
    if (leaked.length > 0 && this.tape.heard.some(({ replayed }) => !replayed)) {
      return maskCredentials({ model, trial, leaked, exchanges: [] });
    }
    const exchanges = this.tape.exchanges(this.#before?.exchanges ?? []);
    const needsSeal = status === "passed" && exchanges.some(({ masked }) => masked);
    const passed_as = needsSeal ? this.#seal(judged, contract) : undefined;
    const sent = this.#variablesSent();
    const variables = sent.length > 0 ? sent : undefined;
    return { ...maskCredentials({ model, trial, passed_as, variables }), exchanges };
  }

  #variablesSent(): string[] {
    const sent = this.tape.heard.map(({ request: { path, body = null } }) => [path, body]);
    const holds = (keys: readonly string[]) =>
      !jsonEquals(new Redactor({ keys }).withoutKeys(sent), sent);
    const all = [...this.#connection.inherited];
    // Most traffic holds none, which one search tells.
    if (!holds(all.flatMap(([, keys]) => keys))) return [];
    return all.filter(([, keys]) => holds(keys)).map(([name]) => name).sort();
  }

  close(): void {
    this.tape.close();
    this.#setting.server.remove(this.tape);
  }

  #seal({ raw = null, replies = [], calls = [] }: Trial, contract?: string): string | undefined {
    // Cassettes hold these seals, so a call keeps the form that it had in the first of them.
    const made = calls.map(({ name, args, raw_args, result = null, failed }) => ({
      name,
      ...args !== undefined && { args },
      ...raw_args !== undefined && { raw_args },
      result,
      failed,
    }));
    const seen = this.tape.mask.value([raw, replies, made]);
    return contract && digest([contract, comparable(seen, this.#setting.ignore)]);
  }

  #missed({ kind, recorded, made }: Miss): NonAnswer {
    return {
      ...this.#nonAnswer(kind, MISSES[kind]),
      evidence(mask) {
        const [before, after] = [recorded, made].map((request) =>
          request && { ...maskCredentials(request), body: mask.value(request.body ?? null) }
        );
        const lines = laidOut(requestDiff, before, after);
        return lines.length === 0
          ? [{ label: ours`note`, text: ours`they differ only in masked text` }]
          : [
            { label: ours`diff`, lines },
            { label: ours`note`, text: ours`- is what was recorded, and + what was sent now` },
          ];
      },
    };
  }

  #nonAnswer(code: string, message: string, mode: CassetteMode = "update"): NonAnswer {
    const { file, command } = this.#setting;
    return {
      rule: "cassette",
      code,
      message,
      place: { file },
      help: `record it: ${command(mode)}`,
    };
  }
}

/** Not `no_secrets`: a cassette masks credentials whatever the contract. */
function checksThatFoundLeaks({ unforgivable, violations }: Explained): string[] {
  const leaks = violations.filter(({ check, violation }) =>
    unforgivable && isSecurity(check, violation) && !violation.undecidable &&
    concealments([check]).some(({ patterns, personal }) => patterns || personal)
  );
  return [...new Set(leaks.map(({ check }) => check.name))];
}

/** Why a live response is not to be kept. A plain 400 is kept, since it would come every time. */
function faultIn({ request: { api }, response, replayed }: Heard): CallFailure | undefined {
  if (!response) return new CallFailure("a response did not come, broke off, or was over 64 MB");
  if (replayed || !isFailure(response)) return undefined;
  const { status, body } = response;
  if (status < 300) return new CallFailure("a response was an error, or broke off");
  const failure = statusFailure(status, new Headers(), body, `check the agent's key for ${api}`);
  const { fatal, transient } = failure.consequence;
  return fatal || transient || status < 400 ? failure : undefined;
}
