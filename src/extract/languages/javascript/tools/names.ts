import { ObjectValue, type Slot, Unknown, type Value } from "../../../engines/javascript/evaluate/values.ts";
import { append } from "../../../text/groups.ts";
import { wordingsOf } from "../schema/text.ts";
import type { Parts } from "./definitions.ts";
import { variantsOf } from "./describe.ts";
import { comesFromSdk } from "./sdk.ts";
import type { Occurrence } from "./tool-recorder.ts";

const SETTINGS = /^(?:process|yargs|commander|minimist|env-var)\b/;
const AFTER_PREFIX = /^…([a-z][\w-]{2,100})$/i;
const DEEPEST_OUTLINE = 3;

export interface Names {
  /** Modes may serve different tools under one name, and each has to be judged. */
  named: Map<string, Occurrence<Parts>[]>;
  unresolved: Occurrence<Unknown | undefined>[];
}

export function sortByName(occurrences: Occurrence<Parts>[]): Names {
  const names: Names = { named: new Map(), unresolved: [] };
  const seen = new Set<string>();
  for (const { value, site } of occurrences) {
    for (const parts of variantsOf(value).filter(({ name }) => !comesFromSdk(name))) {
      const { name } = parts;
      const isResolved = typeof name === "string" && /[\p{L}\d]/u.test(name);
      const known = isResolved ? name : withoutPrefix(name);
      if (!known) names.unresolved.push({ value: name instanceof Unknown ? name : undefined, site });
      // A server is often built once for each transport, and its tools are then seen as often.
      const key = JSON.stringify([
        known,
        site.source.path,
        site.at,
        wordingsOf(parts.description),
        outlineOf(parts.input),
      ]);
      if (known && !seen.has(key)) append(names.named, known, { value: parts, site });
      seen.add(key);
    }
  }
  return names;
}

export function isSetting(value: Unknown | undefined): boolean {
  return SETTINGS.test(value?.origin ?? "");
}

/** A name that the user may put a prefix to is served without one by default. */
function withoutPrefix(name: Value): string | undefined {
  return name instanceof Unknown && isSetting(name) ? AFTER_PREFIX.exec(name.text ?? "")?.[1] : undefined;
}

/** The outer keys of a schema, which tell two apart at little cost. */
function outlineOf(schema: Slot, depth = 0): unknown {
  if (depth > DEEPEST_OUTLINE) return null;
  if (schema instanceof Unknown) return [outlineOf(schema.args?.[0], depth + 1), outlineOf(schema.parent, depth + 1)];
  const slots = schema instanceof ObjectValue ? schema.slots : undefined;
  return slots && [...slots.keys(), outlineOf(slots.get("properties"), depth + 1)];
}
