/** The keywords that apply subschemas to a value or to its members. */

import { inline } from "../../../base/json/stringify.ts";
import { isList, isObject, type Json, type JsonObject } from "../../../base/json/value.ts";
import { nearest } from "../../../base/text/spelling.ts";
import { listed, plural } from "../../../base/text/wording.ts";
import { rejectUnion } from "./_closest.ts";
import type { Site } from "./_graph.ts";
import type { Applicator, Node, Visit } from "./_visit.ts";

type Build = (setting: never, site: Site, keyword: string) => Applicator | undefined;

/** How each keyword becomes an applicator, in the order in which they must run. */
export const APPLICATORS: Readonly<Record<string, Build>> = {
  $ref: reference,
  $dynamicRef: reference,
  $recursiveRef: reference,

  properties(schemas: JsonObject, site, keyword) {
    const keys = Object.keys(schemas);
    const nodes = keys.map((key) => site.below(keyword, key));
    return function* (visit) {
      const { value } = visit;
      if (!isObject(value)) return;
      for (let index = 0; index < keys.length; index++) {
        const key = keys[index];
        if (Object.hasOwn(value, key) && visit.reaches(nodes[index], value[key], key)) {
          yield visit.member(nodes[index], value[key], key);
        }
      }
    };
  },

  patternProperties(schemas: JsonObject, site, keyword) {
    const rules = Object.keys(schemas).map((source) => ({
      pattern: site.pattern(source, [keyword, source]),
      node: site.below(keyword, source),
    }));
    return function* (visit) {
      if (!isObject(visit.value)) return;
      for (const [key, member] of Object.entries(visit.value)) {
        for (const { pattern, node } of rules) {
          if (pattern!.test(key) && visit.reaches(node, member, key)) {
            yield visit.member(node, member, key);
          }
        }
      }
    };
  },

  additionalProperties(schema: Json, site, keyword) {
    const node = site.below(keyword);
    const declared = new Set(Object.keys(site.settings.properties ?? {}));
    const patterns = Object.keys(site.settings.patternProperties ?? {})
      .map((source) => site.pattern(source, ["patternProperties", source]));
    return function* (visit) {
      const { value } = visit;
      if (!isObject(value)) return;
      for (const key of Object.keys(value)) {
        if (declared.has(key) || patterns.some((pattern) => pattern!.test(key))) continue;
        if (!visit.reaches(node, value[key], key)) continue;
        if (schema !== false || !visit.account) yield visit.member(node, value[key], key);
        else {
          const meant = nearest(key, [...declared].filter((name) => !Object.hasOwn(value, name)));
          const note = meant && `did you mean ${inline(meant)}?`;
          visit.reject({ keyword, step: key, message: "is not allowed", note });
        }
      }
    };
  },

  propertyNames(_schema, site, keyword) {
    const node = site.below(keyword);
    return function* (visit) {
      if (!isObject(visit.value)) return;
      for (const key of Object.keys(visit.value)) {
        if (node.plainlyAccepts(key)) continue;
        visit.adopt(yield visit.attempt(node, key), key, { ofName: true });
      }
    };
  },

  dependentSchemas,
  dependencies: dependentSchemas,

  prefixItems: tuple,
  items(setting: Json, site, keyword) {
    if (isList(setting)) return tuple(setting, site, keyword);
    return itemsAfter((site.settings.prefixItems as Json[]) ?? [], site.below(keyword));
  },
  additionalItems(_schema, site, keyword) {
    const { items } = site.settings;
    return isList(items) ? itemsAfter(items, site.below(keyword)) : undefined;
  },

  contains(_schema, site, keyword) {
    const node = site.below(keyword);
    const { minContains, maxContains } = site.settings;
    const [min, max] = [Number(minContains ?? 1), Number(maxContains ?? Infinity)];
    const demand = (keyword: string, relation: string, count: number) => ({
      keyword,
      message: `must have ${relation} ${plural(count, "item")} matching "contains"`,
    });
    const tooFew = demand(minContains === undefined ? keyword : "minContains", "at least", min);
    const tooMany = demand("maxContains", "at most", max);
    return function* (visit) {
      const { value } = visit;
      if (!isList(value)) return;
      const evaluated = site.draft === 2020 ? visit.evaluated : undefined;
      let found = 0;
      for (let index = 0; index < value.length; index++) {
        if (found >= min && max === Infinity && !evaluated) return;
        if ((yield visit.attempt(node, value[index])).failed) continue;
        found++;
        evaluated?.add(index);
      }
      if (found < min) visit.reject(tooFew);
      if (found > max) visit.reject(tooMany);
    };
  },

  allOf(schemas: Json[], site, keyword) {
    const nodes = schemas.map((_, index) => site.inPlace(keyword, index));
    return function* (visit) {
      for (const node of nodes) yield visit.also(node);
    };
  },

  anyOf(schemas: Json[], site, keyword) {
    const nodes = schemas.map((_, index) => site.inPlace(keyword, index));
    return function* (visit) {
      const failures: Visit[] = [];
      for (const node of nodes) {
        const branch = yield visit.attempt(node);
        if (branch.failed) failures.push(branch);
        else {
          visit.adopt(branch);
          if (!visit.evaluated) return;
        }
      }
      if (failures.length === nodes.length) rejectUnion(visit, keyword, failures);
    };
  },

  oneOf(schemas: Json[], site, keyword) {
    const nodes = schemas.map((_, index) => site.inPlace(keyword, index));
    return function* (visit) {
      const branches: Visit[] = [];
      for (const node of nodes) branches.push(yield visit.attempt(node));
      const matches = branches.filter((branch) => !branch.failed);
      for (const match of matches) visit.adopt(match);
      if (matches.length === 0) rejectUnion(visit, keyword, branches);
      if (matches.length > 1 && !site.ownText.isSame) {
        const numbers = branches.flatMap(({ failed }, index) => failed ? [] : [`${index + 1}`]);
        const message = `must match only one oneOf branch, not ${listed(numbers, "and", 12)}`;
        visit.reject({ keyword, message });
      }
    };
  },

  not(_schema, site, keyword) {
    const node = site.inPlace(keyword);
    const breach = { keyword, message: 'must not match the schema under "not"' };
    return function* (visit) {
      if (!(yield visit.attempt(node)).failed) visit.reject(breach);
    };
  },

  if(_schema, site, keyword) {
    const [condition, then, otherwise] = [keyword, "then", "else"]
      .map((name) => name in site.settings ? site.inPlace(name) : undefined);
    return function* (visit) {
      const test = yield visit.attempt(condition!);
      if (!test.failed) visit.shareEvaluated(test);
      const consequence = test.failed ? otherwise : then;
      if (consequence) yield visit.also(consequence);
    };
  },

  unevaluatedItems: unevaluated((value) => isList(value) ? value.entries() : []),
  unevaluatedProperties: unevaluated((value) => isObject(value) ? Object.entries(value) : []),
};

