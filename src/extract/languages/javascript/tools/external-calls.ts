import { copyProperties, entriesOf, getMember, readSlot } from "../../../engines/javascript/evaluate/members.ts";
import { applyBinary } from "../../../engines/javascript/evaluate/operators.ts";
import {
  type Invocation,
  ObjectValue,
  presentOptions,
  type Unknown,
} from "../../../engines/javascript/evaluate/values.ts";
import { packageNameOf } from "../../../engines/javascript/project/resolve.ts";
import { partsOfObject } from "./definitions.ts";
import { loosenArguments, mayAddTools } from "./escapes.ts";
import { notePromptOrResource } from "./prompts-resources.ts";
import { noteRegistration } from "./registrations.ts";
import { connectsAsClient, createsServer, opensTransport } from "./sdk.ts";
import type { ToolRecorder } from "./tool-recorder.ts";

const STARTS_PROGRAMS = /^(?:child_process|cross-spawn|execa)$/;
/** Mastra serves each agent and workflow as a tool. */
const SERVED_AS_TOOLS = Object.entries({ agents: "ask_", workflows: "run_" });
/** What these are given runs only when a client asks for it. */
const TAKES_HANDLER =
  /^(?:prompt|resource|(?:register|add)(?:App)?(?:Prompt|Resource|ResourceTemplate)|setNotificationHandler|refine|superRefine|transform)$/;

/** Writes down a call of code that is not in the project. True if the functions that it is given need not be run. */
export function noteExternalCall(recorder: ToolRecorder, callee: Unknown, invocation: Invocation): boolean {
  const { name = "", origin = "" } = callee;
  const { args, site } = invocation;
  notePromptOrResource(recorder, name, args, site);
  if (noteRegistration(recorder, callee, invocation)) return true;
  if (createsServer(callee) || opensTransport(callee)) noteServer(recorder, invocation);
  else if (connectsAsClient(callee)) recorder.connections.push({ value: args, site });
  else if (STARTS_PROGRAMS.test(origin)) recorder.launches.push({ value: args, site });
  else if (mayAddTools(recorder.evaluation, callee, args)) recorder.handOvers.push({ value: callee, site });
  else if (!TAKES_HANDLER.test(name)) loosenArguments(recorder.evaluation, callee, args);
  if (/tool$/i.test(name)) noteDefinition(recorder, invocation);
  const called = recorder.calledPackages.get(packageNameOf(origin)) ?? new Set();
  recorder.calledPackages.set(packageNameOf(origin), called.add(name));
  if (!TAKES_HANDLER.test(name)) return false;
  // A prompt may be defined just like a tool.
  recorder.filteredOut.add(args[0]);
  return true;
}

/** A library's `defineTool(name, config)` makes a definition whose name is not in the object. */
function noteDefinition({ evaluation }: ToolRecorder, { args: [name, config], site }: Invocation): void {
  if (typeof name !== "string" || !(config instanceof ObjectValue && config.slots?.has("description"))) return;
  const definition = evaluation.objectValue({ inputSchema: undefined });
  copyProperties(evaluation, definition, config);
  evaluation.observer.createdObject(definition.define("name", name), site);
}

function noteServer(recorder: ToolRecorder, { args, site }: Invocation): void {
  const { evaluation } = recorder;
  recorder.served ??= site;
  for (const options of args.flatMap(presentOptions)) {
    if (!(options instanceof ObjectValue)) continue;
    recorder.instructions.push({ value: getMember(evaluation, options, "instructions"), site });
    const tools = readSlot(options.slots?.get("tools"));
    if (tools instanceof ObjectValue ? !tools.slots?.has("listChanged") : tools)
      recorder.lists.push({ value: tools, site });
    for (const [key, prefix] of SERVED_AS_TOOLS) {
      for (const [name, value] of entriesOf(evaluation, readSlot(options.slots?.get(key))).pairs) {
        const parts = partsOfObject(evaluation, value);
        recorder.register({ ...parts, name: applyBinary(evaluation, "+", prefix, name) }, site);
      }
    }
  }
}
