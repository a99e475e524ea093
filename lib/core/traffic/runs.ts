/** Keeps a run of events that spell one text out as a single event, so that a person can read it. */

import { jsonEquals } from "../../base/json/equals.ts";
import { field, isList, type Json, type JsonObject, type Pointer } from "../../base/json/value.ts";
import { streamEventOf } from "./pieces.ts";

export type KeptEvent = {
  readonly event?: string;
  /** It is text if it is no JSON object, as `[DONE]` is not. */
  readonly data: Json;
  /** It stands for several events, whose pieces of its text were so many characters long. */
  readonly cuts?: readonly number[];
};

export function joinRuns(events: readonly KeptEvent[]): KeptEvent[] {
  const runs: { first: KeptEvent; at?: Pointer; texts: string[] }[] = [];
  for (const each of events) {
    const [piece, run] = [solePiece(each.data), runs.at(-1)];
    const isNext = piece && run?.at && run.first.event === each.event &&
      jsonEquals(nth(run.first.data, run.at, piece.text, run.texts.length), each.data);
    if (isNext) run.texts.push(piece.text);
    else runs.push({ first: each, at: piece?.at, texts: [piece?.text ?? ""] });
  }
  return runs.map(({ first, at, texts }) =>
    texts.length === 1 ? first : {
      ...first,
      data: replaced(first.data, at!, texts.join("")),
      cuts: texts.map((text) => [...text].length),
    }
  );
}

/** The events that a kept one stands for. If its text has grown since, the last piece grows. */
export function asSent(kept: KeptEvent): KeptEvent[] {
  const { event, data, cuts } = kept;
  const piece = cuts && solePiece(data);
  if (!piece) return [kept];
  const [characters, pieces] = [[...piece.text], [] as string[]];
  for (let start = 0; start < characters.length;) {
    const length = pieces.length < cuts.length - 1 ? cuts[pieces.length] : Infinity;
    pieces.push(characters.slice(start, start += length).join(""));
  }
  return pieces.map((text, index) => ({ event, data: nth(data, piece.at, text, index) }));
}

function solePiece(data: Json): { readonly at: Pointer; readonly text: string } | undefined {
  const { pieces = [], isLast } = streamEventOf(data) ?? {};
  return pieces.length === 1 && !isLast ? pieces[0] : undefined;
}

/** The Responses API numbers its events. */
function nth(first: Json, at: Pointer, text: string, index: number): Json {
  const [data, number] = [replaced(first, at, text), field(first, "sequence_number")];
  return typeof number === "number" ? replaced(data, ["sequence_number"], number + index) : data;
}

function replaced(value: Json, [step, ...rest]: Pointer, part: Json): Json {
  if (step === undefined) return part;
  return isList(value)
    ? value.with(Number(step), replaced(value[Number(step)], rest, part))
    : { ...value as JsonObject, [step]: replaced((value as JsonObject)[step], rest, part) };
}
