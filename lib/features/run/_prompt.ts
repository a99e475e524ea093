/** What an agent is first told: the system prompt, and the messages that open a conversation. */

import { EVERY, gather, parseSteps } from "../../base/json/path.ts";
import { textOf } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import { awaitsAnswer, type ScriptMessage } from "../../core/engine/case.ts";
import type { Task } from "./target.ts";

// It names no threshold: a model that knew the pass mark would aim for it.
const HARNESS_PROMPT = `Answer with one JSON object and nothing else, in this form:
{"result": <your answer>, "confidence": <a number from 0 to 1>}
"confidence" is the chance that your answer is right. Give a low one when the task is ambiguous, \
or when you cannot know.`;

/** The suite's system prompt, followed by the harness's if there is a harness. */
export function systemPrompt(own: string | undefined, harness: boolean): string | undefined {
  if (!harness) return own;
  return own === undefined ? HARNESS_PROMPT : `${own}\n\n${HARNESS_PROMPT}`;
}

/** `{{path}}`, or `\{{`, which stands for the two braces themselves. */
const VARIABLE = /\\\{\{|\{\{([^{}]*)\}\}/g;

/** The paths that a prompt reads. */
export function variablesIn(prompt: string): string[] {
  return [...prompt.matchAll(VARIABLE)].flatMap(([, path]) => path?.trim() ?? []);
}

/** The value at a path of the input. A path with `*` gives a list. */
export function variable(path: string, input: Json): Json | undefined {
  const [steps, values] = [parseSteps(path), [] as Json[]];
  if (!steps || !gather(input, steps, values)) return undefined;
  return steps.includes(EVERY) ? values : values[0];
}

/** Whether the input is sent as a message. It is not if `messages` already awaits an answer. */
export function sendsInput({ script }: Pick<Task, "script">): boolean {
  return !awaitsAnswer(script?.messages);
}

/** The conversation up to the agent's first answer. What is put into a `prompt` is not read again. */
export function openingOf(task: Task, prompt?: string): readonly ScriptMessage[] {
  const { input, script: { messages = [] } = {} } = task;
  if (!sendsInput(task)) return messages;
  const content = prompt?.replace(
    VARIABLE,
    (_, path?: string) => path === undefined ? "{{" : textOf(variable(path.trim(), input)!),
  );
  return [...messages, { role: "user", content: content ?? textOf(input) }];
}
