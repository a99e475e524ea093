/**
 * AgentProof turns the outputs of AI workflows into a CI contract.
 *
 * Imported, this is the library. Run, it is the command line.
 *
 * @example
 * ```ts
 * import { assertContract } from "@agentproof/cli";
 *
 * assertContract({ category: "billing" }, { one_of: { category: ["billing", "sales"] } });
 * ```
 *
 * @module
 */

export { approve, compare, renderComparison } from "./lib/api/baselines.ts";
export type {
  Bounds,
  ByPath,
  Checks,
  Expected,
  Extract,
  Reference,
  Rule,
  Source,
  Texts,
} from "./lib/api/checks.ts";
export { draftSuite } from "./lib/api/drafts.ts";
export { loadGuard } from "./lib/api/guards.ts";
export type { Guard, GuardDecision, PendingCall } from "./lib/features/guard/results.ts";
export { mutate, renderMutation } from "./lib/api/mutations.ts";
export { run } from "./lib/api/runs.ts";
export { recordedTool } from "./lib/api/tools.ts";
export {
  type DecisionOptions,
  type HistoryOptions,
  openReviews,
  readHistory,
  renderHistory,
  type Reviews,
} from "./lib/api/reviews.ts";
export { renderScan, sanitize, scan } from "./lib/api/secrets.ts";
export { check, loadSuite, render, type Suite } from "./lib/api/suites.ts";
export { assertContract, checkValue, ContractError, type ValueOptions } from "./lib/api/values.ts";
export {
  type Assertion,
  type AssertionDefinition,
  defineAssertion,
  type Judge,
  type Violation,
} from "./lib/core/assertions/assertion.ts";
export type { Decision, Fault } from "./lib/features/journal/decision.ts";
export type { Json, JsonObject, Pointer } from "./lib/base/json/value.ts";
export type { ReportFormat } from "./lib/core/reporters/check/formats.ts";
export type { RenderOptions } from "./lib/core/reporters/reporter.ts";
export type {
  Approval,
  CaseChange,
  Chance,
  Change,
  Comparison,
  FailedCheck,
  IncreaseLimit,
  KnownFailure,
  Movement,
  PromptChange,
  ScoreMovement,
  Sides,
  Significance,
  Standing,
  TagMovement,
} from "./lib/features/baseline/results.ts";
export {
  type Diagnostic,
  type Evidence,
  InputError,
  type Place,
  type Severity,
} from "./lib/core/results/diagnostic.ts";
export type {
  CaseTotals,
  History,
  Latencies,
  ModelTotals,
  Period,
  PeriodTotals,
  ReviewTotals,
  RuleTotals,
  RunTotals,
  ScoreMean,
} from "./lib/features/journal/results.ts";
export { MUTATION_KINDS, type MutationKind } from "./lib/core/suite/mutation.ts";
export type {
  IdleCheck,
  MutatedSuite,
  MutationReport,
  MutationSite,
  MutationSummary,
  Survivor,
} from "./lib/features/mutate/results.ts";
export type {
  BudgetResult,
  CaseResult,
  CaseStatus,
  Problem,
  Report,
  RuleInfo,
  RunResult,
  Sample,
  SampledCall,
  SuiteResult,
  Summary,
  Unit,
  Validation,
  Waiver,
} from "./lib/core/results/report.ts";
export type {
  ReviewEntry,
  ReviewItem,
  ReviewList,
  ReviewState,
} from "./lib/features/review/results.ts";
export type {
  ClassCounts,
  Confusion,
  ScoreKind,
  ScoreLimit,
  ScoreResult,
  ScoreValues,
  TagResult,
  TrialMark,
} from "./lib/core/results/scores.ts";
export type {
  Finding,
  NotScanned,
  ScanCounts,
  ScanLocation,
  ScanResult,
  ScanSource,
  SkipReason,
} from "./lib/features/scan/results.ts";
export type {
  CallTiming,
  Gaps,
  HttpRequest,
  Message,
  Metrics,
  Stop,
  ToolCall,
  Trial,
  Unparsed,
} from "./lib/core/results/trial.ts";
export type { CostSource } from "./lib/core/results/usage.ts";
export type {
  Agent,
  AgentContext,
  CassetteMode,
  CassetteOptions,
  RunOptions,
  RunProgress,
} from "./lib/features/run/options.ts";
export type { ScriptMessage } from "./lib/core/engine/case.ts";
export type { Shape } from "./lib/base/shape/shape.ts";
export { type Shapes, shapes } from "./lib/base/shape/shapes.ts";
export type { CheckOptions } from "./lib/core/suite/check.ts";
export type { Filters } from "./lib/core/suite/selection.ts";
export type { ApproveOptions, CompareOptions } from "./lib/features/baseline/options.ts";
export type { ComparisonFormat } from "./lib/features/baseline/report/formats.ts";
export type { Draft, DraftOptions } from "./lib/features/draft/draft.ts";
export type { HistoryFormat } from "./lib/features/journal/report/formats.ts";
export type { MutateOptions, MutationProgress } from "./lib/features/mutate/mutate.ts";
export type { MutationFormat } from "./lib/features/mutate/report/formats.ts";
export type { ReviewExport } from "./lib/features/review/export.ts";
export type {
  Replaced,
  SanitizeOptions,
  SanitizeResult,
} from "./lib/features/sanitize/sanitize.ts";
export type { ScanFormat } from "./lib/features/scan/report/formats.ts";
export type { ScanOptions } from "./lib/features/scan/scan.ts";
export { VERSION } from "./lib/version.ts";

// Not awaited: a plugin imports this module, and would wait for ever for it to finish loading.
if (import.meta.main) {
  import("./lib/cli/main.ts").then(async ({ main }) => Deno.exit(await main(Deno.args)));
}
