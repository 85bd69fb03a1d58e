import type { Files } from "../../../clients/files.ts";
import { splitId } from "../../../model/identifier.ts";
import { readGuardLine, withoutGuard } from "../../../model/launch/guard-line.ts";
import { namedBy } from "../../../model/launch/launch.ts";
import { pinLaunch } from "../../../model/launch/pin.ts";
import { readEntry } from "../../../model/launch/read-entry.ts";
import { mayBeSecret } from "../../../model/launch/secret-shapes.ts";
import type { Report } from "../../../model/report.ts";
import { type Admission, violationText } from "../../../policy/admission.ts";
import { factsOf, policyDecision } from "../../../policy/decide.ts";
import { everyTool } from "../../../policy/every-tool.ts";
import { canonicalPattern } from "../../../policy/patterns.ts";
import type { Decision } from "../../../policy/presets.ts";
import { subjectOf } from "../../../policy/subject.ts";
import { inlineSecrets } from "../../../rules/config/secrets.ts";
import { guessKey } from "../../../rules/deny/deny-rules.ts";
import { check } from "../../check/check.ts";
import type { CheckOptions } from "../../check/checked.ts";
import { CommandFailure } from "../../command.ts";
import { hasToolList } from "../../protection/plan-server.ts";
import { checkItems } from "../../stack/check-items.ts";
import { findServerItems } from "../../stack/find-items.ts";
import { type Item, listedAs, reportOf } from "../../stack/item.ts";
import { showName } from "../../terminal/layout.ts";
import type { ActivePolicies } from "../active-policies.ts";
import { subjectOfServer } from "../server-subject.ts";

/** A server that the policy admits, as a client's managed settings have to name it. */
export interface Admitted {
  key: string;
  /** For a command: its line as `protect` leaves it, and then the same without `guard` if it has one. */
  lines: string[][];
  url?: string;
  /** The names of the variables that its entry sets. */
  variables: string[];
  /** By name. Empty when its tools are not known. */
  tools: Map<string, Decision>;
  /** What the policy wants for a tool that was not read. */
  unseen: Decision;
}

export interface Catalogue {
  servers: Admitted[];
  /** Patterns of hosts that every file admits, and those that any denies. */
  hosts: { allowed: string[]; denied: string[] };
  /** Whether the policy limits which servers may run at all. */
  limitsServers: boolean;
  judgesTools: boolean;
  differences: string[];
}

const RUNNERS: Record<string, string[]> = { npm: ["npx", "-y"], pypi: ["uvx"] };
const EXACT =
  "Clients match whole launch lines, so a pattern admits only the lines below. Compile again after an upgrade, or to add a server.";

/** The servers of this machine's stack, and those that an allow list names outright, as far as they pass the policy. */
export async function readCatalogue(company: ActivePolicies, files: Files, checking: CheckOptions): Promise<Catalogue> {
  const items = (await findServerItems(files)).filter(({ server }) => !server?.disabled);
  await checkItems(items, files, { ...checking, allTools: true });
  const failed = items.flatMap(({ checked }) => (checked?.status === "failed" ? [checked.error] : []));
  if (failed[0]) throw new CommandFailure(failed[0].code, `Nothing was compiled. ${failed[0].message}`);
  const patterns = (key: "allow" | "deny"): string[] => [
    ...new Set(
      company.files.flatMap(({ text }) => text.servers?.[key] ?? []).flatMap((each) => canonicalPattern(each) ?? []),
    ),
  ];
  const inStack = new Set(items.map(({ server }) => server && namedBy(server.target)?.id));
  const named = patterns("allow").filter(
    (id) => !id.includes("*") && splitId(id).source in RUNNERS && !inStack.has(id),
  );
  const found = [
    ...items.map((item) => fromEntry(item, company, files)),
    ...(await fromNames(named, company, checking)),
  ];
  const hostsIn = (key: "allow" | "deny"): string[] =>
    patterns(key).flatMap((pattern) => (pattern.startsWith("remote:") ? splitId(pattern).name : []));
  const admitsAny = (host: string): boolean =>
    company.admit(subjectOf(`remote:${host.replaceAll("*", "0")}`, undefined, true)).violations.length === 0;
  const limitsServers = company.files.some(
    ({ text: { servers: own = {} } }) =>
      own.allow || own.deny?.length || own.local === "deny" || Object.values(own.require ?? {}).some(Boolean),
  );
  const servers = found.filter((each) => typeof each !== "string");
  return {
    servers: [
      ...new Map(servers.map((server) => [JSON.stringify([server.key, server.lines, server.url]), server])).values(),
    ],
    hosts: { allowed: hostsIn("allow").filter(admitsAny), denied: hostsIn("deny") },
    limitsServers,
    judgesTools: company.judgesTools,
    differences: [...(limitsServers ? [EXACT] : []), ...new Set(found.filter((each) => typeof each === "string"))],
  };
}

