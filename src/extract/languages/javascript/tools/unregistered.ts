import { type ObjectValue, presentOptions } from "../../../engines/javascript/evaluate/values.ts";
import type { Site } from "../../../engines/javascript/syntax/source.ts";
import { mentionsOfName } from "./callers.ts";
import { type Parts, partsOfObject, TOOL_NAME, withParts } from "./definitions.ts";
import type { Names } from "./names.ts";
import type { ToolRecorder } from "./tool-recorder.ts";

/** Something that is defined like a tool. */
export interface Definition {
  name: string;
  parts: Parts;
  site: Site | undefined;
  isFilteredOut: boolean;
  /** The object that its author wrote. */
  object: ObjectValue;
  /** Whether other definitions were made in the same place. */
  isMadeByFactory: boolean;
}

/** The definitions that evaluation came across, by name. The first of a name is the one that its author wrote. */
export function namedDefinitions(recorder: ToolRecorder): Map<string, Definition> {
  const { evaluation, definitions, filteredOut } = recorder;
  const rejected = new Set([...filteredOut].flatMap(withParts).flatMap(withParts));
  const named = new Map<string, Definition>();
  for (const { value, site } of [...definitions]) {
    const parts = partsOfObject(evaluation, value);
    const { name } = parts;
    // Templates and workflows have an `id` and parameters too.
    const isTemplate = value.slots?.has("id") && !value.slots.has("inputSchema");
    if (typeof name !== "string" || !TOOL_NAME.test(name) || isTemplate) continue;
    const definition = named.get(name) ?? {
      name,
      parts,
      site,
      isFilteredOut: false,
      object: value,
      isMadeByFactory: false,
    };
    definition.isFilteredOut ||= rejected.has(value) || rejected.has(name);
    named.set(name, definition);
  }
  const firstAt = new Map<string, Definition>();
  for (const definition of named.values()) {
    const place = `${definition.site?.source.path} ${definition.site?.at}`;
    const first = firstAt.get(place);
    if (first) first.isMadeByFactory = definition.isMadeByFactory = true;
    else firstAt.set(place, definition);
  }
  return named;
}

/** Definitions that are not behind any listed tool, under their own name or with a prefix. */
export function unregisteredAmong(definitions: Map<string, Definition>, listed: Names["named"]): Definition[] {
  const descriptions = new Set([...listed.values()].flat().flatMap(({ value }) => presentOptions(value.description)));
  const endings = new Set(
    [...listed.keys()].flatMap((name) =>
      Array.from(name.matchAll(/^|[-_.:/]/g), ({ index, 0: sign }) => name.slice(index + sign.length)),
    ),
  );
  const strays = [...definitions.values()].filter(
    ({ name, parts }) =>
      !endings.has(name) && !presentOptions(parts.description).some((text) => descriptions.has(text)),
  );
  // A definition that was copied under a prefix is served under that name.
  const latest = new Map(strays.map(({ name, parts }) => [parts.description, name]));
  return strays.filter(
    ({ name, parts }) => latest.get(parts.description) === name || !latest.get(parts.description)?.endsWith(name),
  );
}

/**
 * An export may be picked up by a loop over its module, without being named again. Searching for a name is costly, so
 * only a stray is asked about.
 */
export function isUnused(recorder: ToolRecorder, { object }: Definition): boolean {
  const variable = recorder.variables.get(object);
  if (!variable || recorder.evaluation.imported.has(object)) return false;
  return mentionsOfName(recorder, variable.value, variable.site.source)?.length === 1;
}
