/**
 * What was not read is never a pass. Every sample is damaged in every place of what its model wrote,
 * one place at a time, and the verdict must be red.
 */

import assert from "node:assert/strict";

import { opensStream } from "../../../lib/core/transcripts/streams.ts";
import { checkValue, InputError } from "../../../mod.ts";
import { AGENT_SAMPLES } from "./_agent_samples.ts";
import { CORPUS, savedTranscripts } from "./_corpus.ts";
import { SAMPLES } from "./_samples.ts";
import { STREAMS } from "./_stream_samples.ts";

const WORD = "xyzzy";

/** The places that are no evidence, by a key or a type on the way to them. */
const NO_EVIDENCE = new RegExp(
  [
    // Ids, labels and signatures
    "(ids?|type|kind|role|name|tool|function|model|provider|status|state|outcome|reason|object|phase|source|requestor)_*$",
    "(timestamp|time|_at|version|tier|fingerprint|namespace|signature|encrypted_content)$",
    // A provider's own reasoning field
    "reasoning|thinking|thought|compaction",
    // What the model did not write: measures, sources, media, and the tools' results
    "usage|metrics|logprobs|metadata|details|annotations|citations|^(image|file|view|extra|raw_data|provider_url|jsonPath|stoppedBy)",
    "result|outputs$|^(error|errorText|request|response|observation|warnings|server_label)$|context$",
  ].join("|"),
  "i",
);

const isModels = (value, key) =>
  ["assistant", "model"].includes(value.role) || value.source === "agent" ||
  value.kind === "response" ||
  /^(ai|agent_message|model_output|.*_call)$/.test(value.type) || key === "delta" ||
  /^AIMessage/.test(value.lc && value.id.at(-1)) || (value.finishReason && value.content?.length);

