/** Turns written cases into compiled ones, under a suite's defaults. */

import { field, isList, isObject, type Json } from "../../base/json/value.ts";
import { type Lazy, loadAll } from "../../base/lazy.ts";
import { Memo } from "../../base/memo.ts";
import { Reading } from "../../base/shape/shape.ts";
import { nearest, suggest } from "../../base/text/spelling.ts";
import type { Catalogue } from "../assertions/assertion.ts";
import type { Check } from "../assertions/check.ts";
import { unloadedFor } from "../assertions/compile.ts";
import { awaitsAnswer, type Case } from "../engine/case.ts";
import { type Contract, inherit } from "../engine/contract.ts";
import { harnessChecks } from "../engine/harness.ts";
import { PREAMBLE } from "../engine/preamble.ts";
import { isRecorded, TRANSCRIPT_READERS } from "../engine/recorded.ts";
import type { Schemas } from "../engine/schemas.ts";
import { refuseSlipsInToolErrors, WAIVERS } from "../engine/waivers.ts";
import type { Mistakes } from "../records/mistakes.ts";
import type { TrialRecord } from "../records/record.ts";
import type { Source } from "../records/source.ts";
import type { Place } from "../results/diagnostic.ts";
import { scriptOf } from "./_script.ts";
import { caseShapes } from "./format.ts";
import type { CaseShapes, Header, Terms, WrittenCase } from "./format.ts";

const NONE: readonly never[] = [];

export class CaseReader {
  readonly shapes: CaseShapes;
  readonly #header: Header;
  readonly #assertions: Catalogue;
  /** Contracts that need nothing more. One that recurs is the very same object each time. */
  readonly #loaded = new Memo<Json | undefined, true>(100);
  /** Some score has a minimum, or has a mistake and so may have been meant to. */
  readonly #isScored: boolean;
  readonly #preamble: readonly Check[];
  #defaults: Terms = {};
  #defaultChecks: readonly Check[] = NONE;
  #defaultsSource?: Source;
  /** The contract of every case that has no terms of its own. */
  #defaultContract?: Contract;
  /** With mistakes in the defaults, it is unknown what they would have given a case. */
  #defaultsAreSound = true;

  constructor(header: Header, assertions: Catalogue, schemas: Schemas) {
    this.#header = header;
    this.#assertions = assertions;
    this.#preamble = header.harness ? harnessChecks(header.harness) : PREAMBLE;
    this.#isScored = "scores" in header &&
      (header.scores?.some(({ minimums }) => minimums.length > 0) ?? true);
    this.shapes = caseShapes(assertions, schemas);
  }

  get defaults(): Terms {
    return this.#defaults;
  }

