/** Reads a schema and the documents it refers to into a graph of nodes, noting every mistake. */

import { inline } from "../../../base/json/stringify.ts";
import { describeType, isObject, type Json, type Pointer } from "../../../base/json/value.ts";
import { ecmaHelp, ecmaPattern } from "../../../base/regex/ecma.ts";
import { type Pattern, PatternError } from "../../../base/regex/pattern.ts";
import { APPLICATORS } from "./_applicators.ts";
import { ASSERTIONS, nothing } from "./_assertions.ts";
import {
  customDialect,
  DEFAULT_DIALECT,
  type Dialect,
  type Draft,
  isSchema,
  officialDialect,
  subschemasIn,
  vocabularyDialect,
} from "./_dialect.ts";
import { endlessReferences, type Link, type OwnText, type Site, spreadTracking } from "./_graph.ts";
import { metaschemaNode } from "./_metaschema.ts";
import { followPointer, isCopy, NO_BASE, resolveReference, unresolvedHelp } from "./_references.ts";
import { slipInFormat, slipInKey } from "./_slips.ts";
import { Node, type Resource, type SchemaDocument } from "./_visit.ts";

/** How a schema is read. */
export interface SchemaOptions {
  /** The URI of the schema itself, against which a relative `$ref` resolves. */
  readonly base?: string;
  /** The document at an absolute URI with no fragment, if there is one. Called only on demand. */
  readonly resolve?: (uri: string) => Json | undefined;
  /** Whether `format` is asserted. It is by default. */
  readonly formats?: boolean;
}

/** Something wrong in a schema. */
export interface SchemaMistake {
  readonly message: string;
  readonly help?: string;
  readonly at: Pointer;
  /** The URI of the document that `at` is in; absent for the root document. */
  readonly document?: string;
}

interface Reference extends Link {
  readonly node: Node;
  readonly keyword: string;
  readonly written: string;
}

export class Loader {
  readonly mistakes: SchemaMistake[] = [];
  /** What is allowed, but was probably meant to count. */
  readonly slips: SchemaMistake[] = [];
  readonly ownText: OwnText = { isSame: false, mattered: false };
  readonly #options: SchemaOptions;
  readonly #dialects = new Map<Node, Dialect>();
  readonly #resources = new Map<string, Resource>();
  /** Those whose URI was already taken too. */
  readonly #everyResource: Resource[] = [];
  readonly #contents = new Map<string, Json | undefined>();
  readonly #patterns = new Map<string, Pattern>();
  readonly #noted = new Set<string>();
  readonly #unbuilt: Site[] = [];
  readonly #references: Reference[] = [];

  constructor(options: SchemaOptions) {
    this.#options = options;
  }