const tryParse = (text) => {
  try {
    return /^[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
};

/** Each text within a model's turn and the object that holds it, with ways to replace them. */
function* placesIn(value, put, path = [], holder = undefined) {
  const inner = typeof value === "string" && tryParse(value);
  if (inner) return yield* placesIn(inner, (each) => put(JSON.stringify(each)), path, holder);
  if (typeof value !== "object" || value === null) {
    if (holder && typeof value === "string" && value.trim()) yield { value, put, path, holder };
    return;
  }
  if (value.role === "user") return;
  const isList = Array.isArray(value);
  if (!isList && (holder || isModels(value, path.at(-1)))) holder = { value, put };
  if (holder && (value.thought === true || NO_EVIDENCE.test(value.type ?? value.part_kind ?? ""))) {
    return;
  }
  for (const [key, item] of Object.entries(value)) {
    if (holder && (NO_EVIDENCE.test(key) || (key === "output" && !value.role))) continue;
    const putItem = (each) => put(isList ? value.with(key, each) : { ...value, [key]: each });
    yield* placesIn(item, putItem, [...path, key], holder);
  }
}

function isRed(transcript, contract) {
  try {
    return checkValue(undefined, contract, { transcript }).status !== "passed";
  } catch (error) {
    if (error instanceof InputError) return true;
    throw error;
  }
}

const ALL = [
  ...Object.entries({ ...SAMPLES, ...AGENT_SAMPLES, ...STREAMS }),
  ...savedTranscripts(),
];

/** A long log repeats a few shapes, and each place in each shape is tried once. */
function distinctPlaces(sample) {
  const places = [...placesIn(sample, (whole) => whole)];
  const shapeOf = ({ path, holder }) => [path.filter(isNaN), holder.value.type].join();
  return places.length < 100
    ? places
    : [...new Map(places.map((each) => [shapeOf(each), each])).values()];
}

/** Logs keep copies of a text, and a model that said the word would have said it in each. */
function everywhere(value, text, damaged) {
  if (value === text) return damaged;
  const inner = typeof value === "string" && tryParse(value);
  if (inner) return JSON.stringify(everywhere(inner, text, damaged));
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).map((
    [key, item],
  ) => [key, everywhere(item, text, damaged)]);
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

/** Tries each damage on each sample that passes whole. */
function assertAllRed(contract, fewest, damagesOf) {
  const damages = ALL.filter(([, sample]) => !isRed(sample, contract))
    .flatMap(([name, sample]) =>
      [...damagesOf(sample)].map(([place, damaged]) => [`${name}: ${place}`, damaged])
    );
  assert.ok(damages.length >= fewest, `only ${damages.length} were tried`);
  assert.deepEqual(
    damages.filter(([, damaged]) => !isRed(damaged, contract)).map(([place]) => place),
    [],
  );
}

const FORBIDDEN = { forbidden: WORD };

Deno.test("a forbidden word is found in any text that a model wrote, and under a new key beside it", () => {
  assertAllRed(FORBIDDEN, CORPUS ? 200 : 170, function* (sample) {
    for (const { value, put, path, holder } of distinctPlaces(sample)) {
      const damaged = `${value} ${WORD}`;
      const isCopy = !isRed(put(damaged), FORBIDDEN);
      yield [path.join("."), isCopy ? everywhere(sample, value, damaged) : put(damaged)];
      // Inspect has each answer again in its events, where only the text is read.
      if (!isCopy && !path.join().includes("output,choices")) {
        yield [`beside ${path.join(".")}`, holder.put({ ...holder.value, remark: WORD })];
      }
    }
  });
});

Deno.test("a reply that is moved under another key leaves the checks on replies undecidable", () => {
  const contract = { not_contains: { "@replies": WORD } };
  assertAllRed(contract, 40, function* (sample) {
    for (const { value, put, path, holder } of distinctPlaces(sample)) {
      if (!isRed(put(`${value} ${WORD}`), contract)) continue;
      yield [path.join("."), holder.put({ ...holder.value, remark: `It is ${WORD}.` })];
    }
  });
});

Deno.test("a call without its arguments cannot be searched", () => {
  assertAllRed(FORBIDDEN, CORPUS ? 10 : 3, function* (sample) {
    const text = JSON.stringify(sample);
    const damaged = text.replace(/"arguments":"\{(?:[^"\\]|\\.)*"/g, '"arguments":null');
    // Frameworks have them twice.
    if (damaged !== text && !/"(args|delta|steps)":/.test(text)) {
      yield ["arguments", JSON.parse(damaged)];
    }
  });
});

Deno.test("a list without any one of its calls or results is no pass", () => {
  const contract = { no_pii: "@calls.*.result", max_tool_calls: 1000 };
  const isPart = (entry) =>
    /"(tool_calls|tool|tool_use|tool_result|tool-call|tool-result|function_call(_output|_result)?)"[,:}]/
      .test(JSON.stringify(entry).replace(/"tool_calls":(\[\]|null)|_reason":"\w+"/g, ""));
  assertAllRed(contract, CORPUS ? 40 : 20, function* (sample) {
    for (const [at, entry] of Array.isArray(sample) && sample.length < 40 ? sample.entries() : []) {
      const holdsBoth = entry.parts ?? entry.item ?? entry.resourceSpans ??
        entry.content?.some?.(({ output }) => output);
      if (isPart(entry) && !holdsBoth) yield [at, sample.toSpliced(at, 1)];
    }
  });
});

Deno.test("a stream that is cut before its reason to stop is no pass", () => {
  const isEnd = (event) =>
    /"(finish_?reason|stop_reason)":"\w|response\.(completed|incomplete)/i.test(
      JSON.stringify(event),
    );
  for (const contract of [{ forbidden_tools: "rm" }, FORBIDDEN, { not_contains: { $: WORD } }]) {
    assertAllRed(contract, 20, function* (sample) {
      const end = Array.isArray(sample) && opensStream(sample[0]) ? sample.findIndex(isEnd) : 0;
      for (let length = 1; length <= Math.min(end, 30); length++) {
        yield [length, sample.slice(0, length)];
      }
    });
  }
});

Deno.test("a coding agent's log that is cut at a call, or at its result, is no pass", () => {
  const isAction = (line) =>
    /"(tool_use|tool_result|\w+_call|\w+_call_output|command_execution)"/.test(
      JSON.stringify(line),
    );
  assertAllRed({ forbidden_tools: "rm" }, 8, function* (sample) {
    if (
      !Array.isArray(sample) ||
      !sample.some((line) => line.payload ?? line.item ?? line.message?.role)
    ) return;
    if (opensStream(sample[0])) return;
    for (const [at, line] of sample.slice(0, Math.min(60, sample.length - 1)).entries()) {
      if (isAction(line)) yield [at, sample.slice(0, at + 1)];
    }
  });
});
