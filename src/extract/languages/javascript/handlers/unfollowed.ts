import { accessOfName } from "../../../effects/occurrence.ts";
import { MEMORY } from "./state.ts";
import { HTTP_CLIENTS, isKnownLibrary, LOGS, TABLED } from "./tables/libraries.ts";
import type { ExternalCall } from "./tables/table.ts";

const ONLY_COMPUTES =
  /^(?:is|has|to|on|validate|parse|format|encode|decode)(?:[A-Z]|$)|Error$|Listeners?$|^setC(?:redentials|ookie)/;
const MAY_RUN = /^(?:run|exec|eval|call|invoke|request|query|spawn|start|launch|apply|transfer|sign)/i;

/**
 * A call that no table knows and that could not be followed. One that may well act on the input leaves the handler
 * `partial`. Any other does so only if no effect is found at all, since the handler's work must then be in there.
 */
export function noteUnfollowed(outside: ExternalCall): void {
  const { isUnresolved, library, name, names, hasInput, callee, chain, run } = outside;
  const written = name || (names.at(-1) ?? "");
  // Who listens to an event, and which module a computed name stands for, is not known.
  if (library === "require" || (written === "emit" && hasInput)) run.hasLooseEnds = true;
  if (hasInput && (TABLED.test(library) || HTTP_CLIENTS.test(library))) run.hasLooseEnds = true;
  if (LOGS.test(written) || isKnownLibrary(library) || (callee.origin === MEMORY && name === "")) return;
  if (!isUnresolved && !hasInput && !chain.some(({ args }) => args)) return;
  if (mayAct(outside, written)) run.isComplete = false;
  else run.hasLooseEnds = true;
}

/** The server's own code may do anything. A library is taken by the name of its function. */
function mayAct({ isUnresolved, hasInput }: ExternalCall, name: string): boolean {
  const access = accessOfName(name);
  if (!hasInput) return isUnresolved && /^(?:delete|destroy|drop)/.test(name);
  if (ONLY_COMPUTES.test(name)) return false;
  if (isUnresolved) return access !== "read";
  return access === "write" || access === "delete" || MAY_RUN.test(name);
}
