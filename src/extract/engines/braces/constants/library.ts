import { oneOf } from "../../../text/patterns.ts";
import { replaceText, withoutIndent } from "../../machine/formats.ts";
import type { CallExpression } from "../../machine/syntax.ts";
import { derived, foreign, is } from "../../machine/values.ts";
import { applyCase } from "../casing.ts";
import type { ConstantEvaluator } from "./evaluator.ts";
import {
  type CallArgument,
  type CompositeValue,
  type ConstantValue,
  composite,
  DERIVED_SCHEMA,
  fieldOf,
  isComposite,
  isUnknown,
  LAMBDA,
  LIST,
  lazy,
} from "./values.ts";

export interface Invocation {
  receiver?: ConstantValue;
  name: string;
  given: CallArgument[];
}

const WRAPPER_TYPE = /^(?:A?rc|Rc|Box|Cow|String|StringBuilder|JsonPrimitive|Lazy\w*|Mutex|RwLock)$/i;
const LIST_TYPE = /^(?:\w*List|\w*Set|Vec|J(?:son)?Array)$/i;
const MAP_TYPE = /^(?:\w*Map|\w*Dictionary|J(?:son)?Object|ObjectNode)$/i;
const GIVES_ARGUMENT = oneOf(
  "Some Ok Borrowed Owned Object String lazy json! object! indoc! formatdoc! object from from_value from_str get_or_init",
  "[pP]arse\\w* Deserialize SerializeTo\\w+ readTree readValue valueToTree valueOf just stream FromResult",
  "unmodifiable\\w+ copyOf requireNonNull",
);
const GIVES_RECEIVER = oneOf(
  "to_(?:string|owned|vec) into into_iter into_owned clone cloned copied unwrap\\w* expect as_\\w+ iter collect",
  "build Build Clone stream filter Where sorted\\w* to(?:String|List|Array|Set|Map) To(?:String|List|Array)",
  "as[A-Z]\\w+ RootElement getAsJsonObject also",
);
const MAKES_LIST = /^(?:vec!|(?:mutableL|l)istOf\w*|arrayOf|setOf|asList|singletonList|emptyList|createArrayNode)$/;
const MAKES_MAP = /^(?:(?:mutableM|linkedM|hashM|m)apOf|emptyMap|ofEntries|createObjectNode)$/;
const DERIVES_SCHEMA = /^serializer$|schema_?(?:for|of|from)|generate\w*schema|^(?:as|to)\w*Schema$/i;
const DECLARES_PARAMETER =
  /prop(?:erty)?$|param(?:eter)?$|arg(?:ument)?$|^(?:add|required|optional)?(?:string|int(?:eger)?|bool(?:ean)?|number|enum|array)$/i;
const PLACEHOLDER = /\{\d*\}|%[sd]/g;

export function constructLibrary(type: string, given: CallArgument[]): ConstantValue {
  const [first] = given;
  if (WRAPPER_TYPE.test(type)) return first ? resultOf(first.value()) : "";
  const args = given.filter(({ name }) => name !== "<>");
  if (!LIST_TYPE.test(type) && !MAP_TYPE.test(type)) return composite(type, args);
  const copied = args.length === 1 && first?.name === undefined ? first?.value() : undefined;
  if (isComposite(copied) && copied.type === (LIST_TYPE.test(type) ? LIST : "")) return copied;
  return LIST_TYPE.test(type) ? composite(LIST, args) : withPairs(composite("", args));
}

/** What the standard libraries and the JSON libraries make of a call, as far as a name or a schema can depend on it. */
export function callLibrary(evaluator: ConstantEvaluator, invocation: Invocation, site: CallExpression): ConstantValue {
  const { receiver, name } = invocation;
  const given = invocation.given.filter((each) => each.name !== "<>");
  const first = (): ConstantValue => resultOf(given[0]?.value() ?? foreign(name));
  if (name === LAMBDA) return composite(LAMBDA, given);
  if (name === "%each") return itemOf(evaluator, first(), site);
  if (typeof receiver === "string") return callOnText(evaluator, receiver, name, given);
  if (isComposite(receiver)) return GIVES_RECEIVER.test(name) ? receiver : applyChange(receiver, name, given);
  const owner = isUnknown(receiver) ? receiver.name : "";

  if (/^[fF]ormat$/.test(name)) return format(evaluator, first(), given.slice(1));
  if (name === "concat!") return format(evaluator, "{}".repeat(given.length), given);
  if (name === "of" && owner === "Map") return composite("", asEntries(given));
  if (MAKES_MAP.test(name)) return withPairs(composite("", given));
  if (MAKES_LIST.test(name) || name === "entry" || (name === "of" && /List|Set|Stream/.test(owner)))
    return composite(LIST, given);
  if (/^buildJson|^buildMap$/.test(name) || (GIVES_ARGUMENT.test(name) && given.length > 0)) return first();
  if (receiver !== undefined && GIVES_RECEIVER.test(name)) return receiver;
  return isUnknown(receiver) ? derived(receiver, name) : foreign(name);
}

