import type { Evaluation } from "../evaluate/evaluation.ts";
import { isSchema } from "../evaluate/schema-shape.ts";
import { Closure, type Invocation, Unknown, type Value } from "../evaluate/values.ts";
import type { ClassNode } from "../syntax/nodes.ts";
import { listed } from "./compiler-helpers.ts";

const SDK = "@modelcontextprotocol/sdk";

/** A bundle holds its libraries under any names, but a minifier leaves the names of methods alone. */
const LIBRARY_CLASSES = [
  { origin: SDK, name: "McpServer", methods: ["setToolRequestHandlers", "connect"] },
  { origin: SDK, name: "Server", methods: ["assertRequestHandlerCapability", "getClientCapabilities"] },
  { origin: SDK, name: "Client", methods: ["assertRequestHandlerCapability", "getServerCapabilities"] },
  { origin: SDK, name: "StdioServerTransport", methods: ["processReadBuffer", "start", "send"] },
  { origin: "fastmcp", name: "FastMCP", methods: ["addTool", "addResourceTemplate", "embedded", "start"] },
  { origin: "zod", name: "ZodType", methods: ["safeParseAsync", "_parseSync"] },
  { origin: "commander", name: "Command", methods: ["parseAsync", "addOption", "opts"] },
  { origin: "ajv", name: "Ajv", methods: ["addMetaSchema", "addVocabulary"] },
];
const ZOD_TYPE = /^\$?Zod[A-Z]\w{1,40}$/;
const CONVERTS_SCHEMA = /\$schema|\$refStrategy|\._def\b|\._zod\b/;
const LONGEST_HELPER = 700;
/** The helpers with which bundlers run a module once: `init(init = 0)` and `{ exports: {} }`. */
const RUNS_MODULE = /\(\s?[\w$]{1,20} ?= ?0\s?\)|\bexports: ?\{\}/;
const DRIVES_GENERATOR = /new Promise\(.{0,400}\.(?:throw|next)\(/s;

/** A class of a bundled library, as the unknown that importing it would have given. */
export function vendoredClass({ members }: ClassNode, parent: Value): Unknown | undefined {
  const has = (method: string): boolean => members.some(({ key }) => key === method);
  if (parent instanceof Unknown && parent.origin === "zod" && has("_parse")) return new Unknown("zod", "ZodType");
  const library = LIBRARY_CLASSES.find(({ methods }) => methods.every(has));
  return library && new Unknown(library.origin, library.name);
}

/** The result of a call into a bundled library that is better recognised than followed. */
export function callVendored(
  evaluation: Evaluation,
  callee: Closure,
  invocation: Invocation,
): { value: Value } | undefined {
  const { args, site } = invocation;
  const [first, second, third] = args;
  if (typeof first === "string" && second instanceof Closure && ZOD_TYPE.test(first))
    return { value: new Unknown("zod", first) };
  if (args.length <= 2 && isSchema(first) && convertsSchema(callee))
    return { value: new Unknown("zod", "toJSONSchema", undefined, [first]) };
  // esbuild's helper takes the generator third, and TypeScript's fourth.
  const body = args[3] ?? third;
  if (
    body instanceof Closure &&
    body.node.kind === "function" &&
    body.node.generator &&
    isHelper(callee, DRIVES_GENERATOR)
  )
    return { value: evaluation.runAsync(body, { self: first, args: listed(second), site }) };
  return undefined;
}

export function initialisesModule(callee: Closure): boolean {
  if (callee.node.kind !== "function") return false;
  callee.node.runsModule ??= callee.node.parameters.length <= 1 && isHelper(callee, RUNS_MODULE);
  return callee.node.runsModule;
}

function convertsSchema({ node, text }: Closure): boolean {
  if (/inputSchema|\btool\b/i.test(text)) return false;
  return (
    /to_?json_?schema/i.test(node.name ?? "") ||
    text.includes("_idmap") ||
    (CONVERTS_SCHEMA.test(text) && /\$schema|properties/.test(text))
  );
}

function isHelper({ node, text }: Closure, shape: RegExp): boolean {
  return node.end - node.start < LONGEST_HELPER && shape.test(text);
}
