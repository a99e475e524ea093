/** `--record`: the answers for `check` to replay. Secrets are masked, and all else is as it came. */

import { jsonEquals } from "../../base/json/equals.ts";
import { stringify } from "../../base/json/stringify.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";
import { plural } from "../../base/text/wording.ts";
import { isFinding, type Verdict } from "../../core/engine/judge.ts";
import { inputHash, scriptHash } from "../../core/engine/trial.ts";
import { STDIN } from "../../core/io/files.ts";
import { writeAtomically } from "../../core/io/write.ts";
import { formatOf } from "../../core/records/formats.ts";
import { MARK } from "../../core/records/map.ts";
import { type Diagnostic, inputError } from "../../core/results/diagnostic.ts";
import type { Hidden } from "../../core/results/trial.ts";
import { findCredentials } from "../../core/secrets/credentials.ts";
import type { Mask } from "../../core/secrets/mask.ts";
import { vouchedFor } from "../../core/secrets/masked.ts";
import { findInValue } from "../../core/secrets/places.ts";
import type { Redactor } from "../../core/secrets/redactor.ts";
import { TrafficMask } from "../cassettes/masking.ts";
import { type Answer, readRecord } from "./_answer.ts";
import type { Connection } from "./_connect.ts";
import type { Task } from "./target.ts";

const OWNER_ONLY = 0o600;
const NOT_MASKABLE = "the answer held a secret, and cannot be replayed without it";

export class Recording {
  readonly #file: string;
  readonly #redactor: Redactor;
  readonly #keys: readonly string[];
  /** The lines of each case, by trial. */
  readonly #lines = new Map<string, string[]>();
  #altered = 0;

  /** Throws an `InputError` if `check` would not read a file of this name. */
  constructor(file: string, { redactor, keys }: Connection) {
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
  }

  /** `judge` gives the verdict that an answer would get on replay. `own` is the trial's mask. */
  add(
    task: Task,
    answer: Answer,
    live: Verdict,
    judge: (answer: Answer) => Verdict,
    own: Mask,
  ): void {
    const { metrics, error } = live.trial;
    const whole = { ...answer.record, metrics, ...error !== undefined && { error } };
    const mask = new TrafficMask(this.#keys);
    const hide = <T extends Json>(value: T) =>
      this.#redactor.withoutKeys<Json>(mask.json(value)) as T;
    // Together, since a secret that only its name gives away in one may recur in the other.
    let [input, record]: [Json, JsonObject] = hide([task.input, whole] as [Json, JsonObject]);
    let hidden: Hidden | undefined = jsonEquals(record, whole) ? undefined : "credentials";
    const found = live.violations.some(isFinding) ? own : undefined;
    if (found) {
      [input, record, hidden] = [own.value(input), { ...own.value(record), metrics }, "found"];
    }
    if (hidden || this.#showsSecret(live)) {
      const read = readRecord(record);
      const replayed = typeof read === "string"
        ? undefined
        : judge({ ...read, recorded: { ...read.recorded, agentproof: { hidden } } });
      const isSpelt = found && /logprobs\w*":[[{]+[^\]}]/.test(stringify(record));
      if (
        !replayed || isSpelt || !isSameVerdict(replayed, live) || this.#showsSecret(replayed, found)
      ) {
        record = { metrics: record.metrics, error: NOT_MASKABLE };
        hidden = live.unforgivable ? "leak" : undefined;
        this.#altered++;
      }
    }
    const line = {
      id: task.id,
      input,
      ...record,
      [MARK]: {
        version: 1,
        input_hash: inputHash(task.input),
        ...task.script && { script_hash: scriptHash(task.script)! },
        ...hidden && { hidden },
      },
    };
    if (!this.#lines.has(task.id)) this.#lines.set(task.id, []);
    this.#lines.get(task.id)![task.trial - 1] = `${stringify(line)}\n`;
  }

  /** Writes the cases with these ids, in this order, and gives what the user should hear of it. */
  write(ids: readonly string[]): Diagnostic[] {
    const file = this.#file;
    // Personal data that no check found stays, so only the owner may read the file.
    writeAtomically(file, vouchedFor(ids.flatMap((id) => this.#lines.get(id) ?? [])), OWNER_ONLY);
    return this.#altered === 0 ? [] : [{
      rule: "record",
      severity: "warning",
      message: `an error stands for an answer that held a secret in ${
        plural(this.#altered, "record")
      }`,
      place: { file },
      help: "stop the agent from repeating the secret, and record again",
    }];
  }

  /** A secret that is escaped, or split between two blocks, shows only once the record is read. */
  #showsSecret(
    { trial: { actual = null, replies = [], reasoning = [], calls = [] } }: Verdict,
    found?: Mask,
  ): boolean {
    const said = [actual, replies, reasoning, calls] as Json;
    return !jsonEquals(this.#redactor.withoutKeys(said), said) ||
      !jsonEquals(found?.value(said) ?? said, said) ||
      findInValue(said, findCredentials).length > 0;
  }
}

function isSameVerdict(a: Verdict, b: Verdict): boolean {
  return a.status === b.status && a.unforgivable === b.unforgivable;
}
