/** One trial with its cassette: how the agent is wired to it, and what follows from the traffic. */

import { stringify, type Writable } from "../../base/json/stringify.ts";
import { someText } from "../../base/json/texts.ts";
import { field, type Json } from "../../base/json/value.ts";
import type { Pattern } from "../../base/regex/pattern.ts";
import { kindOf } from "../../core/cassettes/cassette.ts";
import type { Cassette, Said, Take, TapedExchange } from "../../core/cassettes/cassette.ts";
import { trafficTranscript } from "../../core/cassettes/conversation.ts";
import { Substitution } from "../../core/cassettes/substitution.ts";
import type { Explained } from "../../core/engine/explain.ts";
import { textsOf } from "../../core/engine/trial.ts";
import { orWaive } from "../../core/engine/waivers.ts";
import { PATH_SEPARATOR } from "../../core/io/paths.ts";
import { foldersAround, type Pair } from "../../core/io/places.ts";
import { whyNotKept } from "../../core/records/takes.ts";
import type { Trial } from "../../core/results/trial.ts";
import { type Masked, vouchedFor } from "../../core/secrets/masked.ts";
import { sentText } from "../../core/traffic/exchange.ts";
import { TranscriptError } from "../../core/transcripts/transcript.ts";
import { isPaid, wasSent } from "../replay/attempt.ts";
import { Given, keyOfEntry, unusedEntry } from "../replay/given.ts";
import { isFailure } from "../replay/http.ts";
import { PLACEHOLDER_KEY } from "../replay/keys.ts";
import { Line, type LineSetting } from "../replay/line.ts";
import { comparable } from "../replay/matching.ts";
import type { Shared } from "../replay/shared.ts";
import { likeBefore } from "../replay/steady.ts";
import { type Miss, Tape } from "../replay/tape.ts";
import { pathEntryOf, TOOLS_URL } from "../replay/tools.ts";
import type { Ending, NonAnswer } from "./_attempts.ts";
import type { Connection } from "./_connect.ts";
import { faultIn, setbackIn } from "./_faults.ts";
import type { Job } from "./_job.ts";
import type { Judged } from "./_judged.ts";
import { describeMiss } from "./_misses.ts";
import { digest } from "./_resume.ts";
import { type Noted, Surroundings } from "./_surroundings.ts";
import { takeOf } from "./_take.ts";
import type { CassettePlan } from "./_target_plan.ts";
import type { CassetteMode } from "./options.ts";
import { type Asking, CallFailure, type Variables, type Wiring } from "./target.ts";

export interface TapeSetting extends LineSetting {
  /** Absent if the traffic is only heard, and neither replayed nor kept. */
  readonly mode?: CassettePlan["mode"];
  readonly ignore: readonly Pattern[];
  readonly file?: string;
  readonly before?: Masked<Cassette>;
  readonly shared?: Shared;
  /** What the suite's cassettes note between them. */
  readonly noted: Noted;
  /** Where the agent runs, if there is one. */
  readonly cwd?: string;
  /** The answers that the case has from the suite's defaults. */
  readonly inherited: ReadonlySet<unknown>;
  /** Asked before each live request to a model. */
  mayPay(): boolean;
  readonly limitsCost: boolean;
  /** How to run this case in another mode. */
  command(mode: CassetteMode): string;
}

/** The verdict is known at a miss. An agent gets this long to tidy up, since it may go on asking for ever. */
const AFTER_MISS_MS = 3000;

export class TapedTrial implements Wiring {
  readonly tape: Tape;
  readonly said: Said[] = [];
  readonly given: Given;
  readonly #job: Job;
  /** What the case tells the agent, as text. */
  readonly #task: string;
  readonly #connection: Connection;
  readonly #setting: TapeSetting;
  readonly #before?: Masked<Take>;
  readonly #surroundings: Surroundings;
  readonly #stopped = new AbortController();
  #afterMiss?: ReturnType<typeof setTimeout>;
  #line?: Line;

