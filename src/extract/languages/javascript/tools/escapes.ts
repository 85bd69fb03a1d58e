import type { Evaluation } from "../../../engines/javascript/evaluate/evaluation.ts";
import { loosenSettings, readSlot } from "../../../engines/javascript/evaluate/members.ts";
import {
  Dictionary,
  holdsTool,
  List,
  ObjectValue,
  presentOptions,
  Unknown,
  type Value,
} from "../../../engines/javascript/evaluate/values.ts";
import { packageNameOf } from "../../../engines/javascript/project/resolve.ts";
import { FRAMEWORK, GENERAL_LIBRARY, isServer, MENTIONS_MCP, OBSERVES, opensTransport } from "./sdk.ts";

const MAY_REGISTER = /regist|tool|^add|^setup|^install|^init|^load|^apply|^mount|^configure|^default$|^$/i;
const ONLY_USES_SERVER =
  /^(?:log|debug|info|warn|error|connect|close|listen|set|get|succeed)$|logg|transport|^(?:start|serve|handle)/i;
const EXTENDS_LIST = /^(?:load|extend|discover)|plugin/i;
const ADDS_TOOLS = /^(?:register|add|setup)\w{0,60}Tools?$/;
const MAKES_SERVER = /^(?:create|start|run|build)\w{0,40}Server$|Toolkit$/;
const ONLY_READS = /valid|format|print|table|stringify|search|count|sort|filter|hash|clone|equal|^fuse$/i;
const SERVER_KEYS = ["server", "mcpServer", "mcp"];

/** Whether code that is not read gets the server or its transport, or makes a server of its own. */
export function mayAddTools(
  evaluation: Evaluation,
  { origin = "", name = "", parent }: Unknown,
  args: Value[],
): boolean {
  if (origin === "eval")
    return !args.every((code) => typeof code === "string" && !/tool|server|mcp|import|require|eval|\\/i.test(code));
  if (name === "" && isServer(parent)) return true;
  if (FRAMEWORK.test(origin)) return /open_?api/i.test(name);
  if (OBSERVES.test(name) || isServer(parent)) return false;
  if (ADDS_TOOLS.test(name) || (MENTIONS_MCP.test(origin) && MAKES_SERVER.test(name))) return true;
  if (origin !== "" && name === "connect" && args.some(isTransport)) return true;
  const isPackage = evaluation.outside.has(packageNameOf(origin)) && !GENERAL_LIBRARY.test(packageNameOf(origin));
  if (isPackage && EXTENDS_LIST.test(name) && args.some(holdsTool)) return true;
  if (/resource|prompt/i.test(`${name} ${parent?.name}`) || !args.some(holdsServer)) return false;
  // A package may do anything with a server, whatever its function is called.
  return MAY_REGISTER.test(name) || (isPackage && !ONLY_USES_SERVER.test(name));
}

/** A dependency may add to a table of tools that it is handed, or change a setting that filters them. */
export function loosenArguments(evaluation: Evaluation, { origin = "", name = "" }: Unknown, args: Value[]): void {
  const library = packageNameOf(origin);
  if (!evaluation.outside.has(library) || FRAMEWORK.test(origin) || GENERAL_LIBRARY.test(library)) return;
  if (ONLY_USES_SERVER.test(name) || OBSERVES.test(name) || ONLY_READS.test(name)) return;
  for (const given of args.flatMap(presentOptions)) {
    const isTable = given instanceof Dictionary && [...given.entries.values()].slice(0, 1).some(holdsTool);
    if (given instanceof List && holdsTool(given)) given.items.push(new Unknown(origin), ...given.items.slice(-1));
    else if (isTable) given.addUnkeyed(new Unknown(origin));
    else if (given instanceof ObjectValue && given.constructor === ObjectValue && !given.holdsTool)
      loosenSettings(given);
  }
}

function isTransport(argument: Value): boolean {
  return argument instanceof Unknown && opensTransport(argument);
}

function holdsServer(argument: Value): boolean {
  return presentOptions(argument).some(
    (option) =>
      isServer(option) ||
      (option instanceof ObjectValue && SERVER_KEYS.some((key) => isServer(readSlot(option.slots?.get(key))))),
  );
}
