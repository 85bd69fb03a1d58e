import { evaluate } from "../../engines/machine/evaluate.ts";
import type { Machine } from "../../engines/machine/machine.ts";
import { type Scope, struct } from "../../engines/machine/scope.ts";
import type { Expression, Field, RecordExpression } from "../../engines/machine/syntax.ts";
import {
  type Closure,
  configurable,
  derived,
  either,
  type Foreign,
  foreign,
  is,
  isScalar,
  list,
  optionsOf,
  plain,
  type Struct,
  type Type,
  type Value,
} from "../../engines/machine/values.ts";
import { append } from "../../text/groups.ts";
import type { Packages } from "./packages.ts";

const ZEROES = new Map<string, Value>([
  ["string", ""],
  ["bool", false],
]);
const FORMS = new Map([
  ["list", "list"],
  ["struct", "map"],
]);
const DEEPEST_EMBEDDING = 4;
const MOST_RECEIVERS = 600;

/** Go's types, as far as a tool's definition can depend on them. */
export class Types {
  private readonly instances = new Map<Type, Struct[]>();
  private readonly machine: Machine;
  private readonly packages: Packages;
  private readonly onBuilt: (value: Struct, scope: Scope) => void;

  constructor(machine: Machine, packages: Packages, onBuilt: (value: Struct, scope: Scope) => void) {
    this.machine = machine;
    this.packages = packages;
    this.onBuilt = onBuilt;
  }

  /** Builds a composite literal. An inner one may leave its type to the outer. */
  compose(expression: RecordExpression, scope: Scope, implied?: Value): Value {
    const type = this.pointee(implied ?? (expression.type && evaluate(this.machine, expression.type, scope)));
    const shape = this.underlying(type);
    const form = is(shape, "type") ? shape.definition.form : undefined;
    this.machine.spendOnMemory();
    const at = this.machine.visit(scope.file, expression.line);
    const inner = (part: Expression): Value => {
      const isElided = part.kind === "record" && part.type?.kind === "name" && part.type.name === "%element";
      return isElided
        ? this.compose(part, scope, this.elementOf(shape) ?? foreign())
        : evaluate(this.machine, part, scope);
    };
    const { entries } = expression;
    const isKeyed = entries.some(({ key }) => key);
    if ((form === "list" && !isKeyed) || (form !== "struct" && entries.length > 0 && !isKeyed))
      return list(entries.map(({ value }) => inner(value)));
    if (form === "map" || form === "list") {
      const pairs = entries.map(({ key, value }): [Value, Value] => [
        key ? plain(inner(key)) : foreign(),
        inner(value),
      ]);
      return this.note(struct(pairs, undefined, at), scope);
    }
    const fields = this.fieldsOf(type);
    const fieldName = (key: Expression): Value => (key.kind === "name" ? key.name : inner(key));
    const slots = entries.map(({ key, value }, position): [Value, Value] => [
      key ? fieldName(key) : (fields[position]?.name ?? position),
      inner(value),
    ]);
    return this.note(struct(slots, is(type, "type") || is(type, "foreign") ? type : undefined, at), scope);
  }

  zero(type: Value | undefined, scope: Scope): Value {
    const shape = this.underlying(type);
    if (is(shape, "native")) return ZEROES.get(shape.name) ?? foreign();
    if (is(shape, "foreign"))
      return /^(?:Builder|Buffer)$/.test(shape.name) ? struct([["%text", ""]], shape) : struct([], shape);
    if (!is(shape, "type") || !is(type, "type")) return foreign();
    const { form } = shape.definition;
    if (form === "struct") return this.note(struct([], type), scope);
    if (form === "list") return list([]);
    return form === "map" ? struct() : null;
  }

