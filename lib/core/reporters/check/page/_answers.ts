/** The cells of the confusion matrices, each of which narrows the list to its cases. */

import { formatCount } from "../../../../base/text/wording.ts";
import type { CaseResult, SuiteResult } from "../../../results/report.ts";
import type { TrialMark } from "../../../results/scores.ts";
import { Facet, filterButton, type Menu } from "../../page/list.ts";
import type { Content } from "../../page/markup.ts";
import { classesToList } from "../scores.ts";

/** `suite` names a score's suite among several. */
interface Owner {
  readonly name: string;
  readonly suite?: string;
}

const keyOf = ({ name, suite }: Owner) => JSON.stringify([name, suite]);

export class Answers {
  readonly #cells = new Facet("a");
  /** How many trials each cell has. */
  readonly #trials = new Map<string, number>();
  /** The labels that each matrix has a row and a column for. */
  readonly #drawn = new Map<string, ReadonlySet<string | null | undefined>>();

  constructor(suites: readonly SuiteResult[]) {
    for (const { suite, scores } of suites) {
      for (const score of scores.filter(({ confusion }) => confusion)) {
        const key = keyOf({ name: score.name, suite: suites.length > 1 ? suite : undefined });
        this.#drawn.set(key, new Set(classesToList(score).shown.map(({ label }) => label)));
      }
    }
  }

  add({ marks }: CaseResult, suite?: string): void {
    if (!marks) return;
    const cells = this.#cellsOf(marks, suite);
    for (const cell of cells) this.#trials.set(cell, (this.#trials.get(cell) ?? 0) + 1);
    for (const cell of new Set(cells)) this.#cells.add(cell);
  }

  /** The filters that a case matches, once it has been added. */
  tagsOf({ marks = [] }: CaseResult, suite?: string): string[] {
    return [...new Set(this.#cellsOf(marks, suite))].map((cell) => this.#cells.tagOf(cell));
  }

  get menu(): Menu {
    return { name: "answer", all: "All answers", filters: this.#cells.filters, fewest: 1 };
  }

  /** `given` is `undefined` in the column of the other labels. Nothing if the cell has no cases. */
  button(owner: Owner, expected: string, given: TrialMark["actual"], trials: number): Content {
    const cell = this.#nameOf(owner, expected, given);
    // The cases of two labels that are masked alike cannot be told apart.
    if (this.#trials.get(cell) !== trials) return undefined;
    return filterButton(this.#cells.tagOf(cell), formatCount(trials));
  }

  #cellsOf(marks: readonly TrialMark[], suite?: string): string[] {
    return marks.flatMap(({ score: name, expected, actual }) => {
      const drawn = this.#drawn.get(keyOf({ name, suite }));
      if (!drawn?.has(expected)) return [];
      const given = actual === null || drawn.has(actual) ? actual : undefined;
      return this.#nameOf({ name, suite }, expected!, given);
    });
  }

  #nameOf({ name, suite }: Owner, expected: string, given: TrialMark["actual"]): string {
    const owner = this.#drawn.size > 1 ? `${name}${suite ? ` in ${suite}` : ""}: ` : "";
    return `${owner}${expected} → ${columnName(given)}`;
  }
}

/** The heading of a column of a matrix. */
export function columnName(given: TrialMark["actual"]): string {
  return given === null ? "(no answer)" : given ?? "(others)";
}
