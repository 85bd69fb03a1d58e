/**
 * The compact form that each language lowers to, so that a parser's tree can be dropped as soon as it is read.
 * It keeps only what can decide a tool's name or schema.
 */
export type Scalar = string | number | boolean | null;

export type Expression =
  | { kind: "literal"; value: Scalar }
  | { kind: "name"; name: string }
  | { kind: "member"; object: Expression; name: string }
  | { kind: "index"; object: Expression; index: Expression }
  | CallExpression
  | { kind: "list"; items: Argument[]; isTuple?: boolean }
  | RecordExpression
  | { kind: "template"; parts: Expression[] }
  | { kind: "binary"; operator: string; left: Expression; right: Expression }
  | { kind: "not"; operand: Expression }
  | { kind: "choice"; test: Expression; consequent: Expression; alternate: Expression }
  | { kind: "function"; definition: FunctionDefinition }
  | TypeExpression
  /** A comprehension: the list of all that its statements yield. */
  | { kind: "collect"; body: Statement[] }
  | { kind: "bind"; name: string; value: Expression; isOuter?: boolean }
  | { kind: "unknown" };

export interface CallExpression {
  kind: "call";
  callee: Expression;
  args: Argument[];
  /** The line of the opening bracket. */
  line: number;
}

export interface Argument {
  value: Expression;
  name?: string;
  spread?: "items" | "entries";
}

/** A dictionary or a composite literal. An entry without a key is spread into the first, positional in the second. */
export interface RecordExpression {
  kind: "record";
  type?: Expression;
  entries: { key?: Expression; value: Expression }[];
  line: number;
}

export interface TypeExpression {
  kind: "type";
  form: "struct" | "list" | "map" | "interface" | "pointer" | "other";
  name?: string;
  bases?: Argument[];
  element?: Expression;
  fields: Field[];
  body?: Statement[];
}

/** A parameter of a function, or a declared field of a type. */
export interface Field {
  name: string;
  type?: Expression;
  initial?: Expression;
  rest?: "items" | "entries";
  tag?: string;
  isEmbedded?: boolean;
}

export interface Span {
  line: number;
  endLine: number;
}

export interface FunctionDefinition extends Span {
  name: string;
  parameters: Field[];
  /** The declared type of what it returns. */
  result?: Expression;
  typeParameters?: string[];
  isAsync?: boolean;
  /** Most bodies are never needed, so a language may put off parsing them. */
  body(): Statement[];
  /** The length of a body that was put off. */
  unparsedSize?: number;
}

export type Action =
  | { kind: "evaluate"; value: Expression }
  | { kind: "assign"; target: Expression; value: Expression; declares: boolean }
  | { kind: "return"; value: Expression }
  | { kind: "yield"; item: Argument }
  | { kind: "jump"; flow: "raise" | "continue" | "break"; value?: Expression }
  | { kind: "if"; test: Expression; consequent: Statement[]; alternate: Statement[] }
  | { kind: "for"; target: Expression; items: Expression; body: Statement[] }
  /** `afterwards` runs however the body ends. */
  | { kind: "block"; body: Statement[]; afterwards?: Statement[] };

export type Statement = Action & Span;

export const UNKNOWN: Expression = { kind: "unknown" };

export function literal(value: Scalar): Expression {
  return { kind: "literal", value };
}

export function named(name: string): Expression {
  return { kind: "name", name };
}

export function tupleOf(values: Expression[]): Expression {
  return { kind: "list", items: values.map((value) => ({ value })), isTuple: true };
}

/** A call to something that the language's reader provides. No source can spell a name that starts with `%`. */
export function intrinsic(name: string, values: Expression[], line = 0): Expression {
  return { kind: "call", callee: named(`%${name}`), args: values.map((value) => ({ value })), line };
}

/** `a.b.c` for a chain of names, else undefined. */
export function dottedName(expression: Expression): string | undefined {
  if (expression.kind === "name") return expression.name;
  if (expression.kind !== "member") return undefined;
  const owner = dottedName(expression.object);
  return owner && `${owner}.${expression.name}`;
}

/** Made apart from any lowering, since a closure would keep that function's syntax nodes alive. */
export function constantly(body: Statement[]): () => Statement[] {
  return () => body;
}

/** A chain of conditions. A side with no test is the last resort. */
export function branches(sides: [Expression | undefined, Statement[]][], span: Span): Statement[] {
  return sides.reduceRight<Statement[]>((alternate, [test, consequent], position) => {
    const line = position === 0 ? span.line : (sides[position - 1]?.[1].at(-1)?.endLine ?? span.line) + 1;
    return test ? [{ kind: "if", test, consequent, alternate, line, endLine: span.endLine }] : consequent;
  }, []);
}
