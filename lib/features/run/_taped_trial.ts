/** One trial with its cassette, and how the agent is wired to it. */

import { stringify, type Writable } from "../../base/json/stringify.ts";
import { field, type Json } from "../../base/json/value.ts";
import type { Pattern } from "../../base/regex/pattern.ts";
import { kindOf } from "../../core/cassettes/cassette.ts";
import type { Cassette, Said, Take, TapedExchange } from "../../core/cassettes/cassette.ts";
import { trafficTranscript } from "../../core/cassettes/conversation.ts";
import { PLACEHOLDER_KEY } from "../../core/cassettes/stand_ins.ts";
import { Substitution } from "../../core/cassettes/substitution.ts";
import { PATH_SEPARATOR } from "../../core/io/paths.ts";
import { foldersAround, type Pair } from "../../core/io/places.ts";
import { type Masked, STAND_IN_END } from "../../core/secrets/masked.ts";
import type { SuiteFile } from "../../core/suite/suite.ts";
import { sentText } from "../../core/traffic/exchange.ts";
import { pathOf } from "../../core/traffic/models.ts";
import { TranscriptError } from "../../core/transcripts/transcript.ts";
import { stoppingJava } from "../proxy/trust.ts";
import { wasSent } from "../replay/attempt.ts";
import { Given } from "../replay/given.ts";
import { isFailure } from "../replay/http.ts";
import { Line, type LineSetting } from "../replay/line.ts";
import { LOGIN_PATH } from "../replay/sessions.ts";
import type { Shared } from "../replay/shared.ts";
import { Tape } from "../replay/tape.ts";
import { pathEntryOf, TOOLS_URL } from "../replay/tools.ts";
import type { NonAnswer } from "./_attempts.ts";
import type { Connection } from "./_connect.ts";
import type { Job } from "./_job.ts";
import { type Noted, Surroundings } from "./_surroundings.ts";
import type { CassettePlan } from "./_target_plan.ts";
import type { CassetteMode } from "./options.ts";
import { type Asking, CallFailure, type Variables, type Wiring } from "./target.ts";

export interface TapeSetting extends LineSetting {
  /** Absent if the traffic is only heard, and neither replayed nor kept. */
  readonly mode?: CassettePlan["mode"];
  readonly ignore: readonly Pattern[];
  readonly file?: string;
  readonly cassette?: Masked<Cassette>;
  readonly shared?: Shared;
  /** What the suite's cassettes note between them. */
  readonly noted: Noted;
  /** Where the agent runs, if there is one. */
  readonly cwd?: string;
  /** The answers that the case has from the suite's defaults. */
  readonly inherited: ReadonlySet<unknown>;
  readonly suite: SuiteFile;
  readonly strict?: boolean;
  readonly targetHash?: string;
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
  readonly job: Job;
  readonly setting: TapeSetting;
  /** What the cassette had of this trial. */
  readonly before?: Masked<Take>;
  /** Puts today's folders and addresses in what was recorded. */
  readonly places: Substitution;
  /** What the case tells the agent, as text. */
  readonly #task: string;
  readonly #connection: Connection;
  readonly #surroundings: Surroundings;
  readonly #stopped = new AbortController();
  #afterMiss?: ReturnType<typeof setTimeout>;
  #line?: Line;

