/** What every output format is. */

import { suggest } from "../../base/text/spelling.ts";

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

/** Results as one string, in the format of that name. */
export async function renderIn<Results>(
  formats: Formats<Results>,
  format: string,
  results: Results,
  options: RenderOptions,
): Promise<string> {
  if (!Object.hasOwn(formats, format)) {
    throw new TypeError(`there is no format "${format}"; ${suggest(format, Object.keys(formats))}`);
  }
  return [...(await formats[format]())(results, options)].join("");
}
