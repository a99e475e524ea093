import { nonEmptyListOf } from "../../base/shape/combinators.ts";
import { plural } from "../../base/text/wording.ts";
import { readCondition, unreadContract } from "./_nested.ts";
import { type Assertion, defineAssertion, type TellingJudge, type Violation } from "./assertion.ts";
import { outcomeOf } from "./violation.ts";

export const anyOf: Assertion = defineAssertion({
  key: "any_of",
  description: "At least one of these contracts holds.",
  config: nonEmptyListOf(unreadContract),
  nests: (written) => [written].flat(),
  compile(written, reading, resources): TellingJudge {
    const contracts = written.flatMap((each, index) =>
      readCondition(each, "any_of", reading, resources, index) ?? []
    );
    const judge: TellingJudge = (trial) => {
      const ways: Violation[][] = [];
      const slips: Violation[] = [];
      for (const [index, { judge }] of contracts.entries()) {
        const found = judge(trial).map((each) => ({ ...each, at: [index, ...each.at!] }));
        if (outcomeOf(found) === "holds") return found;
        slips.push(...found.filter(({ slip }) => slip));
        ways.push(found.filter(({ slip }) => !slip));
      }
      return [...slips, {
        code: "none_holds",
        message: `none of ${plural(ways.length, "alternative")} holds`,
        undecidable: ways.some((way) => outcomeOf(way) === "undecidable"),
        ways,
        // A default's alternatives and a case's own both apply, and are two failures.
        identities: [[{ key: written }]],
      }];
    };
    judge.values = (trial) => contracts.flatMap(({ values }) => values(trial));
    return judge;
  },
});
