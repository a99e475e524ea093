/** The times that `report` works with: where it begins, and the periods of its trend. All are UTC. */

import { inputError } from "../../core/results/diagnostic.ts";
import type { Period } from "./results.ts";

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const UNITS: Readonly<Record<string, number>> = { m: 60_000, h: HOUR, d: DAY, w: 7 * DAY };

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

/** When the period that holds `time` begins. */
export function startOf(period: Period, time: string): string {
  const start = new Date(time);
  start.setUTCHours(period === "hour" ? start.getUTCHours() : 0, 0, 0, 0);
  if (period === "week") start.setUTCDate(start.getUTCDate() - (start.getUTCDay() + 6) % 7);
  if (period === "month") start.setUTCDate(1);
  return start.toISOString();
}
