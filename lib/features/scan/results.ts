/** What a scan found. Nothing here holds a secret or the text around one. */

/** What kind of place a secret was found in. */
export type ScanSource =
  | "history"
  | "index"
  | "work_tree"
  | "commit_message"
  | "tag_message"
  | "note"
  | "ref_name";

/** One place where a secret is. Ids are full git ids. */
export interface ScanLocation {
  /** What kind of place it is. */
  readonly source: ScanSource;
  /** From the top of the repository, with any secret in the name itself hidden. */
  readonly path?: string;
  /** Absent when the file's name is the finding. */
  readonly line?: number;
  /** The commit that brought the secret here. */
  readonly commit?: string;
  /** The commit, tag, note or blob that holds it, where no path and commit lead to it. */
  readonly object?: string;
  /** For a note, the object that it is attached to. */
  readonly annotates?: string;
  /** Whether it is at this path and line today. */
  readonly current: boolean;
}

/** One distinct secret, or one file whose name says that it holds secrets. */
export interface Finding {
  /** The id of the rule that found it. */
  readonly rule: string;
  /** What the rule finds: `Anthropic API key`. */
  readonly title: string;
  /** Names the finding in the ignore list. It does not depend on any commit. */
  readonly fingerprint: string;
  /** Oldest first. */
  readonly locations: readonly ScanLocation[];
}

/** Why something was left out of a scan. */
export type SkipReason =
  | "submodule"
  | "lfs"
  | "too_large"
  | "compressed"
  | "shallow"
  | "repository"
  | "link"
  | "special_file"
  | "name_not_utf8";

/** Something that a scan could not look into. */
export interface NotScanned {
  /** Why not. */
  readonly reason: SkipReason;
  /** Its path, if it has one. */
  readonly path?: string;
  /** Its git id, if it is known. */
  readonly object?: string;
}

/** How much a scan has read. */
export interface ScanCounts {
  /** The commits whose messages were read. */
  readonly commits: number;
  /** Each revision of a file counts once, and so does its copy in the work tree. */
  readonly files: number;
  /** The size of all that, uncompressed. */
  readonly bytes: number;
}

/** The outcome of a scan. */
export interface ScanResult {
  /** `passed` when there are no findings. */
  readonly status: "passed" | "failed";
  /** One for each distinct secret. */
  readonly findings: readonly Finding[];
  /** How many more findings the ignore list accepts. */
  readonly ignored: number;
  /** What was left out. It does not change the status. */
  readonly not_scanned: readonly NotScanned[];
  /** How much was read. */
  readonly scanned: ScanCounts;
}
