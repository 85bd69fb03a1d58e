import { withWrongEscapesFreed } from "../../../effects/quoting.ts";
import { type Field, namesRecipients } from "../../../effects/requests.ts";
import { type Hole, hasFreeInput, hasInput, type Text } from "../../../effects/text.ts";
import { itemsOf, readSlot } from "../../../engines/javascript/evaluate/members.ts";
import {
  Choice,
  Closure,
  Computed,
  isPrimitive,
  Joined,
  List,
  ObjectValue,
  presentOptions,
  Unknown,
  type Value,
} from "../../../engines/javascript/evaluate/values.ts";
import { topOf } from "./input.ts";
import type { Run } from "./run.ts";
import { inputsIn, type Reader, replacementsIn } from "./sources.ts";

const MOST_VERSIONS = 6;
const MOST_PARTS = 80;
const DEEPEST_TEXT = 120;
const MOST_FIELDS = 150;
/** These leave a text as it is, near enough. */
const KEEPS_TEXT =
  /^(?:trim(?:Start|End)?|toString|href|normalize|valueOf|to(?:Upper|Lower)Case|encodeURI|replace(?:All)?)$/;

/** Each form that a value may have as a string. There is at least one. */
export function textsOf(run: Run, value: Value, reader: Reader = "other"): Text[] {
  const known = new Map<Value, Text[]>();
  const visit = (next: Value, depth: number): Text[] => {
    if (isPrimitive(next)) return [next === undefined || next === null ? [] : [String(next)]];
    const texts = known.get(next) ?? (depth < DEEPEST_TEXT ? convert(next, depth + 1) : [holesOf(run, next, reader)]);
    known.set(next, texts);
    run.evaluation.spend(texts.length);
    return texts;
  };
  const convert = (next: Value, depth: number): Text[] => {
    if (next instanceof Choice) return fewest(presentOptions(next).flatMap((option) => visit(option, depth)));
    if (next instanceof ObjectValue && next.slots?.has("href")) return visit(readSlot(next.slots.get("href")), depth);
    if (next instanceof Unknown && run.inputs.checked.has(next)) return [holesOf(run, next, reader)];
    if (next instanceof Joined) {
      const added = run.added.get(next)?.flatMap(([, item]) => ["?", item]) ?? [];
      return [...next.parts, ...added].reduce<Text[]>((start, part) => combine(start, visit(part, depth)), [[]]);
    }
    const holes = holesOf(run, next, reader);
    if (!(next instanceof Unknown && next.parent && KEEPS_TEXT.test(next.name ?? ""))) return [holes];
    if (hasInput(holes) && !hasFreeInput(holes) && !(next.parent instanceof Joined))
      return [withSigns(run, next, holes, reader)];
    const inserted = next.args?.[1] === undefined ? [] : holesOf(run, next.args[1], reader);
    const texts = visit(next.parent, depth).map((text) =>
      hasFreeInput(holes) ? text : text.map((part) => constrained(part, holes)),
    );
    return hasInput(inserted) ? combine(texts, [inserted]) : texts;
  };
  const texts = visit(value, 0).map((text) => withWrongEscapesFreed(text, reader === "shell"));
  return texts.length > 0 ? texts : [[]];
}

/** The one form that says the most about the input. */
export function textOf(run: Run, value: Value, reader?: Reader): Text {
  return fewest(textsOf(run, value, reader))[0] ?? [];
}

/** Each list of words that a list of arguments may be. */
export function wordListsOf(run: Run, list: Value, reader?: Reader): Text[][] {
  const lists = presentOptions(list).flatMap((option) => {
    const words = itemsOf(run.evaluation, option).items.map((item) => textsOf(run, item, reader));
    const count = Math.max(1, ...words.map((versions) => versions.length));
    return Array.from({ length: count }, (_, turn) => words.map((versions) => versions[turn % versions.length] ?? []));
  });
  return lists.length > 0 ? lists.slice(0, MOST_VERSIONS * 2) : [[]];
}

/** The strings in a body, a query or a set of options, each under its key. */
export function fieldsOf(run: Run, values: readonly Value[]): Field[] {
  const fields: Field[] = values.map((value) => ({ text: holesOf(run, value, "other") }));
  const pending: [string | undefined, Value][] = values.map((value) => [undefined, value]);
  const seen = new Set<Value>();
  for (const [key, value] of pending) {
    const keyed = (inner: Value): string | undefined =>
      typeof inner === "string" && !namesRecipients(key ?? "") ? inner : key;
    if (typeof value === "string" || value instanceof Joined)
      fields.push(...textsOf(run, value).map((text) => ({ key, text })));
    if (isPrimitive(value) || seen.has(value) || pending.length > MOST_FIELDS) continue;
    seen.add(value);
    for (const [inner, part] of childrenOf(run, value)) pending.push([keyed(inner), part]);
  }
  run.evaluation.spend(pending.length);
  return fields;
}

