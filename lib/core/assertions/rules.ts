import { described, object, oneOrMore } from "../../base/shape/combinators.ts";
import { text, word } from "../../base/shape/scalars.ts";
import type { Infer, Reading } from "../../base/shape/shape.ts";
import { ROOTS, type Trial } from "../results/trial.ts";
import { isAmong, watchedTool } from "./_calls.ts";
import { MISTYPED_ARGUMENTS, sameArguments } from "./_earlier_calls.ts";
import { readCondition, unreadContract } from "./_nested.ts";
import { absolute, eachCall, eachValue, type Subject, wholeTrial } from "./_rule_scopes.ts";
import { ACTION_FIELDS } from "./acting.ts";
import { defineAssertion, HOLDS } from "./assertion.ts";
import type { Assertion, Fact, Judge, Nested, TellingJudge, Violation } from "./assertion.ts";
import { path, readInScope } from "./path.ts";
import { outcomeOf, under } from "./violation.ts";

const tools = oneOrMore(watchedTool);

const rule = object({
  description: described("What the rule is for. It is shown with a failure.", text),
  each_call: described(
    "Applies it to every call of these tools. Plain paths start at the call.",
    tools,
  ),
  each: described("Applies it to every value at this path. Plain paths start at that value.", path),
  earlier: described(
    "With each_call, picks @earlier: the latest such call that worked and that the model had seen.",
    object({
      call: described("The tools to pick from.", tools),
      same_args: described("Arguments that must be equal in both calls.", sameArguments),
    }, ["call"]),
  ),
  when: described("The rule does not apply where this contract is broken.", unreadContract),
  guard: described(
    "With ask, a guard asks a person where the rule is broken.",
    word("deny", "ask"),
  ),
  assert: described("The contract that must hold.", unreadContract),
}, ["assert"]);

/** What is known before a call is made. */
const HISTORY = ["@before", "@earlier", "@calls", "@messages", "@replies"];

type Rule = Infer<typeof rule>;

