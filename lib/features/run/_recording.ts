/** `--record`: the answers for `check` to replay. Secrets are masked, and all else is as it came. */

import { jsonEquals } from "../../base/json/equals.ts";
import { tryParseJson } from "../../base/json/parse.ts";
import { stringify } from "../../base/json/stringify.ts";
import { field, type Json, type JsonObject } from "../../base/json/value.ts";
import { listed, plural } from "../../base/text/wording.ts";
import { isHiddenOrMadeUp } from "../../core/cassettes/stand_ins.ts";
import { isFinding } from "../../core/engine/judge.ts";
import { inputHash, scriptHash, type TargetHashes } from "../../core/engine/staleness.ts";
import { statIfExists, STDIN } from "../../core/io/files.ts";
import { readLines } from "../../core/io/text.ts";
import { writeAtomically } from "../../core/io/write.ts";
import { formatOf } from "../../core/records/formats.ts";
import { MARK } from "../../core/records/map.ts";
import { type Diagnostic, inputError } from "../../core/results/diagnostic.ts";
import type { Hidden } from "../../core/results/trial.ts";
import { vouchedFor } from "../../core/secrets/masked.ts";
import type { Redactor } from "../../core/secrets/redactor.ts";
import { TrafficMask } from "../replay/masking.ts";
import type { Connection } from "./_connect.ts";
import { isFaithful, type Judged, NOT_MASKABLE } from "./_judged.ts";
import type { Task } from "./target.ts";

const OWNER_ONLY = 0o600;

export class Recording {
  readonly #file: string;
  readonly #redactor: Redactor;
  readonly #keys: readonly string[];
  readonly #target: TargetHashes;
  /** The lines of each case, by trial. */
  readonly #lines = new Map<string, string[]>();
  /** The cases for which a request failed. */
  readonly #brokenOff = new Set<string>();
  #altered = 0;

  /** Throws an `InputError` if `check` would not read a file of this name, or the file is another's. */
  constructor(file: string, { redactor, keys }: Connection, target: TargetHashes) {
    const { name } = formatOf(file);
    if (!name.startsWith("JSON")) {
      throw inputError("usage", `${name} is not a format that --record writes`, {
        place: { file },
        help: "end the name in .jsonl",
      });
    }
    if (file === STDIN) throw inputError("usage", "--record needs a file", { help: "name one" });
    this.#file = file;
    this.#redactor = redactor;
    this.#keys = keys;
    this.#target = target;
    const line =
      this.#linesInFile().findIndex((text) =>
        text.trim() !== "" && field(tryParseJson(text), "id") === undefined
      ) + 1;
    if (line > 0) {
      throw inputError("usage", "this line is not a record with an id, and would be lost", {
        place: { file, line },
        help: "mend it, or give --record a file of its own",
      });
    }
  }

  /** The `mask` of a trial's traffic hides here what it hides in a cassette. */
  add(task: Task, judged: Judged, mask: TrafficMask = new TrafficMask(this.#keys)): void {
    const { answer, result: live, mask: own } = judged;
    const { metrics, error } = live.trial;
    const whole = { ...answer.record, metrics, ...error !== undefined && { error } };
    const hide = <T extends Json>(value: T) =>
      this.#redactor.withoutKeys<Json>(mask.json(value)) as T;
    // Together, since a secret that only its name gives away in one may recur in the other.
    let [input, record]: [Json, JsonObject] = hide([task.input, whole] as [Json, JsonObject]);
    let hidden: Hidden | undefined = jsonEquals(record, whole) ? undefined : "credentials";
    if (live.violations.some(isFinding)) {
      [input, record, hidden] = [own.value(input), { ...own.value(record), metrics }, "found"];
    }
    if (!isFaithful(judged, () => record, hidden)) {
      record = { metrics: record.metrics, error: NOT_MASKABLE };
      hidden = live.unforgivable ? "leak" : undefined;
      this.#altered++;
    }
    if (answer.isBrokenOff) this.#brokenOff.add(task.id);
    const { targetHash, modelsHash } = this.#target;
    const line = {
      id: task.id,
      input,
      ...record,
      [MARK]: {
        version: 1,
        input_hash: inputHash(task.input),
        ...task.script && { script_hash: scriptHash(task.script)! },
        ...targetHash !== undefined && { target_hash: targetHash },
        ...modelsHash && { models_hash: modelsHash },
        ...isHiddenOrMadeUp(record) && { held: judged.held() },
        ...hidden && { hidden },
      },
    };
    if (!this.#lines.has(task.id)) this.#lines.set(task.id, []);
    this.#lines.get(task.id)![task.trial - 1] = `${stringify(line)}\n`;
  }

  /**
   * Writes the cases that were `answered`. The others among `all` keep the records that the file
   * has, and so does a case for which a request failed. It gives what the user should hear.
   */
  write(answered: readonly string[], all: readonly string[]): Diagnostic[] {
    const [file, old, isAnswered] = [this.#file, this.#oldLines(), new Set(answered)];
    const isSound = (id: string) => old.get(id)?.every(({ isError }) => !isError);
    const spared = answered.filter((id) => this.#brokenOff.has(id) && isSound(id));
    for (const id of spared) isAnswered.delete(id);
    const lines = all.flatMap((id) =>
      (isAnswered.has(id) ? this.#lines.get(id) : undefined) ?? old.get(id)?.map(({ line }) =>
        line
      ) ?? []
    );
    // Personal data that no check found stays, so only the owner may read the file.
    writeAtomically(file, vouchedFor(lines), OWNER_ONLY);
    const fewer = [...isAnswered].filter((id) =>
      (old.get(id)?.length ?? 0) > (this.#lines.get(id)?.length ?? Infinity)
    );
    for (const id of all) old.delete(id);
    const named = (ids: string[]) => listed(this.#redactor.names(ids), "and", 10);
    return [
      this.#altered > 0 && {
        message: `an error stands for an answer that held a secret in ${
          plural(this.#altered, "record")
        }`,
        help: "stop the agent from repeating the secret, and record again",
      },
      spared.length > 0 && {
        message: `a request failed, so the earlier answers are kept for ${named(spared)}`,
        help: "run again with --resume, to record today's",
      },
      fewer.length > 0 &&
      {
        message: `${named(fewer)} had more trials, which are removed`,
        help: "keep their number with --repeat",
      },
      old.size > 0 &&
      {
        message: `removed the records of ${named([...old.keys()])}, which the suite no longer has`,
      },
    ].filter((each) => each !== false)
      .map((each) => ({ rule: "record", severity: "warning", place: { file }, ...each }));
  }

  /** The lines that an earlier run wrote, by case. */
  #oldLines(): Map<string, { readonly line: string; readonly isError: boolean }[]> {
    const records = this.#linesInFile().flatMap((line) => {
      const record = tryParseJson(line);
      const [id, error] = ["id", "error"].map((key) => field(record, key));
      return id === undefined
        ? []
        : { id: String(id), line: `${line.trim()}\n`, isError: error != null };
    });
    return Map.groupBy(records, ({ id }) => id);
  }

  #linesInFile(): string[] {
    return statIfExists(this.#file)?.isFile ? [...readLines(this.#file)].flat() : [];
  }
}
