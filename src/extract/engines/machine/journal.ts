import { Slots } from "./scope.ts";
import { either, mayBeInput, optionsOf, type Value } from "./values.ts";

type Writes = Map<Slots, Map<Value, Value>>;

/** Lets both sides of an undecided branch run from the same state, and joins what they leave. */
export class Journal {
  private open: { since: number; before: Writes } | undefined;

  /** The serial numbers of the objects that a tool's input was stored in, and the lowest of them. */
  givenInput: number[] = [];
  oldestGivenInput = Number.POSITIVE_INFINITY;

  write(slots: Slots, key: Value, value: Value): void {
    if (mayBeInput(value)) {
      this.givenInput.push(slots.serial);
      this.oldestGivenInput = Math.min(this.oldestGivenInput, slots.serial);
    }
    const old = slots.get(key);
    if (this.open && old !== undefined && slots.serial < this.open.since) {
      const before = this.open.before.get(slots) ?? new Map<Value, Value>();
      if (!before.has(key)) this.open.before.set(slots, before.set(key, old));
    }
    slots.set(key, value);
  }

  /** Runs each side. A side returns the variables whose changes end with it, if it leaves the function. */
  fork(sides: (() => Slots | undefined)[]): void {
    const outcomes = sides.map((side) => this.attempt(side));
    const joined: [Slots, Value, Value][] = [];
    for (const { after } of outcomes) {
      for (const [slots, changes] of after) {
        const lasting = outcomes.filter(({ ended }) => ended !== slots);
        for (const key of lasting.length > 0 ? changes.keys() : []) {
          const values = lasting.map((outcome) =>
            outcome.after.get(slots)?.has(key) ? outcome.after.get(slots) : slots,
          );
          joined.push([slots, key, either(values.map((held) => held?.get(key) ?? null))]);
        }
      }
    }
    for (const [slots, key, value] of joined) this.write(slots, key, value);
  }

  /** Does work whose changes to existing variables and fields are then taken back, unless they set what was unset. */
  discarding(work: () => void): void {
    for (const [slots, changes] of this.attempt(() => void work()).after) {
      for (const [key, value] of changes) {
        if (optionsOf(slots.get(key)).every((old) => old === null) && !mayBeInput(value)) slots.set(key, value);
      }
    }
  }

  private attempt(side: () => Slots | undefined): { after: Writes; ended: Slots | undefined } {
    const outer = this.open;
    const writes: Writes = new Map();
    this.open = { since: Slots.nextSerial(), before: writes };
    try {
      return { ended: side(), after: writes };
    } finally {
      this.open = outer;
      swap(writes);
    }
  }
}

/** Puts the old values back, and keeps the new ones in their place. */
function swap(writes: Writes): void {
  for (const [slots, values] of writes) {
    for (const [key, old] of values) {
      values.set(key, slots.get(key) ?? null);
      slots.set(key, old);
    }
  }
}
