// The least that any Deno program takes.
