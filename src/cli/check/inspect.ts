import { existsSync } from "node:fs";
import type { Evidence } from "../../model/evidence.ts";
import { parseQuery } from "../../model/query.ts";
import type { Result } from "../../model/result.ts";
import type { ScanContext } from "../../scan/outcome.ts";
import { scanUrl } from "../../scan/scanners/remote.ts";
import { CommandFailure, UsageError } from "../command.ts";
import { rememberList } from "../state/supplied-lists.ts";
import type { Progress } from "../terminal/progress.ts";
import { checkOne } from "./check.ts";
import { scanPath } from "./disk/inspect-path.ts";
import { localUpstreams } from "./lookups/local-upstreams.ts";
import { resultOfOutcome } from "./lookups/scan-result.ts";

const LOOKS_LIKE_PATH = /^(?:\.{1,2}(?:[\\/]|$)|[\\/~]|[a-z]:[\\/])|^[^:]+\.(?:json|tgz|tar|gz|zip|whl|md|toml)$/i;

/** Scans anything that can be named, in this process. With an `owner`, its tools are remembered as that one's. */
export async function inspect(target: string, owner: string | undefined, progress: Progress): Promise<Result> {
  const isPath = existsSync(target);
  if (!isPath && LOOKS_LIKE_PATH.test(target))
    throw new CommandFailure("unreadable", `There is no file or folder ${target}.`);
  if (!isPath && !isEndpoint(target)) {
    if (owner) throw new UsageError("--for goes with a saved tool list, a folder or a URL.");
    return checkOne(parseQuery(target), { registry: null, allTools: true, progress });
  }
  const context: ScanContext = {
    upstreams: localUpstreams(),
    now: new Date().toISOString(),
    onProgress: progress.show,
  };
  const outcome = isPath ? await scanPath(target, context) : await scanUrl(target, context);
  const result = resultOfOutcome(outcome, context.now);
  if (!owner) return result;
  await remember(owner, outcome.status === "scanned" ? outcome.evidence : undefined);
  return result.status === "found"
    ? { ...result, note: `Remembered as the tools of ${isEntry(owner) ? "that entry" : owner}.` }
    : result;
}

/** A URL is probed, unless it is the web page of a package or repository. */
export function isEndpoint(target: string): boolean {
  if (!/^https?:\/\/\S+$/i.test(target)) return false;
  if (/^https?:\/\/\[/i.test(target)) return true;
  const query = parseQuery(target);
  return query.type === "target" && query.path !== undefined;
}

export function isEntry(owner: string | undefined): boolean {
  return !!owner?.startsWith("entry:");
}

async function remember(id: string, evidence: Evidence | undefined): Promise<void> {
  if (!evidence?.content.tools.length)
    throw new CommandFailure("no-tools", "No tools were read, so none were remembered.");
  const { tools, texts } = evidence.content;
  const list = { id, digest: evidence.digest, suppliedAt: evidence.scannedAt, tools, texts };
  await rememberList(list);
}
