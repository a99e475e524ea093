/** The cassettes of a run: which recording each trial gets, and when a case's file is written. */

import { field } from "../../base/json/value.ts";
import { commandLine } from "../../base/text/shell.ts";
import { listed } from "../../base/text/wording.ts";
import type { SuiteSession } from "../../core/engine/session.ts";
import { listFolder, removeFile } from "../../core/io/entries.ts";
import { statIfExists } from "../../core/io/files.ts";
import { joinPath } from "../../core/io/paths.ts";
import { prepareToWriteIn } from "../../core/io/write.ts";
import { type Diagnostic, InputError } from "../../core/results/diagnostic.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import { API_NAMES, APIS } from "../cassettes/apis.ts";
import { cassetteName, readCassette, writeCassette } from "../cassettes/file.ts";
import type { Cassette, Take } from "../cassettes/file.ts";
import { CassetteServer } from "../cassettes/server.ts";
import type { Heard } from "../cassettes/tape.ts";
import type { Connection } from "./_connect.ts";
import type { Job } from "./_job.ts";
import type { Plan } from "./_plan.ts";
import { baseUrl } from "./_settings.ts";
import { TapedTrial } from "./_taped_trial.ts";
import type { CassettePlan } from "./_target_plan.ts";
import type { RunOptions } from "./options.ts";

/** A case whose trials are under way. */
interface Open {
  readonly before?: Masked<Cassette>;
  readonly takes: Masked<Take>[];
  ended: number;
}

export class Cassettes {
  readonly #plan: Plan;
  readonly #config: CassettePlan;
  readonly #connection: Connection;
  readonly #options: RunOptions;
  /** The files that the options' `assertions` came from. */
  readonly #plugins: readonly string[];
  readonly #server: CassetteServer;
  readonly #open = new Map<string, Open>();
  /** The cassette that `has` read last. A case's trials are asked about one after another. */
  #lastRead?: { readonly id: string; readonly takes: readonly Take[] };
  /** The other suites whose files were replaced. */
  readonly #displaced = new Set<string>();
  /** For each model's results: whether any request was heard, and whether any named that model. */
  readonly #heard = new Map<SuiteSession, { model?: string; any: boolean; named: boolean }>();

  /** Throws an `InputError` if an address is malformed, or nothing can be written. */
  constructor(
    plan: Plan,
    connection: Connection,
    options: RunOptions,
    plugins: readonly string[] = [],
  ) {
    this.#plan = plan;
    this.#plugins = plugins;
    this.#config = plan.cassettes!;
    this.#connection = connection;
    this.#options = options;
    const records = this.#config.mode !== "replay";
    const upstreams = API_NAMES.map((
      name,
    ) => [name, records ? baseUrl(connection.settings, APIS[name]) : APIS[name].hosted]);
    this.#server = new CassetteServer(Object.fromEntries(upstreams));
    if (records) prepareToWriteIn(this.#config.folder);
  }

  /** Throws an `InputError` if the case's cassette cannot be read. */
  tapedTrial(job: Job, mayPay: () => boolean): TapedTrial {
    const { mode, ignore } = this.#config;
    if (!this.#open.has(job.id)) {
      this.#open.set(job.id, { before: this.#read(job.id), takes: [], ended: 0 });
    }
    const { before } = this.#open.get(job.id)!;
    return new TapedTrial(job, this.#connection, {
      mode,
      ignore,
      mayPay,
      limitsCost: this.#options.maxCost !== undefined,
      file: this.#fileOf(job.id),
      before,
      server: this.#server,
      command: (mode) => this.#command(job, mode, before),
    });
  }

