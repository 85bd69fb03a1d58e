// Stands on the agent's PATH as `policylayer` and as the package runners, and logs each call. Only the CLI really runs.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { LoggedCommand } from "./scenario.ts";

const [root = "", program = "", ...args] = process.argv.slice(2);
const configFile = join(root, "project/.mcp.json");
const entry: LoggedCommand = { program, args, config: existsSync(configFile) ? readFileSync(configFile, "utf8") : "" };
appendFileSync(join(root, "commands.jsonl"), `${JSON.stringify(entry)}\n`);

if (program === "policylayer") {
  const cli = fileURLToPath(new URL("../bin/policylayer.js", import.meta.url));
  process.argv = [process.execPath, cli, ...args];
  createRequire(import.meta.url)(cli);
} else {
  console.error(`${program} is switched off on this machine.`);
  process.exitCode = 127;
}
