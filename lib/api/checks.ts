/** The type of a contract that is written in a program. */

/** One text, or a list of them. */
export type Texts = string | readonly string[];

/** A setting for each of some paths, such as `citations.*.id`. */
export type ByPath<T> = Readonly<Record<string, T>>;

/** Takes the answer out of prose: its JSON, its last number, or what a pattern matches. */
export type Extract = "json" | "number" | {
  readonly pattern: string;
  readonly pick?: "only" | "first" | "last";
};

/** Stands for the value at a path, such as `@expected.total`, or for a value just as it is written. */
export type Reference =
  | { readonly $from: string; readonly extract?: Extract; readonly parse?: "json" | "number" }
  | { readonly $literal: unknown };

/** One value or a list of them. A reference may stand for the one, for the list or for an item. */
export type Expected<T> = T | Reference | readonly (T | Reference)[];

/** Where `found_in` looks: a path, or the path `at` in each call of some tools that did not fail. */
export type Source = string | { readonly call: Texts; readonly at: string };

/** Inclusive bounds. */
export type Bounds = {
  readonly min?: number | bigint | Reference;
  readonly max?: number | bigint | Reference;
};

/** A named contract, with a scope and a condition. */
export type Rule = {
  readonly description?: string;
  readonly each_call?: Texts;
  readonly each?: string;
  readonly earlier?: { readonly call: Texts; readonly same_args?: Texts };
  readonly when?: Checks;
  readonly guard?: "deny" | "ask";
  readonly assert: Checks;
};

/** The checks of an `assert` object. They are validated when they are used, as in a suite. */
export type Checks = {
  readonly required?: Texts;
  readonly absent?: Texts;
  readonly not_empty?: Texts;
  readonly equals?: ByPath<unknown>;
  readonly not_equals?: ByPath<unknown>;
  readonly one_of?: ByPath<readonly unknown[] | Reference>;
  readonly close_to?: ByPath<
    {
      readonly value: number | bigint | Reference;
      readonly within?: number | Reference;
      readonly within_percent?: number | Reference;
    } | Reference
  >;
  readonly same_items?: ByPath<readonly unknown[] | Reference>;
  readonly contains?: ByPath<Expected<string>>;
  readonly contains_any?: ByPath<Expected<string>>;
  readonly not_contains?: ByPath<Expected<string>>;
  readonly matches?: ByPath<Texts>;
  readonly same_text?: ByPath<Expected<string>>;
  readonly similar?: ByPath<
    {
      readonly value: Expected<string>;
      readonly by: "edit" | "token_f1" | "rouge_l";
      readonly min: number | Reference;
    }
  >;
  readonly forbidden?: Texts | ByPath<Texts>;
  readonly range?: ByPath<Bounds | Reference>;
  readonly length?: ByPath<Bounds | Reference>;
  readonly words?: ByPath<Bounds | Reference>;
  readonly found_in?: ByPath<Source | readonly Source[]>;
  readonly schema?: object | boolean;
  readonly no_secrets?: boolean | Texts;
  readonly no_pii?: boolean | Texts;
  readonly max_latency_ms?: number | Reference;
  readonly max_cost_usd?: number | Reference;
  readonly max_tokens?: number | Reference;
  readonly tool_calls?: object;
  readonly tool_order?: readonly { first: string; then: Texts; same_args?: Texts }[];
  readonly forbidden_tools?: Expected<string>;
  readonly forbidden_commands?: Texts;
  readonly forbidden_writes?: Texts;
  readonly allowed_tools?: Expected<string>;
  readonly max_tool_calls?: number | Reference | Readonly<Record<string, number | Reference>>;
  readonly max_repeated_calls?: number | Reference;
  readonly tool_schemas?: Readonly<Record<string, object | boolean>>;
  readonly any_of?: readonly Checks[];
  readonly not?: Checks;
  readonly rules?: Readonly<Record<string, Rule>>;
  readonly expr?: Texts;
  /** A check of your own. */
  readonly [key: string]: unknown;
};
