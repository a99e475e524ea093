/** Keys and addresses from the environment. An error names the variable, never its value. */

import { environment } from "../io/permissions.ts";
import { inputError } from "../results/diagnostic.ts";
import { isWebAddress, namesASecret } from "../suite/target.ts";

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

/** The address in a variable, without a closing slash. */
export function baseUrl(settings: Settings, variable: string, hosted: string): string {
  const url = settings(variable) ?? hosted;
  if (isWebAddress(url)) return url.replace(/\/+$/, "");
  throw inputError("target", `${variable} is not a valid address`, {
    help: `give one such as ${hosted}`,
  });
}

/** The secrets in a header, if its name says that it has any: with and without `Bearer`. */
export function secretsInHeader(name: string, value: string): string[] {
  return namesASecret(name) ? [value.trim().replace(/^(bearer|basic|token) +/i, "")] : [];
}
