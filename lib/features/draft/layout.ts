/** Writes a suite as a person would, for a person to edit. */

import { folded } from "../../base/json/stringify.ts";
import { isEmpty, isList, isObject } from "../../base/json/value.ts";
import type { Json, JsonObject, Pointer } from "../../base/json/value.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import { type Masked, vouchedFor } from "../../core/secrets/masked.ts";
import { suiteFormatOf } from "../../core/suite/files.ts";
import { Evidence } from "./evidence.ts";

const WIDTH = 100;

/** The text of a suite, in the format that the name of its file promises. YAML has the evidence too. */
export async function layOut(
  suite: JsonObject,
  file: string,
  evidence = new Evidence(),
): Promise<Masked> {
  // A draft holds only what `survey/copying.ts` finds safe, and a mask would change its meaning.
  return vouchedFor(await textOf(suite, file, evidence));
}

async function textOf(suite: JsonObject, file: string, evidence: Evidence): Promise<string> {
  const format = suiteFormatOf(file);
  if (format === "JSON") return `${folded(suite, WIDTH)}\n`;
  if (format === "YAML") {
    const { dump } = await import("./_js_yaml.ts");
    const write: Write = (value, flowLevel = -1) =>
      dump(value, { flowLevel, lineWidth: -1, noRefs: true }).trimEnd().split("\n");
    return `${annotated(suite, [], evidence, write).join("\n")}\n`;
  }
  throw inputError("usage", "a JSON Lines suite holds only cases, and this one has defaults", {
    help: "end the name in .json or .yaml",
  });
}

/** The library's lines for a value, in brackets and braces from `flowLevel` down. */
type Write = (value: Json, flowLevel?: number) => string[];

/** The lines of a list or an object, with a comment on each member that has evidence. */
function annotated(value: Json, pointer: Pointer, evidence: Evidence, write: Write): string[] {
  return Object.entries(value!).flatMap(([key, member]) => {
    const at = [...pointer, key];
    const alone = isList(value) ? [member] : { [key]: member };
    const reason = evidence.at(at);
    const comment = reason === undefined ? "" : ` # ${reason}`;
    const [first, ...rest] = linesOf();
    return [first + comment, ...rest];

    function linesOf(): string[] {
      const isTerms = pointer.length > 1 && pointer[0] === "defaults";
      const flow = isTerms && !evidence.isBelow(at) ? write(alone, 1) : [];
      if (flow.length === 1 && 2 * pointer.length + `${flow[0]}${comment}`.length <= WIDTH) {
        return flow;
      }
      const isOpened = isObject(member) && !isEmpty(member) && !isList(value);
      if (!isOpened && !(isList(member) && evidence.isBelow(at))) return write(alone);
      const below = annotated(member, at, evidence, write).map((line) => `  ${line}`);
      return [write({ [key]: [0] })[0], ...below];
    }
  });
}
