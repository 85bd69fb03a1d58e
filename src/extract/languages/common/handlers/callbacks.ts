import type { Tracer } from "../../../engines/machine/tracer.ts";
import {
  type Call,
  type Closure,
  derived,
  is,
  mayBeInput,
  optionsOf,
  type Value,
} from "../../../engines/machine/values.ts";
import type { ExternalCall } from "./external-call.ts";

const RUNS_FUNCTION = /^(?:run_in_executor|run_sync|submit|Thread)$/;
/** These give their function the transaction first. */
const TRANSACTS = /^(?:execute_(?:read|write)|(?:read|write)_transaction)$/;

/** A library calls what it is given: a thread, a retry, a transaction. It passes on the arguments that follow. Gives their answers. */
export function callBack(tracer: Tracer, external: ExternalCall): Value[] {
  const { call, given, name } = external;
  return given.flatMap((callback, at) =>
    optionsOf(callback)
      .filter((option) => is(option, "closure") || (RUNS_FUNCTION.test(name) && isLibraryFunction(option)))
      .flatMap((option) => {
        const packed = call.named.get("args");
        const following = is(packed, "list") ? packed.items : call.args.slice(at + 1);
        const passed = TRANSACTS.test(name) ? [derived(external.chain[0], "[]"), ...following] : following;
        const args = passed.length > 0 || !is(option, "closure") ? passed : suppliedTo(option, external);
        const named = is(option, "closure") && option.preset ? new Map() : keywordsOf(call);
        const answer = tracer.call(option, { ...call, args, named, callee: undefined, receiver: undefined });
        return optionsOf(answer).filter((each) => each !== null);
      }),
  );
}

/** What a library makes of a function, as a cache or a retry does, calls that function. */
export function wrappedBy(callee: Value): Closure[] {
  const isMade = is(callee, "foreign") && callee.name !== "%partial" && !callee.deferred;
  return optionsOf(isMade ? callee.call?.args[0] : undefined).filter((option) => is(option, "closure"));
}

function isLibraryFunction(value: Value): boolean {
  return is(value, "foreign") && (value.name === "%partial" || (!value.call && !value.origin.startsWith("%")));
}

/** The library's own arguments. A walk through the caller's folder supplies paths within it. */
function suppliedTo({ definition, bound }: Closure, { name, given, chain }: ExternalCall): Value[] {
  const source = name.startsWith("Walk") ? optionsOf(given[0]).find(mayBeInput) : chain[0];
  return definition.parameters
    .slice(bound?.length)
    .flatMap(({ initial, rest }) => (initial || rest ? [] : derived(source, "[]")));
}

function keywordsOf({ named }: Call): Call["named"] {
  const packed = named.get("kwargs");
  const entries = is(packed, "struct")
    ? [...packed.slots]
    : [...named].filter(([key]) => !/^(?:target|args|key)$/.test(key));
  return new Map(entries.map(([key, value]) => [String(key), value]));
}
