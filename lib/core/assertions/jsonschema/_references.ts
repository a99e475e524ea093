/** Reads the URI in a `$ref` or `$id`, and follows the JSON Pointer in its fragment. */

import { jsonEquals } from "../../../base/json/equals.ts";
import { child } from "../../../base/json/path.ts";
import { inline } from "../../../base/json/stringify.ts";
import { isList, isObject, type Json, type Pointer } from "../../../base/json/value.ts";
import { nearest } from "../../../base/text/spelling.ts";
import type { Node, Resource } from "./_visit.ts";

/** The base of a schema that was given none. Nothing outside the schema is found under it. */
export const NO_BASE = "agentproof:/";

/** An absolute URI, and its decoded fragment apart from it. */
export interface Address {
  readonly uri: string;
  readonly fragment: string;
}

/** Resolves a URI reference against a base, unless it is malformed. */
export function resolveReference(reference: string, base: string): Address | undefined {
  const hash = reference.includes("#") ? reference.indexOf("#") : reference.length;
  try {
    const uri = hash === 0 ? base : new URL(reference.slice(0, hash), base).href;
    return { uri, fragment: decodeURIComponent(reference.slice(hash + 1)) };
  } catch {
    return undefined;
  }
}

/** The value at a JSON Pointer in a resource, and the innermost known schema on the way to it. */
export function followPointer(
  { document, at: start }: Resource,
  pointer: string,
): { value: Json; at: Pointer; within: Node } | undefined {
  const steps = pointer.split("/").slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
  const at: (string | number)[] = [];
  let value = document.content;
  let within = document.nodes.get("[]")!;
  for (const step of [...start.map(String), ...steps]) {
    const next = isList(value) && step.startsWith("-") ? undefined : child(value, step);
    if (next === undefined) return undefined;
    at.push(isList(value) ? Number(step) : step);
    within = document.nodes.get(JSON.stringify(at)) ?? within;
    value = next;
  }
  return { value, at, within };
}

/** Whether two resources hold the same schema. */
export function isCopy(a: Resource, b: Resource): boolean {
  return jsonEquals(followPointer(a, "")!.value, followPointer(b, "")!.value);
}

/** Advice for an address that leads nowhere. `resource` is what its URI names, if anything. */
export function unresolvedHelp(
  { uri, fragment }: Address,
  resource?: Resource,
): string | undefined {
  if (!resource) {
    if (uri.startsWith("file:")) return `there is no file at ${uri}`;
    const name = uri.startsWith(NO_BASE) ? "it under an absolute URI" : inline(uri);
    return `nothing is fetched; add ${name} to "schemas"`;
  }
  const folder = fragment.slice(0, fragment.lastIndexOf("/") + 1);
  const parent = folder ? followPointer(resource, folder.slice(0, -1))?.value : undefined;
  const names = folder ? Object.keys(isObject(parent) ? parent : {}) : resource.anchors.keys();
  const meant = nearest(fragment.slice(folder.length), names);
  return meant && `did you mean ${inline(`#${folder}${meant}`)}?`;
}
