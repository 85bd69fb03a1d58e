import { spawnSync } from "node:child_process";
import { asObject } from "../../model/json.ts";
import { answerFor, suggesting } from "./answer.ts";
import { TIMEOUT_SECONDS } from "./handler.ts";
import type { ToolCall } from "./may-add-server.ts";

/** Marks the process that does the checking. */
const CHECKER = "POLICYLAYER_HOOK_CHECKER";
/** Leaves time to ask before the client gives up and lets the call through. */
const CHECK_TIMEOUT_SECONDS = TIMEOUT_SECONDS - 5;

/**
 * Answers for a call that may add a server. The check runs in a second process, since a timer cannot interrupt a scan
 * that is busy parsing, and a crash must not take the answer with it.
 */
export async function runChecker(call: ToolCall, argv: string[]): Promise<void> {
  const answer = process.env[CHECKER]
    ? written(await (await import("./precheck-call.ts")).precheckCall(call, argv))
    : askChecker(call, argv);
  process.stdout.write(answer);
}

function askChecker({ cwd, input, command }: ToolCall, argv: string[]): string {
  const event = { cwd, tool_name: command === undefined ? "Edit" : "Bash", tool_input: input };
  const { status, stdout, error } = spawnSync(process.execPath, [process.argv[1] ?? "", "hook", ...argv], {
    input: JSON.stringify(event),
    env: { ...process.env, [CHECKER]: "1" },
    encoding: "utf8",
    timeout: CHECK_TIMEOUT_SECONDS * 1000,
    killSignal: "SIGKILL",
    windowsHide: true,
  });
  if (status === 0) return stdout;
  const cause = asObject(error).code === "ETIMEDOUT" ? "timeout" : "internal";
  return written(answerFor([], [cause], suggesting(argv)));
}

function written(answer: object | undefined): string {
  return answer ? `${JSON.stringify(answer)}\n` : "";
}
