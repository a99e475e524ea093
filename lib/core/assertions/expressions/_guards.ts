/** Guards for the library's functions that could run for long, or that accept invalid text. */

const COMPARISONS_PER_STEP = 256;
const ZONE_STEPS = 500;
const LONGEST_DURATION = 100;

const TIME = /^(\d{4}-\d\d-\d\d)T\d\d:\d\d:\d\d(?:\.\d+)?(Z|[-+]\d\d:\d\d)?$/;

/** Sees a call's receiver and arguments. It may spend steps, throw, or give others in their place. */
type Guard = (args: unknown[], spend: (steps: number) => void) => unknown[] | void;

const lengthOf = (value: unknown): number => (value as { length?: number })?.length ?? 0;

const product: Guard = ([whole, part], spend) =>
  spend(lengthOf(whole) * lengthOf(part) / COMPARISONS_PER_STEP);

const inZone: Guard = ([, zone], spend) => spend(zone === undefined ? 0 : ZONE_STEPS);

const wholeNumber: Guard = ([value]) => {
  if (typeof value === "string" && !/^[-+]?\d{1,20}$/.test(value)) {
    throw new TypeError("the text is not a whole number");
  }
};

/** The library also takes "NaN", of which every comparison is false, and so its negation true. */
const finiteNumber: Guard = ([value]) => {
  if (typeof value === "string" && !Number.isFinite(Number(value))) {
    throw new TypeError("the text is not a number");
  }
};

const timestamp: Guard = ([value]) => {
  if (typeof value !== "string") return;
  const [, day, zone] = TIME.exec(value) ?? [];
  if (day && !zone) throw new TypeError('the time has no zone; for UTC, add + "Z" to it');
  if (!day || !new Date(day).toJSON()?.startsWith(day) || isNaN(Date.parse(value))) {
    throw new TypeError("timestamp() needs a time such as 2026-01-31T09:00:00Z");
  }
  // The library refuses microseconds with an offset, which is how Python writes a time.
  return [new Date(value).toJSON()];
};

const PARTS_OF_TIME = [
  ...["FullYear", "Month", "Date", "DayOfYear", "DayOfMonth", "DayOfWeek"],
  ...["Hours", "Minutes", "Seconds"],
];

export const GUARDS: ReadonlyMap<string, Guard> = new Map<string, Guard>([
  ...["contains", "indexOf", "lastIndexOf", "split"].map((name) => [name, product] as const),
  ...PARTS_OF_TIME.map((part) => [`get${part}`, inZone] as const),
  ["join", ([items, separator], spend) => spend(lengthOf(items) * lengthOf(separator))],
  ["int", wholeNumber],
  ["uint", wholeNumber],
  ["double", finiteNumber],
  ["timestamp", timestamp],
  ["duration", ([value]) => {
    if (lengthOf(value) > LONGEST_DURATION) throw new TypeError("the text is not a duration");
  }],
]);
