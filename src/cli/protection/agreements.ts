import { createHash } from "node:crypto";
import * as z from "zod/mini";
import type { ConfiguredServer } from "../../clients/client.ts";
import type { JudgedTool, Report } from "../../model/report.ts";
import { Category, Risk } from "../../model/scales.ts";
import { decide, type Policy } from "../../policy/decide.ts";
import { everyTool } from "../../policy/every-tool.ts";
import { DECISIONS, type Decision, PRESET_NAMES, strictest } from "../../policy/presets.ts";
import { Subject } from "../../policy/subject.ts";
import { stateFile } from "../state/state-file.ts";
import { writeCallTables } from "./call-tables.ts";

const AgreedTool = z.object({
  name: z.string(),
  /** What a company's rules go by. */
  category: z.optional(Category),
  risk: z.optional(Risk),
  wordingDigest: z.optional(z.string()),
  /** It is `ask` only where the client's own rules or its hook do the asking. */
  decision: z.enum(DECISIONS),
  /** Set when the decision is the user's own and not the preset's. */
  isChosen: z.optional(z.boolean()),
  /** Set once a check finds another definition, so that the hook holds it back as it does a new tool. */
  hasChanged: z.optional(z.boolean()),
});
export type AgreedTool = z.infer<typeof AgreedTool>;

/** What the user agreed to for one entry, with `protect` or `upgrade`. It holds no secret. */
const Agreement = z.object({
  /** See `agreementKey`. A launch line hands it to `guard --server`. */
  key: z.string(),
  client: z.string(),
  name: z.string(),
  file: z.string(),
  path: z.optional(z.array(z.union([z.string(), z.number()]))),
  /** The folder outside which the entry does not run. */
  project: z.optional(z.string()),
  id: z.nullable(z.string()),
  version: z.nullable(z.string()),
  /** Of the record that was agreed to. Absent when no tool list was known. */
  digest: z.optional(z.string()),
  preset: z.enum(PRESET_NAMES),
  /** Set where no list, hook or guard could enforce it. */
  isAdvisory: z.optional(z.boolean()),
  /** Set where something held back tools that come later. */
  holdsNewTools: z.optional(z.boolean()),
  /** Set when it was made for this one server, as by Skillforge. It then says nothing of the client's other servers. */
  isAlone: z.optional(z.boolean()),
  /** Other clients that start it from the same file, and whose hooks enforce it too. */
  readers: z.optional(z.array(z.string())),
  plugin: z.optional(z.string()),
  /** Set where the client's hook enforces it: how that hook starts the CLI. */
  hook: z.optional(z.object({ node: z.string(), script: z.string() })),
  /** The package and version, the host or the name of the local program, as its config spells them. */
  launchText: z.optional(z.string()),
  subject: z.optional(Subject),
  tools: z.array(AgreedTool),
});
export type Agreement = z.infer<typeof Agreement>;

const store = stateFile("agreements.json", z.object({ servers: z.array(Agreement) }), { servers: [] });

/** By key. */
export function readAgreements(): Map<string, Agreement> {
  return new Map(store.read().servers.map((agreement) => [agreement.key, agreement]));
}

/** Stores each agreement under its key, or forgets the key where there is none, and tells the hook. */
export function writeAgreements(changed: ReadonlyMap<string, Agreement | undefined>): Promise<void> {
  return store.update((stored) => {
    const servers = [
      ...stored.servers.filter(({ key }) => !changed.has(key)),
      ...[...changed.values()].flatMap((own) => own ?? []),
    ];
    writeCallTables(servers);
    return { servers };
  });
}

/** The tools of a report that are new, or worded otherwise, since an agreement. */
export function unagreedTools({ tools, digest }: Agreement, report: Report): string[] {
  if (digest === undefined) return [];
  const agreed = new Map(tools.map((tool) => [tool.name, tool]));
  const differs = ({ name, wordingDigest }: JudgedTool): boolean => {
    const own = agreed.get(name);
    return !own || !!own.hasChanged || (!!own.wordingDigest && !!wordingDigest && own.wordingDigest !== wordingDigest);
  };
  return everyTool(report)
    .filter(differs)
    .map(({ name }) => name);
}

/** Names an entry by its place, in letters and digits that any launch line can carry. */
export function agreementKey({ client, file, path }: Pick<ConfiguredServer, "client" | "file" | "path">): string {
  return createHash("sha256")
    .update(JSON.stringify([client.id, file, path]))
    .digest("hex")
    .slice(0, 16);
}

export function policyOf({ preset, tools }: Agreement): Policy {
  return {
    preset,
    choices: new Map(tools.flatMap(({ name, decision, isChosen }) => (isChosen ? [[name, decision]] : []))),
  };
}

/**
 * For a tool as a running server lists it, where nobody can be asked: `ask` means that the client was set to ask, so
 * the call may pass. `agreed` is the agreement's tool of that name, unless its definition has changed since.
 */
export function decideLive(policy: Policy, tool: JudgedTool, agreed: AgreedTool | undefined): Decision {
  const now = decide(policy, tool, { canAsk: agreed?.decision === "ask", isNew: !agreed });
  return strictest(now, agreed?.decision ?? "allow");
}
