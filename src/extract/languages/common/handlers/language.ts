import type { Machine } from "../../../engines/machine/machine.ts";
import type { Closure, Value } from "../../../engines/machine/values.ts";
import type { ExternalCall, Table } from "./external-call.ts";
import type { Input } from "./input.ts";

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
  effectsOf: Table;
  /** Whether a call that has no effect in the tables surely has none: it works on data, or logs. */
  isHarmless(call: ExternalCall): boolean;
  /** The program's methods that a call on an unknown object may mean, each bound to an object. Undefined if too many. */
  methodsFor(call: ExternalCall): Closure[] | undefined;
  /** For a call through reflection, by which a framework hands a handler its typed input: what is called. */
  reflected?(call: ExternalCall): Value[] | undefined;
  /** What a member is taken to be, where it is only set once the server runs. */
  member?(object: Value, name: string, found: Value): Value;
  /** What the SDK gives to a handler. */
  argumentsFor(handler: Closure, tool: CalledTool): Arguments;
  /** The functions that serve every tool by its name. */
  sharedHandlers(): Closure[];
}
