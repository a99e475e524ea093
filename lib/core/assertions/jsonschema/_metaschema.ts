/** Stands in for an official metaschema, from the same forms that schemas are checked against. */

import { isObject } from "../../../base/json/value.ts";
import { ofType } from "./_assertions.ts";
import { type Dialect, type Form, subschemasIn } from "./_dialect.ts";
import { Node, type Resource } from "./_visit.ts";

/** A node that accepts the schemas of a dialect. It becomes the root of the empty `resource`. */
export function metaschemaNode({ draft, forms }: Dialect, resource: Resource): Node {
  const root = new Node(resource, []);
  // The official ones have these anchors, through which another schema can extend them.
  const anchor = draft === 2020 ? "meta" : "";
  if (draft !== 7) resource.dynamicAnchors.set(anchor, root);
  if (draft === 2020) resource.anchors.set(anchor, root);
  root.uses = Infinity;
  root.assertions.push(ofType(["object", "boolean"]));

  const subschema = new Node(resource, []);
  subschema.applicators.push(function* (visit) {
    yield visit.also(draft === 7 ? root : visit.scope.anchors!.get(anchor)!);
  });
  const subschemas = (form: Form): Node => {
    const node = new Node(resource, []);
    node.applicators.push(function* (visit) {
      for (const [step, member] of subschemasIn(form, visit.value)) {
        yield visit.member(subschema, member, step);
      }
    });
    return node;
  };

  root.applicators.push(function* (visit) {
    if (!isObject(visit.value)) return;
    for (const [keyword, setting] of Object.entries(visit.value)) {
      const form = forms.get(keyword);
      if (form || (keyword === "default" && forms.has("title"))) visit.evaluated?.add(keyword);
      if (!form) continue;
      if (!form.fits(setting)) {
        visit.reject({ keyword, step: keyword, message: `must be ${form.expects}` });
      } else if (form.holds) {
        const node = form.holds(setting) === "itself" ? subschema : subschemas(form);
        yield visit.member(node, setting, keyword);
      }
    }
  });
  return root;
}
