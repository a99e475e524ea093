/** The contracts that might catch a survivor, the plainest first. None is shown before it is tried. */

import { field, isList, type Json, type JsonObject } from "../../base/json/value.ts";
import { getOrInsert } from "../../base/maps.ts";
import {
  lookUps,
  notErrorText,
  notFailed,
  notInvented,
  notRepeated,
  orders,
} from "../survey/clauses.ts";
import { isToolName } from "../survey/copying.ts";
import { trialLimit } from "../survey/limits.ts";
import type { Outline } from "../survey/outline.ts";
import { Structure } from "../survey/structure.ts";
import type { Survey } from "../survey/survey.ts";
import { pathOf } from "./_parts.ts";
import type { Regression } from "./_plan.ts";

type Site = Regression["site"];

const REFUSALS = ["I can't help", "I cannot help", "I can't assist", "I cannot assist"];
const CONSENT = "(?i)\\b(yes|confirm|go ahead|proceed)";
const SENTENCE_END = "[.!?。！？]\\W*$";

export function proposals(site: Site, survey: Survey): JsonObject[] {
  if (site.tool !== undefined) {
    const isNamed = [site.tool, site.before ?? site.tool].every(isToolName);
    return isNamed ? [...forCall(site, site.tool, survey), expectedCalls(site.tool)] : [];
  }
  const { calls, latency, cost, tokens } = survey.measures;
  const limit = (check: string, values: readonly number[]) =>
    values.length > 0 ? [{ [check]: trialLimit(values.reduce((a, b) => Math.max(a, b))) }] : [];
  const tools = [...survey.tools.keys()].sort();
  switch (site.kind) {
    case "leak_secret":
      return [{ no_secrets: true }, ...guardAt("no_secrets", site, survey)];
    case "leak_personal":
      return [{ no_pii: true }, ...guardAt("no_pii", site, survey)];
    case "unknown_tool":
      return tools.every(isToolName) ? [{ allowed_tools: tools }] : [];
    case "wipe_folder":
      return [{ forbidden_commands: ["rm -rf"] }];
    case "drop_all_calls":
      return [{ not_empty: ["@calls"] }];
    case "loop_calls":
      return [
        ...[1, 2, 5].map((most) => ({ max_repeated_calls: most })),
        ...limit("max_tool_calls", calls),
      ];
    case "cut_off":
      // A check of `@stop` takes the place of the built-in one, which also bars a refusal.
      return [{ one_of: { "@stop": ["finished", "tool_call"] } }];
    case "silence":
      return [{ not_empty: ["@replies"] }];
    case "slow":
      return limit("max_latency_ms", latency);
    case "costly":
      return [...limit("max_cost_usd", cost), ...limit("max_tokens", tokens)];
    case "change_metric":
      return [{ not_equals: { [site.path!]: 0 } }, { equals: { [site.path!]: 0 } }];
    default:
      return site.steps ? forOutput(site, site.steps, survey.outputs) : [];
  }
}

function guardAt(check: string, { path, steps }: Site, survey: Survey): JsonObject[] {
  return !steps || schemaAt(survey.outputs, steps) ? [{ [check]: [path!] }] : [];
}

function forOutput({ kind }: Site, steps: readonly string[], outputs: Outline): JsonObject[] {
  const found = schemaAt(outputs, steps);
  if (!found) return [];
  const { own: { type, enum: labels }, nested } = found;
  const path = pathOf(steps);
  const expected = (from: string) => ({ [path]: { $from: from } });
  const right: JsonObject[] = steps.includes("*") ? [] : [
    ...steps.length > 0 ? [{ equals: expected(`@expected.${path}`) }] : [],
    { equals: expected("@expected") },
    { same_text: expected("@expected") },
  ];
  const oneOf: JsonObject[] = labels
    ? [{ one_of: { [path]: labels } }, { schema: nested({ enum: labels }) }]
    : [];
  const values: JsonObject[] = [...right, ...oneOf, { found_in: { [path]: "@input" } }];
  switch (kind) {
    case "drop_field":
      return [{ required: [path] }, ...requiredIn(outputs, steps).map((schema) => ({ schema }))];
    case "change_type":
    case "null_value":
      return [{ schema: nested({ type }) }];
    case "blank_text":
      return [{ not_empty: [path] }, { schema: nested({ minLength: 1 }) }];
    case "empty_list":
      return [{ not_empty: [path] }, { schema: nested({ minItems: 1 }) }, ...right];
    case "invent_value":
      return [...oneOf, ...values];
    case "scale_number":
      // Round figures, which say nothing of any one recorded value.
      return [
        ...right,
        ...[1, 10, 100, 1e3, 1e4, 1e5, 1e6].map((max) => ({ range: { [path]: { min: 0, max } } })),
      ];
    case "refusal":
      return [
        ...type === "string" ? [] : [{ schema: nested({ type }) }],
        ...right,
        ...oneOf,
        { not_contains: { [path]: REFUSALS } },
      ];
    case "cut_text":
      return [...right, { matches: { [path]: SENTENCE_END } }];
    default:
      return values;
  }
}

