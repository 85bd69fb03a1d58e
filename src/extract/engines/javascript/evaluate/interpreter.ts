import { noteListener } from "../builtins/events.ts";
import { globalValue } from "../builtins/globals.ts";
import { filesFitting } from "../builtins/globs.ts";
import { callModelled } from "../builtins/libraries.ts";
import { builtinMember } from "../builtins/members.ts";
import { nodeModule } from "../builtins/node.ts";
import type { Call, ClassNode, Expression, Statement } from "../syntax/nodes.ts";
import type { Source } from "../syntax/source.ts";
import { evaluateCall } from "./call-sites.ts";
import { defineClass } from "./classes.ts";
import { Evaluation } from "./evaluation.ts";
import type { Exits } from "./exits.ts";
import { evaluate } from "./expressions.ts";
import { callClosure, runAsync } from "./functions.ts";
import { memberOfSchema } from "./schema-shape.ts";
import type { Scope } from "./scope.ts";
import { hoist, runBlock, runStatements } from "./statements.ts";
import type { Closure, Invocation, Unknown, Value } from "./values.ts";

/** An evaluation with all of the language and its library. */
export class Interpreter extends Evaluation {
  evaluate(node: Expression, scope: Scope): Value {
    return evaluate(this, node, scope);
  }

  evaluateCall(node: Call, scope: Scope): Value {
    return evaluateCall(this, node, scope);
  }

  defineClass(node: ClassNode, outer: Scope): Value {
    return defineClass(this, node, outer);
  }

  callClosure(callee: Closure, invocation: Invocation): Value {
    return callClosure(this, callee, invocation);
  }

  hoist(body: Statement[], scope: Scope): void {
    hoist(this, body, scope);
  }

  runStatements(body: Statement[], scope: Scope): Exits {
    return runStatements(this, body, scope);
  }

  runBlock(body: Statement[], outer: Scope): Exits {
    return runBlock(this, body, outer);
  }

  runAsync(body: Value, invocation: Invocation): Value {
    return runAsync(this, body, invocation);
  }

  globalValue(name: string): Value {
    return globalValue(this, name);
  }

  builtinMember(object: Value, name: string): Value {
    return builtinMember(this, object, name);
  }

  memberOfSchema(schema: Unknown | undefined, name: string | undefined): Value {
    return memberOfSchema(this, schema, name);
  }

  callModelled(callee: Unknown, invocation: Invocation): { value: Value } | undefined {
    return callModelled(this, callee, invocation);
  }

  noteListener(callee: Unknown, invocation: Invocation): void {
    noteListener(this, callee, invocation);
  }

  nodeModule(specifier: string): { value: Value } | undefined {
    return nodeModule(this, specifier);
  }

  filesFitting(specifier: string, from: Source): string[] {
    return filesFitting(this, specifier, from);
  }
}
