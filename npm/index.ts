/**
 * What programs import from the npm package: all that `mod.ts` exports.
 *
 * @module
 */

import * as prices from "../lib/core/assertions/_genai_prices.ts";
import * as yaml from "../lib/core/assertions/_js_yaml.ts";
import * as bash from "../lib/core/assertions/actions/_unbash.ts";
import * as cel from "../lib/core/assertions/expressions/_cel.ts";
import { BASH, CEL, PRICE_LIST, YAML } from "../lib/core/assertions/packages.ts";

export * from "../mod.ts";

// Checking a value is synchronous, and a bundle has no package to require.
CEL.provide(cel);
BASH.provide(bash);
YAML.provide(yaml);
PRICE_LIST.provide(prices);
