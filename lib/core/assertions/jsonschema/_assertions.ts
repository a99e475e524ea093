/** The keywords that judge a value directly. Each passes a value of a type it is not about. */

import { differOnlyInType, retyped } from "../../../base/json/mistyped.ts";
import { canonical, inline } from "../../../base/json/stringify.ts";
import { describeType, isList, isNumber, isObject, type Json } from "../../../base/json/value.ts";
import { countCharacters } from "../../../base/text/unicode.ts";
import { listed, plural, truncate } from "../../../base/text/wording.ts";
import { FORMATS } from "./_formats.ts";
import type { Site } from "./_graph.ts";
import { isInteger, isMultiple, JsonSet } from "./_values.ts";
import type { Constraint } from "./_visit.ts";

type Numeric = number | bigint;
type Test = (value: Json) => boolean;
type Build = (setting: never, site: Site, keyword: string) => Constraint | undefined;

const TYPES: Record<string, readonly [phrase: string, Test]> = {
  null: ["null", (value) => value === null],
  boolean: ["a boolean", (value) => typeof value === "boolean"],
  integer: ["a whole number", isInteger],
  number: ["a number", isNumber],
  string: ["text", (value) => typeof value === "string"],
  array: ["a list", isList],
  object: ["an object", isObject],
};

