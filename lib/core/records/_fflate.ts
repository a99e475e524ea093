// A lazily imported npm package survives bundling only behind a module of our own.
export { Unzip } from "fflate";
export type { UnzipDecoderConstructor } from "fflate";
