// A lazily imported npm package survives bundling only behind a module of our own.
export { parse } from "unbash";
export type { Command, Redirection, SyntaxNode, Word, WordPart } from "unbash";
