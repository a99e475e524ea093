/** Credentials that have no prefix, and that only the key above them gives away. */

import { isList, isObject, type Json, type Pointer } from "../json/value.ts";
import { findCredentials } from "./credentials.ts";

/** Such as the value in `{"MISTRAL_API_KEY": "..."}`. Never print the `secret`. */
export interface NamedCredential {
  readonly path: Pointer;
  readonly rule: string;
  readonly secret: string;
}

// Every such format is within these lengths, and few other texts are this long without a space.
const CANDIDATE = /^\S{32,100}$/;

/** Those within a `value` that is itself at `path`. */
export function namedCredentials(value: Json | undefined, path: Pointer = []): NamedCredential[] {
  const found: NamedCredential[] = [];
  const steps = [...path];
  const visit = (item: Json | undefined): void => {
    if (isList(item) || isObject(item)) {
      for (const [key, child] of Object.entries(item)) {
        steps.push(isList(item) ? Number(key) : key);
        visit(child);
        steps.pop();
      }
    } else if (typeof item === "string" && CANDIDATE.test(item)) {
      const label = `${steps.at(-1) ?? ""}: `;
      const match = findCredentials(label + item).find(({ start }) => start === label.length);
      if (!match || findCredentials(item).length > 0) return;
      found.push({ path: [...steps], rule: match.rule, secret: item });
    }
  };
  visit(value);
  return found;
}
