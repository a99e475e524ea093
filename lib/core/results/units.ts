import {
  formatCount,
  formatMs,
  formatPercent,
  formatUsd,
  plural,
} from "../../base/text/wording.ts";
import type { Unit } from "./report.ts";

const FORMATS: Record<Unit, (value: number) => string> = {
  usd: formatUsd,
  ms: formatMs,
  tokens: (tokens) => `${formatCount(Math.round(tokens * 10) / 10)} tokens`,
  share: formatPercent,
  cases: (cases) => plural(cases, "case"),
};

/** A measured value with its unit. */
export function formatMeasure(value: number, unit: Unit): string {
  return FORMATS[unit](value);
}

/** `900 ms, over the limit of 750 ms`, with more digits where rounding would hide the excess. */
export function againstLimit(value: number, relation: string, limit: number, unit: Unit): string {
  const [shown, shownLimit] = [formatMeasure(value, unit), formatMeasure(limit, unit)];
  return shown === shownLimit && value !== limit
    ? `${value}, ${relation} ${limit}`
    : `${shown}, ${relation} ${shownLimit}`;
}
