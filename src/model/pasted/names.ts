import { formatTarget, InvalidName, splitVersion, USUAL_PATHS } from "../identifier.ts";
import type { Launch } from "../launch/identify-command.ts";
import { mayBeSecret } from "../launch/secret-shapes.ts";
import { type AsServer, parseQuery, type Query, queryOfLaunch } from "../query.ts";

/** A name that a lookup takes. Only the name may be shown, stored or sent on. */
export interface Mention {
  name: string;
  launch?: AsServer;
}

/** Null stands for an entry that names nothing public. */
export type Found = Mention | null;

/** Stands for a path that was left out. No record is of it, so the host's own is not taken for the endpoint's. */
const HIDDEN_PATH = "/~";

/** It would read as a package with a version. */
const MAIL_ADDRESS = /^[\w.+-]+@[a-z][\w.-]*\.[a-z]{2,}$/i;
/** In `https://ada:12/34@host`, a password with a slash makes the user's name read as the host. */
const HAS_HOST = /^remote:[^/:]+\.[^/:]+(?:$|\/|:\d+(?:$|\/[^@]*$))/;

/** Shorter keys than `mayBeSecret` knows count too, since a typed word has no place in a command to vouch for it. */
export function looksLikeKey(word: string): boolean {
  const runs = word.match(/[A-Za-z0-9]{12,}/g) ?? [];
  return (
    mayBeSecret(word) || runs.some((run) => run.length >= 32 || (run.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0) >= 4)
  );
}

/** The name in one word: a slug, a package, an identifier or an address. */
export function nameIn(item: string): Found {
  const word = item.replace(/^["'`(<]{1,3}|["'`)>]{1,3}$/g, "");
  if (/\s/.test(word) || MAIL_ADDRESS.test(word)) return null;
  try {
    const query = parseQuery(word);
    const isEndpoint = query.type === "target" && query.target.id.startsWith("remote:");
    const name = nameOf(query);
    if (isEndpoint && !HAS_HOST.test(name)) return null;
    // A key can only be mistaken for a name that says nothing of its source.
    const isBare = query.type === "name" || !/^@|:/.test(word);
    return isBare && !isEndpoint && looksLikeKey(splitVersion(word).name) ? null : { name };
  } catch (error) {
    if (error instanceof InvalidName) return null;
    throw error;
  }
}

/** No name is given where its record would not describe what runs, or where the entry names a private registry. */
export function nameOfLaunch({ target, downloads }: Launch): Found {
  if (target.id === null || target.doubt || target.cutoff) return null;
  if (downloads.some(({ registry, scopeRegistry }) => registry || scopeRegistry)) return null;
  const query = queryOfLaunch(target);
  const found = nameIn(target.url?.replace(/^ws/, "http") ?? nameOf(query));
  return found && { ...found, launch: query.launch };
}

/** A query as text again, without a launch line's arguments or an address's credentials and parameters. */
export function nameOf(query: Query): string {
  if (query.type === "target") return formatTarget(query.target) + (query.path ?? "");
  return formatTarget({ id: query.name, version: query.version });
}

/** An endpoint's path if it is not one of the usual ones, and so may be a secret. */
export function unusualPathOf(name: string): string | undefined {
  const path = /^remote:[^/]*(\/.*)$/s.exec(name)?.[1];
  return path === undefined || path === HIDDEN_PATH || USUAL_PATHS.includes(path) ? undefined : path;
}

export function withoutPath(name: string): string {
  const path = unusualPathOf(name);
  return path ? name.slice(0, -path.length) + HIDDEN_PATH : name;
}

export function withoutVersion(name: string): string {
  const query = parseQuery(name);
  return query.type === "target" ? query.target.id + (query.path ?? "") : query.name;
}
