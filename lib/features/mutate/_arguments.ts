/** Mutations of the arguments of a call. */

import { stringsIn } from "../../base/json/texts.ts";
import { isObject, type Json } from "../../base/json/value.ts";
import { textsOf } from "../../core/engine/trial.ts";
import type { MutationKind } from "../../core/suite/mutation.ts";
import { hasFailed } from "../survey/tool_use.ts";
import { withCalls } from "./_call_edits.ts";
import type { Mutation, Original } from "./_mutation.ts";
import { partsOf, pathOf, withPart, wronglyTyped } from "./_parts.ts";
import { altered } from "./_wrong_values.ts";

export function* callArguments({ subject, trial, survey }: Original): Generator<Mutation> {
  let said: string[] | undefined;
  // A value that is somewhere in the conversation would not be an invented one.
  const isTaken = (text: string) =>
    (said ??= stringsIn(textsOf(trial))).some((each) => each.includes(text));
  for (const [index, call] of trial.calls?.entries() ?? []) {
    const { name: tool, args } = call;
    if (!isObject(args) || hasFailed(call)) continue;
    const calledWith = (args: Json) =>
      withCalls(subject, trial, new Map([[index, { ...call, args }]]));
    if (Object.keys(args).length > 1) {
      yield { kind: "empty_arguments", tool, steps: [], apply: () => calledWith({}) };
    }
    for (const part of partsOf(args, survey.tools.get(tool)?.args)) {
      const { value, pointer, steps } = part;
      if (pointer.length === 0) continue;
      const site = { tool, path: `args.${pathOf(steps)}`, steps };
      const put = (other: Json | undefined) => calledWith(withPart(args, pointer, other));
      const change = (kind: MutationKind, make: () => Json | undefined): Mutation => ({
        kind,
        ...site,
        apply() {
          const other = make();
          return other === undefined ? undefined : put(other);
        },
      });
      if (typeof pointer.at(-1) === "string") {
        yield { kind: "drop_argument", ...site, apply: () => put(undefined) };
      }
      if (typeof value !== "object") yield change("change_argument", () => altered(value, isTaken));
      yield change("change_argument_type", () => wronglyTyped(part));
    }
  }
}