function childrenOf(run: Run, value: Value): [key: Value, value: Value][] {
  const unkeyed = (values: readonly Value[]): [Value, Value][] => values.map((item) => [undefined, item]);
  if (value instanceof Choice) return unkeyed(value.options);
  if (value instanceof List) return unkeyed(value.items);
  if (value instanceof Unknown) {
    const inner = value instanceof Joined ? leavesOf(value) : [value.parent, ...(value.args ?? [])];
    return [...(run.added.get(value) ?? []), ...unkeyed(run.answers.has(value) ? [] : inner)];
  }
  if (!(value instanceof ObjectValue) || value instanceof Closure) return [];
  return [...(value.slots ?? [])].flatMap(([key, slot]) => (slot instanceof Computed ? [] : [[key, slot]]));
}

/** The parts of a string that are neither fixed nor themselves put together. */
function leavesOf(text: Joined): Value[] {
  const seen = new Set<Value>([text]);
  for (const next of seen) {
    const parts = next instanceof Joined ? next.parts : next instanceof Choice ? next.options : [];
    if (seen.size < MOST_FIELDS) for (const part of parts) seen.add(part);
  }
  return [...seen].filter((part) => !(isPrimitive(part) || part instanceof Joined || part instanceof Choice));
}

/** A value that is not text, as what it is made from. */
export function holesOf(run: Run, value: Value, reader: Reader): Hole[] {
  const inputs = [...inputsIn(run, value, reader)];
  if (inputs.length === 0) return [{ name: value instanceof Unknown ? nameOf(value) : undefined }];
  return [true, false].flatMap((isFree) => {
    const paths = inputs.filter(([, free]) => free === isFree).map(([path]) => topOf(path));
    const onlyQuoted =
      !isFree && paths.length > 0 && reader === "shell" && [...inputsIn(run, value, "script").values()].includes(true);
    return paths.length > 0 ? [{ inputs: paths.filter((name) => name !== ""), constrained: !isFree, onlyQuoted }] : [];
  });
}

/** Says by which signs input was escaped, if nothing else constrains it. Whether they are the right ones depends on where it stands. */
function withSigns(run: Run, value: Unknown, holes: Hole[], reader: Reader): Hole[] {
  const { signs, original } = replacementsIn(value);
  const isOnlyEscaped = signs !== "" && hasFreeInput(holesOf(run, original, reader));
  return isOnlyEscaped ? holes.map((hole) => ({ ...hole, escapedSigns: signs })) : holes;
}

function nameOf({ origin, name, parent }: Unknown): string {
  return [origin, parent?.name, name].join(" ");
}

function constrained(part: string | Hole, whole: Hole[]): string | Hole {
  if (typeof part === "string" || !part.inputs) return part;
  return {
    ...part,
    constrained: true,
    escapedSigns: undefined,
    onlyQuoted: (!part.constrained || part.onlyQuoted) && whole.some(({ onlyQuoted }) => onlyQuoted),
  };
}

/** Every pairing while there are few, and otherwise enough of them that each side's versions all appear. */
function combine(starts: Text[], ends: Text[]): Text[] {
  if (ends.length === 0) return starts;
  const pairs =
    starts.length * ends.length <= MOST_VERSIONS
      ? starts.flatMap((start) => ends.map((end) => [...start, ...end]))
      : Array.from({ length: Math.max(starts.length, ends.length) }, (_, turn) => [
          ...(starts[turn % starts.length] ?? []),
          ...(ends[turn % ends.length] ?? []),
        ]);
  return pairs.map(shortened);
}

/** The end of a long text is dropped, but not the input in it. */
function shortened(text: Text): Text {
  if (text.length <= MOST_PARTS) return text;
  const rest = text.slice(MOST_PARTS / 2).filter((part) => hasInput([part]));
  const kept = [...rest.filter((part) => hasFreeInput([part])), ...rest].slice(0, MOST_PARTS / 4);
  // The quotes around what is kept are gone, so nothing can be told from where it stands.
  const unplaced = kept.map((part) => (typeof part === "string" ? part : { ...part, escapedSigns: undefined }));
  return [...text.slice(0, MOST_PARTS / 2), {}, ...unplaced];
}

function fewest(texts: Text[]): Text[] {
  const rank = (text: Text): number => Number(hasFreeInput(text)) + Number(hasInput(text));
  return texts.sort((one, other) => rank(other) - rank(one)).slice(0, MOST_VERSIONS);
}
