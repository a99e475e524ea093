/** The least that any checker of JSON Lines must do: read the file and parse each line. */

const decoder = new TextDecoder();
const buffer = new Uint8Array(64 * 1024);
using file = Deno.openSync(Deno.args[0]);
let [unfinished, parsed] = ["", 0];
for (let size; (size = file.readSync(buffer)) !== null;) {
  const lines = (unfinished + decoder.decode(buffer.subarray(0, size))).split("\n");
  unfinished = lines.pop()!;
  for (const line of lines) if (JSON.parse(line)) parsed++;
}
console.log(parsed);
