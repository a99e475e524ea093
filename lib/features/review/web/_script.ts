/**
 * What runs in the browser. It is JavaScript, because the rest of the source knows no DOM. Each
 * part is served as the text of one function, so it may use nothing but what it is passed.
 */

import { PACE } from "../pace.ts";
import { createClient } from "./_browser/client.js";
import { createDom } from "./_browser/dom.js";
import { createForm } from "./_browser/form.js";
import { listen } from "./_browser/keyboard.js";
import { createList } from "./_browser/list.js";
import { start } from "./_browser/main.js";
import { createMemory } from "./_browser/memory.js";
import { createOverrule } from "./_browser/overrule.js";
import { createPane } from "./_browser/pane.js";
import { createReviewer } from "./_browser/reviewer.js";

// They go by key, since a bundler renames the functions.
const PARTS = Object.entries({
  createClient,
  createDom,
  createForm,
  createList,
  createMemory,
  createOverrule,
  createPane,
  createReviewer,
  listen,
}).map(([key, part]) => `${key}: ${part}`);

export const SCRIPT = `(${start})({\n${PARTS.join(",\n")}\n}, ${JSON.stringify(PACE)});`;
