/** `--resume`: takes what verdicts the logs can give. */

import { plural } from "../../base/text/wording.ts";
import type { Diagnostic } from "../../core/results/diagnostic.ts";
import type { Journal } from "../journal/journal.ts";
import type { Cassettes } from "./_cassettes.ts";
import type { Job } from "./_job.ts";
import type { Entry, Logbook } from "./_logbook.ts";
import { latestLogs } from "./_resume.ts";

interface Setting {
  readonly journal: Journal;
  readonly logbook: Logbook;
  readonly cassettes?: Cassettes;
  onEntry(job: Job, entry: Entry): void;
  onWarning(warning: Diagnostic): void;
}

/** Returns the jobs that are still to be sent. */
export function resume(jobs: readonly Job[], setting: Setting): Job[] {
  const { journal, logbook, cassettes, onEntry, onWarning } = setting;
  const logs = latestLogs(journal, jobs.map(({ key }) => key), onWarning);
  const left: Job[] = [];
  let masked = 0;
  for (const job of jobs) {
    const log = logs.get(job.key)![job.trial];
    // Without its recording, an answer would leave the cassette short.
    const reused = log && !cassettes?.lacks(job) ? logbook.reuse(job, log) : undefined;
    if (reused === "masked") masked++;
    if (typeof reused === "object") onEntry(job, reused);
    else left.push(job);
  }
  if (masked > 0) {
    onWarning({
      rule: "resume",
      severity: "warning",
      message: `${plural(masked, "task")} must be sent again, because logs hold masked answers`,
      help: "a masked answer cannot be recorded, or judged by a plugin or a changed contract",
    });
  }
  return left;
}
