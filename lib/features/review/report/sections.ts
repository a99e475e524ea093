/** What a reviewer is shown of an item, the same in the terminal and on the page. */

import { jsonEquals } from "../../../base/json/equals.ts";
import { tryParseJson } from "../../../base/json/parse.ts";
import { canonical, inline } from "../../../base/json/stringify.ts";
import type { Json } from "../../../base/json/value.ts";
import type { Message, ToolCall } from "../../../core/results/trial.ts";
import type { Decision } from "../../journal/decision.ts";
import type { ReviewItem } from "../results.ts";
import { type Block, blocksOf } from "./passages.ts";
import { decisionPhrase } from "./phrases.ts";

interface Section {
  readonly title: string;
  readonly blocks: readonly Block[];
}

const prose = (text: string): Block => ({ kind: "prose", text });

export function itemSections(item: ReviewItem): Section[] {
  const { reasons, input, actual, error, tool_calls = [], messages = [], decisions } = item;
  // The reasons already say why a rule had nothing to judge.
  const warnings = item.validations.filter(({ rule, severity, passed, code, message }) =>
    severity === "warning" && !passed && code !== "blocked" &&
    !reasons.includes(`${rule}: ${message}`)
  );
  const told = messages.flatMap(({ calls }) => calls);
  return [
    { title: "Why it is here", blocks: reasons.map(prose) },
    { title: "Task", blocks: blocksOf(input) },
    { title: "Output", blocks: actual === null && error !== undefined ? [] : blocksOf(actual) },
    { title: "Error", blocks: error === undefined ? [] : blocksOf(error) },
    {
      title: "Warnings",
      blocks: warnings.map(({ rule, message }) => prose(`${rule}: ${message}`)),
    },
    { title: "Conversation", blocks: addsNothing(item) ? [] : messages.flatMap(messageBlocks) },
    {
      title: "Tool calls",
      // A record may list calls that its transcript lacks.
      blocks: canonical(told) === canonical(tool_calls) ? [] : tool_calls.flatMap(callBlocks),
    },
    {
      title: "Decisions",
      blocks: decisions.flatMap((decision, index) => [
        prose(decisionPhrase(decision) + (index < decisions.length - 1 ? " (overruled)" : "")),
        ...decisionBlocks(decision),
      ]),
    },
  ].filter(({ blocks }) => blocks.length > 0);
}

/** A model's single reply is the output over again. */
function addsNothing({ messages = [], actual }: ReviewItem): boolean {
  if (messages.length !== 1) return false;
  const [{ role, text, calls }] = messages;
  const said = typeof actual === "string" ? text : tryParseJson(text);
  return role === "assistant" && calls.length === 0 && said !== undefined &&
    jsonEquals(said, actual);
}

function messageBlocks({ role, text, calls }: Message): Block[] {
  return [
    ...text === "" ? [] : [{ ...prose(text), label: role, role }],
    ...calls.flatMap(callBlocks),
  ];
}

function callBlocks({ name, args = null, raw_args, result, failed }: ToolCall): Block[] {
  const call: Block = {
    kind: "code",
    role: "call",
    label: `calls ${name}`,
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

/** What came with a decision. */
export function decisionBlocks({ note, corrected }: Decision): Block[] {
  const labelled = (name: string, value?: Json) =>
    (value === undefined ? [] : blocksOf(value))
      .map((block) => ({ ...block, label: block.label ? `${name} ${block.label}` : name }));
  return [...labelled("note", note), ...labelled("corrected", corrected)];
}
