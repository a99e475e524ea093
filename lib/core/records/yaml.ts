/** Reads YAML 1.2 as JSON values that know their positions. */

import { exactNumber } from "../../base/json/parse.ts";
import { isList, isObject, MAX_DEPTH, setField } from "../../base/json/value.ts";
import type { Json, Pointer } from "../../base/json/value.ts";
import { positionsIn } from "../../base/text/lines.ts";
import { formatCount } from "../../base/text/wording.ts";
import { noteRepeatedKey, type Origin, type Source } from "./source.ts";
import * as yaml from "./_js_yaml.ts";

/** What aliases may add in all, in values and 100s of characters. A few lines can ask for billions. */
const MOST_ALIASED = 10_000_000;

/** A suite in YAML takes thirty times its size in memory. A cassette, which is mostly text, does not. */
const LARGEST_SUITE_MIB = 32;

/** Where a suite has ids and tags, which are text as written: `007` is not `7`, nor `1.10` `1.1`. */
const NAMES = /^(?:cases\.\d+\.id|(?:cases\.\d+|defaults)\.tags(?:\.\d+)?)$/;

interface Node {
  readonly value: Json;
  readonly offset: number;
  /** How large and how deep the value is with its aliases expanded. */
  readonly size: number;
  readonly depth: number;
  readonly members?: ReadonlyMap<string, Member>;
}

interface Member {
  readonly keyOffset: number;
  readonly node: Node;
}

class YamlError extends Error {
  constructor(message: string, readonly offset: number, readonly help?: string) {
    super(message);
  }
}

/** Parses one YAML document. A syntax error is noted, and gives `undefined`. */
export function parseYaml(text: string, origin: Origin): Source | undefined {
  if (origin.kind === "suite" && text.length > LARGEST_SUITE_MIB * 2 ** 20) {
    const help = 'move the cases to a JSON Lines or CSV file, and name it under "cases"';
    const message = `the file is over the limit of ${LARGEST_SUITE_MIB} MiB for a suite in YAML`;
    return void origin.mistakes.add("suite", message, { file: origin.file }, help);
  }
  const positions = positionsIn(text);
  const placeAt = (offset: number) => ({ file: origin.file, ...positions(offset) });
  try {
    const root = new Builder(
      text,
      (pointer, at) => noteRepeatedKey(origin, pointer, placeAt(at)),
      origin.kind === "recordings",
    ).document();
    return {
      value: root.value,
      place(pointer, onKey) {
        let found: Member = { keyOffset: root.offset, node: root };
        for (const step of pointer) {
          const member = found.node.members?.get(String(step));
          if (!member) break;
          found = member;
        }
        return placeAt(onKey ? found.keyOffset : found.node.offset);
      },
    };
  } catch (error) {
    const fault = error instanceof yaml.YAMLException ? fromLibrary(error) : error;
    if (!(fault instanceof YamlError)) throw error;
    origin.mistakes.add(
      origin.kind,
      `not valid YAML: ${fault.message}`,
      placeAt(fault.offset),
      fault.help,
    );
  }
}

