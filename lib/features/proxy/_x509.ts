/** With `as string`, Deno downloads these only when they are reached. */

await import("reflect-metadata" as string);

export const x509: typeof import("@peculiar/x509") = await import("@peculiar/x509" as string);
