/** The shapes that a user's own check can describe its configuration with. */

import { either, entriesOf, listOf, object } from "./combinators.ts";
import { amount, anything, boolean, count, pattern, text, word } from "./scalars.ts";

/** Shapes for `defineAssertion`'s `config`. A suite that does not fit one is refused. */
export const shapes: {
  readonly anything: typeof anything;
  readonly text: typeof text;
  readonly boolean: typeof boolean;
  readonly amount: typeof amount;
  readonly count: typeof count;
  readonly pattern: typeof pattern;
  readonly word: typeof word;
  readonly listOf: typeof listOf;
  readonly entriesOf: typeof entriesOf;
  readonly object: typeof object;
  readonly either: typeof either;
} = { anything, text, boolean, amount, count, pattern, word, listOf, entriesOf, object, either };
