import type { Machine } from "../../../engines/machine/machine.ts";
import type { Scope } from "../../../engines/machine/scope.ts";
import type { Expression } from "../../../engines/machine/syntax.ts";
import type { Closure, Value } from "../../../engines/machine/values.ts";
import type { ExternalCall, Table } from "./external-call.ts";
import type { Input } from "./input.ts";

export const MOST_METHODS = 12;

export interface Arguments {
  args: Value[];
  named?: Map<string, Value>;
}

export interface CalledTool {
  name: string;
  input: Input;
  /** Whether its handler serves every tool, and is told which by name. */
  isShared: boolean;
}

/** What following a handler needs to know of a language. */
export interface HandlerLanguage {
  machine: Machine;
  /** The first that knows a call gives its effects. */
  tables: readonly Table[];
  /** Whether a call that has no effect in the tables surely has none: it works on data, or logs. */
  isHarmless(call: ExternalCall): boolean;
  /** Whether such a call only makes an object, whatever its name says. */
  constructs?(call: ExternalCall): boolean;
  /** Whether a library only works on data. */
  isQuiet(library: string): boolean;
  /** What a value that was lost track of is taken to be, going by the type that the code declares for it. */
  typed(value: Value, type: Expression | undefined, scope: Scope): Value;
  /** The program's methods that a call on an unknown object may mean, each bound to an object. It may stop past `MOST_METHODS`. */
  methodsFor(call: ExternalCall): Closure[];
  /** For a call through reflection, by which a framework hands a handler its typed input: what is called. */
  reflected?(call: ExternalCall): Value[] | undefined;
  /** What a member is taken to be, where it is only set once the server runs. */
  member?(object: Value, name: string, found: Value): Value;
  /** What a variable that is unset may be set to once the server runs. */
  unset?(name: string, scope: Scope): Value[];
  /** What the SDK gives to a handler. */
  argumentsFor(handler: Closure, tool: CalledTool): Arguments;
  /** The functions that serve every tool by its name. */
  sharedHandlers(): Closure[];
}
