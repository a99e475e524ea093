/** Turns a failed visit into a flat list of faults, each with its path in the value. */

import { child } from "../../../base/json/path.ts";
import type { Json, Pointer } from "../../../base/json/value.ts";
import type { Breach, Member, Visit } from "./_visit.ts";

/** One way in which a value breaks a schema. Only `path` and `actual` hold any of the value. */
export interface SchemaViolation {
  /** Where in the value. For a missing key, it ends in that key. */
  path: Pointer;
  keyword: string;
  /** Where the keyword is in its document. */
  at: Pointer;
  /** The URI of that document; absent for the root document. */
  document?: string;
  /** What follows the path in a sentence: `must be a number, not text`, `is missing`. */
  message: string;
  /** The offending value, not yet masked. */
  actual?: Json;
  /** Such as `closest of 3 anyOf branches: 2`. */
  notes?: string[];
}

/** A recursive union adds a note at every level, and only the innermost few help. */
const MOST_NOTES = 3;

/** A place in the value, which knows the visits that have been reported there. */
class Place {
  readonly reported = new Set<Visit>();
  readonly #members = new Map<Member, Place>();

  constructor(readonly path: Pointer) {}

  at(step: Member | undefined): Place {
    if (step === undefined) return this;
    if (!this.#members.has(step)) this.#members.set(step, new Place([...this.path, step]));
    return this.#members.get(step)!;
  }
}

interface Task {
  readonly visit: Visit;
  readonly place: Place;
  readonly notes: readonly string[];
  readonly ofName?: boolean;
  readonly breach?: Breach;
}

/** The faults behind a thorough visit. One that is reached in several ways is listed once. */
export function listFaults(root: Visit): SchemaViolation[] {
  const faults: SchemaViolation[] = [];
  const tasks: Task[] = [{ visit: root, place: new Place([]), notes: [] }];
  for (let task; (task = tasks.pop());) {
    const { visit, place, breach } = task;
    if (breach) faults.push(toFault(task, breach));
    else if (!place.reported.has(visit)) {
      place.reported.add(visit);
      for (const reason of visit.account!.reasons.toReversed()) {
        const notes = reason.note === undefined
          ? task.notes
          : [...new Set([...task.notes, reason.note])].slice(-MOST_NOTES);
        const below = { ...task, place: place.at(reason.step), notes };
        tasks.push(
          "visit" in reason
            ? { ...below, visit: reason.visit, ofName: task.ofName || reason.ofName }
            : { ...below, breach: reason },
        );
      }
    }
  }
  return faults;
}

function toFault({ visit, place, notes, ofName }: Task, breach: Breach): SchemaViolation {
  const { keyword, message, step, ofSchema } = breach;
  const { at, resource } = visit.node;
  const fault: SchemaViolation = {
    path: place.path,
    keyword,
    at: ofSchema ? at : [...at, keyword],
    message: ofName ? `has a name that ${message}` : message,
  };
  const actual = step === undefined ? visit.value : child(visit.value, String(step));
  if (resource.document.uri !== undefined) fault.document = resource.document.uri;
  if (actual !== undefined) fault.actual = actual;
  if (notes.length > 0) fault.notes = [...notes];
  return fault;
}
