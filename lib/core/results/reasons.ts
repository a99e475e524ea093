/**
 * Groups failures by their cause, as running totals. Texts are copied before they are kept, since
 * a slice would keep the whole of a record alive.
 */

import type { CaseResult, Problem, Reason } from "./report.ts";

export const MOST_EXAMPLES = 3;
/** An output's keys may be ids. Past this many reasons, a new path counts under its check alone. */
const MOST_REASONS = 1000;
/** The same fault in the third item and in the fourth is one cause. */
const INDEX = /(?<=^|[^\\]\.)\d+(?=\.|$)/g;

type Cause = Pick<Reason, "rule" | "code" | "path">;
type FailedCase = Pick<CaseResult, "id" | "problems" | "unforgivable">;

function keyOf({ rule, code, path = "" }: Cause): string {
  return `${rule}\n${code}\n${path}`;
}

/** A problem has one cause for each field that differs, or else just one. */
function causesOf({ rule, code, path, fields }: Problem): Cause[] {
  return (fields ?? [path]).map((at) => ({ rule, code, path: at?.replace(INDEX, "*") }));
}

/** The problems that failed a case. Warnings did so only if there is nothing else, under `strict`. */
function faultsAmong(problems: readonly Problem[]): readonly Problem[] {
  const hasError = problems.some(({ severity }) => severity === "error");
  return problems.filter(({ severity, code }) =>
    code !== "more" && (severity === "error" || !hasError)
  );
}

/** The problem's message, with the cause's path in place of its own. */
function messageOf({ message, path }: Problem, cause: Cause): string {
  if (path === undefined || path === cause.path) return message;
  return cause.path + message.slice((path === "$" ? "the output" : path).length);
}

interface Total extends Cause {
  cases: number;
  examples: string[];
  message?: string;
  description?: string;
  unforgivable: boolean;
}

export class Reasons {
  readonly #totals = new Map<string, Total>();

  /** Counts a case that did not pass, once under each of its causes. */
  add({ id, problems, unforgivable }: FailedCase): void {
    const own = new Set<Total>();
    for (const problem of faultsAmong(problems)) {
      for (const cause of causesOf(problem)) {
        const message = messageOf(problem, cause);
        const description = problem.evidence?.find(({ label }) => label === "rule")?.text;
        const total = this.#totalOf(cause, { message, description });
        if (total.message !== message) total.message = undefined;
        // Of very many problems, the later ones have no evidence.
        if (problem.evidence && total.description !== description) total.description = undefined;
        own.add(total);
      }
    }
    for (const total of own) {
      if (total.cases++ < MOST_EXAMPLES) total.examples.push(structuredClone(id));
      total.unforgivable &&= unforgivable;
    }
  }

  #totalOf(cause: Cause, words: Pick<Reason, "message" | "description">): Total {
    const totals = this.#totals;
    const hasRoom = totals.size < MOST_REASONS || totals.has(keyOf(cause));
    const kept = hasRoom ? cause : { ...cause, path: undefined };
    const key = keyOf(kept);
    if (!totals.has(key)) {
      const total = { ...kept, cases: 0, examples: [], ...words, unforgivable: true };
      totals.set(key, structuredClone(total));
    }
    return totals.get(key)!;
  }

  /** The commonest first. */
  get all(): Reason[] {
    return [...this.#totals.values()].sort((a, b) => b.cases - a.cases);
  }
}

/** Gives the reasons that a failing case was counted under, each with its first problem. */
export function reasonFinder(
  reasons: readonly Reason[],
): (problems: readonly Problem[]) => Map<Reason, Problem> {
  const byKey = new Map(reasons.map((reason) => [keyOf(reason), reason]));
  return (problems) => {
    const found = new Map<Reason, Problem>();
    for (const problem of faultsAmong(problems)) {
      for (const cause of causesOf(problem)) {
        const reason = byKey.get(keyOf(cause)) ?? byKey.get(keyOf({ ...cause, path: undefined }));
        if (reason && !found.has(reason)) found.set(reason, problem);
      }
    }
    return found;
  };
}

/** Picks out the first cases of each cause while trials are judged, before any case has a verdict. */
export class FirstCases {
  readonly #ids = new Map<string, Set<string>>();

  admits(id: string, problems: readonly Problem[]): boolean {
    let isAdmitted = false;
    for (const key of faultsAmong(problems).flatMap(causesOf).map(keyOf)) {
      if (!this.#ids.has(key) && this.#ids.size < MOST_REASONS) this.#ids.set(key, new Set());
      const ids = this.#ids.get(key);
      if (ids && ids.size < MOST_EXAMPLES) ids.add(structuredClone(id));
      isAdmitted ||= ids?.has(id) ?? false;
    }
    return isAdmitted;
  }
}
