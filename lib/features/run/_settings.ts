/** Keys and addresses from the environment. An error names the variable, never its value. */

import type { Api, APIS } from "../../core/cassettes/cassette.ts";
import { environment } from "../../core/io/permissions.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import { secretsInHeader } from "../../core/secrets/variables.ts";
import { isWebAddress } from "../../core/suite/target.ts";

/** Reads a variable; `undefined` if it is unset or blank. */
export type Settings = (variable: string) => string | undefined;

/** Settings from `given`, or else from this process's environment. */
export function settingsFrom(given?: Readonly<Record<string, string | undefined>>): Settings {
  return (variable) => (given ? given[variable] : environment(variable))?.trim() || undefined;
}

/** A variable that is to go into a request. */
export function requireSetting(settings: Settings, variable: string): string {
  const value = settings(variable);
  if (value === undefined) {
    throw inputError("target", `${variable} is not set`, { help: "set it in the environment" });
  }
  return sendable(value, variable);
}

/** Refuses what a header cannot hold, before the runtime does so by quoting it. */
export function sendable(value: string, subject: string): string {
  if (/^[\t -~]*$/.test(value)) return value;
  throw inputError("target", `${subject} holds a character that cannot be sent`, {
    help: "look for a line break or a curly quote in it",
  });
}

/** The address of an API, without a closing slash. */
export function baseUrl(settings: Settings, { variable, hosted }: typeof APIS[Api]): string {
  const url = settings(variable) ?? hosted;
  if (isWebAddress(url)) return url.replace(/\/+$/, "");
  throw inputError("target", `${variable} is not a valid address`, {
    help: `give one such as ${hosted}`,
  });
}

/** The values of those headers or query parameters whose names say that they are secrets. */
export function secretsIn(pairs: Iterable<readonly [name: string, value: string]>): string[] {
  return [...pairs].flatMap(([name, value]) => secretsInHeader(name, value));
}

/** The headers in a variable that has a `Name: value` on each line. */
export function headersIn(lines = ""): [name: string, value: string][] {
  return [...lines.matchAll(/^\s*([\w!#$%&'*+.^`|~-]+)[ \t]*:(.*)/gm)]
    .map(([, name, value]) => [name, value.trim()]);
}