/** The schema that a call derives from a type, whether the function is a library's or the program's own. */
export function derivedSchema({ receiver, name, given }: Invocation): CompositeValue | undefined {
  const isDerived = (value: ConstantValue | undefined): value is CompositeValue =>
    isComposite(value) && value.type === DERIVED_SCHEMA;
  if (isDerived(receiver)) return receiver;
  if (!DERIVES_SCHEMA.test(name)) return undefined;
  const subject = given[0] ? given[0].value() : receiver;
  if (isDerived(subject)) return subject;
  const type = given.find((each) => each.name === "<>")?.value() ?? typeIn(subject);
  return type ? composite(DERIVED_SCHEMA, [{ value: () => type }]) : undefined;
}

/** A method that adds to a collection or sets a property. It gives a changed copy, so the original stays whole. */
export function applyChange(target: ConstantValue, name: string, given: CallArgument[]): ConstantValue {
  if (!isComposite(target)) return target;
  const [first, second] = given;
  if (!first) return derived(foreign(target.type), name);
  if (target.type === LIST) {
    if (/^(?:add|push)$/i.test(name)) return { ...target, items: [...target.items, first.value] };
    const more = /^(?:addAll|AddRange|extend|chain)$/.test(name) ? first.value() : undefined;
    if (more !== undefined)
      return { ...target, items: [...target.items, ...(isComposite(more) ? more.items : [() => more])] };
    return /^(?:sort|retain|remove)/i.test(name) ? target : foreign(name);
  }
  if (second && target.type !== "" && DECLARES_PARAMETER.test(name)) return withParameter(target, given);
  const key = second && target.type === "" ? first.value() : undefined;
  const entry =
    typeof key === "string" && second
      ? { key, value: second.value }
      : { key: name, value: (given.at(-1) ?? first).value };
  return { ...target, fields: new Map([...target.fields, [entry.key, entry.value]]) };
}

/** Hand-written schema builders agree on little: the name comes first, a description last, and choices are a list. */
function withParameter(builder: CompositeValue, [name, ...rest]: CallArgument[]): CompositeValue {
  const properties = lazy(() => {
    const earlier = fieldOf(builder, "properties")?.();
    const values = rest.map(({ value }) => value());
    const schema = composite("", [
      { name: "description", value: () => values.findLast((value) => typeof value === "string") ?? null },
      { name: "enum", value: () => values.find((value) => isComposite(value) && value.type === LIST) ?? null },
    ]);
    return applyChange(isComposite(earlier) ? earlier : composite(""), "put", [
      name ?? { value: foreign },
      { value: () => schema },
    ]);
  });
  return { ...builder, fields: new Map([...builder.fields, ["properties", properties]]) };
}

/** The type that `T`, `T.class` or `T::class` names. */
function typeIn(value: ConstantValue | undefined): string | undefined {
  if (!isUnknown(value)) return undefined;
  return value.name === "class" && is(value.of, "foreign") ? value.of.name : value.name;
}

function resultOf(value: ConstantValue): ConstantValue {
  return isComposite(value) && value.type === LAMBDA ? (value.items[0]?.() ?? foreign()) : value;
}

function itemOf(evaluator: ConstantEvaluator, collection: ConstantValue, key: unknown): ConstantValue {
  if (!isComposite(collection)) return derived(isUnknown(collection) ? collection : undefined, "[]");
  const entries = [...collection.fields].map(
    ([name, value]) =>
      () =>
        composite(LIST, [{ value: () => name }, { value }]),
  );
  return evaluator.choices.choose(key, collection.type === LIST ? collection.items : entries)?.() ?? foreign("[]");
}

function callOnText(evaluator: ConstantEvaluator, text: string, name: string, given: CallArgument[]): ConstantValue {
  if (/^(?:trim|strip|trimIndent|stripIndent)$/i.test(name)) return withoutIndent(text).trim();
  if (/^(?:to_?)?(?:ascii_)?lower_?(?:case|Invariant)?$/i.test(name)) return text.toLowerCase();
  if (/^(?:to_?)?(?:ascii_)?upper_?(?:case|Invariant)?$/i.test(name)) return text.toUpperCase();
  if (name === "trimMargin") return text.replace(/^[ \t]*\|/gm, "").trim();
  if (/snake_?case$/i.test(name)) return applyCase(text, "snake_case");
  if (name === "formatted") return format(evaluator, text, given);
  if (GIVES_RECEIVER.test(name)) return text;
  const [from, to] = /^replace$/i.test(name) ? given.map(({ value }) => value()) : [];
  if (typeof from === "string" && typeof to === "string") return replaceText(text, from, to);
  return { ...foreign(name), sketch: text };
}

function format(evaluator: ConstantEvaluator, pattern: ConstantValue, given: CallArgument[]): ConstantValue {
  if (typeof pattern !== "string") return foreign("format");
  const pieces = pattern.split(PLACEHOLDER);
  return evaluator.join(
    pieces.flatMap((piece, at) => (at < pieces.length - 1 ? [piece, given[at]?.value() ?? foreign()] : [piece])),
  );
}

/** Keys and values that are given by turns. */
function asEntries(given: CallArgument[]): CallArgument[] {
  return given.flatMap((key, at) =>
    at % 2 === 0 ? [{ name: String(key.value()), value: given[at + 1]?.value ?? foreign }] : [],
  );
}

/** Moves the items of a map that was given as pairs into its fields. */
function withPairs(map: CompositeValue): CompositeValue {
  for (const pair of map.items.splice(0).map((item) => item())) {
    const [key, value] = isComposite(pair) ? pair.items : [];
    if (key && value) map.fields.set(String(key()), value);
  }
  return map;
}
