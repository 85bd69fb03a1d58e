import { spawn } from "node:child_process";
import { Files } from "../../clients/files.ts";
import { thisMachine } from "../../clients/machine.ts";
import { unknownResult } from "../../model/no-record.ts";
import { capTools } from "../../model/report.ts";
import { counted } from "../../model/text.ts";
import { contentOfToolList } from "../../scan/content/saved-list.ts";
import { applySuppliedList } from "../check/endpoints/supplied-tools.ts";
import { CommandFailure, EXIT, parseArguments, UsageError, waitSeconds } from "../command.ts";
import { listOwner } from "../learn/apply-list.ts";
import { chooseServer } from "../learn/choose-server.ts";
import { type EntryLaunch, launchOf } from "../learn/entry-launch.ts";
import { entryListId, listOf } from "../learn/entry-lists.ts";
import { alarmsOf, describeLaunch } from "../learn/launch-prompt.ts";
import type { ToolList } from "../learn/list-tools.ts";
import { printResult } from "../report/print-result.ts";
import { rememberList, suppliedLists } from "../state/supplied-lists.ts";
import { confirm, YES_OPTION } from "../terminal/confirm.ts";
import { showName } from "../terminal/layout.ts";
import { print, printJson } from "../terminal/output.ts";

export const help = `Usage: policylayer learn <server> [options]

Starts one of your own servers, or signs in to it, asks for its tool list and
nothing else, and remembers that list. Shows what will run, and asks first.

<server> is a config key or an identifier.

Options:
  --client <id>     Its entry in this client
  --yes             Do not ask; needed where there is no terminal
  --timeout <secs>  How long to wait for the start or the sign-in (180)
  --remove          Forget its list
  --all-tools       List every tool, with the rule that classified it
  --json            Print JSON`;

const OPTIONS = {
  ...YES_OPTION,
  client: { type: "string" },
  timeout: { type: "string" },
  remove: { type: "boolean" },
} as const;
const DEFAULT_SECONDS = 180;

export async function run(argv: string[]): Promise<number> {
  const { values, positionals } = parseArguments(argv, OPTIONS);
  const [name, ...extra] = positionals;
  if (name === undefined || extra.length > 0)
    throw new UsageError("Name one server. To list them: policylayer stack --list");
  const timeoutMs = Math.min(Math.ceil((waitSeconds(values) || DEFAULT_SECONDS) * 1000), 2 ** 31 - 1);
  const files = new Files(thisMachine());
  const server = await chooseServer(name, values.client, files);
  const id = entryListId(server);
  // A state file that cannot be used must stop us before anything is started.
  const isKnown = suppliedLists.read().lists.some((list) => list.id === id);
  if (values.remove) return forget(id, isKnown, values.json);
  const launch = launchOf(server, files);
  const alarms = values.yes || !process.stdin.isTTY ? [] : await alarmsOf(server, files, values.registry);
  console.error([...describeLaunch(server, launch, files), ...alarms].join("\n"));
  if (!(await confirm("program" in launch ? "Start it?" : "Connect?", values.yes))) {
    if (values.json) printJson({ status: "declined" });
    else print(["Nothing was started."]);
    return EXIT.ran;
  }
  const content = contentOfToolList(await toolsOf(launch, timeoutMs));
  if (!content?.tools.length) throw new CommandFailure("no-tools", "It listed no tools, so none were remembered.");
  const list = listOf(id, content, new Date().toISOString());
  await rememberList(list);
  const result = applySuppliedList(unknownResult("local", "not-readable", ""), {
    ...list,
    id: listOwner(server.target),
  });
  const note = [
    `Learnt ${counted(list.tools.length, "tool")} of ${showName(server.name)}.`,
    ...content.surface.reasons,
    "stack, protect and rules now use them, and stack --lock shares them with the project.",
  ].join(" ");
  const allTools = values["all-tools"];
  printResult(
    { ...result, note, report: allTools ? result.report : capTools(result.report) },
    { json: values.json, allTools },
  );
  return EXIT.ran;
}

/** A server may repeat in its descriptions what it was started with. */
export async function toolsOf(launch: EntryLaunch, timeoutMs: number): Promise<ToolList> {
  const { tokens = [], ...list }: ToolList & { tokens?: string[] } =
    "program" in launch
      ? await (await import("../learn/from-program.ts")).toolsOfProgram(launch.program, timeoutMs)
      : await (await import("../learn/from-endpoint.ts")).toolsOfEndpoint(launch.endpoint, timeoutMs, showSignIn);
  const redact = (text: string): string =>
    [...launch.secrets, ...tokens].reduce((rest, secret) => rest.replaceAll(secret, "<secret>"), text);
  // A rule binds to a tool's name, which must stay as it is.
  return JSON.parse(JSON.stringify(list), (key, value) =>
    typeof value === "string" && key !== "name" ? redact(value) : value,
  );
}

function showSignIn(address: URL): void {
  console.error(`To sign in, open:\n${address.href}`);
  const usual = { darwin: ["open"], win32: ["rundll32", "url.dll,FileProtocolHandler"], linux: ["xdg-open"] };
  const [program, ...args] = process.env.BROWSER
    ? [process.env.BROWSER]
    : process.stderr.isTTY
      ? usual[thisMachine().platform]
      : [];
  if (program)
    spawn(program, [...args, address.href], { stdio: "ignore", detached: true })
      .on("error", () => {})
      .unref();
}

async function forget(id: string, isKnown: boolean, json = false): Promise<number> {
  if (isKnown) await suppliedLists.update(({ lists }) => ({ lists: lists.filter((list) => list.id !== id) }));
  if (json) printJson({ removed: Number(isKnown) });
  else print([isKnown ? "Its list is forgotten." : "No list was learnt for it."]);
  return EXIT.ran;
}
