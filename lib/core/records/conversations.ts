/** Makes records of a file that another tool saved: one for each conversation in it. */

import { field, isList, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { MAX_DOCUMENT_LENGTH, tooLarge } from "../io/text.ts";
import { InputError } from "../results/diagnostic.ts";
import { isLog, readTranscript, tasksIn, transcriptKind } from "../transcripts/read.ts";
import { assembleStream, opensStream } from "../transcripts/streams.ts";
import { lostTasks, withLostSamples } from "./_lost.ts";
import { cassetteIn } from "./cassette.ts";
import { USUAL_NAMES } from "./map.ts";
import { JsonSource, listOfSources, partOf, peek, type Source } from "./source.ts";

/** An agent's log may open with this many lines that say nothing of its format. */
const OPENING = 50;

/** The refusal of a file that has an answer a line, and so needs a `map`. */
export class SeparateAnswers extends InputError {}

/** Another tool's record of many conversations. */
interface Collection {
  /** The items of a document, if it is one of these. */
  items?(document: Source): Iterable<Source> | undefined;
  /** Our keys of an item beside its transcript, if it is one of these. `id` goes by its place. */
  keys(item: JsonObject, id: string): JsonObject | undefined;
}

const inspect: Collection = {
  items: (log) =>
    isObject(field(log.value, "eval")) && field(log.value, "version") !== undefined
      ? withLostSamples(itemsOf(log, "samples"), () => log)
      : undefined,
  keys: ({ id, epoch, messages, target }) =>
    epoch !== undefined && messages !== undefined
      ? { id, ...target != null && target !== "" && { expected: target } }
      : undefined,
};

const tau2: Collection = {
  items(results) {
    if (!isList(field(results.value, "simulations"))) return undefined;
    const simulations = itemsOf(results, "simulations");
    return [...simulations, ...lostTasks(itemsOf(results, "tasks"), simulations)];
  },
  keys: ({ task_id, termination_reason }) =>
    task_id !== undefined && termination_reason !== undefined ? { id: task_id } : undefined,
};

const shareGpt: Collection = {
  keys: (item, id) =>
    isList(item.conversations) && transcriptKind(item) ? { id: item.id ?? id } : undefined,
};

/** The results of OpenHands' benchmarks. */
const openhands: Collection = {
  keys: ({ instance_id, history, test_result }) =>
    instance_id !== undefined && history !== undefined && test_result !== undefined
      ? { id: instance_id }
      : undefined,
};

const COLLECTIONS = [inspect, tau2, shareGpt, openhands];

function itemsOf(document: Source, key: string): Source[] {
  const items = field(document.value, key);
  return isList(items) ? items.map((item, index) => partOf(document, [key, index], item)) : [];
}

/** The records in a file's values. Values that are no conversations are given back as they came. */
export async function conversationsIn(
  file: string,
  values: Iterable<Source>,
  id: string,
): Promise<Iterable<Source>> {
  const [opening, all] = peek(values, (_, index) => index + 1 === OPENING);
  const [first] = opening;
  const { value } = first;
  const named = (transcript: Source, whole = (one: Source) => one) => {
    const tasks = tasksIn(transcript.value);
    return !tasks ? [recordOf(whole(transcript), { id })] : Array.from(
      tasks,
      ([task, value]) => recordOf(whole(partOfLog(transcript, value)), { id: task }),
    );
  };
  const isAlone = opening.length === 1;

  for (const collection of COLLECTIONS) {
    const isItem = isObject(value) && collection.keys(value, id);
    const items = isItem ? all : isAlone ? collection.items?.(first) : undefined;
    if (items) return recordsOf(items, collection, id);
  }
  if (isAlone && isList(field(value, "takes")) && field(value, "case") !== undefined) {
    return (await import("./takes.ts")).recordsOfCassette(first);
  }
  const exchanges = isAlone ? cassetteIn(value) : undefined;
  if (exchanges) {
    const { envelopesOf, transcriptOfCassette } = await import("./_exchanges.ts");
    const [record] = named(transcriptOfCassette(first, exchanges));
    return [{ ...record, envelopes: envelopesOf(first, exchanges) }];
  }
  if (hasOwnOutput(value)) return all;
  if (isLog(opening.map(({ value }) => value))) return named(gathered(all, file));
  const kind = transcriptKind(value);
  if (typeof value === "string" && isAlone && kind) return named(first, oneConversation);
  if (kind === "whole") return isAlone ? named(first) : all;
  return kind === "part" ? named(gathered(all, file), oneConversation) : all;
}

/** Some of the entries of a log, each in its place if it is as it was saved. */
function partOfLog(log: Source, value: readonly Json[]): Source {
  const indexOf = (entry: Json) => isList(log.value) ? log.value.indexOf(entry) : -1;
  return {
    value,
    place([at = 0, ...rest], onKey) {
      const index = indexOf(value[Number(at)]);
      return log.place(index === -1 ? [] : [index, ...rest], onKey);
    },
  };
}

/** A log's own record, with an output beside its messages that only a `map` can tell us of. */
function hasOwnOutput(value: Json): boolean {
  return (field(value, "messages") ?? field(value, "spans")) !== undefined &&
    USUAL_NAMES.actual.some((key) => typeof field(value, key) === "string");
}

function recordOf(transcript: Source, keys: JsonObject): Source {
  return {
    value: { ...keys, transcript: transcript.value },
    place: ([key, ...rest], onKey) => transcript.place(key === "transcript" ? rest : [], onKey),
  };
}

function* recordsOf(
  items: Iterable<Source>,
  collection: Collection,
  id: string,
): Generator<Source> {
  let count = 0;
  for (const item of items) {
    const keys = isObject(item.value) ? collection.keys(item.value, `${id}-${++count}`) : undefined;
    yield keys ? recordOf(item, keys) : item;
  }
}

function gathered(values: Iterable<Source>, file: string): Source {
  const entries: Source[] = [];
  let length = 0;
  for (const entry of values) {
    length += entry instanceof JsonSource ? entry.text.length : 0;
    if (length > MAX_DOCUMENT_LENGTH) throw tooLarge(file);
    entries.push(entry);
  }
  return listOfSources(entries, entries[0]);
}

/** Refuses a log of answers to separate questions, of which only the last would be the output. */
function oneConversation(entries: Source): Source {
  if (isList(entries.value) && entries.value.length === 1) return entries;
  let answers = 0;
  try {
    const { messages, usage } = readTranscript(entries.value);
    const events = entries.value as string | Json[];
    const isStream = typeof events === "string" || opensStream(events[0]);
    const responses = isStream ? assembleStream(events).length : usage.length;
    if (responses < 2 || messages.some(({ role }) => role === "user")) return entries;
    answers = messages.filter(({ role, calls }) =>
      role === "assistant" && calls.length === 0
    ).length;
  } catch {
    // Reading the record will say what is wrong with it.
  }
  if (answers < 2) return entries;
  const ask = "save the user's messages too";
  const isByLine = isList(entries.value);
  throw new (isByLine ? SeparateAnswers : InputError)([{
    rule: "recordings",
    severity: "error",
    message: `the file has ${answers} separate answers, and no question`,
    place: entries.place([1]),
    help: isByLine
      ? `for a case each, add "recordings": {"map": {"transcript": "$"}}; otherwise ${ask}`
      : `save each in a file of its own; otherwise ${ask}`,
  }]);
}
