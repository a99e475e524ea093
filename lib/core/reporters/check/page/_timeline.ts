/** One trial from its task to its output: what was said and called, open at the steps at fault. */

import { plural } from "../../../../base/text/wording.ts";
import type { Sample, SampledCall } from "../../../results/report.ts";
import { type Content, element, type Markup, tag } from "../../page/markup.ts";
import { badge } from "../../page/parts.ts";
import { expandable } from "../../page/text.ts";

const SPEAKERS = new Map([["user", "User"], ["assistant", "Agent"], ["system", "System"]]);
const SPEAKER_CLASSES = new Map([["user", ".user"], ["system", ".system"]]);
const TEXT_WIDTH = 900;
/** For calls and the system's instructions, which are mostly skimmed. */
const BRIEF_WIDTH = 300;
/** How many steps before a fault stay in view. */
const LEAD_IN = 2;
const FEWEST_FOLDED = 3;

interface TimelineItem {
  readonly markup: Markup;
  readonly isAtFault?: boolean;
  readonly isUser?: boolean;
  readonly isOutput?: boolean;
}

/** The items of a timeline. In a trial that has faults, the stretches far from them are folded. */
export function timelineItems(sample: Sample): Markup[] {
  const steps = stepsOf(sample);
  const inView = stepsInView(steps, sample.status !== "passed");
  const items: Markup[] = [];
  for (let start = 0, end; start < steps.length; start = end) {
    end = start + 1;
    while (!inView.has(start) && end < steps.length && !inView.has(end)) end++;
    const stretch = steps.slice(start, end).map(({ markup }) => markup);
    if (stretch.length < FEWEST_FOLDED) items.push(...stretch);
    else items.push(folded(stretch, start === 0 ? "earlier step" : "more step"));
  }
  const later = [[sample.later_messages, "later message"], [
    sample.later_calls,
    "later call",
  ]] as const;
  const unseen = later.filter(([count]) => count > 0).map(([count, noun]) => plural(count, noun));
  if (unseen.length > 0) items.push(step(".skipped", "", `Not kept: ${unseen.join(" and ")}`));
  return items;
}

/** Each fault with what led to it, and the output. A failure that marks no step is seen at its end. */
function stepsInView(steps: readonly TimelineItem[], hasFailed: boolean): Set<number> {
  const faults = steps.flatMap(({ isAtFault }, index) => isAtFault ? index : []);
  if (faults.length === 0 && !hasFailed) return new Set(steps.keys());
  const inView = new Set([steps.findIndex(({ isOutput }) => isOutput)]);
  for (const fault of faults.length > 0 ? faults : [steps.length - 1]) {
    for (let back = 0; back <= LEAD_IN; back++) inView.add(fault - back);
    inView.add(steps.findLastIndex(({ isUser }, index) => isUser && index <= fault));
  }
  return inView;
}

function folded(steps: readonly Markup[], noun: string): Markup {
  const summary = tag("summary", plural(steps.length, noun), " ");
  return tag("li.fold", tag("details", summary, tag("ol.timeline", steps)));
}

/** The input and the output are often messages too, and are then shown once, in their places. */
function stepsOf({ input, output, output_faults, messages, calls }: Sample): TimelineItem[] {
  const steps: TimelineItem[] = [];
  if (input !== undefined && !messages.some(({ text }) => text === input)) {
    steps.push({ markup: textStep("Input", ".text", input, []), isUser: true });
  }
  const answer = messages.findLast(({ role, text }) => role === "assistant" && text === output);
  let made = 0;
  const addCalls = (end: number) => {
    for (; made < end; made++) steps.push(callStep(calls[made], made));
  };
  for (const message of messages) {
    const { role, text, calls_before } = message;
    const isOutput = message === answer;
    const faults = [...new Set([...message.faults, ...isOutput ? output_faults : []])];
    const label = isOutput ? "Output" : SPEAKERS.get(role) ?? "Message";
    const isUser = role === "user";
    const width = role === "system" ? BRIEF_WIDTH : TEXT_WIDTH;
    const markup = textStep(
      label,
      `.text.said${SPEAKER_CLASSES.get(role) ?? ""}`,
      text,
      faults,
      width,
    );
    addCalls(calls_before);
    steps.push({ markup, isAtFault: faults.length > 0, isUser, isOutput });
  }
  addCalls(calls.length);
  if (output !== undefined && !answer) {
    const markup = textStep("Output", ".text", output, output_faults);
    steps.push({ markup, isAtFault: output_faults.length > 0, isOutput: true });
  }
  return steps;
}

export function step(classes: string, label: string, ...content: Content[]): Markup {
  return tag(`li${classes}`, tag("span", label, " "), tag("div", content, " "));
}

function faultBadges(faults: readonly string[]): Content {
  return faults.map((fault) => [" ", badge("failed", fault)]);
}

function textStep(
  label: string,
  classes: string,
  text: string,
  faults: readonly string[],
  width = TEXT_WIDTH,
): Markup {
  return step(
    faults.length > 0 ? ".failed" : "",
    label,
    text === ""
      ? tag("i", "empty")
      : element(`div${classes}`, { dir: "auto" }, expandable(text, width)),
    faultBadges(faults),
  );
}

function callStep(
  { name, args = "", result, failed, thread, faults }: SampledCall,
  index: number,
): TimelineItem {
  const isAtFault = faults.length > 0;
  const markup = step(
    isAtFault ? ".call.failed" : failed ? ".call.warned" : ".call.plain",
    `Call ${index + 1}`,
    tag("div.value", tag("b", name), " ", expandable(args, BRIEF_WIDTH), " "),
    result !== undefined && tag("div.value.returned", expandable(result, BRIEF_WIDTH), " "),
    thread > 0 && [badge("plain", `thread ${thread}`), " "],
    failed && badge("warned", "the call failed"),
    faultBadges(faults),
  );
  return { markup, isAtFault };
}
