/** `--record`: the answers as they came, for `check` to replay. Only the target's keys are hidden. */

import { jsonEquals } from "../../base/json/equals.ts";
import { stringify } from "../../base/json/stringify.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";
import { plural } from "../../base/text/wording.ts";
import type { Verdict } from "../../core/engine/judge.ts";
import { inputHash, scriptHash } from "../../core/engine/trial.ts";
import { STDIN } from "../../core/io/files.ts";
import { writeAtomically } from "../../core/io/write.ts";
import { formatOf } from "../../core/records/formats.ts";
import { MARK } from "../../core/records/map.ts";
import { type Diagnostic, inputError } from "../../core/results/diagnostic.ts";
import { findCredentials } from "../../core/secrets/credentials.ts";
import { vouchedFor } from "../../core/secrets/masked.ts";
import { findInValue } from "../../core/secrets/places.ts";
import type { Redactor } from "../../core/secrets/redactor.ts";
import { type Answer, readRecord } from "./_answer.ts";
import type { Task } from "./target.ts";

const OWNER_ONLY = 0o600;
const KEY_ECHOED = "the answer held the target's key, and cannot be replayed without it";

export class Recording {
  readonly #file: string;
  readonly #redactor: Redactor;
  /** The lines of each case, by trial. */
  readonly #lines = new Map<string, string[]>();
  #withCredentials = 0;
  #altered = 0;

  /** Throws an `InputError` if `check` would not read a file of this name. */
  constructor(file: string, redactor: Redactor) {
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
  }

  /** `judge` gives the verdict that an answer would get on replay. */
  add(task: Task, answer: Answer, live: Verdict, judge: (answer: Answer) => Verdict): void {
    const { metrics, error, actual = null, calls = [] } = live.trial;
    const whole = { ...answer.record, metrics, ...error !== undefined && { error } };
    let record: JsonObject = this.#redactor.withoutKeys(whole);
    if (!jsonEquals(record, whole) || this.#showsKey(live)) {
      const read = readRecord(record);
      const replayed = typeof read === "string" ? undefined : judge(read);
      if (!replayed || !isSameVerdict(replayed, live) || this.#showsKey(replayed)) {
        record = { metrics: record.metrics, error: KEY_ECHOED };
        this.#altered++;
      }
    }
    const line = {
      id: task.id,
      input: this.#redactor.withoutKeys(task.input),
      ...record,
      [MARK]: {
        version: 1,
        input_hash: inputHash(task.input),
        ...task.script && { script_hash: scriptHash(task.script)! },
      },
    };
    const decoded = this.#redactor.withoutKeys([actual, calls as Json]);
    if (findInValue([line, decoded], findCredentials).length > 0) {
      this.#withCredentials++;
    }
    if (!this.#lines.has(task.id)) this.#lines.set(task.id, []);
    this.#lines.get(task.id)![task.trial - 1] = `${stringify(line)}\n`;
  }

  /** Writes the cases with these ids, in this order, and gives what the user should hear of it. */
  write(ids: readonly string[]): Diagnostic[] {
    const file = this.#file;
    // `check` must judge the answers as they came, so only the owner may read them.
    writeAtomically(file, vouchedFor(ids.flatMap((id) => this.#lines.get(id) ?? [])), OWNER_ONLY);
    const warning = (count: number, fault: string, help: string): Diagnostic[] =>
      count === 0 ? [] : [{
        rule: "record",
        severity: "warning",
        message: `${fault} in ${plural(count, "record")}`,
        place: { file },
        help,
      }];
    return [
      ...warning(
        this.#withCredentials,
        "there is a credential",
        `before you commit or share it, run agentproof sanitize ${file}`,
      ),
      ...warning(
        this.#altered,
        "an error stands for an answer that held the target's key",
        "stop the agent from repeating its key, and record again",
      ),
    ];
  }

  /** A key that is escaped, or split between two blocks, shows only once the record is read. */
  #showsKey(
    { trial: { actual = null, replies = [], reasoning = [], calls = [] } }: Verdict,
  ): boolean {
    const said = [actual, replies, reasoning, calls] as Json;
    return !jsonEquals(this.#redactor.withoutKeys(said), said);
  }
}

function isSameVerdict(a: Verdict, b: Verdict): boolean {
  return a.status === b.status && a.unforgivable === b.unforgivable;
}
