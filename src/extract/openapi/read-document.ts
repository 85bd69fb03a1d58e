import { asObject, isObject, tryParseJson } from "../../model/json.ts";
import { parseLargeYaml } from "./large-yaml.ts";

/** The largest part of a public API's description that has been seen is a third of this. */
const LONGEST_YAML = 5_000_000;

/** Parses a JSON or YAML file from which a server makes its tools. Undefined if it is neither. */
export function readDocument(text: string, format: "json" | "yaml"): unknown {
  const document = format === "json" ? tryParseJson(text) : tryParseYaml(text);
  if (isObject(document) && (document.openapi || document.swagger)) dropResponseBodies(document.paths);
  return document;
}

function tryParseYaml(text: string): unknown {
  try {
    return text.length > LONGEST_YAML ? undefined : parseLargeYaml(text);
  } catch {
    return undefined;
  }
}

/** Example responses are most of an OpenAPI document, and no part of a tool's input. */
function dropResponseBodies(paths: unknown): void {
  const operations = Object.values(asObject(paths)).flatMap((item) => Object.values(asObject(item)));
  for (const operation of operations) {
    for (const response of Object.values(asObject(asObject(operation).responses)).filter(isObject)) {
      for (const key of ["content", "headers", "examples"]) Reflect.deleteProperty(response, key);
    }
  }
}