const ON_VALUES = ["const", "enum", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"];

/** How each keyword becomes an assertion, given a setting of the right form. */
export const ASSERTIONS: Readonly<Record<string, Build>> = {
  type(names: string | string[], site) {
    const constraint = ofType([names].flat());
    // Alone, it asks about just that difference.
    if (!ON_VALUES.some((keyword) => keyword in site.settings)) return constraint;
    const other = (value: Json) => typeof value === "string" ? retyped(value) : inline(value);
    const loosely = (value: Json, holds: boolean) =>
      holds || (typeof value !== "object" && constraint.holds(other(value)));
    return eitherWay(site, constraint, loosely);
  },
  const: (value: Json, site, keyword) => among([value], site, keyword),
  enum: among,
  minimum: numeric("at least", (value, limit) => value >= limit),
  maximum: numeric("at most", (value, limit) => value <= limit),
  exclusiveMinimum: numeric("more than", (value, limit) => value > limit),
  exclusiveMaximum: numeric("less than", (value, limit) => value < limit),
  multipleOf: numeric("a multiple of", isMultiple),
  minLength: sized("at least", "character", lengthOf),
  maxLength: sized("at most", "character", lengthOf),
  minItems: sized("at least", "item", itemsOf),
  maxItems: sized("at most", "item", itemsOf),
  minProperties: sized("at least", "key", keysOf),
  maxProperties: sized("at most", "key", keysOf),

  pattern(source: string, site, keyword) {
    const pattern = site.pattern(source, [keyword]);
    const holds: Test = (value) => typeof value !== "string" || pattern!.test(value);
    return simple(keyword, `must match /${truncate(source, 200)}/`, holds);
  },

  format(name: string, site, keyword) {
    const format = site.assertsFormats ? FORMATS.get(name) : undefined;
    if (!format) return undefined;
    const holds: Test = (value) => typeof value !== "string" || format.test(value);
    return simple(keyword, `must be ${format.expects}`, holds);
  },

  uniqueItems(unique: boolean, site, keyword) {
    if (!unique) return undefined;
    return eitherWay(site, {
      holds: (value) => !isList(value) || repeatsIn(value).length === 0,
      explain(visit) {
        for (const step of repeatsIn(visit.value as Json[])) {
          visit.reject({ keyword, step, message: "repeats an earlier item" });
        }
      },
    }, (value, holds) => holds && !(isList(value) && hasOwnText(value)));
  },

  required: (keys: string[], _site, keyword) => ({
    holds: (value) => !isObject(value) || keys.every((key) => Object.hasOwn(value, key)),
    explain(visit) {
      for (const step of keys) {
        if (Object.hasOwn(visit.value as object, step)) continue;
        visit.reject({ keyword, step, message: "is missing" });
      }
    },
  }),
  dependentRequired,
  dependencies: dependentRequired,
};

/** The schema `false`, which is reported under the `keyword` that holds it. */
export function nothing(keyword: string): Constraint {
  return {
    holds: () => false,
    explain(visit) {
      visit.account!.wantedValues = [];
      visit.reject({ keyword, message: "is not allowed", ofSchema: true });
    },
  };
}

/** The keyword `type`. */
export function ofType(names: readonly string[]): Constraint {
  const wanted = names.map((name) => TYPES[name][0]);
  const tests = names.map((name) => TYPES[name][1]);
  return {
    holds: tests.length === 1 ? tests[0] : (value) => tests.some((test) => test(value)),
    explain(visit) {
      visit.account!.wantedTypes = wanted;
      visit.reject({ keyword: "type", message: mustBeOfType(wanted, visit.value) });
    },
  };
}

/** `must be text or null, not a list`. */
export function mustBeOfType(wanted: readonly string[], value: Json): string {
  const fractional = isNumber(value) && wanted.includes(TYPES.integer[0]);
  return `must be ${listed(wanted, "or")}, not ${fractional ? "a fraction" : describeType(value)}`;
}

/** A schema's own values as a message shows them. */
export function describeValues(values: readonly Json[]): string[] {
  return values.map((value) => truncate(inline(value), 60));
}

/** `must be "a", "b" or null`. */
export function mustBeAmong(choices: readonly string[]): string {
  return choices.length === 0 ? "is not allowed" : `must be ${listed(choices, "or", 12)}`;
}

function simple(keyword: string, message: string, holds: Test): Constraint {
  return { holds, explain: (visit) => visit.reject({ keyword, message }) };
}

/** `loosely` is given the standard's verdict, and gives that with a number the same as its text. */
function eitherWay(
  { ownText }: Site,
  constraint: Constraint,
  loosely: (value: Json, holds: boolean) => boolean,
): Constraint {
  return {
    ...constraint,
    holds(value) {
      const holds = constraint.holds(value);
      if (loosely(value, holds) === holds) return holds;
      ownText.mattered = true;
      return holds !== ownText.isSame;
    },
  };
}

/** Whether one item differs only in type from the first that reads the same. */
function hasOwnText(items: readonly Json[]): boolean {
  const first = new Map<string, Json>();
  return items.some((item) => {
    const key = canonical(retyped(item));
    return first.has(key) ? differOnlyInType(first.get(key)!, item) : !first.set(key, item);
  });
}

function among(values: readonly Json[], site: Site, keyword: string): Constraint {
  const set = new JsonSet(values);
  let message: string | undefined;
  site.node.allowed = values;
  const loose = new JsonSet(values.map(retyped));
  return eitherWay(
    site,
    {
      holds: (value) => set.has(value),
      explain(visit) {
        visit.account!.wantedValues = values;
        visit.reject({ keyword, message: message ??= mustBeAmong(describeValues(values)) });
      },
    },
    (value, holds) =>
      holds || (loose.has(retyped(value)) && values.some((each) => differOnlyInType(each, value))),
  );
}

function numeric(relation: string, test: (value: Numeric, limit: Numeric) => boolean): Build {
  return (limit: Numeric, site, keyword) => {
    const holds: Test = (value) => !isNumber(value) || test(value, limit);
    return eitherWay(
      site,
      simple(keyword, `must be ${relation} ${limit}`, holds),
      (value, verdict) => typeof value === "string" ? holds(retyped(value)) : verdict,
    );
  };
}

function sized(
  relation: "at least" | "at most",
  unit: string,
  sizeOf: (value: Json) => number | undefined,
): Build {
  return (setting: Numeric, _site, keyword) => {
    const limit = Number(setting);
    const holds: Test = relation === "at least"
      ? (value) => (sizeOf(value) ?? limit) >= limit
      : (value) => (sizeOf(value) ?? limit) <= limit;
    return simple(keyword, `must have ${relation} ${plural(limit, unit)}`, holds);
  };
}

function lengthOf(value: Json): number | undefined {
  return typeof value === "string" ? countCharacters(value) : undefined;
}

function itemsOf(value: Json): number | undefined {
  return isList(value) ? value.length : undefined;
}

function keysOf(value: Json): number | undefined {
  return isObject(value) ? Object.keys(value).length : undefined;
}

function repeatsIn(items: readonly Json[]): number[] {
  const seen = new JsonSet();
  const repeats: number[] = [];
  items.forEach((item, index) => seen.add(item) || repeats.push(index));
  return repeats;
}

function dependentRequired(
  setting: Record<string, Json>,
  _site: Site,
  keyword: string,
): Constraint {
  const pairs = Object.entries(setting).flatMap(([key, needs]) =>
    isList(needs) ? needs.map((needed) => ({ key, needed: needed as string })) : []
  );
  const breaks = (value: Json, { key, needed }: typeof pairs[0]) =>
    isObject(value) && Object.hasOwn(value, key) && !Object.hasOwn(value, needed);
  return {
    holds: (value) => !pairs.some((pair) => breaks(value, pair)),
    explain(visit) {
      for (const { key, needed } of pairs.filter((pair) => breaks(visit.value, pair))) {
        const note = `it is required when ${inline(key)} is present`;
        visit.reject({ keyword, step: needed, message: "is missing", note });
      }
    },
  };
}
