/** The traffic of a suite's run: the proxy that hears it, and the cassettes that it goes into. */

import { field } from "../../base/json/value.ts";
import { commandLine } from "../../base/text/shell.ts";
import type { Take } from "../../core/cassettes/cassette.ts";
import type { HttpResult, ToolResult } from "../../core/engine/case.ts";
import type { SuiteSession } from "../../core/engine/session.ts";
import { realPath } from "../../core/io/files.ts";
import { fetchTrusting } from "../../core/io/serve.ts";
import { whyNotKept } from "../../core/records/takes.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import { workingFolderOf } from "../../core/suite/suite.ts";
import { LoopbackProxy } from "../proxy/proxy.ts";
import { trustedByUser } from "../proxy/trust.ts";
import { keyOfEntry, unusedEntry } from "../replay/given.ts";
import { CassetteStore } from "./_cassette_store.ts";
import type { Connection } from "./_connect.ts";
import type { Job } from "./_job.ts";
import type { Plan } from "./_plan.ts";
import { TapedTrial } from "./_taped_trial.ts";
import type { RunOptions } from "./options.ts";

export class Cassettes {
  readonly #plan: Plan;
  readonly #connection: Connection;
  readonly #options: RunOptions;
  /** The files that the options' `assertions` came from. */
  readonly #plugins: readonly string[];
  readonly #proxy: LoopbackProxy;
  readonly #store?: CassetteStore;
  readonly #cwd?: string;
  /** The answers in the suite's defaults. */
  readonly #inherited: ReadonlySet<HttpResult | ToolResult>;
  readonly #used = new Set<unknown>();
  /** For each model's results: whether any request named that model. */
  readonly #heard = new Map<SuiteSession, { model?: string; isNamed: boolean }>();
  #upstream?: ReturnType<typeof fetchTrusting>;
  #judging?: SuiteSession;

  /** Throws an `InputError` if a cassette is damaged, or nothing can be written. */
  constructor(
    plan: Plan,
    connection: Connection,
    options: RunOptions,
    plugins: readonly string[] = [],
  ) {
    const { suite, isModel, cassettes } = this.#plan = plan;
    this.#plugins = plugins;
    this.#connection = connection;
    this.#options = options;
    this.#proxy = new LoopbackProxy(this.#variable);
    if (cassettes) this.#store = new CassetteStore(plan, connection.redactor, options);
    if (!isModel) this.#cwd = options.target ? realPath(".") : workingFolderOf(suite);
    const { http_results = [], tool_results = [] } = suite.reader.defaults;
    this.#inherited = new Set([...http_results, ...isModel ? [] : tool_results]);
  }

  readonly #variable = (name: string): string | undefined =>
    this.#connection.variables[name] || this.#connection.settings(name);

  trialsOf(id: string, model: string | undefined): number {
    return this.#store?.trialsOf(id, model) ?? 0;
  }

  /** Whether a trial is to be recorded, and is not yet. */
  lacks({ id, model, trial }: Job): boolean {
    return this.#store?.has(id, model, trial) === false;
  }

  /** Throws an `InputError` if the case's cassette cannot be read. */
  tapedTrial(job: Job, mayPay: () => boolean): TapedTrial {
    const { mode, ignore = [], live = [], drop = [] } = this.#plan.cassettes ?? {};
    const { file, cassette, neighbour } = this.#store?.open(job.id) ?? {};
    return new TapedTrial(job, this.#connection, {
      mode,
      ignore,
      live,
      drop,
      mayPay,
      limitsCost: this.#options.maxCost !== undefined,
      file,
      // A copy of a suite may hold the same traffic to other checks.
      cassette: cassette ?? (mode === "record" ? undefined : neighbour),
      shared: this.#store?.shared,
      noted: this.#store?.noted ?? {},
      cwd: this.#cwd,
      inherited: this.#inherited,
      targetHash: this.#plan.prompts.hash || undefined,
      suite: this.#plan.suite,
      strict: this.#options.strict,
      proxy: this.#proxy,
      send: (...args) =>
        (this.#upstream ??= fetchTrusting(trustedByUser(this.#variable))).fetch(...args),
      command: (mode) => this.#command(job, mode),
    });
  }

  /** Ends a trial, which gives a `take` unless its recording failed. */
  async settle(job: Job, taped: TapedTrial, take?: Masked<Take>): Promise<void> {
    const [{ id, model, judging }, { tape, given, before, canRun }] = [job, taped];
    if (before?.leaked && !canRun) {
      const { evidence: _none, ...why } = taped.nonAnswer("leaked", whyNotKept(before.leaked));
      judging.warn({ ...why, severity: "warning" });
    }
    for (const entry of given.used) this.#used.add(entry);
    // A trial that missed or failed says nothing of which model the agent uses.
    if (take ?? (this.#plan.cassettes?.mode === "replay" && canRun && !tape.miss)) {
      const isNamed = this.#heard.get(judging)?.isNamed ||
        tape.heard.some(({ request: { url, body } }) =>
          `${url} ${field(body, "model")}`.includes(model ?? "")
        );
      this.#heard.set(judging, { model, isNamed });
    }
    this.#judging = judging;
    if (take) await this.#store!.keep(id, take);
  }

  /** After a run of the whole suite, in which every trial was answered. */
  async finishWhole(): Promise<void> {
    await this.#store?.prune();
    for (const entry of this.#options.resume ? [] : this.#inherited) {
      if (this.#used.has(entry)) continue;
      const place = this.#plan.suite.place(["defaults", keyOfEntry(entry)]);
      this.#judging?.warn({ ...unusedEntry(entry), severity: "error", place });
    }
  }

  async close(): Promise<void> {
    await this.#proxy.close();
    this.#upstream?.close();
    for (const [judging, { model, isNamed }] of this.#heard) {
      if (isNamed || this.#plan.models.length === 1) continue;
      judging.warn({
        rule: "cassette",
        severity: "warning",
        code: "other_model",
        message: `no request named the model ${model}`,
        place: { file: this.#plan.cassettes!.folder },
        help: "have the agent take its model from AGENTPROOF_MODEL",
      });
    }
  }

  /** The command line that records a case again. */
  #command({ id, model: own }: Job, mode: string): string {
    const { model = [], repeat = 0, target } = this.#options;
    if (target) return `run with cassettes: "${mode}"`;
    return commandLine(
      "run",
      ...this.#connection.redactor.names(
        [this.#plan.suite.file, {
          cassettes: [mode],
          case: [id],
          model: [model].flat(),
          repeat: repeat > Math.max(1, this.trialsOf(id, own)) ? [String(repeat)] : [],
          plugin: this.#plugins,
        }] as const,
      ),
    );
  }
}
