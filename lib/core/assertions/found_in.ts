import { gather } from "../../base/json/path.ts";
import { isList, type Json } from "../../base/json/value.ts";
import { either, nonEmptyListOf } from "../../base/shape/combinators.ts";
import { listed } from "../../base/text/wording.ts";
import { Haystack } from "./_haystack.ts";
import { allOf, judgePath, missing, placed } from "./_paths.ts";
import { type Assertion, defineAssertion, HOLDS, type Judge } from "./assertion.ts";
import { byPath, type Path, path } from "./path.ts";

export const foundIn: Assertion = defineAssertion({
  key: "found_in",
  description: "Each value occurs at another path, or at one of several: an id, or a quote.",
  config: byPath(either(path, nonEmptyListOf(path))),
  compile: (entries, reading) =>
    allOf(entries.map(([from, sources]) => {
      const holdsItself = ({ text }: Path) =>
        text === from.text || ((text === "$" || text === "@output") && from.origin.length === 0);
      if ([sources].flat().some(holdsItself)) {
        const message = `"${from.text}" is within its own source, so it is always found`;
        reading.doubt({
          code: "doubtful_path",
          message,
          help: "name where it should have come from",
        }, [from.text]);
      }
      return judgeOccurrence(from, sources);
    })),
});

/** Of several sources, one that leads nowhere matters only if the value is at none of the others. */
function judgeOccurrence(from: Path, given: Path | readonly Path[]): Judge {
  const sources = [given].flat();
  const fault = {
    code: "not_found",
    message: `is not found in ${listed(sources.map(({ text }) => text), "or")}`,
  };
  return (trial) => {
    const values: Json[] = [];
    const deadEnds = sources.flatMap((source) => {
      const [own, known] = [trial, values.length];
      // Every call may look at all before it, where making a pointer to each would be most of the work.
      if (gather(source.root(own), source.steps, values)) return [];
      values.length = known;
      const reached = source.follow(own);
      for (const { value } of reached) if (value !== undefined) values.push(value);
      const end = reached.find(({ value }) => value === undefined);
      return end ? placed([missing(end)], from, source.pointerTo(end), from.text) : [];
    });
    if (deadEnds.length > 0 && !Array.isArray(given)) return deadEnds;
    const haystack = new Haystack(values, trial);
    const faults = judgePath(from, from.text, (value) => {
      if (!isList(value)) return haystack.holds(value) ? HOLDS : [{ ...fault, actual: value }];
      return value.flatMap((actual, index) =>
        haystack.holds(actual) ? [] : [{ ...fault, path: [index], actual }]
      );
    })(trial);
    return faults.length > 0 && deadEnds.length > 0
      ? [...faults.map((each) => ({ ...each, undecidable: true })), ...deadEnds]
      : faults;
  };
}