  constructor(job: Job, connection: Connection, setting: TapeSetting) {
    const { mode, ignore, before, shared, noted, mayPay, limitsCost } = setting;
    this.#job = job;
    this.#task = stringify([job.input, job.script] as Writable);
    this.#connection = connection;
    this.#setting = setting;
    this.#before = before?.takes.find(({ model, trial }) =>
      model === job.model && trial === job.trial
    );
    this.#surroundings = new Surroundings(connection, this.#before, noted);
    this.given = new Given(job.script);
    const all = mode === "record" ? [] : this.#before?.exchanges ?? [];
    const isWhole = ({ response: { file } }: TapedExchange) => !file || shared!.hasBody(file);
    this.tape = new Tape({
      recorded: all.filter((each) => isWhole(each) && (mode === "replay" || !isDueAgain(each))),
      places: new Substitution([...this.#folders(false), ...this.#surroundings.movedAddresses]),
      ignore,
      keys: [...connection.keys, PLACEHOLDER_KEY],
      given: this.given,
      task: this.#task,
      onMiss: () => this.#afterMiss = setTimeout(() => this.#stopped.abort(), AFTER_MISS_MS),
      shared,
      mayPay: mode === "replay" ? undefined : mayPay,
      oneAtATime: limitsCost,
    });
  }

  connected<T>(ask: Asking<T>, signal: AbortSignal): Promise<T> {
    const { signal: own } = this.#stopped;
    signal.addEventListener("abort", () => this.#stopped.abort());
    return new Promise((resolve, reject) => {
      own.addEventListener("abort", () => reject(new CallFailure("the agent was stopped")));
      this.#connect((variables) => ask(own, variables)).then(resolve, reject);
    });
  }

  async #connect<T>(ask: (variables: Variables) => Promise<T>): Promise<T> {
    if (this.#stopped.signal.aborted) throw new CallFailure("the agent was stopped");
    const [{ mode }, isProgram] = [this.#setting, this.#connection.provider === "command"];
    const client = this.#line ??= new Line(this.tape, this.#setting);
    const own = await client.variables(this.#surroundings.gateways(mode === "replay"), isProgram);
    const variables = { ...this.#surroundings.variables(mode), ...own };
    if (isProgram) {
      const path = [this.#connection.variables.PATH ?? [], pathEntryOf(own[TOOLS_URL])].flat();
      return await ask({ ...variables, ...path.length > 1 && { PATH: path.join(PATH_SEPARATOR) } });
    }
    const { withinTrial } = await import("../replay/in_process.ts");
    return await withinTrial({ client, toolsAddress: own[TOOLS_URL] }, () => ask(variables));
  }

  /** Why there is nothing to replay, if there is not. The agent is then not run at all. */
  get absence(): NonAnswer | undefined {
    const { mode, before } = this.#setting;
    if (mode !== "replay") return undefined;
    if (this.#before?.leaked) {
      return this.#nonAnswer("leaked", whyNotKept(this.#before.leaked));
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
    return this.#setting.mode === "record" || this.#setting.mode === "update";
  }

  /** Whether the trial is a replay, in whole or in part. */
  get isReplayed(): boolean {
    return this.#setting.mode === "replay" ||
      this.tape.heard.some(({ replayed, isShared }) => replayed && !isShared);
  }

  get isWhollyReplayed(): boolean {
    return this.isReplayed && !this.tape.heard.some(wasSent);
  }

  /** A record of the responses that were paid for in this run, if there were any. */
  get paidFor(): Json | undefined {
    const paid = this.tape.heard
      .filter(wasSent).filter(({ kind, response }) =>
        kind === "model" && response && !isFailure(response)
      )
      // Only the tokens count, and a long history takes time to read.
      .map(({ request, response }) => ({
        request: { ...request, body: { model: field(request.body, "model") ?? "", messages: [] } },
        response,
      }));
    try {
      const transcript = trafficTranscript(paid);
      return transcript && { transcript };
    } catch (error) {
      if (!(error instanceof TranscriptError)) throw error;
      return {};
    }
  }

  /** The outcome in the light of the traffic. A miss comes first, since it is why an agent fails. */
  explain(outcome: Ending): Ending {
    const { heard, miss, mask } = this.tape;
    const { mode } = this.#setting;
    this.#connection.redactor.addKeys(mask.keys.filter((key) => key !== PLACEHOLDER_KEY));
    const waited = heard.reduce((sum, { replayed }) => sum + (replayed?.latency_ms ?? 0), 0);
    const timed = { ...outcome, replayedMs: waited };
    if (miss) return { ...timed, nonAnswer: this.#missed(miss) };
    const faults = heard.flatMap((each) => faultIn(each) ?? []);
    const fatal = faults.find(({ consequence }) => consequence.fatal);
    if (fatal) {
      return { ...timed, failure: outcome.failure?.consequence.fatal ? outcome.failure : fatal };
    }
    if (this.#hasExpired) {
      return { ...timed, nonAnswer: this.#nonAnswer("expired", EXPIRED, "record") };
    }
    // The proxy's own answer hides the cause from the agent.
    const isUnreached = this.#line && heard.some(({ response, ended }) => !response && ended);
    if (outcome.failure && !isUnreached) return timed;
    if (faults.length > 0 && mode) {
      const message = `the recording failed, and is not kept: ${faults[0].message}`;
      return { ...timed, nonAnswer: this.#nonAnswer("not_kept", message, mode) };
    }
    if (outcome.failure) return timed;
    const leftOver = mode === "replay" ? this.tape.leftOver : undefined;
    const nonAnswer = this.#unheard ?? (leftOver && this.#missed(leftOver)) ?? this.#unused ??
      this.#setback;
    return { ...timed, nonAnswer };
  }

  /** A request that goes on from a replayed response needs the server to have kept that response. */
  get #hasExpired(): boolean {
    return this.isReplayed &&
      this.tape.heard.some(({ request: { body }, response, replayed }) =>
        !replayed && [400, 404].includes(response?.status ?? 0) &&
        (field(body, "previous_response_id") ?? field(body, "previous_interaction_id")) != null
      );
  }

  get #unheard(): NonAnswer | undefined {
    const isHeard = this.tape.heard.some(({ kind }) => kind === "model");
    if (isHeard || this.#job.subject.contract.waivers?.includes("no_traffic")) return undefined;
    return {
      ...this.#nonAnswer(
        "no_traffic",
        "no request to a model was seen, so the agent may have gone round the proxy",
      ),
      help: orWaive("docs/cassettes.md lists the clients that need a setting", "no_traffic"),
    };
  }

  /** A model is given its results by `run` itself, and need not call every tool. */
  get #unused(): NonAnswer | undefined {
    const { http_results = [], tool_results = [] } = this.#job.script ?? {};
    const entry = [...http_results, ...this.#line ? tool_results : []]
      .find((each) => !this.given.used.has(each) && !this.#setting.inherited.has(each));
    return entry && { ...unusedEntry(entry), place: this.#job.subject.place([keyOfEntry(entry)]) };
  }

  get #setback(): NonAnswer | undefined {
    const setback = this.isKept ? setbackIn(this.tape, this.#before?.exchanges ?? []) : undefined;
    return setback === undefined ? undefined : {
      ...this.#nonAnswer("not_kept", `${setback}, so the earlier recording stays`),
      help: "record it again later; if the failure is meant, delete the cassette first",
    };
  }

  /**
   * The mask may hide just what would fail. So a trial that was given a masked response passes only
   * if it passed when the response was whole and, where the checks can see the mask, only as that very
   * trial under the same `contract`.
   */
  distrust({ status, trial }: Explained, contract: string | undefined): NonAnswer | undefined {
    const masked = this.tape.heard.filter(({ replayed }) => replayed?.masked);
    if (masked.length === 0) return undefined;
    const passed = this.#before?.passed_as;
    const isSeen = masked.some(isPaid) ||
      someText(textsOf({ ...trial, requests: [] }), (text) => text.includes(PLACEHOLDER_KEY));
    if (passed && (!isSeen || (status === "passed" && passed === this.#seal(trial, contract)))) {
      return undefined;
    }
    const message = `a credential was masked in a response, and ${
      passed === undefined
        ? "the trial is not known to have passed with it"
        : "the trial or its checks are not as they were when it passed"
    }`;
    return !isSeen && status !== "passed"
      ? undefined
      : this.#nonAnswer("masked", message, "record");
  }

  /** What to keep of a trial that was answered. */
  take(judged: Judged): Masked<Take> {
    const [{ tape, said }, { shared, ignore }] = [this, this.#setting];
    const take = takeOf(judged, {
      job: this.#job,
      tape,
      said,
      shared: shared!,
      folders: this.#folders(true),
      noted: this.#line ? this.#surroundings.notedFor(tape) : {},
    });
    const { result: { status, trial }, contract } = judged;
    const needsSeal = status === "passed" && take.exchanges.some(({ masked }) => masked);
    const passed_as = needsSeal ? this.#seal(trial, contract) ?? "unsealed" : undefined;
    // A replay says nothing new of how long the agent takes.
    const metrics = (this.isWhollyReplayed && this.#before?.record?.metrics) ||
      take.record!.metrics;
    const record = { ...take.record, metrics };
    return vouchedFor(likeBefore({ ...take, record, passed_as }, this.#before, ignore));
  }

  close(): void {
    clearTimeout(this.#afterMiss);
    this.tape.close();
    this.#line?.close();
  }

  /** A folder that the case itself names is the same on every machine. */
  #folders(isOurs: boolean): Pair[] {
    const [{ cwd }, { stateFolder: state }, task] = [this.#setting, this.#job, this.#task];
    const all = cwd === undefined ? [] : foldersAround(cwd, { state, isOurs });
    return all.filter(([, path]) => !isOurs || !task.includes(path));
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

  #missed(miss: Miss): NonAnswer {
    const { message, ...details } = describeMiss(miss);
    return { ...this.#nonAnswer(miss.kind, message), ...details };
  }

  #nonAnswer(code: string, message: string, mode: CassetteMode = "update"): NonAnswer {
    const { file, command } = this.#setting;
    return {
      rule: "cassette",
      code,
      message,
      place: file === undefined ? undefined : { file },
      help: `record it: ${command(mode)}`,
    };
  }
}

const EXPIRED = "the server no longer has a recorded response that the agent goes on from";

/** `update` asks again where a model refused, and for a token, since the recorded one is masked. */
function isDueAgain({ request, response, masked, given }: TapedExchange): boolean {
  if (given) return false;
  if (kindOf(request) === "model") return isFailure(response);
  return Boolean(masked) && kindOf(request) === "http" &&
    /(^|["&])(access_?|id_?)?token("|=)/i.test(sentText(response));
}
