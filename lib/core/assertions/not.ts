import { readCondition, unreadContract } from "./_nested.ts";
import { slipInNegation } from "./_slips.ts";
import { type Assertion, defineAssertion, type TellingJudge } from "./assertion.ts";
import { outcomeOf } from "./violation.ts";

export const not: Assertion = defineAssertion({
  key: "not",
  description: "This contract is broken. One that is undecidable fails here too.",
  // Negated, two contracts are not the one that their keys would merge into, so both apply.
  config: { ...unreadContract, inherit: (base) => base },
  nests: (written) => [written],
  compile(written, reading, resources): TellingJudge {
    const contract = readCondition(written, "not", reading, resources)!;
    reading.doubt(slipInNegation(written));
    const judge: TellingJudge = (trial) => {
      const found = contract.judge(trial);
      const outcome = outcomeOf(found);
      if (outcome === "undecidable") return found;
      const slips = found.filter(({ slip }) => slip);
      return outcome === "broken" ? slips : [...slips, {
        code: "holds",
        message: "what must not hold does",
        facts: [{ label: "holds", value: written }, ...contract.values(trial)],
        identities: [[{ key: written }]],
      }];
    };
    judge.values = (trial) => contract.values(trial);
    return judge;
  },
});
