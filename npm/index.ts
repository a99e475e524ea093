/**
 * What programs import from the npm package: all that `mod.ts` exports.
 *
 * @module
 */

import { EXPRESSIONS } from "../lib/core/assertions/expr.ts";
import * as expressions from "../lib/core/assertions/expressions/compile.ts";

export * from "../mod.ts";

// Checking a value is synchronous, so it cannot wait for this.
EXPRESSIONS.provide(expressions);
