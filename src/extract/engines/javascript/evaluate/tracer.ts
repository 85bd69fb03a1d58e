import type { Member, Statement } from "../syntax/nodes.ts";
import type { Site } from "../syntax/source.ts";
import type { Scope } from "./scope.ts";
import type { Closure, Invocation, ObjectValue, Option, Pattern, Unknown, Value } from "./values.ts";

/**
 * Follows one call with input that is not known, after the program has been set up. While an evaluation has a tracer,
 * the tracer decides which calls are worth making, and what a call that leaves the code gives back.
 */
export interface Tracer {
  enter(callee: Closure, invocation: Invocation, run: () => Value): Value;
  callExternal(callee: Unknown, invocation: Invocation): Value;
  /** A template with a tag. `parts` are its strings and its values by turns. */
  callTag(tag: Value, parts: Value[], site: Site): Value;
  /** These give the value to go on with, since an earlier call of the program may have changed what was read. */
  readVariable(name: string, value: Value, scope: Scope): Value;
  readMember(node: Member, object: Value, key: Value, value: Value, scope: Scope): Value;
  /** The answer to whether a traced value fits a pattern, or is in a list. */
  test(value: Value, against: Pattern | readonly Value[]): Value;
  /** Runs one side of an `if` whose test is not known. `leaves` says of its result whether the code after is skipped. */
  branch<Result>(test: Value, truth: boolean, run: () => Result, leaves: (result: Result) => boolean): Result;
  /** The same for one side of `test ? yes : no`. */
  choose(test: Value, truth: boolean, run: () => Value): Value;
  /** Called for a `throw`, or a `return` of an error, that seems certain. The code after it is read all the same. */
  refused(statement: Statement): void;
  /** Those of a callee's or a receiver's options that are worth following. */
  resolvedAmong(options: Option[]): Option[];
  /** What may be taken from a queue: the items that this call put there, if it put any. */
  ownAmong(items: Value[]): Value[];
  /** Called before an object, or one variable of a scope, is changed. */
  willChange(holder: ObjectValue | Unknown): void;
  willAssign(holder: Scope, name: string): void;
}
