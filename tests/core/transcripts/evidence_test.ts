/**
 * What was not read is never a pass. Every sample is damaged in every place of what its model wrote,
 * one place at a time, and the verdict must be red.
 */

import assert from "node:assert/strict";
import { checkValue, InputError } from "../../../mod.ts";
import { AGENT_SAMPLES } from "./_agent_samples.ts";
import { savedTranscripts } from "./_corpus.ts";
import { SAMPLES } from "./_samples.ts";
import { STREAMS } from "./_stream_samples.ts";

const WORD = "xyzzy";

/** The places that are no evidence, by a key or a type on the way to them. */
const NO_EVIDENCE = new RegExp(
  [
    // Ids, labels and signatures
    "(ids?|type|kind|role|name|model|provider|status|state|outcome|reason|object|phase|source|requestor)_*$",
    "(timestamp|time|_at|version|tier|fingerprint|namespace|signature|encrypted_content)$",
    // A provider's own reasoning field
    "reasoning|thinking|thought|compaction",
    // What the model did not write: measures, sources, media, and the tools' results
    "usage|metrics|logprobs|metadata|details|annotations|citations|^(image|file|view|extra|raw_data|provider_url)",
    "result|outputs$|^(error|errorText|request|response|observation|warnings|server_label)$|context$",
  ].join("|"),
  "i",
);

const isModels = (value) =>
  ["assistant", "model"].includes(value.role) || value.source === "agent" ||
  value.kind === "response" ||
  /^(ai|agent_message|model_output|.*_call|response\..*delta|content_block_(start|delta))$/.test(
    value.type,
  ) ||
  /^AIMessage/.test(value.lc && value.id.at(-1)) || value.delta?.content !== undefined ||
  value.delta?.tool_calls !== undefined ||
  (value.finishReason && (value.toolCalls ?? value.content?.length));

const tryParse = (text) => {
  try {
    return /^[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
};

/** Each text and object within a model's turn, with its place and a way to replace it. */
function* placesIn(value, put, path = [], inTurn = false) {
  const inner = typeof value === "string" && tryParse(value);
  if (inner) return yield* placesIn(inner, (each) => put(JSON.stringify(each)), path, inTurn);
  if (typeof value !== "object" || value === null) {
    if (inTurn && typeof value === "string" && value.trim()) yield { value, put, path };
    return;
  }
  const isList = Array.isArray(value);
  inTurn ||= !isList && Boolean(isModels(value));
  if (inTurn && (value.thought === true || NO_EVIDENCE.test(value.type ?? value.part_kind ?? ""))) {
    return;
  }
  if (inTurn && !isList) yield { value, put, path };
  for (const [key, item] of Object.entries(value)) {
    if (inTurn && (NO_EVIDENCE.test(key) || (key === "output" && !value.role))) continue;
    const putItem = (each) => put(isList ? value.with(key, each) : { ...value, [key]: each });
    yield* placesIn(item, putItem, [...path, key], inTurn);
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
function* distinctPlaces(sample) {
  const shapes = new Set();
  for (const place of placesIn(sample, (whole) => whole)) {
    const shape = place.path.map((key) => key.replace(/^\d+$/, "")).join() +
      Object.keys(place.value.at ? {} : place.value);
    if (JSON.stringify(sample).length < 20_000 || shapes.size < shapes.add(shape).size) yield place;
  }
}

Deno.test("a forbidden word is found in any text that a model wrote, and under any new key", () => {
  const contract = { forbidden: WORD };
  const missed = [];
  let tried = 0;
  for (const [name, sample] of ALL.filter(([, sample]) => !isRed(sample, contract))) {
    for (const { value, put, path } of distinctPlaces(sample)) {
      const damaged = typeof value === "string" ? `${value} ${WORD}` : { ...value, remark: WORD };
      if (!isRed(put(damaged), contract)) missed.push(`${name}: ${path.join(".")}`);
      tried++;
    }
  }
  assert.ok(tried > 300, `${tried}`);
  assert.deepEqual(missed, []);
});
