import type { Node } from "../_node.ts";

const ISO_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?(Z|[+-]\d\d:\d\d)?$/;

/**
 * A count of `unit` nanoseconds, or a date and time, which is in UTC unless it says otherwise.
 * Nanoseconds since 1970 are past 2^53, where numbers would tie spans that are close together.
 */
export function nanosecondsOf(time: Node, unit = 1): bigint {
  const { value = 0, string = "" } = time;
  if (typeof value === "bigint" || /^\d{1,20}$/.test(string)) {
    return BigInt(value as bigint | string) * BigInt(unit);
  }
  if (typeof value === "number" && (unit > 1 || Number.isInteger(value))) {
    return BigInt(Math.round(value)) * BigInt(unit);
  }
  const [, day, clock, fraction = "", zone = "Z"] = ISO_TIME.exec(string) ?? [];
  const milliseconds = Date.parse(`${day}T${clock}${zone}`);
  if (milliseconds >= 0) return BigInt(milliseconds) * 1_000_000n + BigInt(fraction.padEnd(9, "0"));
  throw time.error("a span's time must be a whole number of nanoseconds, or a date and time");
}
