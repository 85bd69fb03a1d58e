import { type HandlerFacts, mergeHandlerFacts } from "../../../../model/effect.ts";
import type { ToolDefinition } from "../../../../model/tool.ts";
import { handlerFacts } from "../../../effects/handler-facts.ts";
import { append } from "../../../text/groups.ts";
import type { ToolRecorder } from "../tools/tool-recorder.ts";
import { definedHandlers, dispatchers, type Handler, handlersByName } from "./find-handlers.ts";
import { Initialisers } from "./initialisers.ts";
import { methodsOf } from "./methods.ts";
import { operationsOf, withOperation } from "./openapi.ts";
import { Router } from "./router.ts";
import { SharedSummaries } from "./summary.ts";
import { type HandlerTrace, traceHandler } from "./trace.ts";

/** For all of a server's handlers, and for any one of them. A step takes about a microsecond. */
const MOST_STEPS = 6_000_000;
const STEPS_PER_HANDLER = 400_000;
/** A handler may spend this many even shares of what is left, since most spend far less than one. */
const SHARES = 4;
/** Where steps are short, it is better to follow some handlers to their ends than all of them half way. */
const FEWEST_STEPS = 60_000;
const MOST_HANDLERS = 6;

/** Gives each tool what its handler does. Call it last: it reuses the evaluation, whose findings must have been taken. */
export function followHandlers<Tool extends ToolDefinition>(recorder: ToolRecorder, tools: readonly Tool[]): Tool[] {
  const { evaluation } = recorder;
  const following = {
    evaluation,
    methods: methodsOf(recorder),
    summaries: new SharedSummaries(),
    initialisers: new Initialisers(recorder),
  };
  const registered = handlersByName(recorder.registrations, following.methods);
  const defined = definedHandlers(recorder);
  const operations = operationsOf(recorder);
  const byName = new Map<string, Tool[]>();
  for (const tool of tools) append(byName, tool.name, tool);
  const names = new Set(byName.keys());
  const end = evaluation.steps + MOST_STEPS;
  evaluation.limitOfLoading = end;
  const routers = fewOf(dispatchers(recorder)).map((copies) => new Router(following, copies, names));
  const facts = new Map<string, HandlerFacts>();
  for (const [name, variants] of byName) {
    const tool = { name, parameters: variants.flatMap(({ parameters }) => parameters) };
    const left = end - evaluation.steps;
    const steps = Math.min(
      STEPS_PER_HANDLER,
      left,
      Math.max((left * SHARES) / (names.size - facts.size), FEWEST_STEPS),
    );
    const direct = (handlers: Handler[]): HandlerTrace[] =>
      handlers.map((handler) => traceHandler(following, handler, tool, steps / handlers.length));
    const own = fewOf(registered.get(name));
    const routed = own.length > 0 ? [] : routers.flatMap((router) => router.trace(tool, steps / routers.length) ?? []);
    const found = routed.some(({ isOwn }) => isOwn) ? routed.filter(({ isOwn }) => isOwn) : routed;
    const traces = found.length > 0 ? found : direct(own.length > 0 ? own : fewOf(defined.get(name)));
    facts.set(name, mergeHandlerFacts(withOperation(traces, operations, tool).map(handlerFacts)));
  }
  return tools.map((tool) => ({ ...tool, ...facts.get(tool.name) }));
}

/** So many for one tool are a table in which the tool's own could not be told from the others. */
function fewOf<Each>(handlers: Each[] = []): Each[] {
  return handlers.length > MOST_HANDLERS ? [] : handlers;
}
