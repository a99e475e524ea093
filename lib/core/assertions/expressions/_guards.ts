/** Guards for the library's functions that could run for long, or that misread a value. */

import { jsonEquals } from "../../../base/json/equals.ts";
import { differOnlyInType } from "../../../base/json/mistyped.ts";
import { PARTS_OF_TIME } from "./_times.ts";
import { asJson } from "./_values.ts";

const COMPARISONS_PER_STEP = 256;
const ZONE_STEPS = 500;

/** Sees a call's receiver and arguments. It may spend steps, or throw. */
type Guard = (args: unknown[], spend: (steps: number) => void) => void;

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

const MISTYPED = "a number or a boolean is compared with its own text; convert one of them";

/** The library takes "500" and 500 for different, so that `!=` would hold. */
const equality: Guard = ([a, b]) => {
  if ((typeof a === "object") !== (typeof b === "object")) return;
  if (differOnlyInType(asJson(a), asJson(b))) throw new TypeError(MISTYPED);
};

const membership: Guard = ([item, list]) => {
  if (!Array.isArray(list)) return;
  const [sought, items] = [asJson(item), list.map(asJson)];
  if (items.some((each) => jsonEquals(each, sought))) return;
  if (items.some((each) => differOnlyInType(each, sought))) throw new TypeError(MISTYPED);
};

export const GUARDS: ReadonlyMap<string, Guard> = new Map<string, Guard>([
  ...["contains", "indexOf", "lastIndexOf", "split"].map((name) => [name, product] as const),
  ...Object.keys(PARTS_OF_TIME).map((name) => [name, inZone] as const),
  ["join", ([items, separator], spend) => spend(lengthOf(items) * lengthOf(separator))],
  ["int", wholeNumber],
  ["uint", wholeNumber],
  ["double", finiteNumber],
  ["==", equality],
  ["!=", equality],
  ["in", membership],
]);
