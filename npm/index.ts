/**
 * What programs import from the npm package: all that `mod.ts` exports.
 *
 * @module
 */

import * as yaml from "../lib/core/assertions/_js_yaml.ts";
import * as bash from "../lib/core/assertions/actions/_unbash.ts";
import * as cel from "../lib/core/assertions/expressions/_cel.ts";
import { BASH, CEL, YAML } from "../lib/core/assertions/packages.ts";

export * from "../mod.ts";

// Checking a value is synchronous, and a bundle has no package to require.
CEL.provide(cel);
BASH.provide(bash);
YAML.provide(yaml);
