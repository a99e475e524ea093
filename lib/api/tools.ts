/** Tools that cassettes record. */

import { environment } from "../core/io/permissions.ts";

/**
 * Wraps a tool so that `run` records its calls in the cassette. On replay it is not run: it gives
 * the recorded result or throws the recorded error, and a call with other arguments is a miss.
 * Outside a trial it only calls `tool`. In a trial, its arguments and result pass through JSON.
 *
 * @example
 * ```ts
 * import { recordedTool } from "@agentproof/cli";
 * import assert from "node:assert/strict";
 *
 * const refund = recordedTool("refund", ({ amount }: { amount: number }) => ({ paid: amount }));
 *
 * assert.deepEqual(await refund({ amount: 42 }), { paid: 42 });
 * ```
 */
export function recordedTool<Args extends unknown[], Result>(
  name: string,
  tool: (...args: Args) => Result,
): (...args: Args) => Promise<Awaited<Result>> {
  return async function (this: unknown, ...args): Promise<Awaited<Result>> {
    const { callThrough, TOOLS_URL } = await import("../features/replay/tools.ts");
    const { currentToolsAddress } = await import("../features/replay/in_process.ts");
    const [address, run] = [
      currentToolsAddress() ?? environment(TOOLS_URL),
      () => tool.apply(this, args),
    ];
    return await (address ? callThrough(address, name, args, run) : run()) as Awaited<Result>;
  };
}
