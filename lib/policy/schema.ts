import { KEY_NAMES, KEYS, LOCK_NAMES, type Shape } from "./keys.ts";

type Schema = Record<string, unknown>;

/** The JSON Schema of a policy file, for editors. */
export function policySchema(): Schema {
  const top: Record<string, Schema> = {};
  for (const key of KEY_NAMES) {
    const [shape, fallback, description] = KEYS[key];
    const [first = "", leaf] = key.split(".");
    const schema = { description, ...schemaOf(shape), default: fallback };
    if (leaf) {
      (top[first] ??= mapping({})).properties = { ...top[first].properties!, [leaf]: schema };
    } else top[first] = schema;
  }
  top.locked = {
    description: "Keys that a repository may only tighten; for the organisation's policy",
    ...listOf({ $ref: "#/definitions/key" }),
  };
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "byline policy",
    ...mapping(top),
    definitions: { key: { enum: [...LOCK_NAMES.keys()] }, texts: listOf(TEXT) },
  };
}

const TEXT = { type: "string", minLength: 1 };

function schemaOf(shape: Shape): Schema {
  if (Array.isArray(shape)) return { enum: shape };
  if (shape === "boolean") return { type: "boolean" };
  if (shape === "seconds") return { type: "integer", minimum: 1, maximum: 99999 };
  if (shape === "checks") return { type: ["object", "null"], additionalProperties: TEXT };
  return { allOf: [{ $ref: "#/definitions/texts" }] };
}

function mapping(properties: Record<string, Schema>): Schema {
  return { type: ["object", "null"], additionalProperties: false, properties };
}

function listOf(item: Schema): Schema {
  return { anyOf: [{ type: "array", items: item }, item, { type: "null" }] };
}
