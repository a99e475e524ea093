/** What an agent has around it, which a cassette notes so that a replay can do without it. */

import { jsonEquals } from "../../base/json/equals.ts";
import { APIS, type Take } from "../../core/cassettes/cassette.ts";
import { PLACEHOLDER_KEY } from "../../core/cassettes/stand_ins.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import { Redactor } from "../../core/secrets/redactor.ts";
import { isNamedLikeASecret, secretsInHeader } from "../../core/secrets/variables.ts";
import { isWebAddress } from "../../core/suite/target.ts";
import { type Attempt, lastRequests } from "../replay/attempt.ts";
import {
  HEADER_VARIABLES,
  KEY_VARIABLES,
  REQUIRED_KEYS,
  withPlaceholders,
} from "../replay/keys.ts";
import { queryWithoutLogins } from "../replay/logins.ts";
import type { Tape } from "../replay/tape.ts";
import type { Connection } from "./_connect.ts";
import { baseUrl } from "./_settings.ts";
import type { CassettePlan } from "./_target_plan.ts";
import type { Variables } from "./target.ts";

export type Noted = Pick<Take, "variables" | "addresses">;

const API_VARIABLES: readonly string[] = Object.values(APIS).map(({ variable }) => variable);

/** These programs would report to their vendors, or look for an update, at times of their own. */
const QUIET = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  DENO_NO_UPDATE_CHECK: "1",
  OPENAI_AGENTS_DISABLE_TRACING: "1",
  npm_config_update_notifier: "false",
};

export class Surroundings {
  readonly #connection: Connection;
  readonly #isProgram: boolean;
  readonly #take?: Take;
  /** What the suite's other cassettes note. An agent may want a key at its start, and then not use it. */
  readonly #others: Noted;

  constructor(connection: Connection, take: Take | undefined, others: Noted) {
    this.#connection = connection;
    this.#isProgram = connection.provider === "command";
    this.#take = take;
    this.#others = others;
  }

  /** Each recorded address, with the one that its variable has today. */
  get movedAddresses(): [string, string][] {
    return Object.entries(this.#take?.addresses ?? {})
      .map(([name, value]) => [baseOf(value), baseOf(this.#valueOf(name) ?? value)]);
  }

  /**
   * The base addresses to stand in for. A program gets only those that it has anyway, since to set
   * one changes what some SDKs do. Throws an `InputError` if one is malformed.
   */
  gateways(isReplay: boolean): Record<string, string> {
    return Object.fromEntries(
      Object.values(APIS).flatMap((api) => {
        const recorded = isReplay ? this.#take?.addresses?.[api.variable] : undefined;
        const value = this.#valueOf(api.variable) ?? recorded;
        if (value === undefined && this.#isProgram) return [];
        return [[api.variable, baseUrl(() => value, api)]];
      }),
    );
  }

  variables(mode: CassettePlan["mode"] | undefined): Variables {
    if (mode === undefined) return QUIET;
    if (mode !== "replay") return { ...QUIET, AGENTPROOF_CASSETTES: "record" };
    const { variables: own = [], addresses, input_hash } = this.#take ?? {};
    const isSet = (name: string) => this.#valueOf(name) !== undefined;
    // An agent may use whichever key it finds. Version 1 does not say which it had.
    const isKnown = this.#isProgram && input_hash !== undefined;
    const keys = isKnown ? own : [...own, ...REQUIRED_KEYS, ...KEY_VARIABLES.filter(isSet)];
    // A host may be live, so another secret that is set stays. A cassette may not set `PATH`.
    const secrets = [...own, ...this.#others.variables ?? []].filter((name) =>
      isNamedLikeASecret(name) && !KEY_VARIABLES.includes(name) &&
      !this.#connection.inherited.has(name)
    );
    const lacking = Object.entries({ ...this.#others.addresses, ...addresses })
      .filter(([name, value]) =>
        !isSet(name) && !API_VARIABLES.includes(name) && isAddress(name, value)
      );
    return Object.fromEntries([
      ...Object.entries(QUIET),
      ...KEY_VARIABLES.filter((name) => keys.includes(name) || isSet(name))
        .map((name) => [name, keys.includes(name) ? PLACEHOLDER_KEY : undefined]),
      ...secrets.map((name) => [name, PLACEHOLDER_KEY]),
      ...HEADER_VARIABLES.filter(isSet).map((name) => [name, ""]),
      ...lacking.map(([name, value]) => [name, withPlaceholders(value)]),
      ["AGENTPROOF_CASSETTES", "replay"],
    ]);
  }

  /** What a replay of this traffic will need. */
  notedFor({ heard, mask }: Tape): Masked<Noted> {
    const names = [...new Set([...Object.keys(this.#connection.variables), ...API_VARIABLES])]
      .sort();
    const addresses = names.flatMap((name) => {
      const value = this.#valueOf(name)?.replace(/(?<=\/\/)[^/@]*@/, "") ?? "";
      const isUsed = isAddress(name, value) &&
        heard.some(({ request: { url } }) =>
          /^[/?]?$/.test(url.replace(baseOf(value), "").charAt(0))
        );
      return isUsed
        ? [[name, queryWithoutLogins(value, (login) => (mask.learn(login), true), true)]]
        : [];
    });
    const sent = this.#secretsIn(heard, mask.logins);
    const keys = this.#isProgram
      ? [
        ...KEY_VARIABLES.filter((name) => this.#connection.variables[name]),
        ...Object.keys(this.#connection.added).filter(isNamedLikeASecret),
        ...sent.some((name) => KEY_VARIABLES.includes(name)) ? [] : REQUIRED_KEYS,
      ]
      : [];
    const variables = [...new Set([...keys, ...sent])].sort();
    return mask.value({
      ...variables.length > 0 && { variables },
      ...addresses.length > 0 && { addresses: Object.fromEntries(addresses) },
    });
  }

  /** The secret variables whose values were sent, as a login or in any other way. */
  #secretsIn(heard: readonly Attempt[], logins: ReadonlySet<string>): string[] {
    const { variables, inherited } = this.#connection;
    const sent = lastRequests(heard);
    const holds = (keys: readonly string[] = []) =>
      keys.length > 0 && !jsonEquals(new Redactor({ keys }).withoutKeys(sent), sent);
    // Most traffic holds none, which one search tells.
    const isAnySent = holds([...inherited.values()].flat());
    return Object.keys(variables).filter((name) =>
      isNamedLikeASecret(name) && variables[name] &&
      (logins.has(secretsInHeader("key", variables[name])[0]) ||
        (isAnySent && holds(inherited.get(name))))
    );
  }

  /** The library's `env` comes before the process's own for a model's address, as for a target's. */
  #valueOf(name: string): string | undefined {
    const { added, settings, variables } = this.#connection;
    const own = API_VARIABLES.includes(name) ? undefined : variables[name];
    return added[name] ?? settings(name) ?? (own || undefined);
  }
}

function baseOf(address: string): string {
  return address.replace(/(?<=\/\/)[^/@]*@|\/*(\?.*)?$/gs, "");
}

function isAddress(name: string, value: string): boolean {
  return isWebAddress(value) && !/proxy$/i.test(name);
}
