/** What the checks on a coding agent's commands and files share. Their code is in `actions/`. */

import { parseSteps } from "../../base/json/path.ts";
import { Lazy } from "../../base/lazy.ts";
import { described, entriesOf, refine } from "../../base/shape/combinators.ts";
import { name } from "../../base/shape/scalars.ts";
import type { Reading, Shape } from "../../base/shape/shape.ts";
import type { ShellTool } from "./actions/actions.ts";
import { BASH } from "./packages.ts";

export const ACTIONS: Lazy<typeof import("./actions/actions.ts")> = new Lazy(() =>
  import("./actions/actions.ts")
);

/** What a check is noted to read if the calls are to have `commands` and `writes`. */
export const ACTION_FIELDS = "commands and writes";

export function readActions(reading: Reading): void {
  reading.note({ kind: "root", name: ACTION_FIELDS });
  ACTIONS.want();
  BASH.want();
}

/** The key `shell_tools`. */
export const shellTools: Shape<ShellTool[]> = described(
  "Shell tools of your own, each with the path to its command in a call.",
  entriesOf(
    name,
    refine(
      name,
      (path, reading) => parseSteps(path) ?? reading.reject(`the path "${path}" has an empty step`),
    ),
  ),
);
