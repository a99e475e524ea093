/** The checks that every trial gets: that there is an answer, whole, to the task in question. */

import { jsonEquals } from "../../base/json/equals.ts";
import type { Json } from "../../base/json/value.ts";
import { HOLDS, type Judge } from "../assertions/assertion.ts";
import type { Check } from "../assertions/check.ts";
import type { Severity } from "../results/diagnostic.ts";
import { type Trial, type Unparsed, whyUnfinished } from "../results/trial.ts";

const NO_CHECKS: readonly Check[] = [];

function implicit(name: string, severity: Severity, judge: Judge, more?: Partial<Check>): Check {
  return { name, severity, judge, notes: [], ...more };
}

const completed = implicit(
  "error",
  "error",
  ({ error }) =>
    error === undefined
      ? HOLDS
      : [{ code: "error", message: "the attempt did not complete", actual: error }],
  { voids: "trial" },
);

const found = (rule: Unparsed["rule"]) =>
  implicit(
    rule,
    "error",
    ({ actual, unparsed, error }) =>
      unparsed?.rule !== rule || error !== undefined
        ? HOLDS
        : [{ code: unparsed.code, path: [], message: unparsed.message, actual }],
    { voids: "answer" },
  );

const finished = implicit("stop", "warning", ({ stop, error }) => {
  const message = error === undefined ? whyUnfinished(stop) : undefined;
  const note = 'if that is expected, say so with a check on "@stop"';
  return message === undefined ? HOLDS : [{ code: stop, message, note }];
}, { applies: (reads) => !reads("@stop") });

const ANOTHER_TASK = { code: "stale", message: "the record was made for another input" };
const RUN_AGAIN = "run the case again, with --record or --cassettes update";
const IF_THE_SAME = "record it again; if it is the same task, waive other_input";

/** What is said of a trial that is no answer to its case, for each reason. */
export const STALE = {
  input: { ...ANOTHER_TASK, note: RUN_AGAIN },
  other_input: { ...ANOTHER_TASK, note: IF_THE_SAME },
  target: {
    code: "stale",
    message:
      "the record was made with other prompts, tools, settings or models than the target has",
    note: RUN_AGAIN,
  },
  missing: {
    code: "not_recorded",
    message: "the cassette has no recording of this trial",
    note: "record it: agentproof run --cassettes update",
  },
  masked: {
    code: "masked",
    message: "a check reads masked text, and is not known to have held on the real text",
    note: "run the case again, with --record or --cassettes record",
  },
};

/** The rule that a case breaks if its record is stale, or missing. */
export const RECORDING_RULE = "recording";

/** They are the same if it is the rest of the case that has changed. */
function bothInputs(expected: Json = null, actual: Json = null) {
  return actual !== null && !jsonEquals(expected, actual) && { expected, actual };
}

const current = implicit(
  RECORDING_RULE,
  "error",
  ({ stale, input, answered }) =>
    stale === undefined || stale === "perhaps" ? HOLDS : [{
      ...STALE[stale],
      ...stale.endsWith("input") && bothInputs(input, answered),
    }],
  { voids: "trial" },
);

/** For a record with masked findings, once no check finds them. The mask may hide any other fault. */
export const UNMASKED: Check = implicit(RECORDING_RULE, "error", () => [{
  code: "masked",
  message: "the record was masked for a check that it no longer fails",
  note: RUN_AGAIN,
}]);

const sameInput = implicit(
  "input",
  "warning",
  ({ stale, input, answered }) =>
    stale === "perhaps"
      ? [{
        code: "stale",
        message: "the record's input is not quite the case's",
        note: IF_THE_SAME,
        ...bothInputs(input, answered),
      }]
      : HOLDS,
);

const labelled = implicit(
  "expected",
  "error",
  ({ expected, raw }) =>
    expected === "" && raw === ""
      ? [{ slip: true, code: "blank", message: "the answer and the right answer are both blank" }]
      : HOLDS,
  { applies: (reads) => reads("@expected") },
);

/** Those that the harness has no rule of its own for. */
export const ON_THE_RECORD: readonly Check[] = [current, sameInput];

export const PREAMBLE: readonly Check[] = [
  completed,
  found("extract"),
  found("parse"),
  finished,
  labelled,
  ...ON_THE_RECORD,
];

/** The checks of a preamble that may have something to say. Of a bare output, ours have nothing. */
export function dueOf(preamble: readonly Check[], trial: Trial): readonly Check[] {
  const { error, unparsed, stop, stale, expected } = trial;
  const isBare = (error ?? unparsed ?? stop ?? stale) === undefined;
  return isBare && expected !== "" && preamble === PREAMBLE ? NO_CHECKS : preamble;
}
