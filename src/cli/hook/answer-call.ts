import { readFileSync } from "node:fs";
import { sep } from "node:path";
import type { Decision } from "../../policy/presets.ts";
import { foundPolicies } from "../policy/paths.ts";
import { type Answer, type Dialect, foldersOf, type McpCall } from "./call-events.ts";
import { type CallTable, callTablePath, type TableServer } from "./call-table.ts";
import { startsOther } from "./changed-entry.ts";

// This runs before every call of an MCP tool. It reads local state and nothing else, and repeats no name from the event.

/** A tool that a call may be of. Its server's key is absent where the server is not known to be the one that was agreed to. */
export interface CalledTool {
  key?: string;
  tool?: string;
}

interface Ruling {
  decision: Decision;
  reason: string;
}

interface Candidate {
  server: TableServer;
  known: TableServer["calls"];
}

const BY_POLICY = {
  ask: "Your policy file has you asked before this tool runs.",
  deny: "Your policy file denies this call.",
};
const BAD_POLICY = "A policy file could not be read. The user can run `policylayer policy check`.";
const AGREED = { ask: "You chose to be asked before this tool runs.", deny: "You chose to deny this tool." };
const TO_AGREE = "The user can review it with `policylayer protect`.";
const UNSEEN = `This tool is new or has changed since the user agreed to the server's tools. ${TO_AGREE}`;
const UNKNOWN = `This server has not been checked, or its entry has changed since. ${TO_AGREE}`;
const CANNOT_TELL = "The call, or the rules for it, could not be read. The user can run `policylayer protect` again.";

/** Undefined for an event that is no call of an MCP tool. */
export async function answerCall(client: string, dialect: Dialect, event: unknown): Promise<Answer | undefined> {
  const call = dialect.read(event);
  if (!call && typeof event === "object" && event !== null) return undefined;
  const folders = foldersOf(event);
  const { rulings, called } = ruleSafely(client, call, folders);
  const byPolicy = await policyRulings(called, folders[0] ?? "", dialect);
  const [ruling] = (["deny", "ask"] as const).flatMap((each) =>
    [...byPolicy, ...rulings].filter(({ decision }) => decision === each),
  );
  if (!ruling || ruling.decision === "allow") return dialect.noOpinion ?? { code: 0 };
  return dialect.hold(ruling.decision, `policylayer: ${ruling.reason}`);
}

/** A hook that crashes lets the call through in most clients. */
function ruleSafely(
  client: string,
  call: McpCall | undefined,
  folders: string[],
): { rulings: Ruling[]; called: CalledTool[] } {
  try {
    const table = JSON.parse(readFileSync(callTablePath(client), "utf8")) as CallTable;
    if (call && table.format === 1) return rule(call, table, folders);
  } catch {
    // Answered below.
  }
  return call?.mayBeBuiltIn
    ? { rulings: [], called: [] }
    : { rulings: [{ decision: "ask", reason: CANNOT_TELL }], called: [{}] };
}

/** The engine is loaded only where there is a policy file. */
async function policyRulings(called: CalledTool[], cwd: string, { cannotAsk }: Dialect): Promise<Ruling[]> {
  if (called.length === 0 || foundPolicies(cwd).length === 0) return [];
  try {
    const decision = await (await import("./policy-decision.ts")).policyDecisionFor(called, cwd, !cannotAsk);
    return decision === "allow" ? [] : [{ decision, reason: BY_POLICY[decision] }];
  } catch {
    return [{ decision: "ask", reason: BAD_POLICY }];
  }
}

function rule(call: McpCall, table: CallTable, folders: string[]): { rulings: Ruling[]; called: CalledTool[] } {
  const found = candidates(call, serversHere(table, folders));
  const unknown: Ruling = { decision: table.unknown, reason: UNKNOWN };
  if (found.length === 0 && call.mayBeBuiltIn) return { rulings: [], called: [] };
  if (found.length === 0) return { rulings: table.ignoresOthers ? [] : [unknown], called: [{}] };
  const [rulings, called]: [Ruling[], CalledTool[]] = [[], []];
  for (const { server, known } of found) {
    const isOther = startsOther(server, table.projectFiles, folders[0] ?? "");
    rulings.push(...known.map(([, decision]) => ({ decision, reason: decision === "allow" ? "" : AGREED[decision] })));
    rulings.push(
      ...(known.length === 0 ? [{ decision: server.unseen, reason: UNSEEN }] : []),
      ...(isOther ? [unknown] : []),
    );
    const tools = known.length > 0 ? known.map(([, , tool]) => tool) : [call.name.slice(server.prefix.length)];
    called.push(...tools.map((tool) => ({ key: isOther ? undefined : server.key, tool })));
  }
  return { rulings, called };
}

/** Where a project can redefine one of the user's keys, its own entry is the one that runs. */
function serversHere({ servers, projectFiles }: CallTable, folders: string[]): TableServer[] {
  const isInside = (project: string): boolean =>
    folders.some((folder) => `${folder}${sep}`.startsWith(`${project}${sep}`));
  const ofProject = servers.filter(({ project }) => project && isInside(project));
  const redefined = new Set(projectFiles.length > 0 ? ofProject.map(({ name }) => name) : []);
  return [...ofProject, ...servers.filter(({ project, name }) => !project && !redefined.has(name))];
}

/** A name can fit several servers, as `git_` begins `git_hub_`. Those that know the tool come first, and the strictest wins. */
function candidates({ name, couldBe }: McpCall, servers: TableServer[]): Candidate[] {
  const fitting = (own: TableServer[], fits: (call: string, prefix: string) => boolean): Candidate[] =>
    own.map((server) => ({ server, known: server.calls.filter(([call]) => fits(call, server.prefix)) }));
  const named = fitting(
    servers.filter(({ prefix }) => name.startsWith(prefix)),
    (call) => call === name,
  );
  const longest = Math.max(...named.map(({ server }) => server.prefix.length));
  const sure = named.filter(({ server, known }) => known.length > 0 || server.prefix.length === longest);
  return sure.length > 0 || !couldBe ? sure : fitting(servers, couldBe).filter(({ known }) => known.length > 0);
}
