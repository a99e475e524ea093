/** The packages that some checks need. */

import { Lazy } from "../../base/lazy.ts";
import { inputError } from "../results/diagnostic.ts";

export const CEL: Lazy<typeof import("./expressions/_cel.ts")> = new Lazy(() =>
  import("./expressions/_cel.ts")
);

export const BASH: Lazy<typeof import("./actions/_unbash.ts")> = new Lazy(() =>
  import("./actions/_unbash.ts")
);

/** Any path into a result asks for it, so where it cannot be found, a result in YAML stays text. */
export const YAML: Lazy<Partial<typeof import("./_js_yaml.ts")>> = new Lazy(() =>
  import("./_js_yaml.ts").catch(() => ({}))
);

/** Where it cannot be found, a model that the suite gives no price has no cost. */
export const PRICE_LIST: Lazy<Partial<typeof import("./_genai_prices.ts")>> = new Lazy(() =>
  import("./_genai_prices.ts").catch(() => ({}))
);

export const PACKAGES: ReadonlyMap<Lazy<unknown>, string> = new Map<Lazy<unknown>, string>([
  [CEL, "@marcbachmann/cel-js"],
  [BASH, "unbash"],
  [YAML, "js-yaml"],
  [PRICE_LIST, "@pydantic/genai-prices"],
]);

/** Loads them without waiting. That works from a clone; the packages that we ship provide their copies. */
export function requirePackages(parts: Iterable<Lazy<unknown>>): void {
  for (const part of parts) {
    const { createRequire } = globalThis.process.getBuiltinModule("node:module");
    try {
      part.provide(createRequire(import.meta.url)(PACKAGES.get(part)!));
    } catch {
      if (part === YAML || part === PRICE_LIST) part.provide({});
      else {
        throw inputError("contract", `the package ${PACKAGES.get(part)} could not be loaded`, {
          help: "import AgentProof as a package, and not by its path",
        });
      }
    }
  }
}
