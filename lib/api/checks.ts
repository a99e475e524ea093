/** The type of a contract that is written in a program. */

/** One text, or a list of them. */
export type Texts = string | readonly string[];

/** A setting for each of some paths, such as `citations.*.id`. */
export type ByPath<T> = Readonly<Record<string, T>>;

/** Inclusive bounds. */
export type Bounds = { readonly min?: number | bigint; readonly max?: number | bigint };

/** The checks of an `assert` object. They are validated when they are used, as in a suite. */
export type Checks = {
  readonly required?: Texts;
  readonly absent?: Texts;
  readonly not_empty?: Texts;
  readonly equals?: ByPath<unknown>;
  readonly not_equals?: ByPath<unknown>;
  readonly one_of?: ByPath<readonly unknown[]>;
  readonly contains?: ByPath<Texts>;
  readonly contains_any?: ByPath<Texts>;
  readonly not_contains?: ByPath<Texts>;
  readonly matches?: ByPath<Texts>;
  readonly forbidden?: Texts | ByPath<Texts>;
  readonly range?: ByPath<Bounds>;
  readonly length?: ByPath<Bounds>;
  readonly words?: ByPath<Bounds>;
  readonly found_in?: ByPath<string>;
  readonly schema?: object | boolean;
  readonly no_secrets?: boolean | Texts;
  readonly no_pii?: boolean | Texts;
  readonly max_latency_ms?: number;
  readonly max_cost_usd?: number;
  readonly max_tokens?: number;
  readonly tool_calls?: object;
  readonly tool_order?: readonly { first: string; then: Texts; same_args?: Texts }[];
  readonly forbidden_tools?: Texts;
  readonly allowed_tools?: Texts;
  readonly max_tool_calls?: number | Readonly<Record<string, number>>;
  readonly max_repeated_calls?: number;
  readonly tool_schemas?: Readonly<Record<string, object | boolean>>;
  /** A check of your own. */
  readonly [key: string]: unknown;
};