/** A string says why the server is left out. */
function fromEntry(item: Item, company: ActivePolicies, files: Files): Admitted | string {
  const { server, name } = item;
  const report = reportOf(item);
  const { words, url, env } = readEntry(server?.entry ?? {});
  if (!server || mayHoldSecret(words)) return `${showName(name)} is left out: its launch line may hold a secret.`;
  const id = listedAs(item)?.id;
  const pin = id && report?.version ? pinLaunch(words, { id, version: report.version }) : undefined;
  const line = pin && "edit" in pin ? words.with(pin.edit.at, pin.edit.word) : words;
  const subject = subjectOfServer(server, report, files);
  const admission = company.admit({ ...subject, isPinned: subject.isPinned || line !== words });
  // Its path may be a secret, so an endpoint is named by its origin and what is publicly listed of it.
  const address = url && URL.canParse(url) ? new URL(url) : undefined;
  const isPlain = address && ["", "/", "/mcp", "/mcp/", "/sse"].includes(address.pathname) && !address.search;
  if (words.length === 0 && !address) return `${showName(name)} is left out: its entry names no command or address.`;
  const lines =
    words.length > 0 ? [line, ...[readGuardLine(line)?.words ?? []].filter(({ length }) => length > 0)] : [];
  const place = address && (isPlain ? address.origin + address.pathname : `${address.origin}/*`);
  return admitted({ key: name, lines, url: place, variables: Object.keys(env) }, admission, report);
}

/** The line goes to every machine. Variables and headers do not, so a secret there is no obstacle. */
function mayHoldSecret(words: string[]): boolean {
  const isGenerated = (word: string): boolean => mayBeSecret(word.replace(/@sha256:\w+|[@#][\da-f]{40}\b/, ""));
  return inlineSecrets({ ...readEntry({}), words }).length > 0 || withoutGuard(words).some(isGenerated);
}

async function fromNames(
  ids: string[],
  company: ActivePolicies,
  checking: CheckOptions,
): Promise<(Admitted | string)[]> {
  const answers =
    ids.length > 0
      ? await check(
          ids.map((id) => ({ type: "target", target: { id, version: null } })),
          { ...checking, allTools: true },
        )
      : [];
  return ids.map((id, at) => {
    const [answer, { source, name }] = [answers[at], splitId(id)];
    if (answer?.status !== "found" || !answer.report.version) return `${id} is left out: it could not be checked.`;
    const lines = [[...(RUNNERS[source] ?? []), `${name}@${answer.report.version}`]];
    return admitted(
      { key: guessKey(id), lines, variables: [] },
      company.admit(subjectOf(id, answer.report, true)),
      answer.report,
    );
  });
}

function admitted(
  server: Omit<Admitted, "tools" | "unseen">,
  admission: Admission,
  report: Report | undefined,
): Admitted | string {
  const [violation] = admission.violations;
  if (violation) return `${showName(server.key)} is left out. ${violationText(violation)}`;
  const tools = report && hasToolList(report) ? everyTool(report) : [];
  return {
    ...server,
    tools: new Map(tools.map((tool) => [tool.name, policyDecision(admission, factsOf(tool), true)])),
    unseen: policyDecision(admission, {}, true),
  };
}

export function toolsGiven({ tools }: Admitted, ...decisions: Decision[]): string[] {
  return [...tools].flatMap(([name, decision]) => (decisions.includes(decision) ? [name] : []));
}
