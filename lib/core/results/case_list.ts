/** Case results packed into bytes: a million passing cases take about 30 MB. */

import { type Masked, vouchedFor } from "../secrets/masked.ts";
import { ByteReader, ByteWriter } from "./bytes.ts";
import { CASE_METRICS, type CaseResult, type CaseStatus, type Problem } from "./report.ts";
import type { TrialMark } from "./scores.ts";

const STATUSES: readonly CaseStatus[] = ["passed", "failed", "errored", "skipped"];

type Unpacked = CaseResult & {
  metrics: Record<string, number>;
  problems: Problem[];
  marks?: TrialMark[];
};

export class CaseList implements Iterable<Masked<CaseResult>> {
  readonly #bytes = new ByteWriter();
  #length = 0;

  add(result: Masked<CaseResult>): void {
    const bytes = this.#bytes;
    this.#length++;
    bytes.text(result.id);
    bytes.count(STATUSES.indexOf(result.status));
    bytes.count(result.trials);
    bytes.count(result.trials_passed);
    bytes.count(result.trials_required);
    bytes.count(Number(result.unforgivable));
    for (const name of CASE_METRICS) bytes.number(result.metrics[name]);
    bytes.count(result.problems.length);
    for (const problem of result.problems) writeProblem(bytes, problem);
    bytes.count(result.marks?.length ?? 0);
    for (const mark of result.marks ?? []) writeMark(bytes, mark);
    bytes.shared(packed(rareFields(result)));
  }

  *[Symbol.iterator](): Generator<Masked<CaseResult>> {
    const bytes = new ByteReader(this.#bytes);
    for (let index = 0; index < this.#length; index++) {
      const result: Unpacked = {
        id: bytes.text(),
        status: STATUSES[bytes.count()],
        trials: bytes.count(),
        trials_passed: bytes.count(),
        trials_required: bytes.count(),
        unforgivable: bytes.count() === 1,
        metrics: {},
        problems: [],
      };
      for (const name of CASE_METRICS) {
        const value = bytes.number();
        if (value !== undefined) result.metrics[name] = value;
      }
      for (let left = bytes.count(); left > 0; left--) result.problems.push(readProblem(bytes));
      for (let left = bytes.count(); left > 0; left--) (result.marks ??= []).push(readMark(bytes));
      const rare = bytes.shared();
      yield vouchedFor<CaseResult>(rare === "" ? result : { ...result, ...JSON.parse(rare) });
    }
  }
}

/** The fields that most cases lack, which are kept as JSON. */
function rareFields({ skip, waived, runs, samples }: CaseResult): Partial<CaseResult> | undefined {
  return (skip ?? waived ?? runs ?? samples) === undefined
    ? undefined
    : { skip, waived, runs, samples };
}

function packed(fields: object | undefined): string {
  return fields === undefined ? "" : JSON.stringify(fields);
}

/** No label is blank, so a blank stands for none. */
function writeMark(bytes: ByteWriter, { score, value, expected, actual }: TrialMark): void {
  bytes.shared(score);
  bytes.number(value);
  bytes.count(Number(expected !== undefined));
  if (expected !== undefined) { for (const label of [expected, actual]) bytes.shared(label ?? ""); }
}

function readMark(bytes: ByteReader): TrialMark {
  const [score, value] = [bytes.shared(), bytes.number()!];
  if (bytes.count() === 0) return { score, value };
  return { score, value, expected: bytes.shared() || null, actual: bytes.shared() || null };
}

/** What recurs from case to case is shared; the position and the evidence are the case's own. */
function writeProblem(bytes: ByteWriter, problem: Problem): void {
  const { message, place, evidence, page_evidence, ...kind } = problem;
  bytes.shared(packed(kind));
  bytes.shared(message);
  bytes.shared(place?.file ?? "");
  bytes.number(place?.line);
  bytes.number(place?.column);
  bytes.text(packed((evidence ?? page_evidence) && { evidence, page_evidence }));
}

function readProblem(bytes: ByteReader): Problem {
  const problem = JSON.parse(bytes.shared());
  problem.message = bytes.shared();
  const place = { file: bytes.shared(), line: bytes.number(), column: bytes.number() };
  if (place.file !== "") problem.place = place;
  const evidence = bytes.text();
  return evidence === "" ? problem : Object.assign(problem, JSON.parse(evidence));
}
