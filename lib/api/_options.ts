/** Refuses options that a program got wrong, since one that is ignored may have been a gate. */

import { suggest } from "../base/text/spelling.ts";

export const SELECTING = ["cases", "tags", "strict", "assertions"] as const;
export const CHECKING = [...SELECTING, "recordings", "verbose", "samples"] as const;

/** With no files these would fall back to the suite's own, and pass on those. */
const FILE_LISTS = ["recordings", "base"];

/** Gives the options back. It does not compile unless `keys` has every one of their type's. */
export function known<Options extends object, Key extends keyof Options & string>(
  options: Options,
  keys: readonly Key[] & ([keyof Options] extends [Key] ? unknown : never),
): Options {
  for (const [key, value] of Object.entries(options)) {
    if (!keys.includes(key as Key)) {
      throw new TypeError(`there is no option "${key}"; ${suggest(key, keys)}`);
    }
    if (FILE_LISTS.includes(key) && value?.length === 0) {
      throw new TypeError(`the option "${key}" names no files; name some, or leave it out`);
    }
  }
  return options;
}