  /** The root of the graph, which is of use only if there are no mistakes. */
  load(schema: Json): Node {
    const base = resolveReference(this.#options.base ?? "", NO_BASE)?.uri ?? NO_BASE;
    const resource = this.#addResource(base, { content: schema, nodes: new Map() }, []);
    const root = this.#read(schema, [], resource, DEFAULT_DIALECT);
    // A reference may name an "$id" in a document that only a later reference brings in.
    for (let known = 0; known < this.#dialects.size;) {
      known = this.#dialects.size;
      for (const site of this.#unbuilt.splice(0)) build(site);
      for (const reference of this.#references) reference.target ??= this.#find(reference);
    }
    for (const reference of this.#references) this.#connect(reference, root);

    const nodes = [...this.#dialects.keys()];
    spreadTracking(nodes);
    for (const { node, keyword } of endlessReferences(nodes)) {
      const help = 'a schema may refer to itself only for a member, as under "properties"';
      this.#reject(node, [keyword], `"${keyword}" leads back to itself without end`, help);
    }
    return root;
  }

  #reject(node: Node, steps: Pointer, message: string, help?: string): undefined {
    const { uri: document } = node.resource.document;
    const at = [...node.at, ...steps];
    const mistake = { message, at, ...help && { help }, ...document && { document } };
    const key = JSON.stringify(mistake);
    if (!this.#noted.has(key)) this.mistakes.push(mistake);
    this.#noted.add(key);
  }

  #addResource(uri: string, document: SchemaDocument, at: Pointer): Resource {
    const resource = { uri, document, at, anchors: new Map(), dynamicAnchors: new Map() };
    if (!this.#resources.has(uri)) this.#resources.set(uri, resource);
    this.#everyResource.push(resource);
    return resource;
  }

  #content(uri: string): Json | undefined {
    if (uri.startsWith(NO_BASE)) return undefined;
    if (!this.#contents.has(uri)) this.#contents.set(uri, this.#options.resolve?.(uri));
    return this.#contents.get(uri);
  }

  /** Makes nodes of a schema and its subschemas. `holder` is the keyword that it stands under. */
  #read(schema: Json, at: Pointer, outer: Resource, inherited: Dialect, holder = "false"): Node {
    const known = outer.document.nodes.get(JSON.stringify(at));
    if (known) return known;
    const node = new Node(outer, at);
    const dialect = isObject(schema) ? this.#dialectOf(schema.$schema, node, inherited) : inherited;
    this.#dialects.set(node, dialect);
    outer.document.nodes.set(JSON.stringify(at), node);
    if (schema === false) node.assertions.push(nothing(holder));
    if (!isSchema(schema)) {
      const message = `a schema must be an object, true or false, not ${describeType(schema)}`;
      this.#reject(node, [], message);
    }
    if (!isObject(schema)) return node;

    const settings: Record<string, Json> = {};
    for (const [keyword, setting] of Object.entries(schema)) {
      const form = dialect.forms.get(keyword);
      if (form?.fits(setting)) settings[keyword] = setting;
      else if (form) {
        this.#reject(node, [keyword], `"${keyword}" must be ${form.expects}`, form.help?.(setting));
      }
      const isFormat = keyword === "format" && this.#options.formats !== false;
      const slip = form ? isFormat && slipInFormat(setting) : slipInKey(keyword, setting, dialect);
      if (slip) this.slips.push({ ...slip, at: [...at, keyword], document: outer.document.uri });
    }
    // In draft 7, a reference silences the keywords beside it.
    const active = dialect.draft === 7 && "$ref" in settings ? { $ref: settings.$ref } : settings;
    this.#identify(node, active);
    this.#unbuilt.push(this.#site(node, dialect.draft, active));

    for (const keyword in settings) {
      const [form, setting] = [dialect.forms.get(keyword)!, settings[keyword]];
      if (form.holds?.(setting) === "itself") {
        this.#read(setting, [...at, keyword], node.resource, dialect, keyword);
      } else if (form.holds) {
        for (const [step, member] of subschemasIn(form, setting)) {
          this.#read(member, [...at, keyword, step], node.resource, dialect, keyword);
        }
      }
    }
    return node;
  }

  #dialectOf(name: Json | undefined, node: Node, inherited: Dialect): Dialect {
    if (typeof name !== "string") return inherited;
    const official = officialDialect(name);
    if (official) return official;
    const uri = resolveReference(name, node.resource.uri)?.uri;
    const metaschema = uri === undefined ? undefined : this.#content(uri);
    if (metaschema === undefined) {
      const help = 'use draft 2020-12, 2019-09 or 7, or add the metaschema to "schemas"';
      this.#reject(node, ["$schema"], `"$schema" names an unknown draft: ${inline(name)}`, help);
      // With the rules unknown, any other complaint would be a guess.
      return { draft: inherited.draft, forms: new Map() };
    }
    const { dialect, unknown } = customDialect(metaschema);
    for (const vocabulary of unknown) {
      const message = `the metaschema requires an unknown vocabulary: ${inline(vocabulary)}`;
      this.#reject(node, ["$schema"], message, 'set it to false in "$vocabulary" to do without');
    }
    return dialect;
  }

  /** Registers the URI and the anchors that a schema gives itself. */
  #identify(node: Node, settings: Site["settings"]): void {
    const { $id, $anchor, $dynamicAnchor, $recursiveAnchor } = settings;
    const id = typeof $id === "string" ? resolveReference($id, node.resource.uri) : undefined;
    if ($id !== undefined && !id) this.#reject(node, ["$id"], '"$id" must be a valid URI');
    if (id && /^[^#]/.test($id as string)) {
      const { document, uri: retrieved } = node.resource;
      const namesake = this.#resources.get(id.uri);
      node.resource = this.#addResource(id.uri, document, node.at);
      // Generators repeat a schema, "$id" and all, wherever it is used.
      if (namesake?.document === document && !isCopy(namesake, node.resource)) {
        this.#reject(node, ["$id"], 'a different schema has the same "$id"');
      }
      if (node.at.length === 0) this.#resources.set(retrieved, node.resource);
    }
    const { anchors, dynamicAnchors, at } = node.resource;
    const names = { $id: id?.fragment, $anchor, $dynamicAnchor };
    for (const [keyword, name] of Object.entries(names)) {
      // Generators for draft 7 write each subschema's own pointer as its "$id".
      if (typeof name !== "string" || name === "" || name.startsWith("/")) continue;
      if ((anchors.get(name) ?? node) === node) anchors.set(name, node);
      else this.#reject(node, [keyword], `another schema has the anchor ${inline(name)}`);
    }
    if (typeof $dynamicAnchor === "string") dynamicAnchors.set($dynamicAnchor, node);
    if ($recursiveAnchor && at.length === node.at.length) dynamicAnchors.set("", node);
  }

  #site(node: Node, draft: Draft, settings: Site["settings"]): Site {
    const below = (...steps: Pointer): Node => {
      const subschema = node.resource.document.nodes.get(JSON.stringify([...node.at, ...steps]))!;
      subschema.uses++;
      return subschema;
    };
    return {
      node,
      draft,
      settings,
      ownText: this.ownText,
      assertsFormats: this.#options.formats ?? true,
      below,
      inPlace(...steps) {
        const subschema = below(...steps);
        node.inPlace.push({ keyword: String(steps[0]), node: subschema });
        return subschema;
      },
      link: (keyword, written) => {
        const reference: Reference = { node, keyword, written };
        this.#references.push(reference);
        return reference;
      },
      pattern: (source, steps) => this.#pattern(source, node, steps),
    };
  }

  #pattern(source: string, node: Node, steps: Pointer): Pattern | undefined {
    try {
      if (!this.#patterns.has(source)) this.#patterns.set(source, ecmaPattern(source));
      return this.#patterns.get(source);
    } catch (error) {
      if (!(error instanceof PatternError)) throw error;
      this.#reject(node, steps, `invalid pattern: ${error.message}`, ecmaHelp(source));
    }
  }

  /** The node that a reference names, reading its document if need be. */
  #find({ node, written }: Reference): Node | undefined {
    const address = resolveReference(written, node.resource.uri);
    if (!address) return undefined;
    // A schema's own resource comes first, in case another document claims the same "$id".
    const resource = address.uri === node.resource.uri
      ? node.resource
      : this.#resource(address.uri, this.#dialects.get(node)!);
    if (!resource) return undefined;
    if (/^[^/]/.test(address.fragment)) return resource.anchors.get(address.fragment);
    const found = followPointer(resource, address.fragment);
    // It may lie under an unknown keyword such as "components", and so not have been read.
    return found &&
      this.#read(found.value, found.at, found.within.resource, this.#dialects.get(found.within)!);
  }

  /** The resource at a URI. A document that names no draft is read as its referrer is. */
  #resource(uri: string, referrer: Dialect): Resource | undefined {
    if (this.#resources.has(uri)) return this.#resources.get(uri);
    const content = this.#content(uri);
    if (content !== undefined) {
      const resource = this.#addResource(uri, { uri, content, nodes: new Map() }, []);
      return this.#read(content, [], resource, referrer).resource;
    }
    const described = officialDialect(uri) ?? vocabularyDialect(uri);
    if (!described) return undefined;
    const resource = this.#addResource(uri, { uri, content: {}, nodes: new Map() }, []);
    const node = metaschemaNode(described, resource);
    resource.document.nodes.set("[]", node);
    this.#dialects.set(node, described);
    return resource;
  }

  /** Adds the edges of a reference to the graph, or notes that it leads nowhere. */
  #connect(reference: Reference, root: Node): void {
    const { node, keyword, written, target } = reference;
    const address = resolveReference(written, node.resource.uri);
    if (!target) {
      const message = `"${keyword}" leads nowhere: ${inline(written)}`;
      const help = address && unresolvedHelp(address, this.#resources.get(address.uri));
      return this.#reject(node, [keyword], message, help);
    }
    let targets = [target];
    const anchor = address!.fragment;
    if (keyword !== "$ref" && target.resource.dynamicAnchors.get(anchor) === target) {
      reference.anchor = anchor;
      // The root is always outermost. Without an anchor there, any of that name may be in scope.
      const outermost = root.resource.dynamicAnchors.get(anchor);
      targets = outermost
        ? [outermost]
        : this.#everyResource.flatMap(({ dynamicAnchors }) => dynamicAnchors.get(anchor) ?? []);
    }
    for (const possible of targets) {
      possible.uses++;
      node.inPlace.push({ keyword, node: possible });
    }
  }
}

function build(site: Site): void {
  const { node, settings } = site;
  for (const keyword in ASSERTIONS) {
    if (!(keyword in settings)) continue;
    const assertion = ASSERTIONS[keyword](settings[keyword] as never, site, keyword);
    if (assertion) node.assertions.push(assertion);
  }
  for (const keyword in APPLICATORS) {
    if (!(keyword in settings)) continue;
    const applicator = APPLICATORS[keyword](settings[keyword] as never, site, keyword);
    if (applicator) node.applicators.push(applicator);
  }
}
