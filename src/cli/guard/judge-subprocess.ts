import { spawnSync } from "node:child_process";
import { text } from "node:stream/consumers";
import * as z from "zod/mini";
import { tryParseJson } from "../../model/json.ts";
import { JudgedTool } from "../../model/report.ts";
import { ToolDefinition } from "../../model/tool.ts";
import { CommandFailure } from "../command.ts";

/** Marks the process that does the judging. */
export const JUDGE = "POLICYLAYER_GUARD_JUDGE";
const TIMEOUT_MS = 50_000;

/** The rules take 15 MB once they have run, and guard lives as long as its client. So a second process runs them. */
export function judgeInSubprocess(tools: ToolDefinition[]): JudgedTool[] {
  const { stdout } = spawnSync(process.execPath, [process.argv[1] ?? "", "guard"], {
    input: JSON.stringify(tools),
    // The entry's NODE_OPTIONS are meant for its server.
    env: { ...process.env, NODE_OPTIONS: "", [JUDGE]: "1" },
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    timeout: TIMEOUT_MS,
    killSignal: "SIGKILL",
    windowsHide: true,
  });
  const { data } = z.array(JudgedTool).safeParse(tryParseJson(stdout));
  if (data?.length !== tools.length)
    throw new CommandFailure("internal", "The server's tools could not be judged, so it was stopped.");
  return data;
}

/** What that second process does. */
export async function judgeInput(): Promise<void> {
  const tools = z.array(ToolDefinition).parse(JSON.parse(await text(process.stdin)));
  const { judgeTools } = await import("../../rules/tools/judge-tools.ts");
  process.stdout.write(JSON.stringify(judgeTools(tools, { coverage: "complete", method: "probe", reasons: [] })));
}
