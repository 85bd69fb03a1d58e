import { dirname, join } from "node:path";
import type { Files } from "../../clients/files.ts";
import { toId } from "../../model/identifier.ts";
import { asObject, asString, tryParseJson } from "../../model/json.ts";
import type { Launch } from "../../model/launch/identify-command.ts";
import { REASONS } from "../../model/launch/launch.ts";
import type { Query } from "../../model/query.ts";
import type { Report } from "../../model/report.ts";
import { type Subject, subjectOf, UNSEEN_SERVER } from "../../policy/subject.ts";
import type { Checked } from "../check/checked.ts";
import type { Item } from "../stack/item.ts";

/** What ClawHub's installer leaves in a skill's folder. */
const HUB_FILES = [".clawhub/origin.json", ".clawdhub/origin.json", "_meta.json"];

/** A private host or package is never looked up, but a policy can name it. */
export function subjectOfLaunch(
  { target, facts, downloads }: Pick<Launch, "target" | "facts" | "downloads">,
  report: Report | undefined,
  isPinned: boolean,
  address?: string,
): Subject {
  const companions = facts.bridge ? [facts.bridge.id] : undefined;
  if (target.id !== null) {
    const runsOtherCode = target.doubt === "replaced" || target.doubt === "sideCode" || undefined;
    return { ...subjectOf(target.id, report, isPinned), kind: "server", companions, runsOtherCode };
  }
  const download = target.reason === REASONS.privateIndex ? downloads.at(-1) : undefined;
  const host =
    target.reason === REASONS.privateHost && address && URL.canParse(address) ? new URL(address).hostname : undefined;
  const source = download && ["uv", "uvx", "pip"].includes(download.installer) ? "pypi" : "npm";
  const id = download ? toId(source, download.name) : host ? toId("remote", host) : target.internal?.id;
  const { internal } = target;
  const hasReleases = internal && !internal.url;
  return {
    kind: "server",
    ids: id ? [id] : [],
    isLocal: true,
    companions,
    isPinned: hasReleases ? internal.version !== null : undefined,
  };
}

export function subjectOfQuery(query: Query, checked: Checked | undefined): Subject {
  const report = checked?.status === "found" ? checked.report : undefined;
  const target = query.type === "target" ? query.target : undefined;
  const id = target?.id ?? report?.id ?? (checked?.status === "unknown" ? checked.id : undefined);
  const version = "version" in query ? query.version : target?.version;
  // A range or a tag comes back as another version than was asked for.
  return id ? subjectOf(id, report, !!version && version === (report?.version ?? version)) : UNSEEN_SERVER;
}

/** A skill goes by its name, and by the hub that says it installed it. Its owner there may not be known. */
export function subjectOfSkill({ name, file }: Item, files: Files): Subject {
  const records = HUB_FILES.map((own) => asObject(tryParseJson(files.text(join(dirname(file), own)))));
  const fromHub = records.flatMap(({ slug, ownerHandle, owner }) => {
    const [known, by] = [asString(slug), asString(ownerHandle) ?? asString(owner) ?? "unknown"];
    return known ? `clawhub:${known.includes("/") ? known : `${by}/${known}`}`.replace(":@", ":").toLowerCase() : [];
  });
  return { kind: "skill", ids: fromHub.length > 0 ? fromHub : [`local:${name}`], companions: [`local:${name}`] };
}
