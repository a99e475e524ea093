/** What every output format is. */

import { suggest } from "../../base/text/spelling.ts";
import { type Masked, vouchedFor } from "../secrets/masked.ts";
import type { Describer } from "./blocks.ts";
import { asText } from "./text.ts";

/** How to render. */
export interface RenderOptions {
  /** Use terminal colours, in the formats that have any. */
  readonly color?: boolean;
  /** List every case and problem, however many there are. */
  readonly verbose?: boolean;
  /** A file's path from the root of its repository, for the formats that annotate files. */
  readonly repositoryPath?: (file: string) => string;
  /** In `junit`, name the file on each test. GitLab looks there, but Jenkins's schema forbids it. */
  readonly gitlab?: boolean;
}

/** Turns results into text, piece by piece, so that no format holds a whole report in memory. */
export type Reporter<Results> = (results: Results, options: RenderOptions) => Iterable<string>;

/** A command's formats by name. Each is loaded only when it is asked for. */
export type Formats<Results, Name extends string = string> = Readonly<
  Record<Name, () => Promise<Reporter<Results>>>
>;

/** The two formats that are laid out from blocks. `most` limits the characters of the Markdown. */
export function blockFormats<Results>(
  load: () => Promise<Describer<Results>>,
  most?: number,
): Formats<Results, "text" | "markdown"> {
  return {
    async text() {
      const describe = await load();
      return (results, { verbose, color }) =>
        asText(describe(results, { verbose, isTerminal: true }), color);
    },
    async markdown() {
      const [describe, { asMarkdown }] = await Promise.all([load(), import("./markdown.ts")]);
      return (results, { verbose }) =>
        asMarkdown(describe(results, { verbose }), verbose ? undefined : most);
    },
  };
}

/** For results whose fields are those of their JSON. Fields may be added, but never changed. */
export async function jsonFormat(): Promise<Reporter<object>> {
  const { jsonFields } = await import("./json.ts");
  return (results) => jsonFields({ version: 1, ...results });
}

/** Results in the format of that name. A reporter sees nothing but them, so its text is masked too. */
export async function reportIn<Results>(
  formats: Formats<Results>,
  format: string,
  results: NoInfer<Masked<Results>>,
  options: RenderOptions,
): Promise<Iterable<Masked>> {
  if (!Object.hasOwn(formats, format)) {
    throw new TypeError(`there is no format "${format}"; ${suggest(format, Object.keys(formats))}`);
  }
  return vouchedFor((await formats[format]())(results as Results, options));
}

/** The same as one string, for a program that hands back the results that it was given. */
export async function renderIn<Results>(
  formats: Formats<Results>,
  format: string,
  results: Results,
  options: RenderOptions,
): Promise<string> {
  return [...await reportIn(formats, format, vouchedFor(results), options)].join("");
}
