import * as z from "zod/mini";
import { StoredPriorStructure } from "../../clients/edit/prior-structure.ts";
import { Fitness } from "../../model/fitness.ts";
import { Need } from "../../model/need.ts";
import { Action, Confidence, Grade, Kind } from "../../model/scales.ts";
import { SANDBOXES } from "../settings-schema.ts";

/** A name is a folder's and a config key, so it can hold nothing that a path, a rule or a shell would act on. */
export const NAME = /^[a-z0-9][a-z0-9-]{0,63}$/;
const Name = z.string().check(z.regex(NAME));

export const NETWORKS = ["restricted", "none"] as const;
export type Network = (typeof NETWORKS)[number];

/** How a candidate gets to run. */
export const Start = z.discriminatedUnion("kind", [
  /** A skill, whose files are copied. */
  z.object({ kind: z.literal("copy") }),
  /** A server that a runner fetches by its pinned name. `command` is set when the runner needs to be told. */
  z.object({
    kind: z.literal("launch"),
    runner: z.enum(["npx", "uvx", "docker"]),
    spec: z.string(),
    command: z.optional(z.string()),
  }),
  /** A server from a folder, whose files are packed for its runner. */
  z.object({ kind: z.literal("pack"), runner: z._default(z.enum(["npx", "uvx"]), "npx"), command: z.string() }),
  /** A server that is reached and not started. Nothing pins its code. */
  z.object({ kind: z.literal("endpoint"), url: z.string() }),
  /** `reason` completes "It cannot be installed: …", and `advice` says what to do instead. */
  z.object({ kind: z.literal("none"), reason: z.string(), advice: z.optional(z.string()) }),
]);
export type Start = z.infer<typeof Start>;

/** Each file's path and SHA-256. */
export const FileHashes = z.array(z.tuple([z.string(), z.string()]));
export type FileHashes = z.infer<typeof FileHashes>;

/** One evaluated version of a server or skill. */
export const Candidate = z.extend(Fitness, {
  name: Name,
  id: z.string(),
  kind: Kind,
  version: z.nullable(z.string()),
  digest: z.string(),
  description: z.optional(z.string()),
  /** Where it was read from, when that was on disk. */
  folder: z.optional(z.string()),
  identity: Confidence,
  grade: z.nullable(Grade),
  action: Action,
  tool_count: z.number(),
  flagged_tools: z.array(z.string()),
  /** The environment variables that it declares or reads. */
  variables: z.array(z.string()),
  /** Absent from what the first release stored. */
  needs: z.optional(z.array(Need)),
  start: Start,
  evaluated_at: z.string(),
});
export type Candidate = z.infer<typeof Candidate>;

export const Pending = z.extend(Candidate, {
  network: z.enum(NETWORKS),
  /** Everything in its folder of the pending area, the manifest included. */
  held: FileHashes,
  /** Those of its files that not everyone could read in its folder. */
  private_files: z.optional(z.array(z.string())),
  /** What `review` last showed under this name, as `sealOf` gives it. */
  reviewed: z.optional(z.string()),
});
export type Pending = z.infer<typeof Pending>;

/** A value that was set in a config, or items that were added to a list, with what is needed to take it out again. */
export const Addition = z.object({
  file: z.string(),
  format: z.enum(["json", "json5", "toml", "yaml", "markdown"]),
  scope: z.enum(["user", "project", "local", "plugin", "managed"]),
  path: z.array(z.union([z.string(), z.number()])),
  value: z.optional(z.unknown()),
  items: z.optional(z.array(z.string())),
  footing: StoredPriorStructure,
});
export type Addition = z.infer<typeof Addition>;

/** What a server is given. A secret is only ever a reference, spelled `${NAME}`, or a mask. */
export const Setup = z.object({
  args: z.array(z.string()),
  env: z.record(z.string(), z.string()),
  headers: z.record(z.string(), z.string()),
  /** Needs that the user has said it does without. */
  without: z.array(z.string()),
  /** Variables and headers that the user set by hand. Their values are not kept. */
  own: z.array(z.string()),
});
export type Setup = z.infer<typeof Setup>;

export const Installation = z.extend(Candidate, {
  /** It is recorded before anything is touched, so that the next command can clear up after a kill. */
  state: z.enum(["installing", "installed", "removing"]),
  pid: z.number(),
  client: Name,
  scope: z.enum(["user", "project"]),
  /** The working folder of the approval, which decides what a project's files are. */
  cwd: z.string(),
  sandbox: z.enum(SANDBOXES),
  network: z.enum(NETWORKS),
  integrated_at: z.string(),
  approved_by: z.string(),
  copy: z.optional(z.object({ folder: z.string(), files: FileHashes })),
  entry: z.optional(Addition),
  /** The words of its command that come before its own arguments. */
  launch: z.optional(z.array(z.string())),
  setup: z.optional(Setup),
  /** Why it did not start, when it was last tried with these settings. */
  start_failure: z.optional(z.string()),
  /** Deny rules that the first release wrote outside the entry. Later ones are in the ledger of `protect`. */
  rules: z.array(Addition),
  /** Folders that did not exist before, deepest first. */
  created_folders: z.array(z.string()),
});
export type Installation = z.infer<typeof Installation>;

const Rejection = z.object({ id: z.string(), digest: z.string(), reason: z.string(), at: z.string() });

export const Records = z.object({
  pending: z.array(Pending),
  installed: z.array(Installation),
  rejected: z.array(Rejection),
  /** What the last discovery had no requests left for. The next one takes these first. */
  deferred: z.array(z.string()),
  last_discovery: z.nullable(z.string()),
});
export type Records = z.infer<typeof Records>;