function reference(uri: string, site: Site, keyword: string): Applicator {
  const link = site.link(keyword, uri);
  return function* (visit) {
    const dynamic = link.anchor === undefined ? undefined : visit.scope.anchors?.get(link.anchor);
    yield visit.also(dynamic ?? link.target!);
  };
}

function dependentSchemas(schemas: JsonObject, site: Site, keyword: string): Applicator {
  const rules = Object.keys(schemas).filter((key) => !isList(schemas[key]))
    .map((key) => ({ key, node: site.inPlace(keyword, key) }));
  return function* (visit) {
    if (!isObject(visit.value)) return;
    for (const { key, node } of rules) if (Object.hasOwn(visit.value, key)) yield visit.also(node);
  };
}

function tuple(schemas: readonly Json[], site: Site, keyword: string): Applicator {
  const nodes = schemas.map((_, index) => site.below(keyword, index));
  return function* (visit) {
    const { value } = visit;
    if (!isList(value)) return;
    for (let index = 0; index < value.length && index < nodes.length; index++) {
      if (visit.reaches(nodes[index], value[index], index)) {
        yield visit.member(nodes[index], value[index], index);
      }
    }
  };
}

function itemsAfter(prefix: readonly Json[], node: Node): Applicator {
  return function* (visit) {
    const { value } = visit;
    if (!isList(value)) return;
    for (let index = prefix.length; index < value.length; index++) {
      if (visit.reaches(node, value[index], index)) yield visit.member(node, value[index], index);
    }
  };
}

function unevaluated(membersOf: (value: Json) => Iterable<[string | number, Json]>): Build {
  return (_schema, site, keyword) => {
    const node = site.below(keyword);
    site.node.tracks = true;
    return function* (visit) {
      for (const [step, member] of membersOf(visit.value)) {
        if (!visit.evaluated!.has(step) && visit.reaches(node, member, step)) {
          yield visit.member(node, member, step);
        }
      }
    };
  };
}
