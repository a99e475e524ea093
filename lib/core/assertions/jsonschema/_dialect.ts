/** Which keywords each draft and vocabulary has, and what form their values must take. */

import { field, isList, isNumber, isObject, type Json } from "../../../base/json/value.ts";
import { suggest } from "../../../base/text/spelling.ts";
import { isInteger } from "./_values.ts";

export type Draft = 7 | 2019 | 2020;

/** What a keyword's value must look like. */
export interface Form {
  /** As a message says it: `a list of schemas`. */
  readonly expects: string;
  fits(value: Json): boolean;
  /** The cure for a common slip. */
  help?(value: Json): string | undefined;
  /** Where its subschemas are, if it has any. Each is checked as a schema in its turn. */
  holds?(value: Json): "itself" | "members";
  /** Tells a subschema from other members, where there are both. */
  isSubschema?(member: Json): boolean;
}

/** A draft, and the keywords that its chosen vocabularies define. */
export interface Dialect {
  readonly draft: Draft;
  readonly forms: ReadonlyMap<string, Form>;
}

const TYPES = ["string", "number", "integer", "boolean", "object", "array", "null"];

/** A schema is an object, `true` or `false`. */
export function isSchema(value: Json): boolean {
  return isObject(value) || typeof value === "boolean";
}

function isNames(value: Json): value is readonly string[] {
  return isList(value) && value.every((name) => typeof name === "string") &&
    new Set(value).size === value.length;
}

function objectOf(fits: (member: Json) => boolean): Form["fits"] {
  return (value) => isObject(value) && Object.values(value).every(fits);
}

function textLike(expects: string, pattern: RegExp): Form {
  return { expects, fits: (value) => typeof value === "string" && pattern.test(value) };
}

