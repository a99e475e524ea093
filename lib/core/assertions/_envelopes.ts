/** Searching what a cassette keeps around its conversation. What is found is never shown. */

import { child } from "../../base/json/path.ts";
import { field, isList, type Json, type Pointer } from "../../base/json/value.ts";
import type { Envelope, Trial } from "../results/trial.ts";
import { findCredentials } from "../secrets/credentials.ts";
import { findInValue } from "../secrets/places.ts";
import { HOLDS, type Violation } from "./assertion.ts";
import { identity, named } from "./violation.ts";

const CURE = "run `agentproof sanitize` on the file, or have the recorder filter this out";

/** Every request repeats a header, so each is one fault, at the first place where it leaks. */
export function searchEnvelopes({ envelopes = [], scope }: Trial): readonly Violation[] {
  if (scope?.pointer.length) return HOLDS;
  const faults = new Map<string, Violation>();
  for (const envelope of envelopes) {
    for (const { rule, pointer } of findInValue(envelope.value, findCredentials)) {
      const part = `a recorded ${envelope.of}'s ${partAt(envelope, pointer)}`;
      const message = `${part} holds a credential (${rule})`;
      if (faults.has(message)) continue;
      faults.set(message, {
        code: "recorded_credential",
        message,
        note: CURE,
        place: envelope.place(pointer),
        identities: identity(named(part), named(rule)),
      });
    }
  }
  return [...faults.values()];
}

function partAt({ value }: Envelope, [key, step]: Pointer): string {
  if (key !== "headers") return key === "cookies" ? "list of cookies" : "URL";
  const name = step === undefined ? undefined : headerName(value.headers, step);
  // Only plain words are shown, since a broken recorder could put anything in a name.
  const isPlain = typeof name === "string" && /^[a-z]{1,16}(?:[-_][a-z]{1,16}){0,5}$/i.test(name);
  return isPlain ? `${name.toLowerCase()} header` : "header";
}

function headerName(headers: Json, step: string | number): Json | undefined {
  if (!isList(headers)) return step;
  const pair = child(headers, String(step));
  return isList(pair) ? pair[0] : field(pair, "name");
}
