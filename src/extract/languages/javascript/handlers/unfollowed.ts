import { accessOfName } from "../../../effects/occurrence.ts";
import { Closure, ObjectValue, type Option, Unknown } from "../../../engines/javascript/evaluate/values.ts";
import type { Run } from "./run.ts";
import { HTTP_CLIENTS, isInert, isKnownLibrary, LOGS, TABLED } from "./tables/libraries.ts";
import type { ExternalCall } from "./tables/table.ts";
import { Collection, MEMORY } from "./unset.ts";

const ONLY_COMPUTES =
  /^(?:is|has|to|on|fail|elicit|validate|parse|format|encode|decode)(?:[A-Z]|$)|Error$|Listeners?$|^setC(?:redentials|ookie)/;
const CLOSES =
  /(?:conn(?:ection)?|socket|stream|req(?:uest)?|res(?:ponse)?|client|pool|agent|std\w+|worker|parser)\.destroy$/i;
/** Whatever is called on one of these only reports on the work. */
const REPORTERS = /^_?(?:telemetry|logger|tracer|span|get(?:Tracer|ActiveSpan))$/;
const MOST_DEFAULTS = 3;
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
  if (names.slice(0, -1).some((each) => REPORTERS.test(each)) && !/^(?:run|exec|eval|spawn)/.test(written)) return;
  if (!isUnresolved && !hasInput && !chain.some(({ args }) => args)) return;
  if (mayAct(outside, written) && !isOptionalHook(outside)) run.isComplete = false;
  else run.hasLooseEnds = true;
}

/**
 * In `cached ?? new Client()` and `injected ?? fetch`, what is not known is one more of what is. It is passed over,
 * unless nothing else leads to an effect.
 */
export function resolvedAmong(run: Run, options: Option[]): Option[] {
  const kept = options.filter((option) => !isStandIn(option, options.length));
  if (kept.length === options.length || !kept.some(isResolved)) return options;
  run.hasLooseEnds ||= options.some((option) => option instanceof Unknown && option.origin === undefined);
  return kept;
}

/** Among many options, as of a table of handlers, one that is not known stands for others that are unlike them. */
function isStandIn(option: Option, among: number): boolean {
  if (!(option instanceof Unknown) || option.traced || option.text !== undefined) return false;
  return option.origin === MEMORY || (option.origin === undefined && among <= MOST_DEFAULTS);
}

function isResolved(option: Option): boolean {
  if (option instanceof Unknown)
    return !option.traced && option.origin !== undefined && (option.origin === "fetch" || !isInert(option.origin));
  return (
    option instanceof Closure ||
    (option instanceof ObjectValue && (option.prototype !== undefined || hasMethod(option)))
  );
}

function hasMethod({ slots }: ObjectValue): boolean {
  return slots !== undefined && [...slots.values()].some((slot) => slot instanceof Closure);
}

/** A table that is empty when the server has started, and that is asked for the tool's own name, is for those who embed it. */
export function isOptionalHook({ chain: [table, lookUp], run }: ExternalCall): boolean {
  return table instanceof Collection && lookUp?.args?.[0] === run.effects.toolName;
}

/** The server's own code may do anything. A library is taken by the name of its function. */
function mayAct({ isUnresolved, hasInput, names }: ExternalCall, name: string): boolean {
  const access = accessOfName(name);
  if (!hasInput)
    return isUnresolved && /^(?:delete|destroy|drop)/.test(name) && !CLOSES.test(names.slice(-2).join("."));
  if (ONLY_COMPUTES.test(name)) return false;
  if (isUnresolved) return access !== "read";
  return access === "write" || access === "delete" || MAY_RUN.test(name);
}
