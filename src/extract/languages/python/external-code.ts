import { type Call, type Foreign, is, LOST, optionsOf, trailOf, type Value } from "../../engines/machine/values.ts";
import { oneOf } from "../../text/patterns.ts";
import { ONLY_LOOKS } from "../common/list-hooks.ts";
import { isRelayed } from "../common/registrations.ts";
import type { Servers } from "./servers.ts";

/** The packages that run, log or trace a server that they are given, and add nothing to it. */
const ONLY_HOSTS = oneOf(
  "mcp fastmcp abc asyncio atexit concurrent contextlib contextvars copy dataclasses functools inspect logging",
  "multiprocessing os signal sys threading types typing weakref anyio trio uvicorn hypercorn starlette fastapi flask",
  "aiohttp mangum click typer rich pydantic loguru structlog opentelemetry sentry_sdk logfire ddtrace",
);
const ONLY_OBSERVES = /middleware|instrument|telemetry|logging/i;

/** Whatever is given the server can add tools to it, unless it is known not to. The program's own code is swept. */
export function handsOverServer(servers: Servers, { name, origin, of }: Foreign, { args, named }: Call): boolean {
  const given = [...args, ...named.values()].flatMap(optionsOf);
  if (!given.some((value) => servers.isServer(value)) || servers.behind(of)) return false;
  if (name === "getattr") return true;
  if (ONLY_OBSERVES.test(name)) return false;
  return origin !== LOST && (!ONLY_HOSTS.test(origin) || name === "register_tools");
}

/** Whether a function is a dependency's, and not one that is known only to look at what it is given. */
export function mayChangeArguments({ name, origin }: Foreign): boolean {
  return !origin.startsWith("%") && !ONLY_HOSTS.test(origin) && !ONLY_OBSERVES.test(name) && !ONLY_LOOKS.test(name);
}

/** Whether a listed value comes from a dependency, from data or from another server. */
export function isFromOutside(tool: Value): boolean {
  if (!is(tool, "foreign")) return false;
  const isOfClient = trailOf(tool).some((step) => is(step, "foreign") && /session|client/i.test(step.name));
  return (isOfClient && isRelayed(tool)) || (tool.origin !== LOST && !ONLY_HOSTS.test(tool.origin));
}
