/** A suite's cassette files during a run. A trial is written as soon as it ends, and nothing is removed unsaid. */

import type { Take } from "../../core/cassettes/cassette.ts";
import { cassetteText } from "../../core/cassettes/writing.ts";
import { listFolder, removeFile } from "../../core/io/entries.ts";
import { stampOf, statIfExists } from "../../core/io/files.ts";
import { joinPath } from "../../core/io/paths.ts";
import { pause } from "../../core/io/pause.ts";
import { readText } from "../../core/io/text.ts";
import { prepareToWriteIn, streamAtomically } from "../../core/io/write.ts";
import { cassetteAt } from "../../core/records/takes.ts";
import { laidOut, type Masked } from "../../core/secrets/masked.ts";
import type { Redactor } from "../../core/secrets/redactor.ts";
import { CassetteFolder, type Opened } from "../../core/suite/cassette_folder.ts";
import { Shared } from "../replay/shared.ts";
import type { Plan } from "./_plan.ts";
import type { Noted } from "./_surroundings.ts";
import type { RunOptions } from "./options.ts";

/** Another run may be writing the same case, for another model. */
const MOST_ATTEMPTS = 20;
const PAUSE_MS = 50;

export class CassetteStore {
  readonly shared: Shared;
  /** What all the suite's cassettes note. */
  readonly noted: Noted;
  readonly #plan: Plan;
  readonly #options: RunOptions;
  readonly #folder: CassetteFolder;
  /** The trials that each case had at the start. */
  readonly #recorded = new Map<string, Pick<Take, "model" | "trial">[]>();
  /** A replay changes no file, so it reads each only once. */
  readonly #replayed = new Map<string, Opened>();
  #takesMade = 0;

  constructor(plan: Plan, redactor: Redactor, options: RunOptions) {
    const { suite, cases, ids, cassettes } = this.#plan = plan;
    const { folder, mode } = cassettes!;
    this.#options = options;
    this.#folder = new CassetteFolder(suite, folder, { names: (text) => redactor.names(text) });
    this.shared = new Shared(folder);
    if (mode !== "replay") prepareToWriteIn(folder);
    const [variables, addresses, isRun] = [
      new Set<string>(),
      {},
      new Set(cases.map(({ id }) => id)),
    ];
    for (const id of ids) {
      const opened = this.open(id, !isRun.has(id));
      if (mode === "replay" && isRun.has(id)) this.#replayed.set(id, opened);
      const takes = (opened.cassette ?? opened.neighbour)?.takes ?? [];
      this.#recorded.set(id, takes.map(({ model, trial }) => ({ model, trial })));
      for (const take of takes) {
        take.variables?.forEach((name) => variables.add(name));
        Object.assign(addresses, take.addresses);
      }
    }
    this.noted = { variables: [...variables], addresses };
  }

  open(id: string, forgiving = false): Opened {
    const replacing = forgiving || this.#plan.cassettes!.mode === "record";
    return this.#replayed.get(id) ?? this.#folder.open(id, { replacing });
  }

  trialsOf(id: string, model: string | undefined): number {
    const own = this.#recorded.get(id)?.filter((take) => take.model === model) ?? [];
    return own.reduce((most, { trial }) => Math.max(most, trial), 0);
  }

  has(id: string, model: string | undefined, trial: number): boolean {
    return this.#recorded.get(id)!.some((take) => take.model === model && take.trial === trial);
  }

  async keep(id: string, take: Masked<Take>): Promise<void> {
    const { repeat = Infinity } = this.#options;
    const isAnother = ({ model, trial }: Take) => model !== take.model || trial !== take.trial;
    await this.#change(
      id,
      (takes) => [...takes.filter(isAnother), take],
      ({ model, trial }) => model === take.model && trial > repeat && `--repeat is ${repeat}`,
    );
    this.#takesMade++;
  }

  /** Removes the recordings of cases and models that the suite no longer has. */
  async prune(): Promise<void> {
    const { ids, models, cassettes } = this.#plan;
    if (cassettes!.mode === "replay" || !statIfExists(this.#folder.path)) return;
    const isGone = ({ model }: Pick<Take, "model">) =>
      this.#options.model === undefined && models[0] !== undefined && !models.includes(model);
    for (const id of ids.filter((id) => this.#recorded.get(id)!.some(isGone))) {
      await this.#change(
        id,
        (takes) => takes,
        (take) => isGone(take) && "the suite no longer has that model",
      );
    }
    const [wanted, bodies] = [
      new Set(ids.map((id) => this.open(id, true).file)),
      new Set<string>(),
    ];
    let takesLeft = 0;
    for (const { name, isFile } of listFolder(this.#folder.path)) {
      const file = joinPath(this.#folder.path, name);
      const cassette = isFile && name.endsWith(".json") ? cassetteAt(file) : undefined;
      if (cassette && !wanted.has(file) && this.#folder.owns(cassette)) {
        removeFile(file);
        this.#tell(
          file,
          `removed the cassette of ${cassette.case}, since the suite no longer has that case`,
        );
        continue;
      }
      for (const { exchanges } of cassette?.takes ?? []) {
        takesLeft++;
        for (const { response } of exchanges) if (response.file) bodies.add(response.file);
      }
    }
    // A trial that was not run today may ask for any of the embeddings.
    for (const file of takesLeft === this.#takesMade ? this.shared.prune(bodies) : []) {
      this.#tell(file, "removed a shared response, since no case asks for it any more");
    }
  }

  /** Reads, edits and writes a case's file in one step. `whyRemoved` picks the takes to leave out. */
  async #change(
    id: string,
    edit: (takes: readonly Masked<Take>[]) => readonly Masked<Take>[],
    whyRemoved: (take: Take) => string | false,
  ): Promise<void> {
    for (let attempt = 1, { file } = this.open(id);; attempt++) {
      const stamp = stampOf(file);
      const opened = this.open(id);
      const takes = edit(opened.cassette?.takes ?? []).toSorted((a, b) =>
        a.model === b.model ? a.trial - b.trial : (a.model ?? "") < (b.model ?? "") ? -1 : 1
      );
      const kept = this.#folder.cassetteOf(id, takes.filter((take) => !whyRemoved(take)));
      const text = laidOut(cassetteText, kept);
      if (opened.cassette && readText(opened.file).replaceAll("\r\n", "\n") === text) return;
      try {
        await streamAtomically(opened.file, text, stamp);
      } catch (error) {
        if (attempt === MOST_ATTEMPTS) throw error;
        file = opened.file;
        await pause(PAUSE_MS * Math.random());
        continue;
      }
      for (const take of takes.filter(whyRemoved)) {
        const name = `trial ${take.trial}${take.model ? ` on ${take.model}` : ""}`;
        this.#tell(file, `removed the recording of ${name}, since ${whyRemoved(take)}`);
      }
      return;
    }
  }

  #tell(file: string, message: string): void {
    this.#options.onWarning?.({ rule: "cassette", severity: "warning", message, place: { file } });
  }
}
