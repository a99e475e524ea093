/** Gathers what a scan meets into one finding for each secret, with nothing secret left in it. */

import { Buffer } from "node:buffer";
import { getOrInsert } from "../../base/maps.ts";
import { globMatcher } from "../../base/text/glob.ts";
import type { Match } from "../../core/secrets/match.ts";
import { hideInName } from "../../core/secrets/names.ts";
import type { Detector, Secret } from "./_detector.ts";
import { ruleForName } from "./_names.ts";
import { builtInTitles, type ScanConfig } from "./config.ts";
import type { Finding, NotScanned, ScanLocation, ScanResult } from "./results.ts";

/** A location, before it is known whether the secret is still there. */
export type Sighting = Omit<ScanLocation, "current">;

// Any shorter, and a password would be hidden wherever a path happens to hold those letters.
const SHORTEST_HIDDEN = 6;

/** The findings so far. */
export class Ledger {
  readonly #config: ScanConfig;
  readonly #detector: Detector;
  // Each secret's locations, by path. Those outside any file are under the empty one.
  readonly #locations = new Map<Secret, Map<string, ScanLocation[]>>();
  readonly #nameFaults = new Map<string, readonly Secret[]>();
  readonly #skipped = new Map<string, NotScanned>();

  constructor(config: ScanConfig, detector: Detector) {
    this.#config = config;
    this.#detector = detector;
  }

  /** Records a secret at a place. */
  add(secret: Secret, sighting: Sighting): void {
    const { source, path = "", line, commit, object } = sighting;
    const here = getOrInsert(getOrInsert(this.#locations, secret, () => new Map()), path, () => []);
    const last = here.at(-1);
    const isRepeat = last?.source === source && last.line === line && last.commit === commit &&
      last.object === object;
    if (!isRepeat) here.push({ ...sighting, current: source === "work_tree" });
  }

  /** Whether a secret has been recorded at a path. */
  has(secret: Secret, path: string): boolean {
    return this.#locations.get(secret)?.has(path) ?? false;
  }

  /** Records the lines on which a file holds a secret today. No line stands for its name. */
  addCurrent(secret: Secret, path: string, lines: Iterable<number | undefined>): void {
    const unlisted = new Set(lines);
    const here = this.#locations.get(secret)?.get(path) ?? [];
    for (let at = here.length - 1; at >= 0; at--) {
      if (unlisted.delete(here[at].line)) here[at] = { ...here[at], current: true };
    }
    for (const line of unlisted) this.add(secret, { source: "work_tree", path, line });
  }

  /** The secrets that a file's path holds or announces, whatever is in the file. */
  faultsOf(path: string): readonly Secret[] {
    return getOrInsert(this.#nameFaults, path, () => {
      const [rule, secrets] = [ruleForName(path), this.#detector.secretsInName(path)];
      return rule ? [...secrets, { rule, value: "", account: "" }] : secrets;
    });
  }

  /** Records something that could not be looked into, once for each path. */
  skip(entry: NotScanned): void {
    const key = `${entry.reason} ${entry.path ?? entry.object}`;
    if (!this.#skipped.has(key)) this.#skipped.set(key, entry);
  }

  /** A name with whatever the rules match in it hidden, and `others` too. */
  shown(name: string, others: readonly Match[] = []): string {
    const own = [name, name.replaceAll("/", " ")].flatMap((text) => this.#detector.findOwn(text));
    return hideInName(name, [...own, ...others]);
  }

  /** Applies the ignore list, and hides the secrets that are in paths. */
  async conclude(): Promise<Omit<ScanResult, "scanned">> {
    const { ignore, rules } = this.#config;
    const titles = new Map([
      ...builtInTitles(),
      ...rules.map(({ id, title = `match of ${id}` }) => [id, title] as const),
    ]);
    const accepted = new Set(ignore.map(({ fingerprint }) => fingerprint));
    const globs = ignore.flatMap(({ path, rule }) =>
      path === undefined ? [] : [{ rule, matches: pathMatcher(path) }]
    );
    const isIgnored = (path = "", rule?: string) =>
      path !== "" && globs.some((glob) => (glob.rule ?? rule) === rule && glob.matches(path));
    const hidden = this.#pathHider();

    const findings: Finding[] = [];
    let ignored = 0;
    for (const [secret, byPath] of this.#locations) {
      const { rule, value, account } = secret;
      // A password's fingerprint is of where it is and whose, because its value could be guessed.
      const groups: [string[], ScanLocation[]][] = account === undefined
        ? [[[value], [...byPath.values()].flat()]]
        : [...byPath].map(([path, locations]) => [[hidden({ path }).path, account], locations]);
      for (const [identity, all] of groups) {
        const fingerprint = await fingerprintOf([rule, ...identity]);
        const locations = all.filter(({ path }) => !isIgnored(path, rule)).map(hidden);
        if (accepted.has(fingerprint) || locations.length === 0) ignored++;
        else findings.push({ rule, title: titles.get(rule)!, fingerprint, locations });
      }
    }
    const skipped = [...this.#skipped.values()].filter(({ path }) => !isIgnored(path));
    const status = findings.length > 0 ? "failed" : "passed";
    return {
      status,
      findings: findings.sort(byPlace),
      ignored,
      not_scanned: skipped.map(hidden),
    };
  }

  /** Hides in a path what the rules match there, and any secret that the file itself holds. */
  #pathHider(): <T extends { readonly path?: string }>(place: T) => T {
    const held = new Map<string, Match[]>();
    for (const [{ rule, value }, byPath] of this.#locations) {
      for (const path of value.length < SHORTEST_HIDDEN ? [] : byPath.keys()) {
        for (let start = -1; (start = path.indexOf(value, start + 1)) !== -1;) {
          held.set(path, [...held.get(path) ?? [], { rule, start, end: start + value.length }]);
        }
      }
    }
    const shown = new Map<string, string>();
    return (place) => {
      const { path } = place;
      if (path === undefined) return place;
      return { ...place, path: getOrInsert(shown, path, () => this.shown(path, held.get(path))) };
    };
  }
}

/** A glob that names a folder covers all that is in it. */
function pathMatcher(glob: string): (path: string) => boolean {
  const plain = glob.replace(/^\.?\/|\/$/g, "");
  const matchers = [plain, `${plain}/**`].map(globMatcher);
  return (path) => path === plain || matchers.some((matches) => matches(path));
}

async function fingerprintOf(parts: readonly string[]): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(parts.join("\0")));
  return Buffer.from(digest, 0, 16).toString("hex");
}

function byPlace(a: Finding, b: Finding): number {
  const [first, second] = [a.locations[0], b.locations[0]];
  const compare = (x = "\uffff", y = "\uffff") => x === y ? 0 : x < y ? -1 : 1;
  return compare(first.path, second.path) || (first.line ?? 0) - (second.line ?? 0) ||
    compare(a.fingerprint, b.fingerprint);
}
