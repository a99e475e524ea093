/** Reads the `{file}` forms of a model target's `system`, `prompt` and `tools`. */

import { canonical, type Writable } from "../../base/json/stringify.ts";
import { field, type JsonObject } from "../../base/json/value.ts";
import { Reading } from "../../base/shape/shape.ts";
import { fingerprint } from "../../base/text/hash.ts";
import { folderOf, joinPath } from "../io/paths.ts";
import { readText } from "../io/text.ts";
import type { Mistakes } from "../records/mistakes.ts";
import { parseSource, partOf } from "../records/source.ts";
import { InputError } from "../results/diagnostic.ts";
import type { SuiteFile } from "./suite.ts";
import { toolList } from "./target.ts";

/** What a model is given besides the task, wherever it was written. */
export interface Prompts {
  readonly system?: string;
  readonly prompt?: string;
  readonly tools?: readonly JsonObject[];
  /** Stands for these, and for all else in the target that shapes a request. */
  readonly hash?: string;
  /** The files that were read. */
  readonly files: readonly string[];
}

/** A target that is no model has none, and an empty hash, which differs from that of any model. */
export async function readPrompts(suite: SuiteFile, mistakes: Mistakes): Promise<Prompts> {
  const { target: config, harness } = suite.header;
  if (config?.provider !== "anthropic" && config?.provider !== "openai") {
    return { hash: "", files: [] };
  }
  const files: string[] = [];
  async function resolved<T>(
    key: string,
    written: NoInfer<T> | { file: string } | undefined,
    read: (text: string, file: string) => T | Promise<T | undefined>,
  ): Promise<T | undefined> {
    if (typeof written !== "object" || !("file" in written!)) return written as T | undefined;
    const file = joinPath(folderOf(suite.file), written.file);
    const place = suite.place(["target", key, "file"]);
    files.push(file);
    try {
      const text = readText(file);
      if (text.trim() !== "") return await read(text, file);
      mistakes.add("suite", `${file} is empty`, place, `fill it in, or remove "${key}"`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      for (const fault of error.diagnostics) {
        mistakes.add("suite", fault.message, fault.place ?? place, fault.help);
      }
    }
  }
  const prompts = {
    system: await resolved("system", config.system, promptIn),
    prompt: await resolved("prompt", config.prompt, promptIn),
    tools: await resolved("tools", config.tools, (text, file) => toolsIn(text, file, mistakes)),
  };
  const { provider, max_tokens, max_steps, params } = config;
  const all = { ...prompts, provider, max_tokens, max_steps, params, harness: Boolean(harness) };
  return { ...prompts, hash: fingerprint(canonical(all as Writable)), files };
}

/** A checkout on Windows must send the same request, or its cassettes would not match. */
function promptIn(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/\n$/, "");
}

async function toolsIn(
  text: string,
  file: string,
  mistakes: Mistakes,
): Promise<JsonObject[] | undefined> {
  const parse = /\.ya?ml$/i.test(file)
    ? (await import("../records/yaml.ts")).parseYaml
    : parseSource;
  const whole = parse(text, { file, kind: "suite", mistakes });
  if (!whole) return undefined;
  const listed = field(whole.value, "tools");
  const source = listed === undefined ? whole : partOf(whole, ["tools"], listed);
  const reading = new Reading();
  const tools = reading.read(toolList, source.value);
  mistakes.addFrom("suite", source, reading.mistakes);
  return tools;
}
