/**
 * One conversation as lines of text:
 *
 * ```text
 * user      Where is order A17?
 * call 1    lookup_order {"order": "A17"}
 *           → {"status": "shipped"}
 * agent     It has shipped.
 * ```
 */

import { wrapLine } from "../../../base/text/columns.ts";
import { printable } from "../../../base/text/printable.ts";
import { plural } from "../../../base/text/wording.ts";
import type { Badge, Lines } from "../../../core/reporters/blocks.ts";
import type { Sample, SampledCall } from "../../../core/results/report.ts";
import type { Conversation } from "../results.ts";

const [LABEL_WIDTH, TEXT_WIDTH] = [10, 84];
/** For what is said, and for calls, results and the system's instructions, which are skimmed. */
const [MOST_LINES, MOST_BRIEF_LINES] = [20, 3];

const SPEAKERS: Readonly<Record<string, Badge>> = {
  system: { text: "system", style: "dim" },
  user: { text: "user", style: "cyan" },
  assistant: { text: "agent", style: "green" },
};

type Line = Lines[number];

/** The conversation's timeline, in which each call of a loop says so. */
export function timelineOf({ timeline, loops }: Conversation): Sample | undefined {
  if (!timeline) return undefined;
  const turns = new Map(
    loops.flatMap(({ calls }) =>
      calls.map((index, turn) => [index, `loop, ${turn + 1} of ${calls.length}`] as const)
    ),
  );
  const calls = timeline.calls.map((call, index) =>
    turns.has(index) ? { ...call, faults: [turns.get(index)!] } : call
  );
  // Nothing was judged, and a page folds a failed trial down to its end.
  return { ...timeline, status: "passed", calls };
}

export function timelineLines(conversation: Conversation, verbose?: boolean): Line[] {
  const { input, output, messages, calls } = timelineOf(conversation)!;
  const { error, gaps, asides = [] } = conversation;
  const [most, brief] = verbose ? [Infinity, Infinity] : [MOST_LINES, MOST_BRIEF_LINES];
  const steps: Line[][] = [];
  const add = (label: Badge, text: string, room: number) =>
    steps.push(labelled(label, cut(text, room)));
  const isSaid = (value: string) => messages.some(({ text }) => text === value);
  let made = 0;
  const addCalls = (end: number) => {
    for (; made < end; made++) steps.push(callLines(calls[made], made, brief));
  };

  if (input !== undefined && !isSaid(input)) add({ text: "input", style: "cyan" }, input, most);
  for (const { role, text, calls_before } of messages) {
    addCalls(calls_before);
    add(SPEAKERS[role], text, role === "system" ? brief : most);
  }
  addCalls(calls.length);
  if (output && !isSaid(output)) add({ text: "output", style: "green" }, output, most);
  if (error !== undefined) add({ text: "error", style: "red" }, error, most);
  for (const gap of gaps) add({ text: "gap", style: "yellow" }, gap, most);
  if (asides.length > 0) {
    steps.push([[], [{ text: "Reasoning, and what other threads said:", style: "bold" }]]);
  }
  for (const aside of asides) add({ text: "aside", style: "dim" }, aside, brief);
  return steps.flat();
}

function callLines(call: SampledCall, index: number, room: number): Line[] {
  const { name, args = "", result, failed, thread, faults } = call;
  const remarks = [...failed ? ["failed"] : [], ...faults].map((
    text,
  ): Line => [{ text, style: "red" }]);
  const returned = result === undefined ? [] : cut(`→ ${result || "(nothing)"}`, room);
  const lines = [
    ...cut(`${thread > 0 ? `thread ${thread}: ` : ""}${name} ${args}`, room),
    ...returned.map((
      [part],
    ): Line => [typeof part === "string" ? { text: part, style: "dim" } : part]),
    ...remarks,
  ];
  const label: Badge = { text: `call ${index + 1}`, style: failed ? "red" : "bold" };
  return labelled(label, thread > 0 ? lines.map((line) => ["│ ", ...line]) : lines);
}

function labelled(label: Badge, lines: readonly Line[]): Line[] {
  const margin = " ".repeat(LABEL_WIDTH);
  return lines.map((line, at) =>
    at === 0 ? [label, margin.slice(label.text.length) || " ", ...line] : [margin, ...line]
  );
}

/** A text wrapped to at most `room` lines, and a count of the rest. */
function cut(text: string, room: number): Line[] {
  const all = text.trim().split(/\r?\n/).filter((line) => room > MOST_BRIEF_LINES || line.trim())
    .flatMap((line) => wrapLine(printable(line.replaceAll("\t", "  ")), TEXT_WIDTH))
    .map((line): Line => [line.trimEnd()]);
  if (all.length <= room + 1) return all;
  return [...all.slice(0, room), [{
    text: `… ${plural(all.length - room, "more line")}`,
    style: "dim",
  }]];
}
