/** An agent behind an address, which is posted `{"id", "trial", "input", "messages", "model"}`. */

import { inputError } from "../../core/results/diagnostic.ts";
import { isWebAddress, type TargetConfig, VARIABLE } from "../../core/suite/target.ts";
import { MODERATED } from "../../core/traffic/models.ts";
import type { AgentApi } from "./_agent.ts";
import { type Endpoint, post, unlessModerated } from "./_exchange.ts";
import { recordOf } from "./_output.ts";
import { requireSetting, secretsIn, sendable, type Settings } from "./_settings.ts";

export function httpAgent(
  config: TargetConfig<"http">,
  model: string | undefined,
  settings: Settings,
): AgentApi {
  const { returns, headers = [] } = config;
  const variables: string[] = [];
  const filled = (template: string) =>
    template.replace(VARIABLE, (_, name) => {
      variables.push(requireSetting(settings, name));
      return variables.at(-1)!;
    });
  const endpoint: Endpoint = {
    url: filled(config.url),
    headers: headers.map(([name, value]) => [name, sendable(filled(value), `the header ${name}`)]),
    keyHelp: `check the target's "headers"`,
  };
  if (!isWebAddress(endpoint.url)) {
    throw inputError("target", '"url" is not a valid address once its variables are filled in', {
      help: "begin it with https:// or http://, and put any password in a header",
    });
  }
  // A key may be replaced between two runs, and the agent is still the same one.
  const keyless = endpoint.headers.filter((header) => secretsIn([header]).length === 0);

  return {
    identity: [endpoint.url, keyless, returns ?? null],
    secrets: [
      ...variables,
      ...secretsIn(endpoint.headers),
      ...secretsIn(new URL(endpoint.url).searchParams),
    ],
    repeatable: true,
    async ask({ id, trial, input }, { messages }, signal) {
      let type: string | undefined;
      const onHeaders = (headers: Headers) => type = headers.get("content-type") ?? undefined;
      const body = { id, trial, input, messages, model };
      const written = await unlessModerated(post(endpoint, body, signal, { onHeaders }));
      return written === undefined ? { transcript: MODERATED } : recordOf(written, returns, type);
    },
  };
}
