import { is, optionsOf, SETTING, type Value } from "../../../engines/machine/values.ts";

const MOST_VALUES = 80;

/** The environment variables that some values are made of, such as the token in a client's headers. */
export function settingsIn(roots: readonly Value[]): string[] {
  const values = new Set(roots.flatMap(optionsOf));
  for (const value of values) {
    if (values.size < MOST_VALUES) for (const part of partsOf(value).flatMap(optionsOf)) values.add(part);
  }
  return [...values].flatMap((value) => {
    if (!is(value, "foreign")) return [];
    if (value.origin === SETTING && value.of === undefined) return [value.name];
    return is(value.of, "foreign") && value.of.name === "environ" && typeof value.key === "string" ? [value.key] : [];
  });
}

function partsOf(value: Value): (Value | undefined)[] {
  if (is(value, "list")) return value.items;
  // An object of the program's own holds all its settings, whether or not this call uses them.
  if (is(value, "struct")) return is(value.type, "type") ? [] : [...value.slots.values()];
  if (!is(value, "foreign")) return [];
  return [value.of, ...(value.parts ?? []), ...(value.call ? [...value.call.args, ...value.call.named.values()] : [])];
}