  /** Loads what reading a case, or the defaults, needs. There is no promise if that is nothing. */
  loadFor(written: Json): Promise<void> | undefined {
    if (!isObject(written)) return undefined;
    const { assert, warn, trials } = written;
    const parts = this.#unloadedFor(assert);
    if (warn) parts.push(...this.#unloadedFor(warn));
    const hasTranscript = "transcript" in written ||
      (isList(trials) && trials.some((trial) => field(trial, "transcript") !== undefined));
    if (hasTranscript && !TRANSCRIPT_READERS.isLoaded) parts.push(TRANSCRIPT_READERS);
    return parts.length === 0 ? undefined : loadAll(parts).then(() => this.loadFor(written));
  }

  #unloadedFor(contract: Json | undefined): Lazy<unknown>[] {
    if (this.#loaded.get(contract)) return [];
    const parts = unloadedFor(contract, this.#assertions);
    if (parts.length === 0 && this.#loaded.isWorthAsking()) this.#loaded.keep(contract, true);
    return parts;
  }

  readDefaults(source: Source, mistakes: Mistakes): void {
    const reading = new Reading();
    const { assert = [], warn = [] } = this.#defaults =
      reading.read(this.shapes.defaults, source.value) ?? {};
    refuseSlipsInToolErrors(reading, this.#defaults.waive);
    this.#defaultChecks = [...assert, ...warn].map((check) => ({ ...check, inherited: true }));
    this.#defaultsSource = source;
    this.#defaultsAreSound = reading.mistakes.length === 0;
    mistakes.addFrom("suite", source, reading.mistakes, " in the defaults");
  }

  /** Reads a case, noting its mistakes. It is `undefined` only if it has no usable id. */
  read(source: Source, mistakes: Mistakes): Case | undefined {
    const reading = new Reading();
    const written = isObject(source.value)
      ? this.shapes.case.read(source.value, reading)!
      : reading.reject(
        "a case must be an object",
        'write {"id": ..., "actual": ..., "assert": ...}',
      );
    const compiled = written && this.#compile(written, source, reading);
    if (reading.mistakes.length > 0) {
      const where = compiled ? ` in case ${compiled.id}` : "";
      mistakes.addFrom("suite", source, reading.mistakes, where);
    }
    return compiled;
  }

  /** The case for a record whose id is not among the suite's cases. */
  implied({ id, tags }: Pick<TrialRecord, "id" | "tags">, source: Source): Case {
    const place = source.place([]);
    return this.ofRow({ id, tags }, { value: null, place: () => place });
  }

  /** The case that a row of the files under `cases` is. */
  ofRow(record: TrialRecord, row: Source): Case {
    const subject = this.#case(record, this.#defaultContract ??= this.#contract({}), row);
    return record.labelled ? { ...subject, labelled: record.labelled } : subject;
  }

  /** Notes a mistake at `place` unless the defaults alone would check a case. */
  requireDefaultChecks(place: Place, mistakes: Mistakes): void {
    if (!this.isVacuous(this.#contract({}))) return;
    mistakes.add(
      "suite",
      "there are no checks",
      place,
      `add "assert" to "defaults"${this.#orScore}`,
    );
  }

  /** Whether a contract would pass anything at all. */
  isVacuous({ checks }: Contract): boolean {
    return checks.length === 0 && !this.#header.harness && !this.#isScored &&
      this.#defaultsAreSound;
  }

  get #orScore(): string {
    return this.#header.scores?.length ? ', or give a score a "min"' : "";
  }

  #compile(written: WrittenCase, source: Source, reading: Reading): Case | undefined {
    const contract = this.#contract(written);
    if (reading.mistakes.length === 0 && written.skip === undefined && this.isVacuous(contract)) {
      reading.reject(
        "there are no checks",
        `add "assert" to the case, or to "defaults"${this.#orScore}`,
      );
    }
    if (written.trials && isRecorded(written)) {
      reading.rejectKey(
        "trials",
        '"trials" stands beside a single trial',
        'move that one into "trials"',
      );
    }
    if (written.tool_errors) refuseSlipsInToolErrors(reading, contract.waivers);
    if (written.waive && this.#defaultsAreSound) this.#checkWaivers(written.waive, reading);
    if (written.id === undefined && field(source.value, "id") === undefined) {
      reading.reject('a case has no "id"', "give it a unique one");
    }
    return written.id === undefined ? undefined : this.#case(written, contract, source);
  }

  #checkWaivers(waived: readonly string[], reading: Reading): void {
    const keys = [...new Set(this.#defaultChecks.map(({ name }) => name))];
    waived.forEach((key, index) => {
      if (keys.includes(key) || WAIVERS.includes(key)) return;
      const meant = nearest(key, [...keys, ...WAIVERS]);
      const help = meant || keys.length > 0
        ? suggest(key, meant ? [meant] : keys)
        : "the suite has no default checks";
      reading.reject(`"${key}" is waived but is not a default check`, help, ["waive", index]);
    });
  }

  #contract(written: WrittenCase): Contract {
    const { assert, warn, waive, extract, parse, min_pass_rate, tool_errors } = written;
    const own = warn ? [...assert ?? NONE, ...warn] : assert ?? NONE;
    const defaults = waive
      ? this.#defaultChecks.filter(({ name }) => !waive.includes(name))
      : this.#defaultChecks;
    return {
      preamble: this.#preamble,
      checks: defaults.length === 0
        ? own
        : own.length === 0
        ? defaults
        : [...inherit(defaults, own, this.shapes.checks), ...own],
      extract: extract ?? this.#defaults.extract,
      parse: this.#header.harness ? "json" : parse ?? this.#defaults.parse,
      minPassRate: min_pass_rate ?? this.#defaults.min_pass_rate ?? 1,
      shellTools: this.#defaults.shell_tools,
      toolErrors: tool_errors ?? this.#defaults.tool_errors,
      waivers: waive ? [...waive, ...this.#defaults.waive ?? NONE] : this.#defaults.waive,
    };
  }

  #case(written: WrittenCase, contract: Contract, source: Source): Case {
    const { id, tags = NONE, skip, messages, expected, meta, waive } = written;
    // A conversation that awaits an answer is a task in itself.
    const { input = awaitsAnswer(messages) ? messages : undefined } = written;
    return {
      id: id!,
      tags,
      skip,
      input,
      script: scriptOf(written, this.#defaults),
      expected,
      meta,
      contract,
      waived: waive?.length ? [...new Set(waive)] : undefined,
      recorded: written.trials ?? (isRecorded(written) ? [written] : NONE),
      place: (pointer, inherited) => (inherited ? this.#defaultsSource : source)?.place(pointer),
    };
  }
}
