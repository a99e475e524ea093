/** Chooses the target, and loads only its code. Nothing is sent yet. */

import { APIS } from "../../core/cassettes/cassette.ts";
import { PLACEHOLDER_KEY } from "../../core/cassettes/stand_ins.ts";
import { wholeEnvironment } from "../../core/io/permissions.ts";
import type { Redactor } from "../../core/secrets/redactor.ts";
import { secretsInVariable, WEBHOOK_SECRET } from "../../core/secrets/variables.ts";
import { workingFolderOf } from "../../core/suite/suite.ts";
import { VARIABLE } from "../../core/suite/target.ts";
import { HEADER_VARIABLES, KEY_VARIABLES } from "../replay/keys.ts";
import { secretsInAddress } from "../replay/logins.ts";
import { agentTarget } from "./_agent.ts";
import { modelTarget } from "./_model.ts";
import type { Plan } from "./_plan.ts";
import { systemPrompt } from "./_prompt.ts";
import { headersIn, requireSetting, secretsIn, settingsFrom } from "./_settings.ts";
import type { Settings } from "./_settings.ts";
import type { RunOptions } from "./options.ts";
import type { Target, Variables } from "./target.ts";

/** The agent, with all that is known of it. */
export interface Connection {
  /** One for each of the plan's models. */
  readonly targets: readonly Target[];
  readonly provider: string;
  readonly settings: Settings;
  /** The variables that the suite gives the agent. */
  readonly added: Variables;
  /** Those, and the process's own. */
  readonly variables: Variables;
  /** Every secret that is known by its value. */
  readonly keys: readonly string[];
  /** Those of them that the agent inherits, by the name of their variable. */
  readonly inherited: ReadonlyMap<string, readonly string[]>;
  /** It knows those keys. */
  readonly redactor: Redactor;
}

/** Throws an `InputError` if a key or an address is missing or malformed. */
export async function connect(
  plan: Plan,
  options: RunOptions,
  redactor: Redactor,
): Promise<Connection> {
  const settings = settingsFrom(options.env);
  // A replay has no use for the real keys and addresses, and is not to fail for want of them.
  const offline = settingsFrom({
    ANTHROPIC_API_KEY: PLACEHOLDER_KEY,
    OPENAI_API_KEY: PLACEHOLDER_KEY,
  });
  const own = plan.cassettes?.mode === "replay" ? offline : settings;
  const added = variablesOf(plan, settings);
  const variables = { ...wholeEnvironment(), ...added };
  const targets: Target[] = [];
  for (const model of plan.models) targets.push(await targetOf(plan, model, options, own, added));
  // A program or a function has the process's variables whatever `env` says, and may print one.
  const inherited = new Map(
    Object.entries(variables)
      .map(([name, value]) => [name, secretsInVariable(name, value)] as const)
      .filter(([, secrets]) => secrets.length > 0),
  );
  const keys = [
    ...[...inherited.values()].flat(),
    ...plan.cassettes ? Object.values(variables).flatMap(secretsInAddress) : [],
    ...targets.flatMap(({ secrets }) => secrets),
    ...[settings, settingsFrom(), settingsFrom(added)].flatMap(keysIn),
  ];
  const provider = options.target ? "function" : plan.suite.header.target!.provider;
  redactor.addKeys(keys);
  return { targets, provider, settings, added, variables, keys, inherited, redactor };
}

/** The target's `env`. In replay, a variable that cannot be filled in is left to the cassette. */
function variablesOf(
  { suite: { header: { target } }, cassettes }: Plan,
  settings: Settings,
): Variables {
  const filled = (template: string) => {
    const lacking = [...template.matchAll(VARIABLE)].find(([, name]) => !settings(name))?.[1];
    if (lacking === undefined) return template.replace(VARIABLE, (_, name) => settings(name)!);
    return cassettes?.mode === "replay" ? undefined : requireSetting(settings, lacking);
  };
  const written = target?.provider === "command" ? target.env ?? [] : [];
  return Object.fromEntries(written.map(([name, template]) => [name, filled(template)]));
}

/** The secrets in every variable that we know to hold one. */
function keysIn(settings: Settings): string[] {
  const queries = Object.values(APIS).map(({ variable }) => settings(variable)?.split("?")[1]);
  return [
    ...KEY_VARIABLES.flatMap((name) => settings(name) ?? []),
    ...HEADER_VARIABLES.flatMap((name) => secretsIn(headersIn(settings(name)))),
    ...queries.flatMap((query) => secretsIn(new URLSearchParams(query))),
    settings(WEBHOOK_SECRET)?.replace(/^whsec_/, "") ?? [],
  ].flat();
}

async function targetOf(
  { suite, prompts }: Plan,
  model: string | undefined,
  options: RunOptions,
  settings: Settings,
  added: Variables,
): Promise<Target> {
  if (options.target) {
    const { functionAgent } = await import("./function.ts");
    return agentTarget(functionAgent(options.target, model, options.returns));
  }
  const config = suite.header.target!;
  if (config.provider === "http") {
    return agentTarget((await import("./http.ts")).httpAgent(config, model, settings));
  }
  if (config.provider === "command") {
    const { commandAgent } = await import("./command.ts");
    return agentTarget(commandAgent(config, model, workingFolderOf(suite), added));
  }
  const { max_tokens, params, max_steps: maxSteps } = config;
  const system = systemPrompt(prompts.system, Boolean(suite.header.harness));
  const request = { model: model!, system, tools: prompts.tools, max_tokens, params };
  const api = config.provider === "openai"
    ? (await import("./openai.ts")).openaiApi(request, settings)
    : await (await import("./anthropic.ts")).anthropicApi(request, settings);
  return modelTarget(api, { system, prompt: prompts.prompt, maxSteps });
}
