// A lazily imported npm package survives bundling only behind a module of our own.
export {
  CORE_SCHEMA,
  EVENT_ID,
  getScalarValue,
  parseEvents,
  SCALAR_STYLE,
  YAMLException,
} from "js-yaml";
export type { Event, ScalarEvent } from "js-yaml";
