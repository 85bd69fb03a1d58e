import { chainOf } from "../../../engines/javascript/evaluate/schema-shape.ts";
import { type Invocation, UNKNOWN, type Unknown } from "../../../engines/javascript/evaluate/values.ts";
import { packageNameOf } from "../../../engines/javascript/project/resolve.ts";
import { writtenCallee } from "./bundled.ts";
import type { Run } from "./run.ts";
import { inputsIn } from "./sources.ts";
import { HOLDS_OWN_OBJECTS } from "./tables/libraries.ts";
import type { ExternalCall } from "./tables/table.ts";
import { MEMORY } from "./unset.ts";

export const VALIDATES = /^(?:safeParse|parse)(?:Async)?$/;

/** Where a callee comes from and what it is called, as the tables of effects ask. */
export function describeCall(run: Run, callee: Unknown, invocation: Invocation): ExternalCall {
  const chain = chainOf(callee);
  const global = callee.origin === "globalThis" ? chain[1]?.name : undefined;
  const origin =
    global && /^(?:[A-Z]|structuredClone|crypto|process|performance|set|clear)/.test(global)
      ? global
      : originOf(callee, chain);
  const isUnresolved =
    origin === "" ||
    (/^global(?:This)?$/.test(origin) && chain.length > 2 && chain[1]?.name !== "fetch") ||
    origin === MEMORY ||
    /^[./#~]|^@\//.test(origin) ||
    (HOLDS_OWN_OBJECTS.test(origin) && chain.length > 2);
  const written = isUnresolved ? writtenCallee(invocation.site) : chain.flatMap(({ name }) => name ?? []);
  const names = written.length > 1 || chain.length < 2 ? written : chain.flatMap(({ name }) => name ?? []);
  // A method of something that is missing has lost even its name.
  const name = callee === UNKNOWN && names.length > 1 ? names.at(-1) : callee.name;
  const given = invocation.args.flatMap((argument) => [...inputsIn(run, argument).keys()]);
  // Whatever is handed the whole input may look at any of it.
  for (const path of given) if (!VALIDATES.test(callee.name ?? "")) run.inputs.used.add(path);
  return {
    self: invocation.self,
    args: invocation.args,
    site: invocation.site,
    run,
    callee,
    chain,
    library: isUnresolved ? "" : packageNameOf(origin),
    name: callee.args ? "" : (name ?? ""),
    names,
    isUnresolved,
    hasInput: given.length > 0,
  };
}

/** Prisma's client is generated into the server's own folder by a build. */
function originOf({ origin = "" }: Unknown, [, made]: Unknown[]): string {
  return made?.name === "PrismaClient" ? "@prisma/client" : origin;
}
