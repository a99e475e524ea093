/** Chooses the target, and loads only its code. Nothing is sent yet. */

import { folderOf } from "../../core/io/paths.ts";
import { wholeEnvironment } from "../../core/io/permissions.ts";
import { Redactor } from "../../core/secrets/redactor.ts";
import { secretsInVariable } from "../../core/secrets/variables.ts";
import { APIS, HEADER_VARIABLES, KEY_VARIABLES, PLACEHOLDER_KEY } from "../cassettes/apis.ts";
import { agentTarget } from "./_agent.ts";
import { modelTarget } from "./_model.ts";
import type { Plan } from "./_plan.ts";
import { systemPrompt } from "./_prompt.ts";
import { headersIn, secretsIn, type Settings, settingsFrom, WEBHOOK_SECRET } from "./_settings.ts";
import type { RunOptions } from "./options.ts";
import type { Target } from "./target.ts";

/** The agent, with all that is known of it. */
export interface Connection {
  /** One for each of the plan's models. */
  readonly targets: readonly Target[];
  readonly provider: string;
  readonly settings: Settings;
  /** Every secret that is known by its value. */
  readonly keys: readonly string[];
  /** Those of them that the agent inherits, by the name of their variable. */
  readonly inherited: ReadonlyMap<string, readonly string[]>;
  /** It knows those keys. */
  readonly redactor: Redactor;
}

/** Throws an `InputError` if a key or an address is missing or malformed. */
export async function connect(plan: Plan, options: RunOptions): Promise<Connection> {
  const settings = settingsFrom(options.env);
  // A replay has no use for the real keys and addresses, and is not to fail for want of them.
  const offline = settingsFrom({
    ANTHROPIC_API_KEY: PLACEHOLDER_KEY,
    OPENAI_API_KEY: PLACEHOLDER_KEY,
  });
  const own = plan.cassettes?.mode === "replay" ? offline : settings;
  const targets: Target[] = [];
  for (const model of plan.models) targets.push(await targetOf(plan, model, options, own));
  // A program or a function has the process's variables whatever `env` says, and may print one.
  const inherited = new Map(
    Object.entries(wholeEnvironment())
      .map(([name, value]) => [name, secretsInVariable(name, value)] as const)
      .filter(([, secrets]) => secrets.length > 0),
  );
  const keys = [
    ...[...inherited.values()].flat(),
    ...targets.flatMap(({ secrets }) => secrets),
    ...[settings, settingsFrom()].flatMap(keysIn),
  ];
  const provider = options.target ? "function" : plan.suite.header.target!.provider;
  return { targets, provider, settings, keys, inherited, redactor: new Redactor({ keys }) };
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
    return agentTarget(commandAgent(config, model, folderOf(suite.file)));
  }
  const { max_tokens, params, max_steps: maxSteps } = config;
  const system = systemPrompt(prompts.system, Boolean(suite.header.harness));
  const request = { model: model!, system, tools: prompts.tools, max_tokens, params };
  const api = config.provider === "openai"
    ? (await import("./openai.ts")).openaiApi(request, settings)
    : await (await import("./anthropic.ts")).anthropicApi(request, settings);
  return modelTarget(api, { system, prompt: prompts.prompt, maxSteps });
}
