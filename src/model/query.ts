import {
  InvalidName,
  parseIdentifier,
  parseVersion,
  repositoryId,
  splitVersion,
  type Target,
  targetOf,
  toId,
} from "./identifier.ts";
import { identifyLine } from "./launch/identify-line.ts";
import type { Doubt, Identified, Unidentified } from "./launch/launch.ts";
import { hasTokenShape } from "./launch/secret-shapes.ts";

/** Present when an entry or a launch line runs the artefact as a server, with the program that it names beside it. */
export interface AsServer {
  program?: string;
}

/** What a launch adds to a name, and a record must be held against. */
export type LaunchQuery = Pick<Query & { type: "target" }, "doubt" | "cutoff" | "launch">;

/** What someone typed, made plain. */
export type Query =
  /** One artefact. It never resolves through a slug. `path` is an endpoint's, and must not leave the machine. */
  | {
      type: "target";
      target: Target;
      path?: string;
      doubt?: Doubt;
      cutoff?: string;
      launch?: AsServer;
      /** Why its name must reach no public record or upstream. Only an internal record can answer. */
      privateReason?: string;
      /** For an entry: the private indexes that may supply it. They must not leave the machine. */
      indexes?: string[];
    }
  /** A slug or a bare package name. `packages` are the identifiers that it could be, most likely first. */
  | { type: "name"; name: string; version: string | null; packages: string[] }
  /** A name in the MCP Registry, such as `io.github.acme/files`. */
  | { type: "listing"; name: string; version: string | null };

const LONGEST_QUERY = 4096;
const HOST_NAME = /^[a-z0-9.-]+\.(?:com|net|org|io|ai|dev|app|co|cloud|tech)$/i;
const NAMESPACE = /^(?:[a-z]{2}|com|org|net|app|dev|xyz|tech|info|cloud|tools)\.[a-z0-9.-]+$/i;
const IMAGE_HOSTS =
  /^(?:ghcr\.io|docker\.io|quay\.io|gcr\.io|mcr\.microsoft\.com|public\.ecr\.aws|registry\.gitlab\.com)\//i;
/** Web pages that people paste, by host. */
const PAGES: Record<string, (path: string) => string | undefined> = {
  "npmjs.com": (path) =>
    path
      .match(/^\/package\/(.+)/)?.[1]
      ?.replace("/v/", "@")
      .replace(/^/, "npm:"),
  "pypi.org": (path) =>
    path
      .match(/^\/project\/(.+)/)?.[1]
      ?.replace("/", "@")
      .replace(/^/, "pypi:"),
  "clawhub.ai": (path) => `clawhub:${path.slice(1).replace("/skills/", "/")}`,
  "hub.docker.com": (path) => path.match(/^\/r\/([^/]+\/[^/]+)/)?.[1]?.replace(/^/, "oci:"),
};

/** Reads an identifier, slug, package name, MCP Registry name, URL or launch line. Throws `InvalidName`. */
export function parseQuery(typed: string, version?: string | null): Query {
  const text = typed.trim();
  if (text === "") throw new InvalidName("The name is empty.");
  if (text.length > LONGEST_QUERY) throw new InvalidName(`The name is over ${LONGEST_QUERY} characters long.`);
  const query = /\s/.test(text) ? launchQuery(text) : wordQuery(text);
  if (!version) return query;
  const pinned = parseVersion(version);
  return query.type === "target"
    ? { ...query, target: targetOf(query.target.id, pinned) }
    : { ...query, version: pinned };
}

/** What to look up for the server that a launch line or an entry starts. */
export function queryOfLaunch({
  id,
  version,
  range,
  url,
  doubt,
  cutoff,
  program,
}: Identified): Query & { type: "target" } {
  const path = url && new URL(url).pathname.replace(/\/$/, "");
  return {
    type: "target",
    target: { id, version: version ?? range ?? null },
    path,
    doubt,
    cutoff,
    launch: { program },
  };
}

