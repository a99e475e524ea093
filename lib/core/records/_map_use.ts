/** Notices evidence that was there and was never read: a `map` path that leads nowhere, or none. */

import { follow, formatSteps } from "../../base/json/path.ts";
import { isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { misspelt, nearest } from "../../base/text/spelling.ts";
import { listed } from "../../base/text/wording.ts";
import type { Recorded } from "../engine/recorded.ts";
import type { Place } from "../results/diagnostic.ts";
import type { Problem } from "../results/report.ts";
import { pick, type RecordMap, USUAL_NAMES } from "./map.ts";
import type { Mistakes, Role } from "./mistakes.ts";
import type { Source } from "./source.ts";

/** Without these, checks for what must not be said would read less than was recorded, and pass. */
const WHAT_WAS_SAID = ["actual", "transcript"];

export class MapUse {
  readonly #role: Role;
  /** The entries whose paths no record has had so far. */
  #unused: RecordMap;
  /** The first record that did not end in an error. One that did has no output to find. */
  #sample?: Json;
  #unread?: Problem;

  constructor(role: Role, map: RecordMap) {
    this.#role = role;
    this.#unused = map;
  }

  add(source: Source, { actual, transcript, error }: Recorded): void {
    const raw = source.value as JsonObject;
    if (this.#unused.length > 0) {
      this.#unused = this.#unused.filter(([, from]) => pick(raw, from) === undefined);
    }
    if (error !== undefined) return;
    this.#sample ??= raw;
    if (this.#role === "recordings" && actual === undefined && !transcript) {
      this.#unread ??= unreadOutput(source);
    }
  }

  verify(mistakes: Mistakes, placeInMap: (key: string) => Place): Problem[] {
    const warnings = this.#unread ? [this.#unread] : [];
    for (const [to, from] of this.#sample === undefined ? [] : this.#unused) {
      const { pointer, parent, depth = 0 } = follow(this.#sample!, from)
        .find(({ value }) => value === undefined)!;
      const [step, keys] = [String(pointer[depth]), isObject(parent) ? Object.keys(parent) : []];
      const isFatal = this.#role === "cases" ? to[0] !== "error" : WHAT_WAS_SAID.includes(to[0]);
      const meant = isFatal || to[0] === "tool_calls" ? nearest(step, keys) : misspelt(step, keys);
      const message = `no record has "${formatSteps(from)}", from which "map" takes ${
        to.join(".")
      }`;
      const help = meant === undefined
        ? `correct the path; the keys there are ${listed(keys, "and", 20) || "none"}`
        : `did you mean "${meant}"?`;
      const place = placeInMap(formatSteps(to));
      if (isFatal) mistakes.add(this.#role, message, place, help);
      else if (meant !== undefined) {
        warnings.push({ rule: "map", severity: "error", code: "unread", message, place, help });
      }
    }
    return warnings;
  }
}

function unreadOutput(source: Source): Problem | undefined {
  for (const ours of WHAT_WAS_SAID) {
    const key = USUAL_NAMES[ours].find((key) =>
      ((source.value as JsonObject)[key] ?? null) !== null
    );
    if (key === undefined) continue;
    return {
      rule: "map",
      severity: "error",
      code: "unread",
      message: `a record has no output, and its "${key}" is not read`,
      place: source.place([key], true),
      help: `say where it is in the suite: "recordings": {"map": {"${ours}": "${key}"}}`,
    };
  }
}
