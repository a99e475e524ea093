/** The package that evaluates expressions. */

import { Lazy } from "../../base/lazy.ts";
import { inputError } from "../results/diagnostic.ts";

type Package = typeof import("./expressions/_cel.ts");

export const CEL: Lazy<Package> = new Lazy(() => import("./expressions/_cel.ts"));

/** Loads it without waiting. That works from a clone; the packages that we ship provide their copy. */
export function requireCel(): void {
  const { createRequire } = globalThis.process.getBuiltinModule("node:module");
  try {
    CEL.provide(createRequire(import.meta.url)("@marcbachmann/cel-js"));
  } catch {
    throw inputError("contract", "the package for expr could not be loaded", {
      help: "import AgentProof as a package, and not by its path",
    });
  }
}
