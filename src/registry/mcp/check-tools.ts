import * as z from "zod/mini";
import type { Effect, HandlerCoverage } from "../../model/effect.ts";
import type { JsonObject } from "../../model/json.ts";
import { mentionsIn } from "../../model/pasted/read-pasted.ts";
import { BATCH_SIZE, type LookupQuery, type Result } from "../../model/result.ts";
import { counted } from "../../model/text.ts";
import { denyRules, guessKey } from "../../rules/deny/deny-rules.ts";
import { withoutProse } from "../../rules/without-prose.ts";
import { Problem } from "../api/problem.ts";
import { described } from "../api/schemas.ts";
import { lookUp, type RegistryQuery } from "../lookup/lookup.ts";
import { summaryOf } from "../records/prepare.ts";
import { type Caller, inputOf, type Tool } from "./tool.ts";

// These answers go straight into a model's context, so they hold names and judgements and none of the authors' prose.

const BASES: Record<HandlerCoverage, string> = {
  read: "Judged by its wording and its code.",
  partial: "Judged by its wording and part of its code. It may have more effects.",
  unread: "Judged by its wording alone. Its effects are not known.",
};

const server = described(
  z.string(),
  "A package name, brand slug, identifier, repository or launch line. For an endpoint, only its host: remote:mcp.acme.com.",
);
const version = described(z.optional(z.string()), "An exact version. The current one if left out.");
const key = described(
  z.optional(z.string().check(z.minLength(1), z.maxLength(200))),
  "The name under which the client has the server, for the deny rules. Guessed if left out.",
);

export const checkServer: Tool<{ server: string; version?: string; key?: string }> = {
  name: "check_mcp_server",
  title: "Check an MCP server or skill",
  description:
    "Looks up the record of one MCP server or agent skill: its verdict, identity, grade, riskiest tools and deny rules. " +
    "When the answer says queued, the record is usually ready some seconds later.",
  input: inputOf({ server, version, key }),
  async run(input, caller) {
    const result = await lookUpOne(caller, { q: input.server, version: input.version }, false);
    if (result.status !== "found") return result;
    const rulesKey = { key: input.key ?? guessKey(result.report.id), from: input.key ? "given" : "guess" };
    return { ...result, report: withoutProse(result.report), rules: denyRules(result.report, rulesKey.key), rulesKey };
  },
};

export const checkStack: Tool<{ servers: string[] }> = {
  name: "check_mcp_stack",
  title: "Check several MCP servers",
  description: `Looks up as many as ${BATCH_SIZE} MCP servers or skills, and returns each one's verdict, identity, grade and flagged tools, in order. An item may be a list or a config.`,
  input: inputOf({ servers: z.array(server).check(z.minLength(1), z.maxLength(BATCH_SIZE)) }),
  async run({ servers }, { registry, meter, origin }) {
    const queries = servers.flatMap(queriesIn);
    if (queries.length > BATCH_SIZE) throw new Problem(400, `That names more than ${BATCH_SIZE} servers.`);
    const results = await lookUp(registry, meter, queries, { origin });
    const summary: Record<string, number> = { "ask-first": 0, "connect-with-rule": 0, proceed: 0, unknown: 0 };
    for (const { verdict } of results) {
      const action = verdict?.action ?? "unknown";
      summary[action] = (summary[action] ?? 0) + 1;
    }
    return { summary, results: results.map(inBrief) };
  },
};

export const checkTool: Tool<{ server: string; tool: string; version?: string }> = {
  name: "check_tool",
  title: "Check one tool of a server",
  description:
    "Looks up one tool of an MCP server: its category, severity, effects, findings and recommended policy, with the server's verdict.",
  input: inputOf({
    server,
    tool: described(z.string().check(z.maxLength(500)), "The tool's name on that server."),
    version,
  }),
  async run(input, caller) {
    const result = await lookUpOne(caller, { q: input.server, version: input.version }, true);
    if (result.status !== "found") return { ...result, tool: null };
    const { tools, findings, toolCount, surface } = withoutProse(result.report);
    // Claude Code shows a tool as mcp__<key>__<name>.
    const names = [input.tool, input.tool.replace(/^mcp__.+?__/, "")];
    const [tool] = names.flatMap((name) => tools.filter((each) => each.name === name));
    const effects = result.report.tools.find(({ name }) => name === tool?.name)?.effects?.map(withoutFileName);
    const own = {
      server: inBrief(result),
      tool: tool ? { ...tool, effects, basis: BASES[tool.handler ?? "unread"] } : null,
    };
    if (tool) return { status: "found", ...own, findings: findings.filter((each) => each.tool === tool.name) };
    const message = `It is not among the ${counted(toolCount, "tool")} on record, whose coverage is ${surface.coverage}. Nothing is known of it.`;
    return { status: "unknown", message, ...own };
  },
};

/** A list or a config stands for its entries. One that names nothing public still gets an answer, which says so. */
function queriesIn(text: string): RegistryQuery[] {
  const { mentions, skipped } = mentionsIn(text);
  if (mentions.length + skipped < 2) return [{ q: text }];
  const unnamed = Array<RegistryQuery>(Math.min(skipped, BATCH_SIZE + 1)).fill({ q: "{}" });
  return [...mentions.map(({ name, launch }) => ({ q: name, launch })), ...unnamed];
}

async function lookUpOne({ registry, meter, origin }: Caller, query: LookupQuery, allTools: boolean): Promise<Result> {
  const [result] = await lookUp(registry, meter, [query], { origin, allTools });
  if (!result) throw new Error("A lookup gave no result.");
  if (result.status === "unknown" && result.reason === "invalid") throw new Problem(400, result.message);
  return result;
}

/** Of the targets, only a file's name is free text of the author's. */
function withoutFileName(effect: Effect): Effect {
  return effect.kind.startsWith("file-") ? { ...effect, target: undefined } : effect;
}

function inBrief(result: Result): JsonObject {
  if (result.status !== "found") return result;
  const { status, note, report, verdict } = result;
  const { flaggedToolNames, handlerCounts, checkedAt, stale, links } = report;
  const { description: _description, ...summary } = summaryOf(report, verdict);
  return { status, note, ...summary, flaggedToolNames, handlerCounts, verdict, checkedAt, stale, links };
}
