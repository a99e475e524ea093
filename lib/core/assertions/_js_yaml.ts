// A lazily imported npm package survives bundling only behind a module of our own.
export { CORE_SCHEMA, load } from "js-yaml";