  member(object: Struct, name: string, depth = 0): Value | undefined {
    const { type, slots, filledBy } = object;
    if (slots.has(name)) return slots.get(name);
    if (!is(type, "type")) return type ? undefined : decodedMember(object, name);
    const method = this.packages.method(type, name);
    if (method) return { ...method, bound: [object] };
    const fields = this.fieldsOf(type);
    const field = fields.find((candidate) => candidate.name === name);
    if (field) {
      const fieldType = this.typeOf(field, type);
      const value = filledBy
        ? (this.filled(fieldType, filledBy) ?? derived(filledBy, name))
        : this.zero(fieldType, type.scope);
      // A field that a configuration file or the environment can set.
      slots.set(
        name,
        isScalar(value) && /\b(?:toml|yaml|env\w*|mapstructure|koanf|long|help):/.test(field.tag ?? "")
          ? configurable(value)
          : value,
      );
      return slots.get(name);
    }
    const parts =
      depth < DEEPEST_EMBEDDING
        ? fields.filter(({ isEmbedded }) => isEmbedded).flatMap((part) => optionsOf(this.member(object, part.name)))
        : [];
    const promoted = parts
      .map((part) => (is(part, "struct") ? this.member(part, name, depth + 1) : undefined))
      .find((value) => value !== undefined);
    const outside = parts.find((part) => is(part, "foreign"));
    return promoted !== undefined ? promoted : outside && derived(outside, name);
  }

  /** A text, list or function does not remember its named type, so its method is found by name. */
  looseMethod(object: Value, name: string): Value | undefined {
    const wanted = FORMS.get(isScalar(object) ? "" : object.kind) ?? "other";
    const methods = this.packages.methodsNamed(name).filter((declaration) => {
      const shape = this.underlying(this.packages.receiverOf(declaration));
      return (is(shape, "type") ? shape.definition.form : "other") === wanted;
    });
    const closures = methods
      .slice(0, 3)
      .map((method) => this.packages.valueOf(method))
      .filter((method) => is(method, "closure"));
    return closures.length > 0 ? either(closures.map((method) => ({ ...method, bound: [object] }))) : undefined;
  }

  receivers(closure: Closure): Value[] | undefined {
    const {
      name,
      parameters: [first],
    } = closure.definition;
    const type = first?.type && this.pointee(evaluate(this.machine, first.type, closure.scope));
    if (!is(type, "type") || this.packages.method(type, name)?.definition !== closure.definition) return undefined;
    return this.instances.get(type)?.slice(0, MOST_RECEIVERS) ?? [this.filled(type, foreign()) ?? foreign()];
  }

  /** What a parameter of this type could be, going by the values of it that have been built. */
  candidates({ type: written, name }: Field, scope: Scope): Value | undefined {
    return this.likeliest(written && this.pointee(evaluate(this.machine, written, scope)), name);
  }

  likeliest(type: Value | undefined, name: string): Value | undefined {
    const known = is(type, "type") ? this.instances.get(type) : undefined;
    return known?.length === 1 ? known[0] : this.filled(type, foreign(name));
  }

  fieldsOf(type: Value | undefined): Field[] {
    const shape = this.underlying(type);
    return is(shape, "type") && shape.definition.form === "struct" ? shape.definition.fields : [];
  }

  typeOf({ type }: Field, owner: Value | undefined): Value | undefined {
    const shape = this.underlying(owner);
    return type && is(shape, "type") ? evaluate(this.machine, type, shape.scope) : undefined;
  }

  elementOf(type: Value | undefined): Value | undefined {
    return is(type, "type") && type.definition.element
      ? evaluate(this.machine, type.definition.element, type.scope)
      : undefined;
  }

  pointee(type: Value | undefined): Value | undefined {
    return is(type, "type") && type.definition.form === "pointer" ? this.elementOf(type) : type;
  }

  underlying(type: Value | undefined): Value | undefined {
    let shape = optionsOf(type)[0];
    for (
      let step = 0;
      step < 8 && is(shape, "type") && shape.definition.form === "other" && shape.definition.element;
      step++
    ) {
      shape = this.elementOf(shape);
    }
    return shape;
  }

  /** A struct of the type whose fields are all unknown. */
  filled(written: Value | undefined, filledBy: Foreign): Struct | undefined {
    const type = this.pointee(written);
    const shape = this.underlying(type);
    return is(type, "type") && is(shape, "type") && shape.definition.form === "struct"
      ? { ...struct([], type), filledBy }
      : undefined;
  }

  private note(value: Struct, scope: Scope): Struct {
    if (is(value.type, "type") && value.at) append(this.instances, value.type, value);
    this.onBuilt(value, scope);
    return value;
  }
}

/** Decoded data keeps the keys of its file, which a field's name matches loosely. */
function decodedMember({ slots }: Struct, name: string): Value | undefined {
  const wanted = name.toLowerCase();
  return [...slots].find(([key]) => typeof key === "string" && key.replace(/[-_]/g, "").toLowerCase() === wanted)?.[1];
}
