/** The order in which a trial's requests are written down. */

import { field, isList, type Json } from "../../base/json/value.ts";
import type { ModelRequest, ModelResponse } from "./http.ts";

interface Ordered {
  readonly turn: number;
  readonly key: string;
  readonly request: ModelRequest;
  readonly response?: ModelResponse;
}

/**
 * Requests that are made side by side arrive in any order, and the same traffic is to give the same
 * file. So those of a turn go by the length of their history, which keeps a conversation in order.
 */
export function inSteadyOrder<T extends Ordered>(arrived: readonly T[]): T[] {
  /** By the id of a response, for the API that keeps the history itself. */
  const depths = new Map<Json | undefined, number>();
  return arrived.map((item) => {
    const { request, response: { body, events } = {} } = item;
    const history = ["messages", "contents", "input"].map((key) => field(request.body, key));
    const depth = (history.find(isList)?.length ?? 1) +
      (depths.get(field(request.body, "previous_response_id") ?? null) ?? 0);
    depths.set(field(body ?? field(events?.[0]?.data, "response"), "id") ?? undefined, depth);
    return { item, depth };
  }).sort(({ item: a, depth: first }, { item: b, depth: second }) =>
    a.turn - b.turn || first - second || Number(a.key > b.key) - Number(a.key < b.key)
  ).map(({ item }) => item);
}
