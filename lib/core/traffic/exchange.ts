/** A request and what came back, however it was carried and whoever recorded it. */

import { tryParseJson } from "../../base/json/parse.ts";
import { stringify } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import { asSent, type KeptEvent } from "./runs.ts";

export interface Exchange {
  readonly request: { readonly method?: string; readonly url?: string; readonly body?: Json };
  readonly response: Received;
}

/** A response, with one of its four kinds of content. */
export type Received = {
  /** As HTTP has it: from 300 on it is a failure. */
  readonly status: number;
  readonly body?: Json;
  readonly events?: readonly KeptEvent[];
  readonly text?: string;
  readonly base64?: string;
};

/** The text of a response, as it is sent. */
export function sentText({ body, events, text = "" }: Received): string {
  if (events === undefined) return body === undefined ? text : textOf(body);
  return events.flatMap(asSent).map(({ event, data }) => {
    const lines = typeof data === "string" ? data.replaceAll("\n", "\ndata: ") : textOf(data);
    return `${event === undefined ? "" : `event: ${event}\n`}data: ${lines}\n\n`;
  }).join("");
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const KEPT_NUMBER = /\{"\$number":"([\d.eE+-]+)"\}/g;

/**
 * The object or list in a text. A number that we would write in another way is kept as it stands,
 * since to a Python agent `20.0` and `20` are not the same argument.
 */
export function keptValue(text: string): Json | undefined {
  const value = /^\s*[[{]/.test(text) ? tryParseJson(text) : undefined;
  const marked = value && text.replace(
    STRING_OR_NUMBER,
    (token) =>
      token[0] === '"' || String(Number(token)) === token ? token : `{"$number":"${token}"}`,
  );
  return marked && marked !== text ? tryParseJson(marked as string) : value;
}

function textOf(value: Json): string {
  return stringify(value).replace(KEPT_NUMBER, "$1");
}
