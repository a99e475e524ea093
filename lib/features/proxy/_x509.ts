/** A sum of strings is downloaded only when it is reached, so `check` never waits for these. */

await import("reflect-" + "metadata");

export const x509: typeof import("@peculiar/x509") = await import("@peculiar/" + "x509");