  /** Ends a trial, which gives a `take` unless its recording failed. */
  settle(
    { id, model, judging }: Job,
    { tape: { heard, miss }, absence }: TapedTrial,
    take: Masked<Take> | undefined,
  ): void {
    const { any = false, named = false } = this.#heard.get(judging) ?? {};
    const names = ({ request: { path, body } }: Heard) =>
      `${path} ${field(body, "model")}`.includes(model ?? "");
    // A trial that missed or failed says nothing of whether the agent uses the cassettes.
    const isSound = this.#config.mode === "replay" ? !absence && !miss : take !== undefined;
    if (isSound) {
      this.#heard.set(judging, {
        model,
        any: any || heard.length > 0,
        named: named || heard.some(names),
      });
    }
    const open = this.#open.get(id)!;
    if (take) open.takes.push(take);
    if (++open.ended === this.#plan.models.length * (this.#options.repeat ?? 1)) this.#write(id);
  }

  /** A trial that gave no take keeps its old one, and so does a model that `--model` left out. */
  #write(id: string): void {
    const { before, takes: made } = this.#open.get(id)!;
    this.#open.delete(id);
    if (made.length === 0) return;
    const { models, suite } = this.#plan;
    const { repeat = 1, model: picked } = this.#options;
    const kept = before?.takes.filter(({ model, trial }) =>
      models.includes(model)
        ? trial <= repeat && !made.some((take) => take.model === model && take.trial === trial)
        : picked !== undefined
    );
    const takes = [...made, ...kept ?? []].sort((a, b) =>
      a.model === b.model ? a.trial - b.trial : (a.model ?? "") < (b.model ?? "") ? -1 : 1
    );
    const [name, safeId] = [suite.name, id].map((text) => this.#connection.redactor.names(text));
    writeCassette(this.#fileOf(id), { suite: name, case: safeId, takes });
    if (before && before.suite !== name) this.#displaced.add(before.suite);
  }

  /** Whether the cassette of a job's case has a recording of that trial. */
  has({ id, model, trial }: Job): boolean {
    if (this.#lastRead?.id !== id) this.#lastRead = { id, takes: this.#read(id)?.takes ?? [] };
    return this.#lastRead.takes.some((take) => take.model === model && take.trial === trial);
  }

  /** Removes this suite's cassettes of cases that it no longer has. */
  prune(): void {
    const { suite, cases, others } = this.#plan;
    const { folder, mode } = this.#config;
    if (mode === "replay" || !statIfExists(folder)) return;
    const wanted = new Set([...cases, ...others].map(({ id }) => this.#fileOf(id)));
    for (const { name, isFile } of listFolder(folder)) {
      const file = joinPath(folder, name);
      if (!isFile || !name.endsWith(".json") || wanted.has(file)) continue;
      try {
        if (readCassette(file)?.suite === suite.name) removeFile(file);
      } catch (error) {
        // What cannot be read as a cassette is not ours to remove.
        if (!(error instanceof InputError)) throw error;
      }
    }
  }

  /** Stops the server, writes what a stopped run has recorded, and gives what the user should hear. */
  async close(): Promise<Diagnostic[]> {
    await this.#server.close();
    for (const id of this.#open.keys()) this.#write(id);
    const variables = listed(Object.values(APIS).map(({ variable }) => variable), "or");
    const warning = {
      rule: "cassette",
      severity: "warning",
      place: { file: this.#config.folder },
    } as const;
    for (const [judging, { model, any, named }] of this.#heard) {
      if (!any) {
        const help = `if the agent asks a model, have it take the address from ${variables}`;
        judging.warn({
          ...warning,
          code: "no_traffic",
          message: "no model request reached the cassettes",
          help,
        });
      } else if (!named && this.#plan.models.length > 1) {
        const help = "have the agent take its model from AGENTPROOF_MODEL";
        judging.warn({
          ...warning,
          code: "other_model",
          message: `no request named the model ${model}`,
          help,
        });
      }
    }
    return Array.from(this.#displaced, (suite) => ({
      ...warning,
      message: `cassettes of the suite ${suite} were replaced`,
      help: "unless the suite was renamed, give each a folder of its own",
    }));
  }

  #fileOf(id: string): string {
    const safe = this.#connection.redactor.names(id);
    return joinPath(this.#config.folder, cassetteName(id, safe));
  }

  #read(id: string): Masked<Cassette> | undefined {
    return readCassette(this.#fileOf(id), { replacing: this.#config.mode === "record" });
  }

  /** The command line that records a case again, and loses none of its trials. */
  #command({ id }: Job, mode: string, before: Cassette | undefined): string {
    const { model = [], repeat = 1, target } = this.#options;
    if (target) return `run with cassettes: "${mode}"`;
    const trials = Math.max(repeat, ...before?.takes.map(({ trial }) => trial) ?? []);
    return commandLine(
      "run",
      ...this.#connection.redactor.names(
        [this.#plan.suite.file, {
          cassettes: [mode],
          case: [id],
          model: [model].flat(),
          repeat: trials > 1 ? [String(trials)] : [],
          plugin: this.#plugins,
        }] as const,
      ),
    );
  }
}
