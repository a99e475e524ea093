/** Times whole processes, taking turns so that a busy moment of the machine slows them alike. */

export interface Job {
  readonly label: string;
  readonly command: readonly string[];
  /** The exit code that the right verdict has; 0 by default. */
  readonly exits?: number;
  readonly env?: Record<string, string>;
  /** Runs before each turn, untimed. */
  readonly before?: () => void;
}

export interface Measurement {
  /** The median over the turns. */
  readonly seconds: number;
  /** Peak resident memory; NaN without GNU time. */
  readonly megabytes: number;
  /** The start of what the job printed. */
  readonly output: string;
}

const GNU_TIME = "/usr/bin/time";
const hasGnuTime = await new Deno.Command("sh", { args: ["-c", `${GNU_TIME} -f %M true`] }).output()
  .then(({ success }) => success);

async function runOnce(job: Job, folder: string): Promise<Measurement> {
  job.before?.();
  const [printed, peak] = [`${folder}/printed`, `${folder}/peak`];
  const command = hasGnuTime
    ? [GNU_TIME, "-q", "-f", "%M", "-o", peak, ...job.command]
    : job.command;
  const start = performance.now();
  // Output goes to a file, so that this process's reading of it is not part of the time.
  const { code } = await new Deno.Command("sh", {
    args: ["-c", 'file=$1; shift; exec "$@" >"$file" 2>&1', "sh", printed, ...command],
    cwd: folder,
    env: { NO_COLOR: "1", DENO_NO_UPDATE_CHECK: "1", ...job.env },
  }).output();
  const seconds = (performance.now() - start) / 1000;
  using file = Deno.openSync(printed);
  const opening = new Uint8Array(1 << 20);
  const output = new TextDecoder().decode(opening.subarray(0, file.readSync(opening) ?? 0));
  if (code !== (job.exits ?? 0)) {
    throw new Error(`${job.label} exited with ${code}:\n${output.slice(0, 2000)}`);
  }
  return {
    seconds,
    megabytes: hasGnuTime ? Number(Deno.readTextFileSync(peak)) / 1024 : NaN,
    output,
  };
}

/** Runs the jobs in turn, `turns` times, in `folder`, and prints a line for each. */
export async function measure(
  jobs: readonly Job[],
  turns: number,
  folder: string,
): Promise<Measurement[]> {
  const runs = jobs.map((): Measurement[] => []);
  for (let turn = 0; turn < turns; turn++) {
    for (const [index, job] of jobs.entries()) runs[index].push(await runOnce(job, folder));
  }
  return runs.map((all, index) => {
    const median = all.toSorted((a, b) => a.seconds - b.seconds)[all.length >> 1];
    const memory = hasGnuTime ? `${median.megabytes.toFixed(0).padStart(6)} MB` : "";
    console.log(
      `  ${jobs[index].label.padEnd(44)}${median.seconds.toFixed(3).padStart(8)} s${memory}`,
    );
    return median;
  });
}

export function printRatio(
  slower: Measurement | number,
  faster: Measurement | number,
  meaning: string,
): void {
  const seconds = (time: Measurement | number) => typeof time === "number" ? time : time.seconds;
  console.log(`  => ${(seconds(slower) / seconds(faster)).toFixed(2)} times ${meaning}`);
}

/** A time means nothing unless the work was done, and done right. */
export function expectOutput({ output }: Measurement, pattern: RegExp): void {
  if (!pattern.test(output)) throw new Error(`expected ${pattern} in:\n${output.slice(0, 2000)}`);
}

const ROOT = new URL("..", import.meta.url).pathname;

/** `deno run` of a script, under the project's configuration. */
export function denoRun(script: string, ...args: string[]): string[] {
  const path = script.startsWith("/") ? script : decodeURIComponent(ROOT) + script;
  return [
    Deno.execPath(),
    "run",
    "--allow-all",
    "--config",
    `${decodeURIComponent(ROOT)}deno.json`,
    path,
    ...args,
  ];
}

export function agentproof(...args: string[]): string[] {
  return denoRun("cli.ts", ...args);
}

/** What each benchmark is given. */
export interface Setting {
  /** An empty folder for its inputs. */
  readonly folder: string;
  readonly promptfoo?: string;
  readonly gitleaks?: string;
  /** A real project's history, to scan. */
  readonly repository?: string;
  /** The npm command or an executable, to time beside promptfoo in place of the source. */
  readonly installed?: string;
}