function fromLibrary({ reason, mark }: yaml.YAMLException): YamlError {
  // A few of the library's reasons end by quoting the file.
  const message = reason.replace(/(: | ").*/s, "");
  const help = /escape/.test(reason)
    ? "put a pattern in single quotes, where a backslash is just a backslash"
    : 'indent with spaces, and quote any text that holds ": " or opens with a symbol';
  return new YamlError(message, mark?.position ?? 0, help);
}

class Builder {
  readonly #events: yaml.Event[];
  readonly #anchors = new Map<string, Node>();
  readonly #pointer: (string | number)[] = [];
  #next = 1;
  #offset = 0;
  #aliased = 0;

  constructor(
    readonly text: string,
    readonly onRepeatedKey: (pointer: Pointer, offset: number) => void,
    /** Cassettes keep a compressed body as bytes, which are read as `{base64}`. */
    readonly takesBytes: boolean,
  ) {
    this.#events = yaml.parseEvents(text, { maxDepth: MAX_DEPTH });
  }

  document(): Node {
    if (this.#events.length === 0) return { value: null, offset: 0, size: 1, depth: 0 };
    const root = this.#node();
    // Past the end of this document and the start of the next; a closing `---` opens an empty one.
    for (this.#next += 2; this.#next < this.#events.length; this.#next += 2) {
      const { value, offset } = this.#node();
      if (value !== null) {
        throw new YamlError("there is a second document", offset, "keep one suite a file");
      }
    }
    return root;
  }

  #node(): Node {
    const event = this.#events[this.#next++];
    if (!("anchorStart" in event)) throw new YamlError("expected a value", this.#offset);
    const anchor = this.text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === yaml.EVENT_ID.ALIAS) return this.#alias(anchor, event.anchorStart - 1);
    const tag = this.text.slice(event.tagStart, event.tagEnd);
    const isBytes = this.takesBytes && /^!!?binary$/.test(tag);
    if (!isBytes && !/^(!!(str|int|float|bool|null|seq|map))?$/.test(tag)) {
      throw new YamlError("a tag is not supported", event.tagStart, "quote text that opens with !");
    }
    const read = event.type === yaml.EVENT_ID.SCALAR
      ? this.#scalar(event, isBytes ? "!!str" : tag)
      : this.#collection(event.type === yaml.EVENT_ID.MAPPING, this.#offset = event.start);
    const node = isBytes ? { ...read, value: { base64: read.value } } : read;
    if (anchor !== "") this.#anchors.set(anchor, node);
    return node;
  }

  #alias(anchor: string, offset: number): Node {
    const node = this.#anchors.get(anchor);
    if (!node) {
      throw new YamlError(
        "an alias has no finished anchor",
        offset,
        "quote text that opens with *",
      );
    }
    if (
      (this.#aliased += node.size) > MOST_ALIASED || this.#pointer.length + node.depth > MAX_DEPTH
    ) {
      const limits = `${formatCount(MOST_ALIASED)} values or ${formatCount(MAX_DEPTH)} levels`;
      throw new YamlError(
        `aliases expand to over ${limits}`,
        offset,
        'share checks through "defaults"',
      );
    }
    return node;
  }

  #scalar(event: yaml.ScalarEvent, tag: string): Node {
    const { PLAIN, SINGLE_QUOTED, DOUBLE_QUOTED } = yaml.SCALAR_STYLE;
    const quoted = event.style === SINGLE_QUOTED || event.style === DOUBLE_QUOTED;
    if (event.valueStart >= 0) this.#offset = event.valueStart - Number(quoted);
    const written = yaml.getScalarValue(this.text, event);
    const isText = tag === "" ? event.style !== PLAIN : tag === "!!str";
    let value = isText ? written : yaml.CORE_SCHEMA.resolveImplicitScalarTag(written).value as Json;
    if (typeof value === "number" && String(value) !== written) {
      if (NAMES.test(this.#pointer.join("."))) value = written;
    }
    if (typeof value === "number") {
      if (!Number.isFinite(value)) {
        throw new YamlError("a number is not finite", this.#offset, "quote it");
      }
      if (/^[-+]?\d{16,}$/.test(written)) value = exactNumber(written);
    }
    return { value, offset: this.#offset, size: 1 + Math.floor(written.length / 100), depth: 0 };
  }

  #collection(keyed: boolean, offset: number): Node {
    const members = new Map<string, Member>();
    const merged: Node[] = [];
    while (this.#events[this.#next].type !== yaml.EVENT_ID.POP) {
      const [key, isMerge] = keyed ? this.#key() : [String(members.size), false];
      const keyOffset = this.#offset;
      this.#pointer.push(key);
      if (members.has(key)) this.onRepeatedKey(this.#pointer, keyOffset);
      const node = this.#node();
      this.#pointer.pop();
      if (!isMerge) members.set(key, { keyOffset: keyed ? keyOffset : node.offset, node });
      else if (!isList(node.value)) merged.push(node);
      else for (const item of node.members!.values()) merged.push(item.node);
    }
    this.#next++;
    for (const node of merged) {
      if (!isObject(node.value)) {
        throw new YamlError("only mappings can be merged with <<", node.offset);
      }
      for (const [key, member] of node.members!) if (!members.has(key)) members.set(key, member);
    }
    return assemble(members, keyed, offset);
  }

  /** A key is its text as written: `1.10` and `null` name just that. */
  #key(): [key: string, isMerge: boolean] {
    const event = this.#events[this.#next];
    const { offset } = this.#node();
    if (event.type !== yaml.EVENT_ID.SCALAR) {
      throw new YamlError("a key is not text", offset, "quote text that opens with {, [ or *");
    }
    const key = yaml.getScalarValue(this.text, event);
    return [key, key === "<<" && event.style === yaml.SCALAR_STYLE.PLAIN];
  }
}

function assemble(members: ReadonlyMap<string, Member>, keyed: boolean, offset: number): Node {
  const value = (keyed ? {} : []) as Record<string, Json>;
  let [size, depth] = [1, 1];
  for (const [key, { node }] of members) {
    setField(value, key, node.value);
    size += node.size;
    depth = Math.max(depth, node.depth + 1);
  }
  return { value, offset, size, depth, members };
}
