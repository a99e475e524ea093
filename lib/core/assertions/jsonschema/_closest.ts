/** Explains an `anyOf` or `oneOf` that no branch matched, by the branch that was probably meant. */

import { describeValues, mustBeAmong, mustBeOfType } from "./_assertions.ts";
import type { Account, Member, Visit } from "./_visit.ts";

/** Fails `visit` for the union `keyword`, all of whose `branches` failed. */
export function rejectUnion(visit: Visit, keyword: string, branches: readonly Visit[]): void {
  visit.failed = true;
  if (!visit.account) return;
  const accounts = branches.map((branch) => branch.account!);
  if (accounts.every((account) => account.wantedValues ?? account.wantedTypes)) {
    return rejectOutright(visit, keyword, accounts);
  }

  const discriminators = sharedTags(accounts);
  const distances = accounts.map((account) => distance(account, discriminators));
  const closest = distances.reduce(
    (best, candidate, index) => isLess(candidate, distances[best]) ? index : best,
    0,
  );
  const candidates = accounts.filter((account) => !account.wantedTypes);
  const unknown = unknownTag(accounts[closest], candidates, discriminators);
  if (unknown) {
    visit.reject({ keyword, ...unknown });
    for (const branch of branches) visit.shareEvaluated(branch);
  } else {
    const note = `closest of ${branches.length} ${keyword} branches: ${closest + 1}`;
    visit.adopt(branches[closest], undefined, branches.length > 1 ? { note } : {});
  }
}

/** No branch is close, so one fault lists what each would take: `must be text or null`. */
function rejectOutright(visit: Visit, keyword: string, accounts: readonly Account[]): void {
  const wanted = accounts.flatMap(({ wantedValues, wantedTypes }) =>
    wantedValues ? describeValues(wantedValues) : wantedTypes!
  );
  const distinct = [...new Set(wanted)];
  const ours = visit.account!;
  if (accounts.every((account) => account.wantedTypes && !account.wantedValues)) {
    ours.wantedTypes ??= distinct;
    return visit.reject({ keyword, message: mustBeOfType(distinct, visit.value) });
  }
  if (accounts.every((account) => account.wantedValues)) {
    ours.allowed = ours.wantedValues ??= accounts.flatMap((account) => account.wantedValues!);
  }
  visit.reject({ keyword, message: mustBeAmong(distinct) });
}

/** The members that more than one branch puts under a `const` or `enum`. */
function sharedTags(accounts: readonly Account[]): Set<Member> {
  const [seen, shared] = [new Set<Member>(), new Set<Member>()];
  for (const { tags } of accounts) {
    for (const step of tags?.keys() ?? []) (seen.has(step) ? shared : seen).add(step);
  }
  return shared;
}

/** How far a branch is from the value, with the weightiest measure first. */
function distance(account: Account, discriminators: ReadonlySet<Member>): number[] {
  let [missed, matched] = [account.wantedValues ? 1 : 0, 0];
  for (const [step, tag] of account.tags ?? []) {
    // An enum that only this branch has is an ordinary field, and says little about intent.
    if (!discriminators.has(step) && tag.allowed!.length > 1) continue;
    if (tag.wantedValues) missed++;
    else matched++;
  }
  return [account.wantedTypes ? 1 : 0, missed, -matched, account.ownFaults, account.faults];
}

function isLess(a: readonly number[], b: readonly number[]): boolean {
  const index = a.findIndex((measure, index) => measure !== b[index]);
  return index >= 0 && a[index] < b[index];
}

/** A discriminator whose value selects no branch, with all the values that would select one. */
function unknownTag(
  closest: Account,
  candidates: readonly Account[],
  discriminators: ReadonlySet<Member>,
): { step: Member; message: string } | undefined {
  for (const step of discriminators) {
    const wanted = candidates.map(({ tags }) => tags?.get(step)?.wantedValues);
    if (wanted.includes(undefined)) continue;
    const all = [...new Set(wanted.flatMap((values) => describeValues(values!)))];
    // An enum that is the same in every branch does not tell them apart.
    if (all.length > (closest.tags?.get(step)?.wantedValues?.length ?? Infinity)) {
      return { step, message: mustBeAmong(all) };
    }
  }
}
