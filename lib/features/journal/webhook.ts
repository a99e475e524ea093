/**
 * Posts routed runs to a team's own queue, at least once each. A run waits in the outbox until the
 * receiver has taken it. The URL may itself be a secret, so it is never stored or shown.
 */

import { stringify } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import { plural } from "../../base/text/wording.ts";
import { removeFile } from "../../core/io/entries.ts";
import { statIfExists } from "../../core/io/files.ts";
import { joinPath } from "../../core/io/paths.ts";
import { environment } from "../../core/io/permissions.ts";
import { withRetries } from "../../core/io/retry.ts";
import { writeAtomically } from "../../core/io/write.ts";
import { type Diagnostic, inputError } from "../../core/results/diagnostic.ts";
import { maskCredentials } from "../../core/secrets/mask.ts";
import { laidOut, type Masked } from "../../core/secrets/masked.ts";
import { WEBHOOK_SECRET } from "../../core/secrets/variables.ts";
import { VERSION } from "../../version.ts";
import { jsonFilesIn, readStored } from "./_folder.ts";
import { post, type Undelivered } from "./_post.ts";
import { signedHeaders, signingKeys } from "./_signature.ts";
import { itemId } from "./item_id.ts";
import type { Journal } from "./journal.ts";
import { decodeRunLog, encodeRunLog, type RunLog, withoutCredentials } from "./run_log.ts";

export interface WebhookOptions {
  /** Signs the requests; by default, the value of `AGENTPROOF_WEBHOOK_SECRET`. */
  readonly secret?: string;
  /** Stops the sending. What is left stays in the outbox. */
  readonly signal?: AbortSignal;
  /** The pause before each retry. */
  readonly retryDelaysMs?: readonly number[];
  readonly timeoutMs?: number;
}

/** What became of the outbox. */
export interface Delivery {
  /** How many runs the receiver took. */
  readonly sent: number;
  /** How many are still in the outbox. */
  readonly kept: number;
  /** What the user should hear: why runs were kept, or that they went unsigned. */
  readonly warnings: readonly Diagnostic[];
}

// Few and short, so that a receiver that is down holds no job up. The outbox keeps what is left.
const RETRY_DELAYS_MS = [500, 2000];
const LONGEST_PAUSE_MS = 30_000;
const TIMEOUT_MS = 10_000;

export class Webhook {
  readonly #url: URL;
  readonly #outbox: string;
  readonly #options: WebhookOptions;
  readonly #tried = new Set<string>();
  readonly #warnings: Diagnostic[] = [];
  #keys: readonly Uint8Array[];
  #sending = Promise.resolve();
  #sent = 0;
  #failure?: Undelivered;

  /** Throws an `InputError` for a bad URL or secret. It sends nothing yet. */
  constructor(url: string, journal: Journal, options: WebhookOptions = {}) {
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
      throw inputError("webhook", "the webhook is not a valid URL", {
        help: "give one that begins with https:// or http://",
      });
    }
    const secret = options.secret ?? environment(WEBHOOK_SECRET);
    this.#url = new URL(url);
    this.#keys = secret ? signingKeys(secret) : [];
    this.#outbox = joinPath(journal.folder, "outbox");
    this.#options = options;
  }

  /**
   * Puts a log in the outbox at once, and sends it in the background. Call it just before
   * the log is written to the journal, so that no kill leaves a logged run unqueued.
   */
  post(log: Masked<RunLog>): void {
    const name = `${log.run_id}.json`;
    writeAtomically(joinPath(this.#outbox, name), encodeRunLog(log));
    this.#enqueue(name);
  }

  /** Replaces a log that still waits in the outbox, when more of it has been masked. */
  amend(log: Masked<RunLog>): void {
    const file = joinPath(this.#outbox, `${log.run_id}.json`);
    if (statIfExists(file)) writeAtomically(file, encodeRunLog(log));
  }

  /** Sends what earlier runs left behind as well, and waits until all has been tried. */
  async flush(): Promise<Delivery> {
    for (const name of jsonFilesIn(this.#outbox)) this.#enqueue(name);
    await this.#sending;
    const kept = jsonFilesIn(this.#outbox).length;
    const warnings = [...this.#warnings];
    const warn = (message: string, help: string) =>
      warnings.push({ rule: "webhook", severity: "warning", message, help });
    if (this.#sent > 0 && this.#keys.length === 0) {
      warn("the webhook's requests were not signed", `set ${WEBHOOK_SECRET}`);
    }
    if (kept > 0 && this.#failure) {
      warn(
        `${plural(kept, "run")} did not reach the webhook: ${this.#failure.reason}`,
        `they are kept in ${this.#outbox} for the next run, or agentproof review send --webhook URL`,
      );
    }
    return { sent: this.#sent, kept, warnings };
  }

  #enqueue(name: string): void {
    if (this.#tried.has(name)) return;
    this.#tried.add(name);
    this.#sending = this.#sending.then(() => this.#send(joinPath(this.#outbox, name)));
    // An error is thrown by `flush`, and must not count as unhandled until then.
    this.#sending.catch(() => {});
  }

  async #send(file: string): Promise<void> {
    // A receiver that is down would cost every later run the same retries.
    if (this.#failure && !this.#failure.ofMessage) return;
    const log = readStored(file, decodeRunLog, (warning) => this.#warnings.push(warning));
    if (log === undefined) return;
    const failure = await this.#deliver(log.run_id, bodyOf(log));
    if (failure) return void (this.#failure = failure);
    this.#sent++;
    // Another process may have sent it too, which is what the idempotency key is for.
    removeFile(file);
  }

  async #deliver(id: string, body: Masked): Promise<Undelivered | undefined> {
    const failure = await this.#postSigned(id, body, this.#keys);
    if (!failure?.mayBeOfSignature || this.#keys.length < 2) return failure;
    // A receiver may compare the whole header with the one signature that it works out.
    const first = this.#keys.slice(0, 1);
    if (await this.#postSigned(id, body, first)) return failure;
    this.#keys = first;
  }

  async #postSigned(
    id: string,
    body: Masked,
    keys: readonly Uint8Array[],
  ): Promise<Undelivered | undefined> {
    const { signal, retryDelaysMs = RETRY_DELAYS_MS, timeoutMs = TIMEOUT_MS } = this.#options;
    const attempt = () => {
      const headers = {
        "content-type": "application/json",
        "user-agent": `agentproof/${VERSION}`,
        ...signedHeaders(id, body, new Date(), keys),
      };
      return post(this.#url, { headers, body }, timeoutMs, signal);
    };
    const retried = await withRetries(attempt, (failure) => failure, {
      retries: retryDelaysMs.length,
      backoffMs: (retry) => retryDelaysMs[retry],
      isTooLong: (waitMs) => waitMs > LONGEST_PAUSE_MS,
      signal,
    });
    return retried ? retried.result : { reason: "the sending was stopped" };
  }
}

function bodyOf(log: RunLog): Masked {
  const head = maskCredentials({ version: 1, type: "run.routed", item: itemId(log) });
  return laidOut(stringify, { ...head, run: withoutCredentials(log) } as unknown as Masked<Json>);
}
