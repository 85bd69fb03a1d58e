import type { Evaluation } from "../../../engines/javascript/evaluate/evaluation.ts";
import { Scope } from "../../../engines/javascript/evaluate/scope.ts";
import { type Closure, ObjectValue, type Value } from "../../../engines/javascript/evaluate/values.ts";
import type { Source } from "../../../engines/javascript/syntax/source.ts";
import { append } from "../../../text/groups.ts";
import type { ToolRecorder } from "../tools/tool-recorder.ts";
import { Collection, type Unset } from "./unset.ts";

/** `client = connect()`, `this.client = made` and `sessions.set(`, but no declaration and no reset. */
const STORED_TO = /(\.#?[\w$]{1,60}|(?<![\w$.]|(?:const|let|var)\s)[\w$]{1,60})/;
const STORING = /(?:\s?(?:\?\?|\|\|)?=(?![=>]|\s?(?:null|undefined|void|true|false)\b)|[!?]?\.set\()/;
const STORES = new RegExp(STORED_TO.source + STORING.source, "g");
const MOST_INITIALISERS = 3;

export interface Initialiser {
  callee: Closure;
  self: Value;
  /** Of what it fills. */
  name: string | undefined;
}

/** Finds the functions that fill a variable or a table, such as the tool that connects or opens a session. */
export class Initialisers {
  private readonly recorder: ToolRecorder;
  private readonly stores = new Map<Source, Map<string, number[]>>();
  private readonly given = new Set<Closure>();

  constructor(recorder: ToolRecorder) {
    this.recorder = recorder;
  }

  /** Each is given once. Where many functions store to a name, what a few of them store would mislead. */
  of(unset: Unset): Initialiser[] {
    const found = [
      ...new Set(sourcesNear(this.recorder.evaluation, unset.source).flatMap((source) => this.storing(source, unset))),
    ];
    const fresh = found.length > MOST_INITIALISERS ? [] : found.filter((callee) => !this.given.has(callee));
    for (const callee of fresh) this.given.add(callee);
    return fresh.map((callee) => ({
      callee,
      name: unset.name,
      self: isMethodOf(callee, unset.holder) ? unset.holder : callee.receiver,
    }));
  }

  private storing(source: Source, unset: Unset): Closure[] {
    const { holder, written } = unset;
    const { functions } = this.recorder.trailOf(source);
    return (this.storesIn(source).get(written) ?? []).flatMap((at) => {
      const around = functions.filter(({ node }) => node.kind === "function" && node.start <= at && at < node.end);
      const callee = around.reduce<Closure | undefined>(
        (inner, each) => (inner && inner.node.start > each.node.start ? inner : each),
        undefined,
      );
      if (!callee || callee.node.name === "constructor") return [];
      if (holder instanceof Scope)
        return callee.scope.find(written) === holder || unset instanceof Collection ? callee : [];
      const isOnSelf = source.text.slice(at - 4, at) === "this";
      return !isOnSelf || isMethodOf(callee, holder) ? callee : [];
    });
  }

  private storesIn(source: Source): Map<string, number[]> {
    const known = this.stores.get(source);
    if (known) return known;
    const found = new Map<string, number[]>();
    for (const { 1: name = "", index } of source.text.matchAll(STORES)) append(found, name, index);
    this.stores.set(source, found);
    return found;
  }
}

/** A bundle has all of its own code, and other people's under the same names. */
function sourcesNear({ sources }: Evaluation, reader: Source): Source[] {
  return reader.isBundle ? [] : sources.filter(({ isBundle }) => !isBundle);
}

function isMethodOf({ home, receiver }: Closure, object: Value | Scope): object is ObjectValue {
  let link = object;
  for (let depth = 0; link instanceof ObjectValue && depth < 8; depth++, link = link.prototype)
    if (link === home || link === receiver) return true;
  return false;
}
