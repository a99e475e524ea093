/** What a reviewer is shown of an item, the same in the terminal and on the page. */

import { jsonEquals } from "../../../base/json/equals.ts";
import { tryParseJson } from "../../../base/json/parse.ts";
import { canonical, inline } from "../../../base/json/stringify.ts";
import type { Json } from "../../../base/json/value.ts";
import type { HttpRequest, Message, ToolCall } from "../../../core/results/trial.ts";
import type { Decision } from "../../journal/decision.ts";
import type { ReviewItem } from "../results.ts";
import { type Passage, passagesOf } from "./passages.ts";
import { decisionPhrase, FAULT_PHRASES } from "./phrases.ts";

interface Section {
  readonly title: string;
  readonly blocks: readonly Passage[];
}

const prose = (text: string): Passage => ({ kind: "prose", text });

export function itemSections(item: ReviewItem): Section[] {
  const { reasons, input, actual, error, tool_calls = [], messages = [], decisions } = item;
  // The reasons already say why a rule had nothing to judge.
  const warnings = item.validations.filter(({ rule, severity, passed, code, message }) =>
    severity === "warning" && !passed && code !== "blocked" &&
    !reasons.includes(`${rule}: ${message}`)
  );
  const told = messages.flatMap(({ calls }) => calls);
  return [
    { title: "Why it is here", blocks: reasons.flatMap((one) => reasonPassages(one, item)) },
    { title: "Task", blocks: passagesOf(input) },
    { title: "Output", blocks: actual === null && error !== undefined ? [] : passagesOf(actual) },
    { title: "Error", blocks: error === undefined ? [] : passagesOf(error) },
    {
      title: "Warnings",
      blocks: warnings.map(({ rule, message }) => prose(`${rule}: ${message}`)),
    },
    { title: "Requests", blocks: item.requests?.map(requestPassage) ?? [] },
    { title: "Conversation", blocks: addsNothing(item) ? [] : messages.flatMap(messagePassages) },
    {
      title: "Tool calls",
      // A record may list calls that its transcript lacks.
      blocks: canonical(told) === canonical(tool_calls) ? [] : tool_calls.flatMap(callPassages),
    },
    {
      title: "Decisions",
      blocks: decisions.flatMap((decision, index) => [
        prose(decisionPhrase(decision) + (index < decisions.length - 1 ? " (overruled)" : "")),
        ...decisionPassages(decision),
      ]),
    },
  ].filter(({ blocks }) => blocks.length > 0);
}

/** A reason names only the first failure of its rule. */
function reasonPassages(reason: string, { problems = [] }: ReviewItem): Passage[] {
  const details = problems.filter(({ rule }) => reason.startsWith(`${rule}: `))
    .flatMap(({ rule, message, evidence = [] }) => [
      ...reason === `${rule}: ${message}` ? [] : [prose(`${rule}: ${message}`)],
      ...evidence.map(({ label, text = "", lines = [text] }): Passage => (
        { kind: "code", label, text: lines.join("\n") }
      )),
    ]);
  return [prose(reason), ...details];
}

/** A model's single reply is the output over again. */
function addsNothing({ messages = [], actual }: ReviewItem): boolean {
  if (messages.length !== 1) return false;
  const [{ role, text, calls }] = messages;
  const said = typeof actual === "string" ? text : tryParseJson(text);
  return role === "assistant" && calls.length === 0 && said !== undefined &&
    jsonEquals(said, actual);
}

function messagePassages({ role, text, calls }: Message): Passage[] {
  return [
    ...text === "" ? [] : [{ ...prose(text), label: role, role }],
    ...calls.flatMap(callPassages),
  ];
}

function callPassages(made: ToolCall): Passage[] {
  const { name, args = null, raw_args, result = null, failed, thread } = made;
  const call: Passage = {
    kind: "code",
    role: "call",
    label: `${thread > 0 ? `thread ${thread} ` : ""}calls ${name}`,
    text: raw_args ?? inline(args),
  };
  if (result === null && !failed) return [call];
  return [call, {
    kind: "code",
    role: failed ? "failure" : "result",
    label: `${name} ${failed ? "failed" : "gave"}`,
    text: typeof result === "string" && result.trim() || inline(result),
  }];
}

function requestPassage({ method, url, body, status }: HttpRequest): Passage {
  const sent = body === undefined ? "(a body that is not text)" : body === null ? "" : inline(body);
  return {
    kind: "code",
    role: "call",
    label: `${method} (${status || "no answer"})`,
    text: `${url} ${sent}`.trimEnd(),
  };
}

/** What came with a decision. */
export function decisionPassages({ note, corrected, wrong }: Decision): Passage[] {
  const labelled = (name: string, value?: Json) =>
    (value === undefined ? [] : passagesOf(value))
      .map((block) => ({ ...block, label: block.label ? `${name} ${block.label}` : name }));
  return [
    ...labelled("wrong", wrong && FAULT_PHRASES[wrong]),
    ...labelled("note", note),
    ...labelled("corrected", corrected),
  ];
}
