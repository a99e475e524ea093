/** Holds a sitting on the real terminal, and leaves that as it found it. */

import { printOut, terminalSize, wantsColor, withRawInput } from "../../core/io/terminal.ts";
import { painter } from "../../core/reporters/color.ts";
import { ours, vouchedFor } from "../../core/secrets/masked.ts";
import { readKeys, TypeAhead } from "./keys.ts";
import type { Queue } from "./queue.ts";
import { view } from "./screen.ts";
import { sit } from "./sitting.ts";
import type { ReviewStep } from "./step.ts";

// The alternate screen, no cursor, and marks around pasted text.
const ENTER = ours`\x1b[?1049h\x1b[?25l\x1b[?2004h`;
const LEAVE = ours`\x1b[?2004l\x1b[?25h\x1b[?1049l`;

export async function sitAtTerminal(queue: Queue, reviewer?: string): Promise<void> {
  const paint = painter(wantsColor("stdout"));
  const typeAhead = new TypeAhead(() => performance.now());
  const show = (step: ReviewStep) => {
    // The item came masked from the queue, and the rest is what the reviewer is typing.
    printOut(vouchedFor(`\x1b[H\x1b[J${view(step, terminalSize(), paint).join("\r\n")}`));
    typeAhead.drawn(step);
  };
  await withRawInput(async (typed) => {
    printOut(ENTER);
    try {
      const keys = typeAhead.marked(readKeys(typed));
      await sit(queue, { keys, size: terminalSize, show }, reviewer);
    } finally {
      printOut(LEAVE);
    }
  });
}
