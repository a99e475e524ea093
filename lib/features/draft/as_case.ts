/** Turns a log into cases for `run`: what the user said, and what the tools answered. */

import { jsonEquals } from "../../base/json/equals.ts";
import { tryParseJson } from "../../base/json/parse.ts";
import { canonical } from "../../base/json/stringify.ts";
import { isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { textsOf } from "../../core/engine/trial.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import { type ToolCall, type Trial, USERS_WORDS } from "../../core/results/trial.ts";
import { Mask } from "../../core/secrets/mask.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import { suiteNameOf } from "../../core/suite/files.ts";
import { readTrials } from "./_trial_run.ts";
import { locate } from "./files.ts";
import { layOut } from "./layout.ts";
import type { WrittenMap } from "./map.ts";

export interface CaseDraft {
  readonly text: Masked;
  readonly cases: number;
  /** What the log has that the cases lack. */
  readonly notes: readonly string[];
}

/** Throws an `InputError` if the logs cannot be read, or have no task in them. */
export async function casesFrom(
  paths: readonly string[],
  file: string,
  given: WrittenMap,
): Promise<CaseDraft> {
  const { files, recordings } = await locate(paths, file, given);
  const [cases, notes] = [new Map<string, JsonObject>(), new Set<string>()];
  await readTrials({ recordings }, file, files, ({ id }, trial) => {
    if (cases.has(id)) {
      return void notes.add("Of several trials of one task, only the first is taken.");
    }
    const script = scriptOf(trial, notes);
    if (!script) return void notes.add("A conversation with no words of the user's is left out.");
    const mask = new Mask({ personal: true }, textsOf(trial));
    const own = { id, ...script };
    const masked = mask.value(own);
    // Two ids may be masked alike.
    cases.set(id, masked.id === id ? masked : { ...masked, id: `${masked.id} ${cases.size + 1}` });
    if (!jsonEquals(cases.get(id)!, own)) {
      notes.add(
        "Credentials and personal data are masked. To keep them apart, sanitize the log first.",
      );
    }
  });
  if (cases.size === 0) {
    throw inputError("recordings", "the log does not say what the user asked", {
      help: "save the user's messages too, or say where the task is with --map input=PATH",
    });
  }
  const suite = {
    suite: suiteNameOf(file),
    description: "Made from a log. Name the agent's command, and add what should have happened.",
    target: {
      provider: "command",
      command: ["./agent"],
      cassettes: `${suiteNameOf(file)}.cassettes`,
    },
    defaults: { assert: { no_secrets: true } },
    cases: [...cases.values()],
  };
  return { text: await layOut(suite, file), cases: cases.size, notes: [...notes] };
}

function scriptOf(trial: Trial, notes: Set<string>): JsonObject | undefined {
  const { messages = [], calls = [], gaps = {} } = trial;
  const [input = trial.input, ...follow_ups] = messages.filter(({ role }) => role === "user")
    .flatMap((message) => USERS_WORDS.get(message) ?? message.text).filter((text) => text.trim());
  if (input === undefined) return undefined;
  if (messages.some(({ role }) => role === "system")) {
    notes.add("The system prompt is left out, since today's agent has its own.");
  }
  if (follow_ups.length > 0) notes.add("The follow-ups are sent whatever today's agent answers.");
  for (const reason of Object.values(gaps)) notes.add(`The log has a gap: ${reason}.`);
  // A hand-off is the framework's own doing, and no tool that a case could answer for.
  const own = calls.filter(({ name }) => !/^transfer_(back_)?to_(?!human)/.test(name));
  const tools = [...Map.groupBy(own, ({ name }) => name)]
    .flatMap(([name, made]) => {
      const entries = resultsOf(made, (fault) => notes.add(`${name} ${fault}.`));
      return entries.length === 0 ? [] : [[name, entries.length === 1 ? entries[0] : entries]];
    });
  return {
    input,
    ...follow_ups.length > 0 && { follow_ups },
    ...tools.length > 0 && { tool_results: Object.fromEntries(tools) },
  };
}

/** A tool that always answered alike is answered so whatever today's arguments are. */
function resultsOf(calls: readonly ToolCall[], note: (fault: string) => void): JsonObject[] {
  const entries = new Map<string, JsonObject>();
  for (const { args, result, failed } of calls) {
    if (result === undefined) {
      note("has a call with no result in the log");
      continue;
    }
    // A model is sent a result as text, and a tool gives the value.
    const value = typeof result === "string" ? keptAsValue(result) : result;
    const entry = { ...isObject(args) && { args }, result: value, ...failed && { failed } };
    const key = canonical(args ?? null);
    if (!entries.has(key)) entries.set(key, entry);
    else if (!jsonEquals(entries.get(key)!, entry)) {
      note("answered the same arguments in two ways, and only the first is kept");
    }
  }
  const outcomes = [...entries.values()].map(({ args: _args, ...outcome }) => outcome);
  if (outcomes.every((each) => jsonEquals(each, outcomes[0]))) return outcomes.slice(0, 1);
  // The first entry that fits is taken, so one with more arguments must come first.
  const size = ({ args }: JsonObject) => Object.keys(args ?? {}).length;
  return [...entries.values()].sort((a, b) => size(b) - size(a));
}

function keptAsValue(text: string): Json {
  return (/^\s*[[{]/.test(text) ? tryParseJson(text) : undefined) ?? text;
}
