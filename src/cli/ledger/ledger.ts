import * as z from "zod/mini";
import type { ConfiguredServer } from "../../clients/client.ts";
import { StoredPriorStructure } from "../../clients/edit/prior-structure.ts";
import { ruleSetting } from "../../clients/enforcement/rule-list.ts";
import { Setting } from "../../clients/enforcement/setting.ts";
import { stateFile } from "../state/state-file.ts";

const KeyPath = z.array(z.union([z.string(), z.number()]));

/** A setting that we wrote or rely on, with all that undoing it needs. Servers may claim the same one. */
const Claim = z.object({
  purpose: z.enum(["deny", "ask", "only", "pin", "guard", "hook", "off"]),
  setting: Setting,
  footing: z.optional(StoredPriorStructure),
  was: z.optional(z.object({ value: z.unknown(), source: z.optional(z.string()) })),
  /** For a list of the tools to keep: those that it leaves out. */
  hides: z.optional(z.array(z.string())),
});
export type Claim = z.infer<typeof Claim>;

/** What one command wrote for one server. It outlives the server's entry, so that its rules can still be removed. */
const LedgerRecord = z.object({
  key: z.string(),
  owner: z.enum(["rules", "protect"]),
  client: z.string(),
  name: z.string(),
  id: z.nullable(z.string()),
  /** The first release did not note where the entry is. */
  entry: z.optional(z.object({ file: z.string(), path: KeyPath, isInProject: z.boolean() })),
  claims: z.array(Claim),
});
export type LedgerRecord = z.infer<typeof LedgerRecord>;

/** How the first release stored the rules for one server in one list. */
const FirstEntry = z.object({
  client: z.string(),
  name: z.string(),
  id: z.nullable(z.string()),
  list: z.object({
    file: z.string(),
    format: z.enum(["json", "json5", "toml", "yaml", "markdown"]),
    scope: z.enum(["user", "project", "local", "plugin", "managed"]),
    path: KeyPath,
    mapValue: z.optional(z.union([z.boolean(), z.record(z.string(), z.unknown())])),
  }),
  footing: StoredPriorStructure,
  rules: z.array(z.object({ rule: z.string(), was: z.optional(z.union([z.string(), z.boolean()])) })),
});

const Stored = z.object({ entries: z.optional(z.array(FirstEntry)), records: z.optional(z.array(LedgerRecord)) });
const ledger = stateFile("written-rules.json", Stored, {});

export function readLedger(): LedgerRecord[] {
  return recordsIn(ledger.read());
}

/** Takes out the records of these keys, and stores the others that claim anything. */
export function writeLedger(stale: ReadonlySet<string>, fresh: LedgerRecord[]): Promise<void> {
  const keys = new Set([...stale, ...fresh.map(({ key }) => key)]);
  return ledger.update((stored) => ({
    records: [
      ...recordsIn(stored).filter(({ key }) => !keys.has(key)),
      ...fresh.filter(({ claims }) => claims.length > 0),
    ],
  }));
}

export function recordFor(owner: LedgerRecord["owner"], server: ConfiguredServer, claims: Claim[]): LedgerRecord {
  const { client, name, file, path, target } = server;
  const key = JSON.stringify([owner, client.id, file, path]);
  return {
    key,
    owner,
    client: client.id,
    name,
    id: target.id,
    entry: { file, path, isInProject: server.scope === "project" },
    claims,
  };
}

function recordsIn({ entries = [], records = [] }: z.infer<typeof Stored>): LedgerRecord[] {
  return [...entries.map(migrate), ...records];
}

function migrate({ client, name, id, list, footing, rules }: z.infer<typeof FirstEntry>): LedgerRecord {
  const claims = rules.map(
    ({ rule, was }): Claim => ({
      purpose: "deny",
      setting: ruleSetting(list, rule),
      footing,
      was: was === undefined ? undefined : { value: was },
    }),
  );
  return { key: JSON.stringify([client, name, list.file, list.path]), owner: "rules", client, name, id, claims };
}
