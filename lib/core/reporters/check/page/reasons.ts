/** Why cases failed: a table in which each reason narrows the list to its cases. */

import { formatCount, truncate } from "../../../../base/text/wording.ts";
import { reasonFinder } from "../../../results/reasons.ts";
import type { Problem, Reason } from "../../../results/report.ts";
import { meter } from "../../page/bars.ts";
import { type Filter, filterButton, type Menu } from "../../page/list.ts";
import { type Content, masked, tag } from "../../page/markup.ts";
import { table } from "../../page/parts.ts";
import { examplesPhrase, reasonLine, reasonPhrase, reasonsToList } from "../reasons.ts";

const LABEL_WIDTH = 100;

/** `suite` names the reasons' suite among several. */
interface Source {
  readonly suite?: string;
  readonly reasons: readonly Reason[];
}

export class ReasonFilters {
  /** The commonest first. */
  readonly #filters = new Map<Reason, Filter & Pick<Source, "suite">>();
  readonly #finders: ReturnType<typeof reasonFinder>[];

  constructor(sources: readonly Source[]) {
    this.#finders = sources.map(({ reasons }) => reasonFinder(reasons));
    const all = sources.flatMap(({ suite, reasons }) =>
      reasons.map((reason) => ({ suite, reason }))
    );
    for (const { suite, reason } of all.sort((a, b) => b.reason.cases - a.reason.cases)) {
      const { rule, code, path, cases: count } = reason;
      this.#filters.set(reason, {
        tag: `w${this.#filters.size}`,
        label: truncate(
          masked([suite, reasonLine(reason)].filter(Boolean).join(" · ")),
          LABEL_WIDTH,
        ),
        address: [suite, rule, code, path].filter(Boolean).join(" "),
        count,
        suite,
      });
    }
  }

  /** The filters that a failing case of source number `source` matches. */
  tagsOf(problems: readonly Problem[], source = 0): string[] {
    return [...this.#finders[source](problems).keys()].map((each) => this.#filters.get(each)!.tag);
  }

  get menu(): Menu {
    return { name: "reason", all: "All reasons", filters: [...this.#filters.values()], fewest: 1 };
  }

  /** Nothing if no case failed. */
  table(title: string, verbose?: boolean): Content {
    const { shown } = reasonsToList([...this.#filters.keys()], verbose);
    const rows = shown.map((reason) => {
      const { tag: value, suite } = this.#filters.get(reason)!;
      const cause = [tag("code", reason.rule), " ", reasonPhrase(reason)];
      return [
        formatCount(reason.cases),
        [
          filterButton(value, reason.description ?? cause),
          suite !== undefined && [" ", tag("small", suite)],
          reason.description !== undefined && tag("div.note", " ", cause),
        ],
        meter([{ tone: "failed", value: reason.cases }], shown[0].cases),
        examplesPhrase({ ...reason, examples: reason.examples.map(masked) }),
      ];
    });
    const rest = this.#filters.size - shown.length;
    const columns = ["Cases:number:result", "Reason", ":gauge", "Examples:minor:examples"];
    return [
      table(title, columns, rows),
      rest > 0 && tag("p.note", `The menu of reasons below has ${formatCount(rest)} more.`),
    ];
  }
}
