/** The real transcripts in the outside test data, if AGENTPROOF_CORPUS holds it. */

export const CORPUS = Deno.env.get("AGENTPROOF_CORPUS");

export const load = (path) => JSON.parse(Deno.readTextFileSync(`${CORPUS}/${path}`));

/** Cassettes and archives are left to the readers of files. */
export const isTranscript = (file) => !/\.(yaml|har|eval)$/.test(file);

/** The transcripts in a saved file. */
export function transcriptsIn(file) {
  const text = Deno.readTextFileSync(`${CORPUS}/saved/${file}`);
  if (file.endsWith(".sse")) return [text];
  if (!file.endsWith(".json")) return [text.trim().split("\n").map((line) => JSON.parse(line))];
  const value = JSON.parse(text);
  return value.samples ?? value.simulations ?? [value];
}

/** The first transcript of each file, by the file's name. */
export function savedTranscripts() {
  if (!CORPUS) return [];
  const wire = Object.values(load("wire/index.json")).flat().filter((each) => each.file);
  return [
    ...load("saved/index.json").filter(({ file }) => isTranscript(file))
      .map(({ file }) => [file, transcriptsIn(file)[0]]),
    ...wire.map(({ file }) => [file, load(`wire/${file}`)]),
  ];
}
