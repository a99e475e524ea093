import { type Pattern, pythonPattern } from "../../base/regex/pattern.ts";
import { either, listOf, oneOrMore, refine } from "../../base/shape/combinators.ts";
import { pattern } from "../../base/shape/scalars.ts";
import { plainForm } from "../../base/text/forms.ts";
import { FORBIDDEN } from "../secrets/mask.ts";
import { type Search, searchPath, searchTexts, searchTrial } from "./_leaks.ts";
import { allOf } from "./_paths.ts";
import { slipInValue } from "./_slips.ts";
import { type Assertion, defineAssertion, HOLDS, type Judge, type Violation } from "./assertion.ts";
import { byPath } from "./path.ts";
import { identity, named } from "./violation.ts";

/** A pattern as it is written, and then as it must be to match plain text, if that differs. */
const spellings = refine(pattern, (pattern, reading) => {
  reading.doubt(slipInValue(pattern.source));
  // Without words, or in a class, typography is the very thing that is banned.
  const isPhrase = /(?<!\\)\p{L}{2}/u.test(pattern.source) && !pattern.source.includes("[");
  const plain = isPhrase
    ? pattern.source.normalize().replace(/[‘’“”\p{Zs}]/gu, plainForm)
    : pattern.source;
  return plain === pattern.source ? [pattern] : [pattern, pythonPattern(plain)];
});

const banned = oneOrMore(spellings, listOf(spellings));

export const forbidden: Assertion = defineAssertion({
  key: "forbidden",
  description: "No Python pattern matches any key, string or number. What matched is never shown.",
  config: either(
    refine(banned, (patterns) => ({ patterns, entries: undefined })),
    refine(byPath(oneOrMore(spellings)), (entries) => ({
      patterns: entries.flatMap(([, patterns]) => patterns),
      entries,
    })),
  ),
  security: true,
  conceals: ({ patterns }) => ({ patterns: patterns.flat() }),
  compile({ patterns, entries }) {
    const judgeBy = (search: typeof searchFor) =>
      entries
        ? allOf(entries.map(([path, patterns]) => searchPath(search(patterns), path, path.text)))
        : searchTrial(search(patterns), { arguments: true });
    const plain = judgeBy(searchFor);
    const judge: Judge = (trial) =>
      trial.hidden === "found" ? judgeBy(searchEvenIfMasked)(trial) : plain(trial);
    return Object.assign(judge, plain);
  },
});

const WITHHELD: Violation = {
  code: "forbidden_text",
  message: "matched a forbidden pattern when it was recorded",
  identities: identity(named("masked")),
};

const searchWithheld = searchTexts((text) => text.includes(FORBIDDEN) ? [WITHHELD] : HOLDS);

/** What `--record` masked was in the answer all the same. */
function searchEvenIfMasked(patterns: readonly (readonly Pattern[])[]): Search {
  const search = searchFor(patterns);
  return (value, path) => [...search(value, path), ...searchWithheld(value, path)];
}

function searchFor(patterns: readonly (readonly Pattern[])[]): Search {
  return searchTexts((text) => {
    let faults = HOLDS;
    for (let index = 0; index < patterns.length; index++) {
      if (!matchesAny(patterns[index], text)) continue;
      // The pattern goes by its number, because it may well spell out the very text it forbids.
      const label = `pattern ${index + 1}`;
      faults = [...faults, {
        code: "forbidden_text",
        message: `matches forbidden ${label}`,
        at: [index],
        identities: identity({ key: patterns[index][0].source, label }),
      }];
    }
    return faults;
  });
}

function matchesAny(patterns: readonly Pattern[], text: string): boolean {
  for (const pattern of patterns) if (pattern.test(text)) return true;
  return false;
}
