import {
  type Argument,
  type CallExpression,
  type Expression,
  literal,
  named,
  type RecordExpression,
  tupleOf,
  UNKNOWN,
} from "../../machine/syntax.ts";
import { type Body, calleeName } from "./body.ts";
import { readBlock, readStatement } from "./read-statements.ts";
import { Cursor, splitAtCommas, type Token } from "./tokens.ts";

/** How many tokens stand before a key: a Rust attribute, or the `@` by which C# escapes a keyword. */
const MARK_LENGTHS = new Map<string | undefined, number>([
  ["#", 2],
  ["@", 1],
]);

export function readText(body: Body, { parts = [] }: Token): Expression {
  const [only] = parts;
  if (parts.length === 1 && typeof only === "string") return literal(only);
  return {
    kind: "template",
    parts: parts.map((part) => (typeof part === "string" ? literal(part) : readBlock(body, part))),
  };
}

/** Rust's `format!`, whose gaps take the next argument, a named one or a variable. */
export function readFormat(body: Body, [pattern, ...args]: Argument[]): Expression {
  if (pattern?.value.kind !== "literal") return UNKNOWN;
  const positional = args.filter(({ name }) => name === undefined);
  const parts = String(pattern.value.value)
    .split(/(?<!\{)\{(\w*)(?::[^{}]{0,12})?\}/)
    .map((piece, at) => {
      if (at % 2 === 0) return literal(piece.replaceAll("{{", "{").replaceAll("}}", "}"));
      const given = piece === "" ? positional.shift() : args.find(({ name }) => name === piece);
      return given?.value ?? body.refer(piece);
    });
  return { kind: "template", parts };
}

/** However a language spells it, making an instance is a record with a type. Positional arguments have no key. */
export function construction(body: Body, type: string, args: Argument[], at: Token): RecordExpression {
  const entries = args.map(({ name, value }) => ({ key: name === undefined ? undefined : literal(name), value }));
  return { kind: "record", type: named(type), entries, line: body.file.lineOf(at.start) };
}

/** Braces in the place of a value: a JSON object, the items of an array, or a block. */
export function readBraces(body: Body, group: Token): Expression {
  const [first, second] = group.children;
  const { functionWord } = body.file.grammar;
  const setsProperties = !functionWord && second?.text === "=" && group.children.every(({ text }) => text !== ";");
  if (!first || setsProperties || (first.kind === "text" && second?.text === ":"))
    return construction(body, "", readInitialiser(body, group.children), group);
  const isArray = !functionWord && group.children.every(({ text }) => text !== ";" && text !== "{");
  return isArray ? { kind: "list", items: readInitialiser(body, group.children) } : readBlock(body, group.children);
}

/** The entries of `{ a: 1 }`, `{ "a": 1 }`, `{ A = 1 }`, `{ ["a"] = 1 }`, `{ { "a", 1 } }` or `{ a, b }`. */
export function readInitialiser(body: Body, tokens: readonly Token[]): Argument[] {
  // An anonymous class holds code, not entries.
  if (tokens.some(({ text }) => /^(?:@|public|;)$/.test(text))) return [{ name: "", value: readBlock(body, tokens) }];
  return splitAtCommas(tokens.filter(({ kind }) => kind !== "doc")).map((written) => {
    const part = written.slice(MARK_LENGTHS.get(written[0]?.text) ?? 0);
    const [first, second] = part;
    const key = first?.text === "[" ? first.children[0] : first;
    const name = key?.kind === "word" ? key.text : key?.parts?.join("");
    if (name !== undefined && (second?.text === ":" || second?.text === "="))
      return { name, value: readBlock(body, part.slice(2)) };
    if (first?.text === "{" && !second)
      return { value: tupleOf(splitAtCommas(first.children).map((each) => readBlock(body, each))) };
    const isShorthand = body.file.grammar.hasStructLiterals && first?.kind === "word" && !second;
    if (first?.text === "..") return { name: "..", value: readBlock(body, part) };
    return { name: isShorthand ? name : undefined, value: readBlock(body, part) };
  });
}

/** A block of kotlinx.serialization's builders, as the object or array that its `put` and `add` calls make. */
export function readJsonBuilder(body: Body, block: Token, builder: string): Expression {
  const calls: CallExpression[] = [];
  body.inScope(() => {
    for (const cursor = new Cursor(block.children); !cursor.isDone; ) {
      const from = cursor.at;
      const statement = readStatement(body, cursor);
      if (statement.kind === "call" && /^(?:put|add)/.test(calleeName(statement))) calls.push(statement);
      if (cursor.at === from) cursor.take();
    }
  });
  if (builder.endsWith("Array")) return { kind: "list", items: calls.flatMap(({ args }) => args.slice(-1)) };
  const entries = calls.flatMap(({ args: [key, value] }) =>
    key && value ? [{ key: key.value, value: value.value }] : [],
  );
  const record: RecordExpression = { kind: "record", entries, line: body.file.lineOf(block.start) };
  body.uses.push({ expression: record, whole: record });
  return record;
}

/** Tells `Type { field: value }` from `if x == Type { … }` and from the pattern `Type { field, .. }`. */
export function holdsFields(tokens: readonly Token[]): boolean {
  const [first, second] = tokens;
  if (tokens.at(-1)?.text === "..") return false;
  return (
    !first ||
    first.text === ".." ||
    first.text === "#" ||
    (first.kind === "word" && (!second || /^[:,]$/.test(second.text)))
  );
}
