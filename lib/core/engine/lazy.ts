/** The engine's parts that only some suites need. */

import { Lazy } from "../../base/shape/lazy.ts";

export const SCHEMA_COMPILER: Lazy<typeof import("../assertions/jsonschema/compile.ts")> = new Lazy(
  () => import("../assertions/jsonschema/compile.ts"),
);
export const TRANSCRIPT_READERS: Lazy<typeof import("../transcripts/read.ts")> = new Lazy(() =>
  import("../transcripts/read.ts")
);
