import { wordsIn } from "../../../effects/text.ts";
import { call } from "../../../engines/javascript/evaluate/calls.ts";
import { readSlot } from "../../../engines/javascript/evaluate/members.ts";
import { Closure, Unknown, type Value } from "../../../engines/javascript/evaluate/values.ts";
import { append } from "../../../text/groups.ts";
import type { ToolRecorder } from "../tools/tool-recorder.ts";
import type { Run } from "./run.ts";
import { MEMORY } from "./state.ts";
import type { ExternalCall } from "./tables/table.ts";

/** The methods of the server's own classes, by name. */
export function methodsOf(recorder: ToolRecorder): Map<string, Closure[]> {
  const methods = new Map<string, Closure[]>();
  for (const source of recorder.evaluation.sources) {
    for (const closure of recorder.trailOf(source).functions) {
      const { name } = closure.node;
      if (name !== undefined && closure.home) append(methods, name, closure);
    }
  }
  return methods;
}

/**
 * A client that is injected, or made on connecting, is not known where it is used. If only one of the server's classes
 * fits the method's name and the receiver's, the call is taken to be of that one.
 */
export function callOwnMethod({ run, name, names, args, site }: ExternalCall): { value: Value } | undefined {
  const { evaluation } = run;
  const namesakes = (run.methods.get(name) ?? []).filter(
    (method) => evaluation.stack.at(-1)?.callee.node !== method.node,
  );
  const receiver = wordsIn(names.at(-2) ?? "");
  const named = namesakes.filter(
    (method) => receiver.length > 0 && receiver.every((word) => wordsIn(classNameOf(method)).includes(word)),
  );
  // A name of one word, such as `send`, is as likely to be a library's.
  const [method, ...others] = named.length > 0 || wordsIn(name).length < 2 ? named : namesakes;
  if (!method || others.length > 0) return undefined;
  const self = method.receiver ?? unbuiltInstance(run, method);
  return { value: call(evaluation, method, { self, args, site }) };
}

function classNameOf({ home }: Closure): string {
  const type = home instanceof Closure ? home : readSlot(home?.slots?.get("constructor"));
  return type instanceof Closure ? (type.node.name ?? "") : "";
}

/** An object with the class's methods, whose fields could be anything. */
function unbuiltInstance({ evaluation }: Run, { home }: Closure): Value {
  const instance = Object.assign(evaluation.objectValue(), { prototype: home });
  instance.addUnkeyed(new Unknown(MEMORY));
  return instance;
}
