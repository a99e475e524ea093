/** The times that `report` works with: where it begins, and the periods of its trend. All are UTC. */

import { inputError } from "../../core/results/diagnostic.ts";
import type { Period } from "./results.ts";

export type AnyPeriod = Period | "minute" | "second";

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
/** Months differ in length, so theirs is the mean. */
export const PERIOD_MS: Readonly<Record<AnyPeriod, number>> = {
  second: 1000,
  minute: MINUTE,
  hour: HOUR,
  day: DAY,
  week: 7 * DAY,
  month: 30.436875 * DAY,
};
const UNITS: Readonly<Record<string, number>> = { m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY };

const AGE = /^(\d{1,5})([mhdw])$/;
const DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/;

/** Reads a date, a time or an age such as `7d`. Without a zone it is UTC, as in the logs. */
export function parseSince(written: string, now: Date): Date {
  const [, amount, unit] = AGE.exec(written) ?? [];
  if (amount !== undefined) return new Date(now.getTime() - Number(amount) * UNITS[unit]);
  const [, day, time = "00:00", zone = "Z"] = DATE.exec(written) ?? [];
  const since = new Date(`${day}T${time}${zone}`);
  // `Date` would take 30 February for a day in March.
  if (!Number.isNaN(since.getTime()) && new Date(day).toJSON().startsWith(day)) return since;
  throw inputError("usage", `"${written}" is neither a date nor an age`, {
    help: "write a date such as 2026-01-31 or 2026-01-31T09:00Z, or an age: 30m, 12h, 7d, 4w",
  });
}

/** The period that cuts a stretch of time into some dozens of parts at most. */
export function periodFor(first: string, last: string): Period {
  const span = Date.parse(last) - Date.parse(first);
  if (span < DAY) return "hour";
  if (span <= 31 * DAY) return "day";
  return span <= 26 * 7 * DAY ? "week" : "month";
}

/** The same for a stretch of which hours would make one or two points, and no trend. */
export function shortPeriodFor(first: string, last: string): "minute" | "second" | undefined {
  const span = Date.parse(last) - Date.parse(first);
  return span < 2 * MINUTE ? "second" : span < 2 * HOUR ? "minute" : undefined;
}

/** When the period that holds `time` begins. */
export function startOf(period: AnyPeriod, time: string): string {
  const step = Math.min(PERIOD_MS[period], DAY);
  const start = new Date(Math.floor(Date.parse(time) / step) * step);
  if (period === "week") start.setUTCDate(start.getUTCDate() - (start.getUTCDay() + 6) % 7);
  if (period === "month") start.setUTCDate(1);
  return start.toISOString();
}
