import type { Flow } from "./execute.ts";
import type { Scope } from "./scope.ts";
import type { Expression } from "./syntax.ts";
import type { Call, Value } from "./values.ts";

/** Takes over the evaluator's decisions while a function is followed for what it does, and not for what it registers. */
export interface Tracer {
  /** Makes a call, in whichever way it sees fit. */
  call(callee: Value, call: Call): Value;
  /** Is told of each expression's value, and gives what it is taken to be. */
  evaluated(expression: Expression, value: Value): Value;
  /** Chooses the items for which a loop's body is run. */
  turnsOver(items: Value[]): Value[];
  /** Gives what a member is taken to be, where the program's state says `found`. */
  member(object: Value, name: string, found: Value): Value;
  /** Gives what a variable of a module, which is unset at the start, may be set to later. */
  unset(name: string, scope: Scope): Value[];
  /** Whether a test's known outcome also holds once the server has been running for a while. */
  trusts(test: Expression, scope: Scope): boolean;
  /** Is told of `part in whole`, and of `whole[part]`. */
  lookedUp(expression: Expression, part: Value, whole: Value): void;
  /** Is told of `left == right`, and of `!=`. */
  compared(test: Expression, left: Value, right: Value): void;
  /** Runs a block that clears up after other work. */
  cleaningUp(work: () => Flow): Flow;
  /** Runs one side of an undecided branch. */
  branch(test: Expression, holds: boolean, scope: Scope, side: () => Flow): Flow;
}
