import { plural } from "../../../base/text/wording.ts";
import { painter } from "../../../core/reporters/color.ts";
import { drawDiagnostic } from "../../../core/reporters/diagnostic.ts";
import type { RenderOptions } from "../../../core/reporters/reporter.ts";
import type { Diagnostic } from "../../../core/results/diagnostic.ts";

const MOST_NAMED = 10;

/** Names the files of a logs folder that were passed over, and counts them. */
export function drawDamaged(
  damaged: readonly Diagnostic[],
  { color, verbose }: RenderOptions,
): string {
  const named = verbose ? damaged : damaged.slice(0, MOST_NAMED);
  const more = named.length < damaged.length ? "; --verbose names them all" : "";
  return [
    ...named.map((warning) => drawDiagnostic(warning, painter(color))),
    `${plural(damaged.length, "damaged file is", "damaged files are")} left out${more}.\n`,
  ].join("\n");
}
