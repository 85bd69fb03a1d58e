import { asObject, asString } from "../../../../model/json.ts";
import type { ToolDefinition } from "../../../../model/tool.ts";
import type { Trace } from "../../../effects/handler-facts.ts";
import { HTTP_METHODS, requestEffect } from "../../../effects/requests.ts";
import { readDocument } from "../../../openapi/read-document.ts";
import { lineFinder } from "../../../text/lines.ts";
import type { ToolRecorder } from "../tools/tool-recorder.ts";

interface Operation {
  method: string;
  url: string;
  location: string;
}

/** By the letters and digits of their ids, since each converter spells those in its own way. Null where two share them. */
type Operations = Map<string, Operation | null>;

const LARGEST_SPECIFICATION = 6_000_000;
const SHORTEST_ID = 6;

/** The operations of the OpenAPI documents that the server read while it made its tools. */
export function operationsOf({ evaluation }: ToolRecorder): Operations {
  const { root } = evaluation.project;
  const operations: Operations = new Map();
  for (const path of new Set([...evaluation.dataFiles, ...evaluation.modules.keys()])) {
    const text =
      /\.(?:json|ya?ml)$/.test(path) && (root.tree.size(path) ?? 0) < LARGEST_SPECIFICATION
        ? root.tree.text(path)
        : undefined;
    if (text?.includes("operationId")) addOperations(operations, path, text);
  }
  return operations;
}

/** A tool that was made from an operation sends that operation's request, whether or not the way there was followed. */
export function withOperation(
  traces: Trace[],
  operations: Operations,
  { name, parameters }: Pick<ToolDefinition, "name" | "parameters">,
): Trace[] {
  const operation = operations.size > 0 ? operationNamed(operations, name) : undefined;
  if (!operation) return traces;
  const { method, url, location } = operation;
  const fields =
    parameters.length > 0
      ? [{ text: [{ inputs: parameters.map((each) => each.name).filter((each) => /^[^.[]+$/.test(each)) }] }]
      : [];
  const request = { ...requestEffect({ method: [method], url: [url], fields }), location };
  // A generic client that was followed shows every method, or none.
  const others = traces.flatMap(({ occurrences }) => occurrences).filter(({ kind }) => kind !== "network");
  return [{ occurrences: [request, ...others], isComplete: true }];
}

function operationNamed(operations: Operations, name: string): Operation | null | undefined {
  const starts = Array.from(name.matchAll(/^|[-_.:]+/g), ({ index, 0: sign }) => index + sign.length);
  const ids = starts.map((start) => squeezed(name.slice(start)));
  return operations.get(ids.find((id, index) => operations.has(id) && (index === 0 || id.length >= SHORTEST_ID)) ?? "");
}

function addOperations(operations: Operations, file: string, text: string): void {
  const { paths, servers } = asObject(readDocument(text, file.endsWith(".json") ? "json" : "yaml"));
  const base = asString(asObject(Array.isArray(servers) ? servers[0] : undefined).url) ?? "";
  const lineAt = lineFinder(text);
  const lines = new Map(
    Array.from(text.matchAll(/operationId["']?:\s{0,9}["']?([^"'\s,]{1,200})/g), ({ 1: id, index }) => [
      id,
      lineAt(index),
    ]),
  );
  for (const [route, item] of Object.entries(asObject(paths))) {
    for (const [method, operation] of Object.entries(asObject(item))) {
      const id = asString(asObject(operation).operationId);
      if (!id || !HTTP_METHODS.has(method.toUpperCase())) continue;
      const known = operations.get(squeezed(id));
      const found = {
        method,
        url: `${base}${route}`.replace(/\{[^}]*\}/g, "…"),
        location: `${file}:${lines.get(id) ?? 1}`,
      };
      operations.set(squeezed(id), known === undefined || known?.method === method ? found : null);
    }
  }
}

function squeezed(id: string): string {
  return id.toLowerCase().replace(/[^a-z\d]/g, "");
}
