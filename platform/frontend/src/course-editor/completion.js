const KEY = /^(\s*(?:- +)*)([\w-]+):/;

/** Completes keys, and values from a fixed list, from a JSON Schema. It reads indentation, since half-typed YAML has no tree. */
export function completeFrom(schemaUrl, hasFrontMatter) {
  let loading;
  return async (context) => {
    const before = context.state.sliceDoc(0, context.pos).split("\n");
    if (hasFrontMatter && before.filter((line) => /^---\s*$/.test(line)).length !== 1) return null;
    const line = before.pop();
    const [, key, value] = line.match(/([\w-]+): +(\w*)$/) ?? [];
    const [, typed] = line.match(/(?:^\s*(?:- +)*|\{\s*|\{.*,\s*)(\w*)$/) ?? [];
    if (key === undefined && (typed === undefined || !(typed || context.explicit))) return null;

    const root = await (loading ??= fetch(schemaUrl).then((reply) => reply.json())).catch(() => (loading = null));
    if (!root) return null;
    const topType = context.state.doc.toString().match(/^type: *(\w+)/m)?.[1];
    const nearType = [...before, line].join("\n").match(/^[^]*\btype: *(\w+)/)?.[1];
    let schemas = branches(root, root, topType);
    for (const step of [...parents(before, line), ...(key ? [key] : [])]) {
      schemas = schemas.flatMap((schema) => branches(root, schema.properties?.[step] ?? schema.additionalProperties, nearType));
    }
    const labels = schemas.flatMap((schema) => (key ? valuesOf(schema) : Object.keys(schema.properties ?? {})));
    const options = [...new Set(labels)].map((label) => ({ label, apply: key ? label : `${label}: ` }));
    return { from: context.pos - (key ? value : typed).length, options, validFor: /^\w*$/ };
  };
}

/** The keys that the cursor is under, outermost first. */
function parents(before, line) {
  const opensBraces = line.match(/([\w-]+): *[[{]/);
  const keys = opensBraces ? [opensBraces[1]] : [];
  let depth = line.match(/^\s*(?:- +)*/)[0].length;
  for (const earlier of [...before].reverse()) {
    const [, margin, key] = earlier.match(KEY) ?? [];
    if (key === undefined || margin.length >= depth) continue;
    keys.unshift(key);
    depth = margin.length;
  }
  return keys;
}

/** All that a schema may stand for. A list stands for its entries. */
function branches(root, schema, type) {
  if (typeof schema !== "object") return [];
  const inner = [
    schema.$ref && root.definitions[schema.$ref.split("/").pop()],
    schema.items,
    ...(schema.anyOf ?? []),
    ...(schema.allOf ?? []).filter((each) => each.if?.properties.type.const === type).map((each) => each.then),
  ];
  return [schema, ...inner.flatMap((each) => branches(root, each, type))];
}

function valuesOf(schema) {
  return schema.enum?.map(String) ?? (schema.type === "boolean" ? ["true", "false"] : []);
}
