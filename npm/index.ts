/**
 * What programs import from the npm package: all that `mod.ts` exports.
 *
 * @module
 */

import { CEL } from "../lib/core/assertions/cel.ts";
import * as cel from "../lib/core/assertions/expressions/_cel.ts";

export * from "../mod.ts";

// Checking a value is synchronous, and a bundle has no package to require.
CEL.provide(cel);
