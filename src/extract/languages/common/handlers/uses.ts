import type { Trace } from "../../../effects/handler-facts.ts";
import { type Foreign, is, optionsOf, type Value } from "../../../engines/machine/values.ts";
import { type Input, topOf } from "./input.ts";

/** Which parameters a handler looks at, and which reach its answer. */
export class Uses {
  private readonly used = new Set<string>();
  private readonly returned = new Set<string>();
  private readonly met = new WeakSet<Foreign>();
  /** The arguments were handed on as a whole, or read under a name that is not known. */
  private isAnyUsed = false;
  private readonly input: Input;

  constructor(input: Input) {
    this.input = input;
  }

  get seen(): Trace["uses"] {
    return this.isAnyUsed ? undefined : { declared: this.input.names, used: this.used, returned: this.returned };
  }

  noteRead(value: Value): void {
    for (const option of optionsOf(value)) {
      if (!is(option, "foreign") || !option.isInput || option.parts || this.met.has(option)) continue;
      this.met.add(option);
      const parameter = this.input.parameterOf(option);
      if (parameter) this.used.add(topOf(parameter));
      else if (option.name === "[]" && typeof option.key !== "string") this.noteHandedOver([option]);
    }
  }

  noteHandedOver(values: Value[], callee = ""): void {
    this.isAnyUsed ||= callee === "locals";
    for (const { inputs: [name] = [] } of this.input.holesIn(values)) {
      if (name === undefined) this.isAnyUsed = true;
      else this.used.add(name);
    }
  }

  noteReturned(value: Value): void {
    this.noteHandedOver([value]);
    for (const name of this.input.namesIn([value])) this.returned.add(name);
  }
}
