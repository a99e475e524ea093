/** Reading and parsing JSON Lines the way most programs would, a line at a time from a stream. */

import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";

let parsed = 0;
for await (const line of createInterface({ input: createReadStream(Deno.args[0]) })) {
  if (JSON.parse(line)) parsed++;
}
console.log(parsed);
