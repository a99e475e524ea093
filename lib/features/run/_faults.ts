/** Why live traffic is not to be kept. */

import { kindOf, type TapedExchange, type TapedRequest } from "../../core/cassettes/cassette.ts";
import { InputError } from "../../core/results/diagnostic.ts";
import { pathOf } from "../../core/traffic/models.ts";
import { type Attempt, isPaid, wasSent } from "../replay/attempt.ts";
import { isFailure } from "../replay/http.ts";
import type { Tape } from "../replay/tape.ts";
import { connectionFailure, statusFailure } from "./_exchange.ts";
import { CallFailure } from "./target.ts";

/** A plain 400 from a model is no fault, since it would come every time. */
export function faultIn(attempt: Attempt): CallFailure | undefined {
  const { request, kind, response, error } = attempt;
  const host = kind === "tool" || kind === "mcp" ? request.url : new URL(request.url).host;
  if (!response) {
    const isOurs = error instanceof RangeError || error instanceof InputError;
    return new CallFailure(`${host}: ${(isOurs ? error : connectionFailure(error)).message}`);
  }
  if (!wasSent(attempt) || !isPaid(attempt) || !isFailure(response)) return undefined;
  const { status, body } = response;
  if (status < 300) return new CallFailure("a response was an error, or broke off");
  const failure = statusFailure(status, new Headers(), body, `check the agent's key for ${host}`);
  const { fatal, transient } = failure.consequence;
  return fatal || transient || status < 400 ? failure : undefined;
}

/** Any request may meet these, whatever it asks. */
const OUTAGE = /^(40[1378]|429|5\d\d)$/;

/** A failure that the agent was left with, and that would replace a recording which has none. */
export function setbackIn(tape: Tape, before: readonly TapedExchange[]): string | undefined {
  const addressOf = ({ method, url }: TapedRequest) => `${method} ${pathOf(url)}`;
  const last = new Map(tape.heard.map((attempt) => [attempt.key, attempt]));
  for (const { request, key, kind, response, optional } of [...last.values()].filter(wasSent)) {
    if (optional || !response || response.status < 400) continue;
    const isAsked = (old: TapedRequest) =>
      kind === "model" ? kindOf(old) === kind : addressOf(old) === addressOf(request) &&
        ((kind !== "tool" && OUTAGE.test(`${response.status}`)) || tape.keyOf(old) === key);
    const olds = before.filter((old) => !old.given && isAsked(old.request));
    if (olds.length === 0 || olds.some((old) => old.response.status >= 400)) continue;
    return kind === "tool"
      ? `the tool ${request.url} failed`
      : `${new URL(request.url).host} answered with HTTP ${response.status}`;
  }
}
