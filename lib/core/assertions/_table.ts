/** What a suite has compiled, so that a contract or a check that recurs is not compiled anew. */

import { jsonEquals } from "../../base/json/equals.ts";
import { stringify } from "../../base/json/stringify.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";
import { Memo } from "../../base/memo.ts";
import { type Compiled, isPlugin } from "./check.ts";

const MOST_COMPILED = 1000;

/** The configurations of one check. */
interface Row {
  /** `null` for one that has been seen only once. */
  readonly byText: Memo<string, Compiled[] | null>;
  /** Most are as in the case before, and comparing is quicker than writing out the text. */
  written?: Json;
  checks?: Compiled[];
}

export class ContractTable {
  /** A YAML alias, and the parser of JSON suites, hand over the very same object again. */
  readonly #contracts = new Memo<JsonObject, Compiled[]>(MOST_COMPILED);
  readonly #rows = new Map<string, Row>();

  /** The checks of a contract. `compile` is asked for each that is new, and gives nothing for a mistake. */
  checksOf(contract: JsonObject, compile: (key: string) => Compiled[] | undefined): Compiled[] {
    const known = this.#contracts.get(contract);
    if (known) return known;
    const all: Compiled[] = [];
    let recurs = true;
    for (const key in contract) {
      const row = this.#rows.get(key) ??
        this.#rows.set(key, { byText: new Memo(MOST_COMPILED) }).get(key)!;
      if (!row.checks || !jsonEquals(row.written!, contract[key])) {
        const text = row.byText.isWorthAsking() ? stringify(contract[key]) : undefined;
        const compiled = text === undefined ? undefined : row.byText.get(text);
        row.written = contract[key];
        row.checks = compiled ?? compile(key);
        if (!compiled && text !== undefined && row.checks) {
          // If many checks outlive their cases, V8 puts all later ones where they are slow to free.
          // A plugin's author is promised that it is compiled once.
          const isKept = compiled === null || row.checks.some(isPlugin);
          row.byText.keep(text, isKept ? row.checks : null);
        }
        recurs &&= Boolean(compiled);
      }
      for (const check of row.checks ?? []) all.push(check);
    }
    return recurs ? this.#contracts.keep(contract, all) : all;
  }
}
