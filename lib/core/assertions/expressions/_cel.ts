// A lazily imported npm package survives bundling only behind a module of our own.
export { Environment } from "@marcbachmann/cel-js";
export type { ASTNode } from "@marcbachmann/cel-js";
