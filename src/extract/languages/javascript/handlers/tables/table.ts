import type { Unplaced } from "../../../../effects/occurrence.ts";
import { getMember } from "../../../../engines/javascript/evaluate/members.ts";
import {
  type Invocation,
  List,
  ObjectValue,
  oneOf,
  presentOptions,
  type Unknown,
  type Value,
} from "../../../../engines/javascript/evaluate/values.ts";
import type { Run } from "../run.ts";

/** A call of code that is not the server's own. */
export interface ExternalCall extends Invocation {
  run: Run;
  callee: Unknown;
  /** How the callee came about, from the import to the callee itself. */
  chain: Unknown[];
  /** The package, Node's module or the global that it comes from. Empty if the callee was not resolved. */
  library: string;
  /** Empty when a library's default export, or the result of another call, is called. */
  name: string;
  /** The names on the way to it: `rest`, `repos`, `delete`. For a callee that was not resolved, as the code spells them. */
  names: string[];
  isUnresolved: boolean;
  hasInput: boolean;
}

/** The effects of a call, which may be none. Undefined if the table does not know the call. */
export type Table = (call: ExternalCall) => (Unplaced | undefined)[] | undefined;

export function isOptions(value: Value): boolean {
  return presentOptions(value).some(
    (option) => option instanceof ObjectValue && !(option instanceof List) && !option.slots?.has("href"),
  );
}

/** One setting among some objects of options, from the last of them that has it. */
export function optionOf({ run }: ExternalCall, objects: readonly Value[], ...keys: string[]): Value {
  for (const object of objects.toReversed()) {
    const holders = presentOptions(object).filter((option) => option instanceof ObjectValue);
    for (const key of keys) {
      const found = holders
        .filter(({ slots }) => slots?.has(key))
        .map((holder) => getMember(run.evaluation, holder, key));
      if (found.length > 0 && presentOptions(oneOf(found)).length > 0) return oneOf(found);
    }
  }
  return undefined;
}
