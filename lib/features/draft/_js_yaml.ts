/** A local name for the package, so that a bundle can load it lazily. */

export { dump } from "js-yaml";
