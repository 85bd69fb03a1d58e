import { Slots } from "../../../engines/machine/scope.ts";
import {
  either,
  foreign,
  is,
  isScalar,
  list,
  mayBeInput,
  optionsOf,
  unionOf,
  type Value,
} from "../../../engines/machine/values.ts";
import { append } from "../../../text/groups.ts";
import { idOf } from "./object-ids.ts";

const MOST_OPTIONS = 4;
const MOST_ALIKE = 3;
/** A name may choose the code that runs, so more of them are kept than of other texts. */
const MOST_NAMES = 24;
const MOST_TURNS = 6;
const NAMES_CHANGE = /delete|drop|truncate|remove|insert|update|^(?:rm|put|patch|post)\b/i;

const widened = new WeakMap<object, Value>();

/** Each option is worked on by itself, so options that are alike are merged. No function and no input is lost by it. */
export function widen(value: Value): Value {
  if (!is(value, "either") || value.options.length <= MOST_OPTIONS) return value;
  const known = widened.get(value);
  if (known !== undefined) return known;
  const groups = new Map<string, Value[]>();
  for (const option of value.options) append(groups, groupOf(option), option);
  const result = either(
    [...groups].flatMap(([group, options]) => (options.length > 1 ? merged(group, options) : options)),
  );
  widened.set(value, result);
  if (!isScalar(result)) widened.set(result, result);
  return result;
}

/** The items for which a loop's body is followed. Counting, or going through many words, shows nothing new after one turn. */
export function turnsOver(items: Value[]): Value[] {
  if (items.length > 1 && items.every((item) => typeof item === "number")) return [foreign("int")];
  const isPlain = (item: Value): boolean => isScalar(item) || (is(item, "foreign") && !item.isInput);
  if (items.length <= MOST_TURNS) return items;
  // The first words of a command line keep their places.
  if (items.every(isPlain) || items.every(mayBeInput)) return [...items.slice(0, 2), either(items.slice(2))];
  const isCounted = (item: Value): boolean =>
    is(item, "list") && typeof item.items[0] === "number" && item.items.every(isPlain);
  return items.every(isCounted) ? [widen(either(items))] : items;
}

function groupOf(option: Value): string {
  if (typeof option === "string") return /^[\w.-]{1,60}$/.test(option) ? "name" : "text";
  if (isScalar(option)) return typeof option === "number" ? "number" : String(option);
  if (option.kind === "list")
    return option.isTuple ? `tuple ${option.items.length}` : `list ${firstWord(option.items)}`;
  if (option.kind === "struct") {
    const type = is(option.type, "type") ? idOf(option.type) : (option.type?.name ?? "");
    return option.slots.has("_value_") ? `member ${idOf(option)}` : `struct ${type}`;
  }
  if (option.kind === "closure") {
    const receivers = (option.bound ?? []).map((each) => (isScalar(each) ? each : groupOf(optionsOf(each)[0] ?? null)));
    return `function ${idOf(option.definition)} ${idOf(option.scope)} ${receivers.join()}`;
  }
  if (option.kind !== "foreign") return `other ${idOf(option)}`;
  if (option.isInput) return option.of || option.parts || option.call || option.alternatives ? "input" : "arguments";
  return option.sketch ? "text" : `foreign ${option.origin}`;
}

/** Lists that open with different words may be different commands. */
function firstWord([first]: Value[]): string {
  return typeof first === "string" && /^[\w./-]{1,40}$/.test(first) ? first : "";
}

function merged(group: string, options: Value[]): Value[] {
  const [first = null] = options;
  if (group === "number") return [foreign("int")];
  if (group === "name" || group === "text") return fewerTexts(options, group === "name" ? MOST_NAMES : MOST_OPTIONS);
  if (group === "input") {
    const rest = options.slice(1).flatMap((each) => (is(each, "foreign") && each.alternatives) || [each]);
    return options.length <= MOST_ALIKE
      ? options
      : [first, { ...foreign(), isInput: true, alternatives: [...new Set(rest)] }];
  }
  if (is(first, "foreign"))
    return [...new Map(options.toReversed().map((each) => [is(each, "foreign") && each.name, each])).values()]
      .reverse()
      .slice(0, MOST_ALIKE);
  if (is(first, "closure")) return options.slice(0, MOST_ALIKE);
  if (options.length === 2) return options;
  const lists = options.filter((each) => is(each, "list"));
  if (is(first, "list") && first.isTuple)
    return [{ ...first, items: first.items.map((_, at) => either(lists.map(({ items }) => items[at] ?? null))) }];
  if (is(first, "list")) return [list(unionOf(lists.map(({ items }) => items)))];
  if (!is(first, "struct")) return options;
  const fields = new Map<Value, Value[]>();
  const structs = options.filter((each) => is(each, "struct"));
  for (const { slots } of structs) for (const [key, held] of slots) append(fields, key, held);
  const slots = new Slots([...fields].map(([key, held]) => [key, either(held)]));
  return [{ ...first, slots, filledBy: structs.find(({ filledBy }) => filledBy)?.filledBy }];
}

function fewerTexts(texts: Value[], most: number): Value[] {
  if (texts.length <= most) return texts;
  const namesChange = (text: Value): boolean =>
    NAMES_CHANGE.test(String(is(text, "foreign") ? text.sketch : text).slice(0, 200));
  return [...new Set([...texts.slice(0, 1), ...texts.filter(namesChange), ...texts])].slice(0, most).concat(foreign());
}