/** The same for any entry that has a name, be it a private one. */
export function queryOfEntry(target: Identified | Unidentified): (Query & { type: "target" }) | undefined {
  if (target.id !== null) return { ...queryOfLaunch(target), indexes: [] };
  return (
    target.internal && { ...queryOfLaunch(target.internal), privateReason: target.reason, indexes: target.indexes }
  );
}

function launchQuery(line: string): Query {
  const launch = identifyLine(line);
  if (launch.id === null) {
    throw new InvalidName(`A name has no spaces, and as a launch line that names nothing public. ${launch.reason}`);
  }
  return launch.url ? { ...endpointQuery(launch.url), doubt: launch.doubt } : queryOfLaunch(launch);
}

function wordQuery(text: string): Query {
  if (/^(?:git\+)?(?:https?|ssh|git):\/\/|^git@|^github\.com\//i.test(text)) return urlQuery(text);
  if (/^remote:/i.test(text)) return endpointQuery(`https://${text.slice("remote:".length)}`);
  if (hasTokenShape(text)) throw new InvalidName("That looks like a secret, so it was not looked up.");
  const target = parseIdentifier(text);
  if (target) return { type: "target", target };
  if (IMAGE_HOSTS.test(text)) return wordQuery(`oci:${text.includes("@") ? text : text.replace(":", "@")}`);
  const { name, version } = splitVersion(text);
  if (name.startsWith("@")) return targetQuery(toId("npm", name.toLowerCase()), version);
  return name.includes("/") ? slashedQuery(name, version) : nameQuery(name, version);
}

function slashedQuery(name: string, version: string | null): Query {
  const [first = ""] = name.split("/");
  if (!first.includes(".")) return targetQuery(toId(first.toLowerCase() === "mcp" ? "oci" : "github", name), version);
  // `com.example/files` and `example.com/mcp` have one shape. In doubt it is a host, since a path must not be sent.
  const isNamespace = /^io\.github\./i.test(first) || (NAMESPACE.test(first) && !HOST_NAME.test(first));
  return isNamespace && /^[^/]+\/[\w.-]+$/.test(name)
    ? { type: "listing", name, version }
    : endpointQuery(`https://${name}`);
}

function nameQuery(typed: string, version: string | null): Query {
  const name = typed.toLowerCase();
  const ids = HOST_NAME.test(name)
    ? [toId("remote", name), toId("npm", name)]
    : [toId("npm", name), toId("pypi", name)];
  const packages = ids.filter((id) => id !== null);
  if (packages.length === 0) throw notAName();
  return { type: "name", name, version, packages };
}

function urlQuery(address: string): Query {
  const repository = repositoryId(address);
  if (repository) return targetQuery(repository, refIn(address));
  if (!/^https?:/i.test(address) || !URL.canParse(address)) throw notAName();
  const { hostname, pathname } = new URL(address);
  const host = hostname.replace(/^www\./, "");
  const page =
    Object.hasOwn(PAGES, host) && PAGES[host]?.(pathname.replace(/%40/g, "@").replace(/%2f/gi, "/").replace(/\/$/, ""));
  return page ? wordQuery(page) : endpointQuery(address);
}

function refIn(address: string): string | null {
  const ref = address.match(/\/(?:tree|blob|commit|releases\/tag)\/([\w.+-]+)/)?.[1];
  return ref && !["main", "master", "HEAD"].includes(ref) ? parseVersion(ref) : null;
}

function endpointQuery(address: string): Query & { type: "target" } {
  const url = URL.canParse(address) ? new URL(address) : null;
  const id = url && toId("remote", url.host);
  if (!url || !id) throw notAName();
  return { type: "target", target: { id, version: null }, path: url.pathname.replace(/\/$/, "") };
}

function targetQuery(id: string | null, version: string | null): Query {
  if (!id) throw notAName();
  return { type: "target", target: targetOf(id, version) };
}

function notAName(): InvalidName {
  return new InvalidName("That is not a package name, slug, identifier, URL or launch line.");
}
