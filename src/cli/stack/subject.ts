import * as z from "zod/mini";
import type { ConfiguredServer } from "../../clients/client.ts";
import { splitId } from "../../model/identifier.ts";
import type { JsonObject } from "../../model/json.ts";
import { readEntry } from "../../model/launch/read-entry.ts";
import { runsOtherCommands } from "../../rules/config/findings.ts";
import { type Concern, type Item, reportOf } from "./item.ts";
import { launchDigest } from "./launch-digest.ts";
import { hasLaunch, hasSkillDigest } from "./lock-format-1.ts";
import { type SkillDigests, skillDigests } from "./skill-digest.ts";

/** What was reviewed, as a lock and an acceptance both record it. */
export const Subject = z.object({
  id: z.nullable(z.string()),
  digest: z.nullable(z.string()),
  /** A server's `launchDigest`. */
  entry: z.optional(z.string()),
  /** With `digest`, a skill's `skillDigests`. */
  vendored: z.optional(z.string()),
  /** The digest of the tool list that was learnt or given for it. */
  learnt: z.optional(z.string()),
  /** What the first release stored in the place of `entry`. */
  launch: z.optional(z.string()),
});
export type Subject = z.infer<typeof Subject>;

const skills = new WeakMap<Item, SkillDigests>();

export function subjectOf(item: Item): Subject {
  const { server, file, code, learnt } = item;
  if (!server) {
    const digests = skills.get(item) ?? skillDigests(file);
    skills.set(item, digests);
    return { id: null, ...digests };
  }
  const report = reportOf(item);
  // A brand's endpoint that was not reached has a report, and still no content.
  const isUnread = report?.id.startsWith("remote:") && report.digest === "none";
  const digest = code?.digest ?? (isUnread ? null : report?.digest) ?? null;
  // A list that stands in for a record must not read as one to a teammate who has learnt none.
  return {
    id: server.target.id,
    digest: digest === learnt?.digest ? null : digest,
    entry: launchDigest({ ...server, entry: { ...server.entry, "${input}": inputsOf(server) } }),
    learnt: learnt?.digest,
  };
}

/** An input's default or command decides what the entry gets. Under its id, a default is masked as a variable's value is. */
function inputsOf({ launch }: ConfiguredServer): JsonObject[] {
  return (launch?.inputs ?? []).map(({ id, description: _, default: value, ...rest }) => ({
    ...rest,
    [rest.password ? "password" : String(id)]: value,
  }));
}

export function hasSameId(stored: Subject, item: Item): boolean {
  const { server } = item;
  if (!server || stored.id === server.target.id) return true;
  if (server.target.id !== null) return stored.id === reportOf(item)?.id;
  // The first release took the file in `npx server.js` for a package, of which it found no record.
  const wasMisread = stored.entry === undefined && stored.digest === null && stored.id !== null;
  return wasMisread && readEntry(server.entry).words.includes(splitId(stored.id ?? "").name);
}

export function hasSameEntry({ entry, launch }: Subject, item: Item): boolean {
  return !item.server || (entry === undefined ? hasLaunch(item.server, launch) : entry === subjectOf(item).entry);
}

export function hasSameContent(stored: Subject, item: Item): boolean {
  const { digest, vendored, learnt } = subjectOf(item);
  // Packages or a list that only one of two machines has were installed or learnt there.
  const differ = (before?: string, now?: string): boolean => !!before && !!now && before !== now;
  if (differ(stored.vendored, vendored) || differ(stored.learnt, learnt)) return false;
  if (stored.digest === digest || stored.digest === learnt) return true;
  if (!item.server) return hasSkillDigest(item.file, stored.digest);
  // A machine that lacks the code, as CI lacks what is installed outside the project, runs none of it.
  if (item.code?.isMissing) return true;
  // The first release read no local code.
  return stored.entry === undefined && stored.id === null && stored.digest === null;
}

/** A package's signals are about its record, whatever its arguments. All else is about the entry as it was written. */
export function dependsOnEntry({ kind }: Concern, { server }: Item): boolean {
  return !!server && (kind === "config" || server.target.id === null || runsOtherCommands(server));
}