  constructor(job: Job, connection: Connection, setting: TapeSetting) {
    const { mode, ignore, cassette, shared, noted, mayPay, limitsCost } = setting;
    this.job = job;
    this.#task = stringify([job.input, job.script] as Writable);
    this.#connection = connection;
    this.setting = setting;
    this.before = cassette?.takes.find(({ model, trial }) =>
      model === job.model && trial === job.trial
    );
    this.#surroundings = new Surroundings(connection, this.before, noted);
    this.places = new Substitution([...this.#folders(false), ...this.#surroundings.movedAddresses]);
    this.given = new Given(job.script);
    // What leaked is masked in the responses, and would no longer fail.
    const all = mode === "record" || this.before?.leaked ? [] : this.before?.exchanges ?? [];
    const isWhole = ({ response: { file } }: TapedExchange) => !file || shared!.hasBody(file);
    const { contract, expected = null, meta = null } = job.subject;
    const checks = contract.checks.map(({ source }) => source?.written ?? null);
    this.tape = new Tape({
      recorded: all.filter((each) => isWhole(each) && (mode === "replay" || !isDueAgain(each))),
      places: this.places,
      ignore,
      keys: [...connection.keys, PLACEHOLDER_KEY],
      given: this.given,
      task: this.#task,
      names: stringify([this.#task, checks, expected, meta]),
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
    const [{ mode }, isProgram] = [this.setting, this.#connection.provider === "command"];
    const client = this.#line ??= new Line(this.tape, this.setting);
    const own = await client.variables(this.#surroundings.gateways(mode === "replay"), isProgram);
    const variables = { ...this.#surroundings.variables(mode), ...own };
    if (isProgram) {
      const { PATH, JAVA_TOOL_OPTIONS = "" } = this.#connection.variables;
      const java = `${JAVA_TOOL_OPTIONS} ${stoppingJava(own.HTTPS_PROXY, this.setting.live)}`;
      return await ask({
        ...variables,
        ...PATH !== undefined && { PATH: PATH + PATH_SEPARATOR + pathEntryOf(own[TOOLS_URL]) },
        ...mode === "replay" && { JAVA_TOOL_OPTIONS: java.trim() },
      });
    }
    const { withinTrial } = await import("../replay/in_process.ts");
    return await withinTrial({ client, toolsAddress: own[TOOLS_URL] }, () => ask(variables));
  }

  /** Whether there is traffic to replay, or leave to record some. */
  get canRun(): boolean {
    return this.setting.mode !== "replay" || (this.before !== undefined && !this.before.leaked);
  }

  /** Whether an agent was started on it. A model is asked by `run` itself. */
  get isConnected(): boolean {
    return this.#line !== undefined;
  }

  /** Whether the traffic is to be written down. */
  get isKept(): boolean {
    return this.setting.mode === "record" || this.setting.mode === "update";
  }

  /** Whether the trial is a replay, in whole or in part. */
  get isReplayed(): boolean {
    return this.setting.mode === "replay" ||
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

  /** The secrets that are known by their value, with those that only the traffic has shown. */
  get keys(): string[] {
    return this.tape.mask.keys.filter((key) => key !== PLACEHOLDER_KEY);
  }

  /** What a replay of the traffic will need around it. */
  get noted(): Masked<Noted> {
    return this.isConnected ? this.#surroundings.notedFor(this.tape) : {};
  }

  /** Puts placeholders in the place of today's folders. */
  get withoutFolders(): Substitution {
    return new Substitution(this.#folders(true).map(([placeholder, path]) => [path, placeholder]));
  }

  /** Its help is to run the case again in this `mode`. */
  nonAnswer(code: string, message: string, mode: CassetteMode = "update"): NonAnswer {
    const { file, command } = this.setting;
    return {
      rule: "cassette",
      code,
      message,
      place: file === undefined ? undefined : { file },
      help: `record it: ${command(mode)}`,
    };
  }

  close(): void {
    clearTimeout(this.#afterMiss);
    this.tape.close();
    this.#line?.close();
  }

  /** A folder that the case itself names is the same on every machine. */
  #folders(isOurs: boolean): Pair[] {
    const [{ cwd }, { stateFolder: state }, task] = [this.setting, this.job, this.#task];
    const all = cwd === undefined ? [] : foldersAround(cwd, { state, isOurs });
    return all.filter(([, path]) => !isOurs || !task.includes(path));
  }
}

const TOKEN = /(?:^|["&])(?:(access_?|id_?)?token|session.?(?:id)?)(?:": ?"|=)([^"&]*)/gi;

/** `update` asks again where a model refused, and for a login's token, which the cassette lacks. */
function isDueAgain({ request, response, masked, given }: TapedExchange): boolean {
  if (given) return false;
  if (kindOf(request) === "model") return isFailure(response);
  if (!masked || kindOf(request) !== "http") return false;
  return [...sentText(response).matchAll(TOKEN)].some(([, sure, value]) =>
    value.startsWith("[masked") ||
    (value.endsWith(STAND_IN_END) && (sure || LOGIN_PATH.test(pathOf(request.url))))
  );
}
