import * as z from "zod/mini";

/** How much of a tool's code was followed. A tool that is `unread` was judged by its wording alone. */
export const HandlerCoverage = z.enum(["read", "partial", "unread"]);
export type HandlerCoverage = z.infer<typeof HandlerCoverage>;

const EFFECT_KINDS = [
  "process",
  "code",
  "file-read",
  "file-write",
  "file-delete",
  "network",
  "database",
  "secret-read",
] as const;
export const EffectKind = z.enum(EFFECT_KINDS);
export type EffectKind = z.infer<typeof EffectKind>;

/** What a program, a request or a statement does to what it acts on. */
export const Access = z.enum(["read", "write", "delete"]);
export type Access = z.infer<typeof Access>;

/** The target of a `database` effect which shows that the code keeps its queries from writing. */
export const READ_ONLY_MODE = "READ ONLY";

/** Something that a tool's handler can do outside its own memory. */
export const Effect = z.object({
  kind: EffectKind,
  /** The caller's input reaches it, if only as an argument, a request's body or a bound parameter. */
  fromInput: z.boolean(),
  /** The input decides what is done: it reaches the program's name, a shell's or a query's text, the path or the host. */
  controlled: z.optional(z.boolean()),
  /** Where the code fixes it: `git log`, `POST api.example.com`, `DELETE`, `GITHUB_TOKEN`, or a file's path. */
  target: z.optional(z.string()),
  /** Absent when the target does not tell, as with a POST, which may only search. */
  access: z.optional(Access),
  /** A request's host, where the code fixes it. */
  host: z.optional(z.string()),
  /** Addresses that the code itself puts among a message's recipients. */
  recipients: z.optional(z.array(z.string())),
  /** It acts on the server's own housekeeping: a temporary file, a cache, a log, a session. */
  internal: z.optional(z.boolean()),
  /** The tool's parameters that reach it, where they are known by name. */
  parameters: z.optional(z.array(z.string())),
  /** `src/run.js:41`. */
  location: z.string(),
  /** The handler, then each call on the way to `location`, by file and line. */
  path: z.optional(z.array(z.string())),
});
export type Effect = z.infer<typeof Effect>;

/** What following a tool's handler showed. Evidence stored before handlers were followed has none of it. */
export const HandlerFacts = z.object({
  handler: z.optional(HandlerCoverage),
  effects: z.optional(z.array(Effect)),
  /** Parameters that the handler never looks at. Only set when all of the handler was read. */
  ignoredParameters: z.optional(z.array(z.string())),
  /** Parameters whose only use is to be sent over the network. Only set when all of the handler was read. */
  sentParameters: z.optional(z.array(z.string())),
});
export type HandlerFacts = z.infer<typeof HandlerFacts>;

/** The same for one effect wherever its code stands, so that moving code about changes nothing. */
export function effectKey({
  kind,
  target,
  fromInput,
  controlled,
  access,
  internal,
  recipients,
}: Omit<Effect, "location">): string {
  return JSON.stringify([kind, target, access, fromInput, Boolean(controlled), Boolean(internal), recipients ?? []]);
}

/** Orders effects so that a list which is cut, or only glanced at, starts with what matters most. */
export function weightOf({ kind, access, controlled, fromInput, internal, recipients }: Effect): number {
  const runs = kind === "process" || kind === "code" || kind === "database";
  if (internal) return 0;
  if (runs && controlled) return 12;
  if (kind === "file-delete" || access === "delete") return fromInput ? 11 : 9;
  if (recipients) return 10;
  if (kind === "file-write" || access === "write") return 8;
  return (kind === "file-read" ? 1 : kind === "secret-read" ? 3 : 5) + Number(fromInput);
}

/** The facts of a tool that has several possible definitions: it can do what any of them can. */
export function mergeHandlerFacts(variants: readonly HandlerFacts[]): HandlerFacts {
  const coverages = new Set(variants.map(({ handler }) => handler ?? "unread"));
  const effects = new Map<string, Effect>();
  for (const effect of variants.flatMap((variant) => variant.effects ?? [])) {
    if (!effects.has(effectKey(effect))) effects.set(effectKey(effect), effect);
  }
  if (!coverages.has("read") && !coverages.has("partial") && effects.size === 0) return {};
  const inAny = (field: "ignoredParameters" | "sentParameters"): HandlerFacts => {
    const names = [...new Set(variants.flatMap((variant) => variant[field] ?? []))];
    return names.length > 0 ? { [field]: names } : {};
  };
  return {
    handler: coverages.size === 1 && coverages.has("read") ? "read" : "partial",
    effects: [...effects.values()],
    ...inAny("ignoredParameters"),
    ...inAny("sentParameters"),
  };
}

const PHRASES: Record<EffectKind, string> = {
  process: "runs",
  code: "evaluates",
  "file-read": "reads",
  "file-write": "writes",
  "file-delete": "deletes",
  network: "sends",
  database: "runs the query",
  "secret-read": "reads the secret",
};

const UNNAMED: Record<EffectKind, string> = {
  process: "runs a program",
  code: "evaluates code",
  "file-read": "reads a file",
  "file-write": "writes a file",
  "file-delete": "deletes a file",
  network: "sends a request",
  database: "runs a query",
  "secret-read": "reads a secret",
};

/** "runs git log, with the caller's input". The target is third-party text, and has to be shown as such. */
export function describeEffect({ kind, target, fromInput, controlled, recipients }: Effect): string {
  if (target === READ_ONLY_MODE && kind === "database")
    return controlled ? "runs the caller's query, if it only reads" : "keeps its queries from writing";
  const action = target ? `${PHRASES[kind]} ${target}` : UNNAMED[kind];
  const input = controlled ? ", which the caller's input controls" : fromInput ? ", with the caller's input" : "";
  return `${action}${input}${recipients?.length ? `, always to ${recipients.join(", ")}` : ""}`;
}
