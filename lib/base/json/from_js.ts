/** Brings a program's own values into the JSON data model. */

import { formatPointer } from "./path.ts";
import { type Json, type JsonObject, MAX_DEPTH, type Pointer, setField } from "./value.ts";

/** What a schema of Zod, Valibot, ArkType and the like offers, after standardschema.dev. */
export interface StandardSchema {
  validate(value: unknown): { readonly issues?: readonly StandardIssue[] } | Promise<unknown>;
}

export interface StandardIssue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[];
}

/** The one key of the object that stands for such a schema in a contract. */
const STANDARD_KEY = "~standard";

const standardSchemas = new WeakMap<object, StandardSchema>();
const thrown = new WeakSet<object>();
let schemasSeen = 0;

/** The schema that a value of a contract stands for, if it stands for one. */
export function standardSchemaOf(value: Json): StandardSchema | undefined {
  return standardSchemas.get(value as object);
}

/** Whether a value was an `Error`, as an SDK leaves in place of the result of a tool that threw. */
export function wasThrown(value: Json | undefined): boolean {
  return thrown.has(value as object);
}

/**
 * Copies a value as `JSON.stringify` would see it, but throws a `TypeError` where that would lose
 * data without a word: a promise, a `Map` or `NaN` would otherwise pass as `{}` or `null`.
 * `pointer` names the value in that error. In a `"contract"`, a field that is `undefined` is
 * refused too, since a check such as `equals: { id: undefined }` would just vanish.
 */
export function toJson(value: unknown, pointer: Pointer, as: "data" | "contract" = "data"): Json {
  if (pointer.length > MAX_DEPTH + 1) {
    throw new TypeError(`${pointer[0]} holds itself, or is over ${MAX_DEPTH} levels deep`);
  }
  if (value === null || ["string", "boolean", "bigint"].includes(typeof value)) {
    return value as Json;
  }
  if (Number.isFinite(value)) return value as number;
  if (Array.isArray(value)) {
    return Array.from(value, (item, index) => toJson(item ?? null, [...pointer, index], as));
  }
  const { toJSON, [STANDARD_KEY]: standard, $schema } = Object(value);
  // Zod marks the JSON Schemas that it writes as its own too, but they may have been edited since.
  if (as === "contract" && typeof standard?.validate === "function" && $schema === undefined) {
    const [holder, key] = pointer.slice(-2);
    if (holder !== "tool_schemas" && (key !== "schema" || holder === "properties")) {
      throw new TypeError(
        `${
          formatPointer(pointer)
        } is a library's schema, which only "schema" and "tool_schemas" take, and only whole`,
      );
    }
    const standIn = { [STANDARD_KEY]: ++schemasSeen };
    standardSchemas.set(standIn, standard);
    return standIn;
  }
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  const isError = kind === "Error" || value instanceof Error;
  const isSaved = pointer.some((step) => step === "transcript" || step === "tool_calls");
  if (isError && isSaved) {
    const { name, message } = value as Error;
    const copy = { name: String(name), message: String(message) };
    thrown.add(copy);
    return copy;
  }
  // A `Buffer` would turn its text into a list of numbers.
  if (typeof toJSON === "function" && (isSaved || !ArrayBuffer.isView(value))) {
    return toJson(toJSON.call(value), pointer, as);
  }
  if (kind === "Object") return copyOf(value as object, pointer, as);
  const found = kind === "Number" || kind === "Undefined"
    ? String(value)
    : `${/^[AEIO]/.test(kind) ? "an" : "a"} ${kind}`;
  const cure = kind === "Promise" ? "; await it first" : "";
  throw new TypeError(`${formatPointer(pointer)} is ${found}, which JSON cannot hold${cure}`);
}

/** Whether a value is JSON as it stands, which is far quicker to tell than to copy it. */
export function isJson(value: unknown, depth = 0): value is Json {
  if (typeof value !== "object") {
    return typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
  }
  if (value === null || depth > MAX_DEPTH) return value === null;
  if (Array.isArray(value)) {
    for (const item of value) if (!isJson(item, depth + 1)) return false;
    return true;
  }
  for (const key in value) {
    const item = value[key as keyof object];
    if (typeof item !== "string" && !isJson(item, depth + 1)) return false;
  }
  return Object.getPrototypeOf(value) === Object.prototype;
}

function copyOf(value: object, pointer: Pointer, as: "data" | "contract"): JsonObject {
  const copy: Record<string, Json> = {};
  for (const [key, item] of Object.entries(value)) {
    if (item !== undefined || as === "contract") {
      setField(copy, key, toJson(item, [...pointer, key], as));
    }
  }
  // An SDK's result has getters for what its fields hold already.
  const isBare = Object.keys(copy).length === 0;
  const [hidden] = !isBare && pointer.includes("transcript") ? [] : hiddenMembers(value)
    .filter(([key, { get }]) => isBare || (get && !Object.hasOwn(copy, key)));
  if (hidden === undefined) return copy;
  throw new TypeError(
    `${formatPointer(pointer)} ${
      isBare ? "would be {} in JSON, which" : "has a getter, and JSON"
    } ` +
      `does not see its "${hidden[0]}"; pass that value itself, or a plain object`,
  );
}

/** What an object has besides plain fields: getters and methods of its class, or hidden fields. */
function hiddenMembers(value: object): [string, PropertyDescriptor][] {
  const own = (holder: object) => Object.entries(Object.getOwnPropertyDescriptors(holder));
  const members = own(value).filter(([, { enumerable }]) => !enumerable);
  // The last prototype is that of all objects, in whichever realm this one was made.
  for (
    let above = Object.getPrototypeOf(value);
    above && Object.getPrototypeOf(above);
    above = Object.getPrototypeOf(above)
  ) {
    members.push(...own(above).filter(([key]) => key !== "constructor"));
  }
  return members;
}