const anything: Form = { expects: "any value", fits: () => true };
const text: Form = { expects: "text", fits: (value) => typeof value === "string" };
const flag: Form = { expects: "true or false", fits: (value) => typeof value === "boolean" };
const list: Form = { expects: "a list", fits: isList };
const number: Form = { expects: "a number", fits: isNumber };
const positive: Form = { expects: "a number above 0", fits: (n) => isNumber(n) && n > 0 };
const count: Form = { expects: "a whole number, 0 or more", fits: (n) => isInteger(n) && n >= 0 };
const bound: Form = {
  ...number,
  help: (value) => flag.fits(value) ? "that is draft 4's form; give the limit itself" : undefined,
};
const names: Form = {
  expects: "a list of distinct key names",
  fits: isNames,
  help: (value) =>
    flag.fits(value) ? 'list the key in "required" of the object that holds it' : undefined,
};
const types: Form = {
  expects: "a type's name or a list of distinct ones",
  fits(value) {
    const given = isList(value) ? value : [value];
    return given.length > 0 && isNames(given) && given.every((name) => TYPES.includes(name));
  },
  help(value) {
    const given = isList(value) ? value : [value];
    if (given.includes(null)) return 'write "null" in quotes';
    const unknown = given.find((name) => typeof name === "string" && !TYPES.includes(name));
    return typeof unknown === "string" ? suggest(unknown, TYPES) : undefined;
  },
};
const schema: Form = { expects: "a schema", fits: isSchema, holds: () => "itself" };
const schemaList: Form = {
  expects: "a list of one or more schemas",
  fits: (value) => isList(value) && value.length > 0,
  holds: () => "members",
};
const schemaMap: Form = { expects: "an object of schemas", fits: isObject, holds: () => "members" };
const items: Form = {
  ...schema,
  help: (value) =>
    isList(value) ? 'use "prefixItems" for a tuple, or name draft 7 in "$schema"' : undefined,
};
const itemsOrTuple: Form = {
  expects: "a schema or a list of one or more schemas",
  fits: (value) => isSchema(value) || schemaList.fits(value),
  holds: (value) => isList(value) ? "members" : "itself",
};
const dependencies: Form = {
  expects: "an object of schemas or lists of distinct key names",
  fits: objectOf((member) => isSchema(member) || isNames(member)),
  holds: () => "members",
  isSubschema: isSchema,
};
const namesMap: Form = { expects: "an object of lists of key names", fits: objectOf(isNames) };
const flagMap: Form = { expects: "an object of true or false", fits: objectOf(flag.fits) };
const anchor = textLike("a name of letters, digits, -, _ and .", /^[A-Za-z_][-\w.]*$/);
const anchor2019 = textLike("a name of letters, digits, -, _, : and .", /^[A-Za-z][-\w.:]*$/);
const id: Form = {
  ...textLike("a URI with no fragment", /^[^#]*#?$/),
  help: (value) => text.fits(value) ? 'name a subschema with "$anchor"' : undefined,
};

const ALL: readonly Draft[] = [7, 2019, 2020];

/** Draft 7 has no vocabularies, and is given all that have its keywords. */
const KEYWORDS: readonly [vocabulary: string, drafts: readonly Draft[], Record<string, Form>][] = [
  ["core", ALL, { $schema: text, $ref: text, $comment: text, definitions: schemaMap }],
  ["core", [7], { $id: text }],
  ["core", [2019, 2020], { $id: id, $defs: schemaMap, $vocabulary: flagMap }],
  ["core", [2019], { $anchor: anchor2019, $recursiveAnchor: flag, $recursiveRef: text }],
  ["core", [2020], { $anchor: anchor, $dynamicAnchor: anchor, $dynamicRef: text }],
  ["applicator", ALL, { allOf: schemaList, anyOf: schemaList, oneOf: schemaList, not: schema }],
  ["applicator", ALL, { if: schema, then: schema, else: schema, contains: schema }],
  ["applicator", ALL, { properties: schemaMap, patternProperties: schemaMap }],
  // Later drafts split "dependencies" in two, but ignoring it would pass what its author forbade.
  ["applicator", ALL, { additionalProperties: schema, propertyNames: schema, dependencies }],
  ["applicator", [7, 2019], { items: itemsOrTuple, additionalItems: schema }],
  ["applicator", [2019, 2020], { dependentSchemas: schemaMap }],
  ["applicator", [2019], { unevaluatedItems: schema, unevaluatedProperties: schema }],
  ["applicator", [2020], { prefixItems: schemaList, items }],
  ["unevaluated", [2020], { unevaluatedItems: schema, unevaluatedProperties: schema }],
  ["validation", ALL, { type: types, const: anything, enum: list, multipleOf: positive }],
  ["validation", ALL, { minimum: number, exclusiveMinimum: bound }],
  ["validation", ALL, { maximum: number, exclusiveMaximum: bound }],
  ["validation", ALL, { minLength: count, maxLength: count, pattern: text }],
  ["validation", ALL, { minItems: count, maxItems: count, uniqueItems: flag }],
  ["validation", ALL, { minProperties: count, maxProperties: count, required: names }],
  ["validation", [2019, 2020], { minContains: count, maxContains: count }],
  ["validation", [2019, 2020], { dependentRequired: namesMap }],
  ["format", [7, 2019], { format: text }],
  ["format-annotation", [2020], { format: text }],
  ["format-assertion", [2020], { format: text }],
  ["content", ALL, { contentEncoding: text, contentMediaType: text }],
  ["content", [2019, 2020], { contentSchema: schema }],
  ["meta-data", ALL, { title: text, description: text, examples: list }],
  ["meta-data", ALL, { readOnly: flag, writeOnly: flag }],
  ["meta-data", [2019, 2020], { deprecated: flag }],
];

/** A draft with the given vocabularies, or with all of them. */
export function dialectOf(draft: Draft, vocabularies?: readonly string[]): Dialect {
  const forms = KEYWORDS
    .filter(([name, drafts]) => drafts.includes(draft) && (vocabularies?.includes(name) ?? true))
    .flatMap(([, , forms]) => Object.entries(forms));
  return { draft, forms: new Map(forms) };
}

export const DEFAULT_DIALECT: Dialect = dialectOf(2020);

const OFFICIAL = /^https?:\/\/json-schema\.org\/draft(?:-0[67]|\/(2019-09|2020-12))\/(.+?)#?$/;

function parseOfficial(uri: string): { draft: Draft; path: string } | undefined {
  const match = OFFICIAL.exec(uri);
  return match ? { draft: parseInt(match[1] ?? "7") as Draft, path: match[2] } : undefined;
}

function vocabularyAt(uri: string, folder: string): { draft: Draft; name: string } | undefined {
  const { draft, path } = parseOfficial(uri) ?? {};
  const row = KEYWORDS.find(([name, drafts]) =>
    path === `${folder}/${name}` && drafts.includes(draft!)
  );
  return row && { draft: draft!, name: row[0] };
}

/** The dialect that a draft's own metaschema describes. Draft 6 is read as draft 7. */
export function officialDialect(uri: string): Dialect | undefined {
  const official = parseOfficial(uri);
  return official?.path === "schema" ? dialectOf(official.draft) : undefined;
}

/** The keywords that the official metaschema of a single vocabulary describes. */
export function vocabularyDialect(uri: string): Dialect | undefined {
  const vocabulary = vocabularyAt(uri, "meta");
  return vocabulary && dialectOf(vocabulary.draft, [vocabulary.name]);
}

/** The dialect that a custom metaschema chooses, and the vocabularies it requires in vain. */
export function customDialect(metaschema: Json): { dialect: Dialect; unknown: string[] } {
  const chosen = field(metaschema, "$vocabulary");
  if (!isObject(chosen)) return { dialect: DEFAULT_DIALECT, unknown: [] };
  const uris = Object.keys(chosen);
  const known = uris.flatMap((uri) => vocabularyAt(uri, "vocab") ?? []);
  return {
    dialect: dialectOf(known[0]?.draft ?? 2020, ["core", ...known.map(({ name }) => name)]),
    unknown: uris.filter((uri) => chosen[uri] !== false && !vocabularyAt(uri, "vocab")),
  };
}

/** The members of a keyword's value that stand where subschemas belong. */
export function subschemasIn(form: Form, value: Json): [string | number, Json][] {
  const members = isList(value) ? [...value.entries()] : Object.entries(value!);
  return members.filter(([, member]) => form.isSubschema?.(member) ?? true);
}
