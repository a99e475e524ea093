/** What two versions of a suite's cassettes show of the agent itself: its prompts, and its cases. */

import { canonical } from "../../base/json/stringify.ts";
import { field, isList, isObject, type Json } from "../../base/json/value.ts";
import { getOrInsert } from "../../base/maps.ts";
import { listed } from "../../base/text/wording.ts";
import { type Cassette, kindOf, type TapedRequest } from "../../core/cassettes/cassette.ts";
import { listFolder } from "../../core/io/entries.ts";
import { joinPath } from "../../core/io/paths.ts";
import { Mistakes } from "../../core/records/mistakes.ts";
import { cassetteAt } from "../../core/records/takes.ts";
import type { Problem } from "../../core/results/report.ts";
import type { Mask } from "../../core/secrets/mask.ts";
import type { Redactor } from "../../core/secrets/redactor.ts";
import type { CheckOptions } from "../../core/suite/check.ts";
import { isFiltered, Selection } from "../../core/suite/selection.ts";
import type { SuiteFile } from "../../core/suite/suite.ts";
import { cassetteFolderOf } from "../../core/suite/taped_trials.ts";
import { closest, requestDiff } from "../replay/differences.ts";
import { Comparer } from "../replay/matching.ts";
import { storageMask } from "./_masking.ts";
import type { PromptChange } from "./results.ts";

const HISTORIES = ["messages", "contents", "input"];

export async function changesBetween(
  suite: SuiteFile,
  copy: string,
  options: CheckOptions,
  redactor: Redactor,
): Promise<{ readonly prompts: PromptChange[]; readonly warnings: Problem[] }> {
  const today = cassetteFolderOf(suite);
  const earlier = cassetteFolderOf(await suite.withCassettesIn(copy, new Mistakes()));
  const gone = new Set(listFolder(copy).map(({ name }) => joinPath(copy, name)));
  const [changes, selection] = [
    new Map<string, { cases: string[]; lines: string[] }>(),
    new Selection(options),
  ];
  await suite.forEachCase(new Mistakes(), (subject) => {
    const [before, after] = [earlier, today].map((folder) => folder.open(subject.id));
    gone.delete(before.file);
    if (!selection.includes(subject)) return;
    const mask = storageMask(subject, null, redactor);
    const [was, now] = [before, after].map(({ cassette }) => openingsIn(cassette, mask));
    const lost = [...was].flatMap(([key, opening]) => now.has(key) ? [] : opening);
    for (const [key, opening] of lost.length > 0 ? now : []) {
      if (was.has(key)) continue;
      const lines = requestDiff(closest(opening, lost), opening);
      const edit = lines.filter((line) => /^[-+]/.test(line)).join("\n");
      const { cases } = getOrInsert(changes, edit, () => ({ cases: [], lines }));
      if (cases.at(-1) !== subject.id) cases.push(subject.id);
    }
  });
  const removed = [...gone].flatMap((file) => {
    const cassette = cassetteAt(file);
    return cassette && today.owns(cassette) && !isFiltered(options) ? cassette.case : [];
  });
  const message = `the suite no longer has ${listed(removed, "and", 10)}`;
  return {
    prompts: [...changes.values()],
    warnings: removed.length > 0
      ? [{ rule: "base", code: "missing", severity: "error", message }]
      : [],
  };
}

/** Each distinct way in which a conversation with a model opens: all that precedes the first answer. */
function openingsIn(cassette: Cassette | undefined, mask: Mask): Map<string, TapedRequest> {
  const requests = (cassette?.takes ?? []).flatMap(({ exchanges }) =>
    exchanges.map(({ request }) => request)
  );
  const comparer = new Comparer([], []);
  const openings = requests.filter((request) =>
    kindOf(request) === "model" && isObject(request.body)
  )
    .map((request) => {
      const { previous_response_id: _previous, ...body } = request.body as Record<string, Json>;
      for (const key of HISTORIES.filter((key) => isList(body[key]))) {
        const history = body[key] as readonly Json[];
        const end = history.findIndex((entry) =>
          !/^(system|developer|user)$/.test(`${field(entry, "role")}`)
        );
        body[key] = end === -1 ? history : history.slice(0, end);
      }
      return comparer.compared({ ...request, body });
    });
  const distinct = new Map(openings.map((opening) => [canonical(opening), opening]));
  return new Map(
    [...distinct].map(([key, { body, ...rest }]) => [key, { ...rest, body: mask.value(body) }]),
  );
}
