/** Suite mistakes, failed checks and scan findings are all diagnostics. */

import { truncate } from "../../base/text/wording.ts";
import { maskCredentials } from "../secrets/mask.ts";
import type { OwnFields } from "../secrets/redactor.ts";

/** A place in a file. Lines and columns count from 1. */
export interface Place {
  /** The file, as it was named. */
  readonly file: string;
  /** Absent if the whole file is meant. */
  readonly line?: number;
  /** In UTF-16 code units. */
  readonly column?: number;
}

/** A labelled fact, already masked and cut to size: one line of `text`, or a block of `lines`. */
export interface Evidence {
  /** What it is: `expected`, `actual`, `note`. */
  readonly label: string;
  /** The fact, if it fits on one line. */
  readonly text?: string;
  /** In a diff a line opens with `-`, `+` or a space; in a list of calls `>` marks one. */
  readonly lines?: readonly string[];
  /** The `text` is the whole of a value that the other evidence cuts. Only a page has these. */
  readonly whole?: boolean;
}

/** An error fails its case; a warning does so only under `--strict`. */
export type Severity = "error" | "warning";

/** Something that is wrong: what, where, the evidence and the cure. */
export interface Diagnostic {
  /** The name of the check, or the kind of input that is at fault. */
  readonly rule: string;
  /** What it weighs. */
  readonly severity: Severity;
  /** What is wrong, in a line. */
  readonly message: string;
  /** Where the broken check or the mistake is written. */
  readonly place?: Place;
  /** What shows it. */
  readonly evidence?: readonly Evidence[];
  /** What to do about it. */
  readonly help?: string;
}

/** @internal */
export const OWN_IN_DIAGNOSTIC: OwnFields<Diagnostic> = {
  rule: "name",
  severity: "name",
  message: "sentence",
  place: "name",
  evidence: { label: "label" },
};

/** `file:line:column`, as far as it is known. */
export function formatPlace({ file, line, column }: Place): string {
  return [file, line, column].filter((part) => part !== undefined).join(":");
}

/** The input is invalid, or the check could not be made. The command line exits with 2. */
export class InputError extends Error {
  /** The name of the class. */
  override name = "InputError";
  /** Everything that was found to be wrong. */
  readonly diagnostics: readonly Diagnostic[];
  /** A closing line, such as `2 problems in the suite. No cases were checked.` */
  readonly conclusion?: string;

  /** Takes every mistake at once, so that they can be mended in one go, and masks credentials. */
  constructor(mistakes: readonly Diagnostic[], conclusion?: string) {
    const diagnostics = mistakes.map(withoutCredentials);
    super(
      diagnostics.map(({ place, message, help }) =>
        `${place ? `${formatPlace(place)}: ` : ""}${message}${help ? ` (${help})` : ""}`
      ).join("\n"),
    );
    this.diagnostics = diagnostics;
    this.conclusion = conclusion;
  }
}

const SENTENCE_WIDTH = 1000;

function withoutCredentials(diagnostic: Diagnostic): Diagnostic {
  const { message, help, place } = diagnostic;
  const safe = (text: string) => truncate(maskCredentials(text), SENTENCE_WIDTH);
  return {
    ...diagnostic,
    message: safe(message),
    ...help && { help: safe(help) },
    ...place && { place: { ...place, file: maskCredentials(place.file) } },
  };
}

/** An {@linkcode InputError} for one mistake. */
export function inputError(
  rule: string,
  message: string,
  details: { readonly place?: Place; readonly help?: string } = {},
): InputError {
  return new InputError([{ rule, severity: "error", message, ...details }]);
}
