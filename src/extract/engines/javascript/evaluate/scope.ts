import type { Source } from "../syntax/source.ts";
import type { Closure, Slot, Value } from "./values.ts";

/** One call of a function, or the top level of a module. */
export interface Frame {
  source: Source;
  /** Undefined at the top level. */
  callee: Closure | undefined;
  /** The nearest function that is not an arrow, whose `super` applies. */
  method: Closure | undefined;
  self: Value;
  args: Value[];
  returned: Value[];
  yielded: Value[];
}

export class Scope {
  readonly parent: Scope | undefined;
  readonly frame: Frame;
  readonly birth: number;
  variables: Map<string, Slot> | undefined;

  constructor(parent: Scope | undefined, frame: Frame, birth: number) {
    this.parent = parent;
    this.frame = frame;
    this.birth = birth;
  }

  declare(name: string, slot: Slot): void {
    this.variables ??= new Map();
    this.variables.set(name, slot);
  }

  /** The scope that declares a name. */
  find(name: string): Scope | undefined {
    let scope: Scope | undefined = this;
    while (scope && !scope.variables?.has(name)) scope = scope.parent;
    return scope;
  }

  /** Where a `var` lives. */
  get outermost(): Scope {
    return this.parent?.frame === this.frame ? this.parent.outermost : this;
  }
}

export function newFrame(source: Source, { callee, method, self, args = [] }: Partial<Frame> = {}): Frame {
  return { source, callee, method, self, args, returned: [], yielded: [] };
}