export const rules: Assertion = defineAssertion({
  key: "rules",
  description: "Named contracts, each with a scope and a condition. Every one holds.",
  config: rule,
  named: true,
  whole: true,
  // The names count too: one that is a check's is refused if that is a security check.
  nests: (all) => [all, ...Object.values(all ?? {}).flatMap((rule) => [rule?.when, rule?.assert])],
  compile(rule, reading, resources): TellingJudge {
    const notes = reading.notes.length;
    const rootsSoFar = () =>
      reading.notes.slice(notes).flatMap((note) => note.kind === "root" ? note.name : []);
    const read = () => ({
      when: rule.when === undefined
        ? undefined
        : readCondition(rule.when, "when", reading, resources, "when"),
      rootsOfWhen: rootsSoFar(),
      contract: reading.child("assert", resources.contract, rule.assert)!,
    });
    const { when, rootsOfWhen, contract } = rule.each_call || rule.each
      ? readInScope(reading, !!rule.each_call || rule.each!.text === "@calls.*", read)
      : read();
    const roots = rootsSoFar();
    verifyScope(rule, reading, notes);
    const subjectsOf = rule.each_call
      ? eachCall(rule.each_call, rule.earlier)
      : rule.each
      ? eachValue(rule.each)
      : wholeTrial;
    const description = rule.description ? [{ label: "rule", text: rule.description }] : [];

    // An output that did not parse has no items, and meets no condition, but may hold a leak.
    const isBlind = ({ unparsed, scope }: Trial) =>
      unparsed && !scope?.pointer.length && !rule.each_call && (rule.each?.isInOutput ?? true);

    const judgeOne = (subject: Subject, judge: Judge): readonly Violation[] => {
      const condition = when && !isBlind(subject.trial) ? when.judge(subject.trial) : HOLDS;
      const outcome = outcomeOf(condition);
      const unknown = condition.filter(({ slip }) => slip || outcome === "undecidable").map((
        fault,
      ) => ({
        ...within("when", subject, fault),
        // Whether the rule's security checks were due is not known either.
        security: contract.security,
        facts: [...fault.facts ?? [], {
          label: "note",
          text: 'so "when" cannot tell whether the rule applies',
        }],
      }));
      if (outcome !== "holds") return unknown;
      const broken = judge(subject.trial);
      if (broken.length === 0) return unknown;
      const grounds =
        when?.values(subject.trial).map((fact) => ({ ...fact, label: "when", aside: true })) ?? [];
      return [...unknown, ...broken.map((fault) => within("assert", subject, fault, grounds))];
    };
    const judgeSurely = (subject: Subject, judge: Judge): readonly Violation[] => {
      const { rival, doubt, identity } = subject;
      const faults = judgeOne(subject, judge);
      if (doubt && faults.length === 0) {
        const at = ["earlier", "same_args"];
        return [{ ...doubt, at, identities: [identity], security: contract.security }];
      }
      const others = rival ? judgeOne(rival, judge) : faults;
      if (outcomeOf(others) === outcomeOf(faults)) return faults;
      return (faults.length > 0 ? faults : others)
        .map((fault) => ({ ...fault, undecidable: true, note: MISTYPED_ARGUMENTS }));
    };
    const judgeAll = (trial: Trial, judge: Judge) =>
      (isBlind(trial) ? wholeTrial : subjectsOf)(trial).flatMap((subject) =>
        "trial" in subject
          ? judgeSurely(subject, judge)
          : { ...subject, security: contract.security }
      );
    const applies = (subject: Subject | Violation) =>
      !("trial" in subject) || !when || outcomeOf(when.judge(subject.trial)) !== "broken";

    // A check such as `forbidden_tools` judges every call once the rule applies to one. A call that
    // the rule applies to has answered for itself; any other counts against the call in focus.
    const judgeInFocus = (trial: Trial, { everyCall, rest }: NonNullable<Nested["parts"]>) => {
      const { focus } = trial;
      const due = subjectsOf({ ...trial, focus: undefined }).filter(applies) as Subject[];
      const isOthers = ({ calls }: Violation) =>
        typeof calls !== "object" || !due.some(({ call }) => call === calls.index);
      const subject = due.findLast(({ call }) => call! <= focus!);
      const own = subject ? everyCall({ ...subject.trial, focus }) : HOLDS;
      return [
        ...own.map((fault) => within("assert", subject!, fault)),
        ...judgeAll(trial, (each) => [...everyCall(each).filter(isOthers), ...rest(each)]),
      ];
    };
    const judge: TellingJudge = (trial) =>
      (contract.parts && trial.calls && trial.focus !== undefined
        ? judgeInFocus(trial, contract.parts)
        : judgeAll(trial, contract.judge))
        .map((fault) => ({ ...fault, context: [...description, ...fault.context ?? []] }));
    judge.appliesTo = (trial: Trial) => subjectsOf(trial).some(applies);
    judge.values = () => [];
    if (rule.each_call && roots.every((root) => root === ACTION_FIELDS || HISTORY.includes(root))) {
      const [looksBack, whenLooksBack] = [roots, rootsOfWhen]
        .map((names) => names.some((root) => HISTORY.includes(root)));
      judge.looksBack = (tool, trial) =>
        contract.parts !== undefined ||
        (looksBack && isAmong(rule.each_call!, tool) &&
          (!trial || whenLooksBack || judge.appliesTo!(trial)));
      judge.asks = rule.guard === "ask";
    } else if (rule.guard) {
      const help = 'give it "each_call", and have it read only the call and what came before';
      reading.rejectKey("guard", "this rule cannot be decided before a call is made", help);
    }
    return judge;
  },
});

/** A violation of one of the rule's contracts, as one of the rule. */
function within(
  key: "when" | "assert",
  subject: Subject,
  fault: Violation,
  grounds: readonly Fact[] = [],
): Violation {
  const { trial, call, identity } = subject;
  return {
    ...located(fault, trial),
    at: [key, ...fault.at!],
    identities: under(key === "when" ? [...identity, { key, label: key }] : identity, fault),
    calls: fault.calls ??
      (call === undefined ? undefined : { index: call, remark: "", shown: true }),
    context: [...subject.context(), ...grounds, ...fault.context ?? []],
  };
}

/** A violation with its paths from the top of the trial. One of an inner rule has them already. */
function located(fault: Violation, trial: Trial): Violation {
  const { path, ways } = fault;
  if (fault.context) return fault;
  return {
    ...fault,
    path: path && absolute(path, trial, ROOTS.has(String(path[0]))),
    ways: ways?.map((way) => way.map((each) => located(each, trial))),
  };
}

/** `notes` is how many the reading had before the rule's contracts were read. */
function verifyScope({ each, each_call, earlier }: Rule, reading: Reading, notes: number): void {
  if (each && each_call) {
    reading.rejectKey(
      "each",
      'a rule has both "each" and "each_call"',
      'keep one, and put a second rule in its "assert"',
    );
  }
  if (earlier && !each_call) {
    reading.rejectKey("earlier", '"earlier" needs "each_call"', "name the calls that look back");
  }
  if (!each_call) return;
  // The names that this rule gives need no rule further out.
  const isGiven = (name: string) =>
    name === "@before" || name === "@after" || (name === "@earlier" && earlier);
  reading.notes.push(
    ...reading.notes.splice(notes).filter((note) => note.kind !== "root" || !isGiven(note.name)),
  );
  reading.note({ kind: "root", name: "@calls" });
}
