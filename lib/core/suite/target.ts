/** The `target` key: the agent that `run` sends tasks to. Each provider has keys of its own. */

import { field, isObject, type JsonObject } from "../../base/json/value.ts";
import type { Pattern } from "../../base/regex/pattern.ts";
import {
  described,
  either,
  entriesOf,
  listOf,
  nonEmptyListOf,
  object,
  oneOrMore,
  refine,
} from "../../base/shape/combinators.ts";
import {
  anything,
  boolean,
  name,
  number,
  numberFrom,
  pattern,
  text,
  word,
} from "../../base/shape/scalars.ts";
import type { Infer, Shape } from "../../base/shape/shape.ts";

/** `${NAME}` in a URL or a header, which `run` fills in from the environment. */
export const VARIABLE = /\$\{([A-Za-z_]\w*)\}/g;

/** A day. Timers overflow at about 24 of them, and then fire at once. */
export const LONGEST_TIMEOUT_MS = 86_400_000;

/** The mistake of asking for cassettes with an `http` target, and its cure. */
export const HTTP_CASSETTES = [
  "an http target cannot have cassettes, since its server is not started by run",
  'run the agent as a "command" target',
] as const;

/** Whether a text is an address that `fetch` will post to. A password belongs in a header. */
export function isWebAddress(address: string): boolean {
  return /^https?:\/\/[^/?#@]+([/?#]|$)/i.test(address) && URL.canParse(address);
}

export const anyObject: Shape<JsonObject> = {
  expects: "an object",
  schema: { type: "object" },
  fits: isObject,
  read: (value) => value as JsonObject,
};

const OWN_FIELDS = ["model", "messages", "system", "max_tokens", "tools", "stream"];

const params = refine(anyObject, (params, reading) => {
  for (const key of OWN_FIELDS.filter((key) => key in params)) {
    const help = key === "stream" || key === "messages" ? "remove it" : 'move it up to "target"';
    reading.rejectKey(key, `"${key}" cannot be set in "params"`, help);
  }
  return params;
});

const template = refine(
  text,
  (written, reading) =>
    written.replace(VARIABLE, "").includes("${")
      ? reading.reject(`${reading.subject} has a malformed variable`, "write ${NAME}")
      : written,
);

const url = refine(
  template,
  (url, reading) =>
    url.includes("${") || isWebAddress(url) ? url : reading.reject(
      '"url" is not a valid address',
      "begin it with https:// or http://, and put any password in a header",
    ),
);

export const headerName: Shape<string> = refine(
  name,
  (name, reading) =>
    /^[\w!#$%&'*+.^`|~-]+$/.test(name) ? name : reading.reject("this is not a valid header name"),
);

const command = refine(
  { ...nonEmptyListOf(text), expects: "a list of a program and its arguments" },
  (argv, reading) => argv[0] === "" ? reading.reject("the program has no name") : argv,
);

const timeout_ms = described(
  "How long one call may take; 120000 by default.",
  numberFrom(1, LONGEST_TIMEOUT_MS, true),
);

const models = refine(
  oneOrMore(name),
  (names, reading) =>
    new Set(names).size === names.length ? names : reading.reject("a model is listed twice"),
);

const inFile = object({ file: described("A file, relative to the suite.", name) }, ["file"]);

export const toolList: Shape<JsonObject[]> = nonEmptyListOf(anyObject);

/** Any ordinary sentence would do. */
const ANY_PROMPT = "Ask first, and only then act.";

const ignored = refine(pattern, (pattern, reading) => {
  const length = pattern.spans(ANY_PROMPT).reduce((sum, { start, end }) => sum + end - start, 0);
  return length < ANY_PROMPT.length
    ? pattern
    : reading.reject("this pattern would ignore every prompt", "match only the part that varies");
});

export const ignoredPatterns: Shape<Pattern[]> = oneOrMore(ignored, listOf(ignored));

const host = refine(
  name,
  (written, reading) =>
    /^([\w*.-]+|\[[\da-f:]+\])(:\d+)?$/i.test(written) ? written.toLowerCase() : reading.reject(
      "this is not a host",
      'write one such as "*.example.com" or "localhost:5173", with no scheme or path',
    ),
);

export const hosts: Shape<string[]> = oneOrMore(host, listOf(host));

const cassetteKeys = object({
  dir: described("The folder, relative to the suite.", name),
  ignore: described("Patterns whose matches do not count as a difference.", ignoredPatterns),
  live: described("Hosts that are neither recorded nor stopped.", hosts),
  drop: described("Hosts that get an empty 200, and are not recorded.", hosts),
}, ["dir"]);

const cassettes = described(
  "The folder in which the agent's traffic is recorded, to be replayed with no network.",
  either(refine(name, (dir): Infer<typeof cassetteKeys> => ({ dir })), cassetteKeys),
);

const repeat = described(
  "How many trials each case gets; 1 by default.",
  numberFrom(1, 10_000, true),
);

const variables = entriesOf(
  refine(
    name,
    (name, reading) =>
      /^[^=\0]+$/.test(name) ? name : reading.reject("this cannot name a variable"),
  ),
  either(template, refine(number, String), refine(boolean, String)),
);

const noCassettes: Shape<never> = {
  ...anything,
  schema: { not: {} },
  read: (_, reading) => reading.reject(...HTTP_CASSETTES),
};

const modelKeys = {
  model: described("The model's name, or several to run every case on.", models),
  system: described(
    "The system prompt. The harness adds its own instructions to it.",
    either(name, inFile),
  ),
  prompt: described(
    "The user message, with {{path}} for a value of the input, and {{$}} for all of it.",
    either(name, inFile),
  ),
  max_tokens: described("The most tokens in an answer.", numberFrom(1, Infinity, true)),
  tools: described("Tool definitions, in the provider's own form.", either(toolList, inFile)),
  max_steps: described(
    "The most requests in one trial; 20 by default.",
    numberFrom(1, Infinity, true),
  ),
  params: described("More fields for the request, sent as they are.", params),
  cassettes,
  repeat,
  timeout_ms,
};

const agentKeys = {
  model: described(
    "A model's name, which the agent is told, or several to run every case on.",
    models,
  ),
  returns: described(
    'Whether the agent answers with its "output" or a whole "record". By default its keys tell.',
    word("output", "record"),
  ),
  repeat,
  timeout_ms,
};

const PROVIDERS = {
  anthropic: object({ provider: word("anthropic"), ...modelKeys }, ["provider", "model"]),
  openai: object({ provider: word("openai"), ...modelKeys }, ["provider", "model"]),
  http: object({
    provider: word("http"),
    url: described("Where tasks are posted. ${NAME} is an environment variable.", url),
    headers: described(
      "Headers to send. ${NAME} is an environment variable.",
      entriesOf(headerName, template),
    ),
    ...agentKeys,
    cassettes: noCassettes,
  }, ["provider", "url"]),
  command: object({
    provider: word("command"),
    command: described("A program and its arguments, run with no shell.", command),
    cwd: described(
      "The folder to run it in, relative to the suite; the suite's own by default.",
      name,
    ),
    env: described("Variables to add to its own. ${NAME} is an environment variable.", variables),
    ...agentKeys,
    cassettes,
  }, ["provider", "command"]),
};

type Provider = keyof typeof PROVIDERS;

/** A suite's `target`, once read; or that of certain providers. */
export type TargetConfig<P extends Provider = Provider> = Infer<typeof PROVIDERS[P]>;

const provider = word(...Object.keys(PROVIDERS) as Provider[]);

export const targetShape: Shape<TargetConfig> = {
  expects: "an object",
  schema: { anyOf: Object.values(PROVIDERS).map(({ schema }) => schema) },
  fits: isObject,
  read(value, reading) {
    const written = field(value, "provider");
    const chosen = written === undefined
      ? reading.reject('"provider" is missing', `add one of ${provider.expects}`)
      : reading.child("provider", provider, written);
    return chosen && PROVIDERS[chosen].read(value, reading);
  },
};
