import { wordsIn } from "../../../effects/text.ts";
import { call } from "../../../engines/javascript/evaluate/calls.ts";
import { readSlot } from "../../../engines/javascript/evaluate/members.ts";
import { Closure, oneOf, Unknown, type Value } from "../../../engines/javascript/evaluate/values.ts";
import { packageNameOf } from "../../../engines/javascript/project/resolve.ts";
import type { Site } from "../../../engines/javascript/syntax/source.ts";
import { append } from "../../../text/groups.ts";
import { FRAMEWORK } from "../tools/sdk.ts";
import type { ToolRecorder } from "../tools/tool-recorder.ts";
import { declaredType, instanceOfImported } from "./declared-types.ts";
import type { Run } from "./run.ts";
import { isInert } from "./tables/libraries.ts";
import type { ExternalCall } from "./tables/table.ts";
import { Collection, MEMORY, Unset } from "./unset.ts";

const MOST_IMPLEMENTATIONS = 4;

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
 * A client that is injected, or made on connecting, is not known where it is used. The call is taken to be of the type that
 * its receiver is declared with, or else of the only one of the server's classes that fits the method's name and the receiver's.
 */
export function callByType(outside: ExternalCall): { value: Value } | undefined {
  const { run, name, names, args, site } = outside;
  const { evaluation } = run;
  const receiver = names.at(-2) ?? "";
  const type = declaredType(site, receiver);
  const namesakes = (run.methods.get(name) ?? []).filter(
    (method) => evaluation.stack.at(-1)?.callee.node !== method.node,
  );
  const typed = namesakes.filter((method) => type !== undefined && isOfType(method, type));
  const methods =
    typed.length > 0 && typed.length <= MOST_IMPLEMENTATIONS ? typed : namedLike(receiver, name, namesakes);
  if (methods.length === 0) return undefined;
  const results = methods.map((method) =>
    evaluation.maybeIf(methods.length > 1, () =>
      call(evaluation, method, { self: method.receiver ?? unbuiltInstance(run, method), args, site }),
    ),
  );
  return { value: oneOf(results) };
}

/** The same callee, if something on the way to it is declared with a library's type: `db.collection`, after `db: Db`. */
export function calleeByType({ names, site, name, chain }: ExternalCall): Unknown | undefined {
  const [root] = chain;
  const links = chain.slice(1).map((link) => link.name);
  const isFromRoot = root instanceof Unset && !(root instanceof Collection) && chain.every(({ args }) => !args);
  const ways: [Site, string, (string | undefined)[]][] = names
    .slice(0, -1)
    .map((each, index) => [site, each, names.slice(index + 1)]);
  if (isFromRoot) ways.push([{ source: root.source, at: 0 }, root.name ?? "", links]);
  for (const [place, written, rest] of name === "" ? [] : ways) {
    const instance = instanceOfImported(place.source, declaredType(place, written) ?? "");
    if (instance && !FRAMEWORK.test(instance.origin ?? "") && !isInert(packageNameOf(instance.origin ?? "")))
      return rest.reduce((parent, each) => new Unknown(parent.origin, each, parent), instance);
  }
  return undefined;
}

function namedLike(receiver: string, name: string, namesakes: Closure[]): Closure[] {
  const words = wordsIn(receiver);
  const named = namesakes.filter(
    (method) => words.length > 0 && words.every((word) => wordsIn(classOf(method)?.node.name ?? "").includes(word)),
  );
  // A name of one word, such as `send`, is as likely to be a library's.
  const fitting = named.length > 0 || wordsIn(name).length < 2 ? named : namesakes;
  return fitting.length === 1 ? fitting : [];
}

function isOfType(method: Closure, type: string): boolean {
  return wordsOfHeading(classOf(method)).includes(type);
}

/** A class's name, and those of what it extends and implements. */
function wordsOfHeading(type: Closure | undefined): string[] {
  const heading = type?.scope.frame.source.text.slice(type.node.start, type.node.start + 300);
  return /\bclass\b[^{]*/.exec(heading ?? "")?.[0].match(/\w+/g) ?? [];
}

function classOf({ home }: Closure): Closure | undefined {
  const type = home instanceof Closure ? home : readSlot(home?.slots?.get("constructor"));
  return type instanceof Closure ? type : undefined;
}

/** An object with the class's methods, whose fields could be anything. */
function unbuiltInstance({ evaluation }: Run, { home }: Closure): Value {
  const instance = Object.assign(evaluation.objectValue(), { prototype: home });
  instance.addUnkeyed(new Unknown(MEMORY));
  return instance;
}
