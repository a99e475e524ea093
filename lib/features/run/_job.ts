import type { Case } from "../../core/engine/case.ts";
import type { SuiteSession } from "../../core/engine/session.ts";
import type { Target, Task } from "./target.ts";

/** A task, with the case that it is a trial of. */
export interface Job extends Task {
  readonly subject: Case;
  /** Its `task_key`. */
  readonly key: string;
  readonly model?: string;
  readonly target: Target;
  /** Where the results on that model are gathered. */
  readonly judging: SuiteSession;
}
