import { existsSync, readSync, writeSync } from "node:fs";
import { resolve } from "node:path";
import { answerCall } from "../hook/answer-call.ts";
import { type Answer, DIALECTS, valueIn } from "../hook/call-events.ts";
import { callTablePath } from "../hook/call-table.ts";
import { mayAddServer, type ToolCall } from "../hook/may-add-server.ts";

// This runs before an agent's every command, edit and MCP call, so it loads no more than it needs to answer.

export const help = `Usage: policylayer hook [--client <id>] [--registry <url>]

Reads a client's event for a tool call from standard input. It never approves.

For a call of an MCP tool it asks or denies as was agreed with protect, from
local state and with no network. When it cannot tell, it asks.

For a Claude Code call that adds an MCP server, it prechecks the server, and
asks for your decision unless the verdict is proceed.

To set them up: policylayer protect, and policylayer install-hook`;

const SHELL_TOOLS: unknown[] = ["Bash", "PowerShell"];
const EDIT_TOOLS: unknown[] = ["Write", "Edit", "MultiEdit"];

export async function run(argv: string[]): Promise<number> {
  const event = readEvent();
  const client = /(?:^| )--client[= ](\S*)/.exec(argv.join(" "))?.[1];
  if (client !== undefined && !Object.hasOwn(DIALECTS, client)) {
    console.error(`hook --client takes one of: ${Object.keys(DIALECTS).join(", ")}.`);
    // To most clients, 2 is a refusal of the call.
    return 1;
  }
  const answer = await (client === undefined ? answerUnnamed(event) : answerNamed(client, event));
  if (answer?.stdout) writeSync(1, answer.stdout);
  if (answer?.stderr) writeSync(2, answer.stderr);
  const call = client === undefined ? toolCall(event) : undefined;
  if (call && mayAddServer(call)) await (await import("../hook/run-checker.ts")).runChecker(call, argv);
  return answer?.code ?? 0;
}

async function answerNamed(client: string, event: unknown): Promise<Answer | undefined> {
  const dialect = DIALECTS[client];
  return dialect && ((await answerCall(client, dialect, event)) ?? dialect.noOpinion);
}

/** The hook that `install-hook` writes has an opinion on MCP calls only once `protect` has run. */
async function answerUnnamed(event: unknown): Promise<Answer | undefined> {
  const isProtected = DIALECTS["claude-code"]?.read(event) && existsSync(callTablePath("claude-code"));
  return isProtected ? answerNamed("claude-code", event) : undefined;
}

/** Reads until the event is whole, so a caller that leaves the pipe open is not waited for. */
function readEvent(): unknown {
  const chunks: Buffer[] = [];
  for (let chunk = readChunk(); chunk.length > 0; chunk = readChunk()) {
    chunks.push(chunk);
    if (!chunk.toString("latin1").trimEnd().endsWith("}")) continue;
    try {
      return JSON.parse(Buffer.concat(chunks).toString().trimStart());
    } catch {
      // The brace closed something inside the event.
    }
  }
  return undefined;
}

function readChunk(): Buffer {
  const chunk = Buffer.allocUnsafe(2 ** 16);
  for (;;) {
    try {
      return chunk.subarray(0, readSync(0, chunk));
    } catch (error) {
      if (valueIn(error, "code") !== "EAGAIN") return chunk.subarray(0, 0);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

/** Other editors run Claude Code's hooks too, with tools and events of their own. */
function toolCall(event: unknown): ToolCall | undefined {
  const [tool, input, folder] = ["tool_name", "tool_input", "cwd"].map((name) => valueIn(event, name));
  const [command, file] = [valueIn(input, "command"), valueIn(input, "file_path")];
  if ((valueIn(event, "hook_event_name") ?? "PreToolUse") !== "PreToolUse" || !input) return undefined;
  const cwd = resolve(typeof folder === "string" ? folder : "");
  if (SHELL_TOOLS.includes(tool) && typeof command === "string") return { cwd, input, command };
  if (EDIT_TOOLS.includes(tool) && typeof file === "string") return { cwd, input, file: resolve(cwd, file) };
  return undefined;
}
