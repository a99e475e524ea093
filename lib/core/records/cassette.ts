/** Knows a cassette when it sees one, and reads those that are YAML. */

import { valueAt } from "../../base/json/path.ts";
import { isList, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { readText } from "../io/text.ts";
import { unsupported } from "./formats.ts";
import type { Origin, Source } from "./source.ts";

/** Where VCR.py and go-vcr, Ruby's VCR, and HAR list their exchanges. */
const LISTS = [["interactions"], ["http_interactions"], ["log", "entries"]];

/** Where a value lists HTTP exchanges, if it is a cassette. */
export function cassetteIn(value: Json): string[] | undefined {
  return LISTS.find((pointer) => {
    const list = valueAt(value, pointer);
    return isList(list) && list.every((entry) => valueAt(entry, ["request"]) !== undefined);
  });
}

/** Whether a value is a cassette with a body that a search of its text would not see into. */
export async function isEncodedCassette(value: Json): Promise<boolean> {
  const pointer = cassetteIn(value);
  if (!pointer) return false;
  const { hasEncodedBody } = await import("./_exchanges.ts");
  return (valueAt(value, pointer) as readonly Json[]).some(hasEncodedBody);
}

/** A cassette is the only YAML that holds recordings. */
export async function yamlCassetteReader(): Promise<(file: string, origin: Origin) => Source[]> {
  const { parseYaml } = await import("./yaml.ts");
  return (file, origin) => {
    const source = parseYaml(readText(file), origin);
    if (!source) return [];
    if (origin.kind !== "recordings") throw unsupported(file, origin.kind);
    const { requests, responses } = isObject(source.value) ? source.value : {} as JsonObject;
    // LangChain's tests keep the two halves in lists of their own.
    if (isList(requests) && isList(responses)) {
      const interactions = requests.map((request, at) => ({
        request,
        response: responses[at] ?? null,
      }));
      const place: Source["place"] = ([, at = 0, half = "response", ...rest]) =>
        source.place([`${half}s`, at, ...rest]);
      return [{ value: { interactions }, place }];
    }
    if (!cassetteIn(source.value)) throw unsupported(file, origin.kind);
    return [source];
  };
}