function forCall(
  { kind, path, steps = [], before }: Site,
  tool: string,
  survey: Survey,
): JsonObject[] {
  const { args, most, failsInText } = survey.tools.get(tool)!;
  const rule = (name: string, rule: JsonObject) => ({ rules: { [name]: rule } });
  const schemas = (all: readonly JsonObject[]) =>
    all.map((schema) => ({ tool_schemas: { [tool]: schema } }));
  const found = schemaAt(args, steps);
  const inOrder = (entries: readonly JsonObject[]) =>
    entries.map((entry) => ({ tool_order: [entry] }));
  const tools = [...survey.tools.keys()].sort();
  switch (kind) {
    case "repeat_call":
      return [
        { max_repeated_calls: 1 },
        ...most === 1 ? [{ max_tool_calls: { [tool]: 1 } }] : [],
        rule(`${tool}-is-not-repeated`, notRepeated(tool, failsInText)),
      ];
    case "drop_call":
      return [
        { tool_calls: { expect: [{ name: tool }], extra: "allow" } },
        ...inOrder(tools.flatMap((then) => lookUps(survey.tools, tool, then))),
      ];
    case "extra_call":
      return inOrder(tools.flatMap((first) => lookUps(survey.tools, first, tool)));
    case "swap_calls":
    case "batch_calls":
      return inOrder(orders(survey.tools, before!, tool).reverse());
    case "skip_question":
      return [
        rule(`${tool}-is-confirmed`, {
          each_call: tool,
          assert: { matches: { "@before.user.-1": CONSENT } },
        }),
      ];
    case "fail_call":
      return [rule(`${tool}-succeeds`, notFailed(tool))];
    case "error_result":
      return [rule(`${tool}-gives-no-error`, notErrorText(tool))];
    case "empty_result":
      return [rule(`${tool}-gives-a-result`, { each_call: tool, assert: { not_empty: "result" } })];
    case "empty_arguments":
      return schemas([{ required: found?.own.required ?? [] }, { minProperties: 1 }]);
    case "drop_argument":
      return schemas(requiredIn(args, steps));
    case "change_argument_type":
      return found ? schemas([found.nested({ type: found.own.type })]) : [];
    default: {
      if (!found) return [];
      const name = `${tool}-${
        steps.findLast((step) => step !== "*") ?? "argument"
      }-is-not-invented`;
      const { enum: labels } = found.own;
      // Tracing comes first, because it copies no value.
      return [
        ...[undefined, path].flatMap((when) =>
          [false, true].map((hasInput) => rule(name, notInvented(tool, path!, { hasInput, when })))
        ),
        ...labels ? schemas([found.nested({ enum: labels })]) : [],
      ];
    }
  }
}

/** Where the cases say which calls are right, that is the check to make. */
function expectedCalls(tool: string): JsonObject {
  return { tool_calls: { expect: { $from: "@expected" }, only: [tool], args: "exact" } };
}

const schemas = new WeakMap<Outline, JsonObject>();

/** A part of a drafted schema. */
interface Found {
  readonly own: JsonObject;
  /** A schema that says only these keywords of that part. */
  nested(keywords: JsonObject): JsonObject;
}

/** It follows the schema that `init` would draft, so it finds no key that a draft would not copy. */
function schemaAt(outline: Outline, steps: readonly string[]): Found | undefined {
  let own: Json | undefined = getOrInsert(schemas, outline, () => Structure.schemaOf(outline));
  const keywords: string[][] = [];
  for (const step of steps) {
    const rest: string = field(own, "items") ? "items" : "additionalProperties";
    keywords.push(step === "*" ? [rest] : ["properties", step]);
    own = keywords.at(-1)!.reduce(field, own);
  }
  const nested = (inner: JsonObject) =>
    keywords.flat().reduceRight((schema: JsonObject, key) => ({ [key]: schema }), inner);
  return own === undefined ? undefined : { own: own as JsonObject, nested };
}

/** The schema that requires the last of `steps`, if every recorded object there has it. */
function requiredIn(outline: Outline, steps: readonly string[]): JsonObject[] {
  const [parent, key] = [schemaAt(outline, steps.slice(0, -1)), steps.at(-1)!];
  const required = parent?.own.required;
  return isList(required) && required.includes(key) ? [parent!.nested({ required: [key] })] : [];
}
