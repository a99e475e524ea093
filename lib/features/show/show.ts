/** Looks at an agent's logs with no suite: reads them once, and keeps only what is to be shown. */

import { getOrInsert, increment } from "../../base/maps.ts";
import { truncate } from "../../base/text/wording.ts";
import { maskFor } from "../../core/engine/explain.ts";
import type { Verdict } from "../../core/engine/judge.ts";
import { Sampler, wholeSample } from "../../core/engine/sample.ts";
import { Mistakes } from "../../core/records/mistakes.ts";
import { InputError } from "../../core/results/diagnostic.ts";
import type { Trial } from "../../core/results/trial.ts";
import type { Mask } from "../../core/secrets/mask.ts";
import { laidOut, type Masked, ours } from "../../core/secrets/masked.ts";
import { Redactor } from "../../core/secrets/redactor.ts";
import { Selection } from "../../core/suite/selection.ts";
import type { WrittenMap } from "../draft/map.ts";
import { type Logged, Logs, NO_CASE } from "./_logs.ts";
import { initFor, readCommand } from "./_next_step.ts";
import { PackedConversations } from "./_packed.ts";
import { Tally } from "./_tally.ts";
import { type Conversation, isTroubled, type Overview } from "./results.ts";

/** An id may be a whole prompt. */
const ID_WIDTH = 80;
const MOST_REFUSALS = 10;

interface ShowOptions {
  /** Ids, in which `*` stands for any text. Only those are taken, each with its whole timeline. */
  readonly cases?: readonly string[];
  /** Where a conversation's keys are in a record. What it leaves open is guessed. */
  readonly map?: WrittenMap;
  /** Beside the totals, keep a `list` of the conversations, or also as many `timelines` as fit a page. */
  readonly keep?: "list" | "timelines";
  /** These files are about to be read. */
  onFiles?(files: readonly string[]): void;
  onProgress?(conversations: number, filesDone: number, files: number): void;
}

/** Throws an `InputError` if there is nothing to show. */
export async function showLogs(
  paths: readonly string[],
  { cases = [], map = {}, keep, onFiles, onProgress }: ShowOptions = {},
): Promise<Masked<Overview>> {
  const logs = new Logs(paths, map);
  onFiles?.(logs.files);
  // No check has asked to show any of this text, so personal data is always masked.
  const redactor = new Redactor({ personal: true });
  const [tally, sampler, selection] = [
    new Tally(),
    new Sampler(redactor),
    new Selection({ cases }),
  ];
  const idOf = idGiver(redactor.mask());
  const conversations = new PackedConversations();
  const files = new Map<string, Masked>();
  let [read, first] = [0, ""];

  await logs.forEach((logged, done) => {
    const [id, { trial, place: { file, line } }] = [idOf(logged), logged];
    if (read++ === 0) first = id;
    onProgress?.(read, done, logs.files.length);
    if (!selection.includes({ id, tags: [] })) return;
    const place = { file: getOrInsert(files, file, () => redactor.names(file)), line };
    let made: Mask | undefined;
    const mask = () => made ??= maskFor(NO_CASE, trial, redactor);
    const conversation = tally.add({ id, place }, trial, mask);
    if (cases.length > 0) {
      const asides = mask().value([...trial.reasoning ?? []]);
      conversations.add({ ...conversation, timeline: wholeSample(trial, mask()), asides });
    } else if (keep === "timelines") {
      const timeline = sampler.take(NO_CASE, verdictOn(trial, conversation), 1);
      conversations.add({ ...conversation, timeline });
    } else if (keep) conversations.add(conversation);
  });

  if (read === 0) {
    const errors = logs.unread.map((each) => ({ ...each, severity: "error" as const }));
    throw new InputError(errors.slice(0, MOST_REFUSALS), "No conversation could be read.");
  }
  const mistakes = new Mistakes();
  selection.verify(mistakes);
  if (mistakes.count > 0) {
    throw new InputError([...mistakes.all, ...logs.unread.slice(0, MOST_REFUSALS)]);
  }
  const totals = tally.totals(files.size);
  const { troubles: { errored, looping, cut_off }, errors, longest } = totals;
  const [worst = longest[0]?.id ?? first] = [errored, looping, cut_off, ...errors].flatMap((
    { examples },
  ) => examples);
  return {
    ...redactor.names({ logs: paths, ...cases.length > 0 && { cases } }),
    ...totals,
    conversations: conversations.unpack(),
    ...redactor.names({
      unread: logs.unread,
      read_command: readCommand(logs, worst),
      init: initFor(logs),
    }),
  };
}

/** Gives each conversation an id that no other has, for `--case` and the page to find it by. */
function idGiver(mask: Mask): (logged: Logged) => Masked {
  const uses = new Map<string, number>();
  return ({ id, isNumbered }) => {
    const shown = laidOut(truncate, mask.value(id), ID_WIDTH);
    if (isNumbered && shown === id) return shown;
    let given = shown;
    // A log may have `ID#2` for an id of its own.
    for (let use; (use = increment(uses, given)) > 1;) given = ours`${given}#${use}`;
    return given;
  };
}

/** A page has more room for failures, so a troubled conversation is offered to it as one. */
function verdictOn(trial: Trial, conversation: Conversation): Verdict {
  const status = isTroubled(conversation) ? "failed" : "passed";
  return { status, trial, violations: [], unforgivable: false };
}
