import { evaluate } from "../../../engines/machine/evaluate.ts";
import { invokeBlind } from "../../../engines/machine/invoke.ts";
import { memberOf } from "../../../engines/machine/members.ts";
import type { Scope } from "../../../engines/machine/scope.ts";
import type { Expression } from "../../../engines/machine/syntax.ts";
import {
  derived,
  either,
  foreign,
  is,
  lineageOf,
  mapOptions,
  optionsOf,
  type Value,
} from "../../../engines/machine/values.ts";
import { isLost } from "../../common/handlers/external-call.ts";
import { sourceOf } from "../module-facts.ts";
import type { Runtime } from "../runtime.ts";
import { QUIET_LIBRARIES } from "./harmless.ts";

const MOST_GUESSES = 3;
const HOLDERS = /^(?:contextvars|cachetools|queue|weakref|threading|concurrent|(?:fast)?mcp)$/;

/** What a value that is only set once the server runs must be, going by its annotation or by what is assigned to it elsewhere. */
export class Declared {
  private readonly guesses = new Map<string, Value[]>();
  private readonly runtime: Runtime;

  constructor(runtime: Runtime) {
    this.runtime = runtime;
  }

  typed(value: Value, type: Expression | undefined, scope: Scope): Value {
    if (!type || !optionsOf(value).some(isLost)) return value;
    const instances = this.instancesOf(evaluate(this.runtime.machine, type, scope), scope);
    return instances.length > 0 ? mapOptions(value, (option) => (isLost(option) ? either(instances) : option)) : value;
  }

  member(object: Value, name: string, found: Value): Value {
    if (isOwnState(object)) return this.ofField(name)[0] ?? derived(foreign("context"), name);
    if (found !== null && !(is(found, "foreign") && isLost(found) && found.of === object)) return found;
    const owners = is(object, "module") ? [object] : lineageOf(is(object, "struct") ? object.type : object);
    const scopes = owners.flatMap((owner) => (is(owner, "type") || is(owner, "module") ? [owner.scope] : []));
    const guesses = scopes.flatMap((scope) => this.assigned(name, scope));
    return guesses.length > 0 ? either([...guesses, null]) : found;
  }

  /** What a file assigns to a variable or an attribute of this name, or declares it to be. */
  assigned(name: string, scope: Scope): Value[] {
    const key = `${scope.file} ${name}`;
    const known = this.guesses.get(key);
    if (known || !/^\w+$/.test(name)) return known ?? [];
    this.guesses.set(key, []);
    const { machine, tree } = this.runtime;
    const source = sourceOf(tree, scope.file) ?? "";
    machine.spendOnMemory(source.length >> 8);
    const pattern = `^[ \\t]*(?:\\w+\\.)?${name} ?(?:: ?(?:Optional\\[)?["']?([\\w.]+)|= ?(?:await )?([\\w.]+)\\()`;
    const written = new Set(Array.from(source.matchAll(new RegExp(pattern, "gm")), ([, type, maker]) => type ?? maker));
    const module = scope.owner("__file__") ?? scope;
    const guesses = [...written].slice(0, MOST_GUESSES).flatMap((dotted) => this.instancesOf(dotted ?? null, module));
    this.guesses.set(key, guesses);
    return guesses;
  }

  /** An attribute of the program's own context is the field of that name in its class for one. */
  private ofField(name: string): Value[] {
    const { machine, classes } = this.runtime;
    return classes
      .leaves()
      .filter((type) => /Context|State|Ctx/.test(type.name))
      .flatMap(({ definition, scope }) =>
        definition.fields.flatMap((field) =>
          field.name === name && field.type ? this.instancesOf(evaluate(machine, field.type, scope), scope) : [],
        ),
      );
  }

  private instancesOf(types: Value, scope: Scope, depth = 0): Value[] {
    const { machine, classes } = this.runtime;
    return optionsOf(types).flatMap((type): Value[] => {
      if (depth > MOST_GUESSES) return [];
      if (typeof type === "string") return this.instancesOf(this.named(type, scope), scope, depth + 1);
      if (is(type, "foreign") && /^(?:Optional|Union|Annotated)$/.test(type.name))
        return (type.typeArguments ?? []).flatMap((inner) => this.instancesOf(inner, scope, depth + 1));
      if (is(type, "foreign"))
        return type.origin.startsWith("%") || QUIET_LIBRARIES.test(type.origin) ? [] : [derived(type, type.name)];
      const made: Value[] = [];
      machine.detached(() => {
        if (is(type, "closure")) made.push(...optionsOf(invokeBlind(machine, type)).filter((each) => !isLost(each)));
        if (is(type, "type")) made.push(...classes.implementations(type).map((each) => classes.instanceOf(each)));
      });
      return made;
    });
  }

  private named(dotted: string, scope: Scope): Value {
    const [first = "", ...rest] = dotted.split(".");
    const root = scope.lookup(first);
    if (root === undefined || typeof root === "string") return null;
    return rest.reduce<Value>((object, name) => memberOf(this.runtime.machine, object, name), root);
  }
}

/** What a program keeps in the SDK's context, a context variable, a cache or a queue is its own. */
function isOwnState(object: Value): boolean {
  if (!is(object, "foreign")) return false;
  const isTakenOut =
    object.name === "[]" ||
    (object.call !== undefined && /^(?:get(?:_state|_nowait)?|pop|local|result)$/.test(object.name));
  return (
    (!object.isInput && /^(?:lifespan_context|state)$/.test(object.name)) || (isTakenOut && HOLDERS.test(object.origin))
  );
}
