import { readDocument } from "../../../openapi/read-document.ts";
import type { Evaluation } from "../evaluate/evaluation.ts";
import { Computed, mapOptions, ObjectValue, UNKNOWN, Unknown, type Value } from "../evaluate/values.ts";

const CHARACTERS_PER_STEP = 40;

export function valueOfText(evaluation: Evaluation, texts: Value, format: "json" | "yaml"): Value {
  return mapOptions(texts, (text) => {
    if (typeof text !== "string")
      return new Unknown(evaluation.tracer ? "JSON" : text instanceof Unknown ? text.origin : undefined);
    evaluation.spend(Math.floor(text.length / CHARACTERS_PER_STEP));
    return valueOfJson(evaluation, readDocument(text, format));
  });
}

/** Parsed JSON or YAML as a value. Each level is converted when it is first read, since most of a spec never is. */
function valueOfJson(evaluation: Evaluation, json: unknown): Value {
  if (json === null || typeof json === "string" || typeof json === "number" || typeof json === "boolean") return json;
  if (typeof json !== "object") return UNKNOWN;
  if (Array.isArray(json)) return evaluation.list(json.map((item) => valueOfJson(evaluation, item)));
  const objectValue = new ObjectValue(evaluation.allocate());
  for (const [key, child] of Object.entries(json)) {
    evaluation.spend();
    const convert = (): Value => {
      const value = valueOfJson(evaluation, child);
      objectValue.define(key, value);
      return value;
    };
    objectValue.define(
      key,
      typeof child === "object" && child !== null ? new Computed(convert) : valueOfJson(evaluation, child),
    );
  }
  evaluation.observer.createdObject(objectValue, undefined);
  return objectValue;
}
