import type { Effect } from "../../model/effect.ts";
import type { JudgedTool } from "../../model/report.ts";
import type { Severity } from "../../model/scales.ts";
import { quote } from "../../model/text.ts";
import { effectsOf, hostOf, isLoopback, programOf, type Reach, reachOf, siteOf } from "./effect-targets.ts";
import type { Difference } from "./rules.ts";

/** One tool in two releases. */
interface Comparison {
  tool: JudgedTool;
  is: Reach;
  /** What the tool reached before. For a new tool, what the whole release did. */
  was: Reach;
  release: Reach;
  /** The tool was there before, and what is gained cannot be something that it did already, out of sight. */
  isSure: boolean;
}

type Gain = Pick<Difference, "rule" | "severity"> & { what: string };

const SENDING_PROGRAMS = /^(?:curl|wget|nc|ncat|netcat|socat|scp|sftp|rsync|ssh|ftp|telnet|sendmail|mail)$/;
const MOST_NAMED = 4;
const OTHER_KINDS: Partial<Record<Effect["kind"], [Severity, string]>> = {
  code: ["Medium", "evaluates code"],
  "file-delete": ["Medium", "deletes files"],
  "file-write": ["Medium", "writes files"],
  "file-read": ["Low", "reads files"],
  database: ["Low", "queries a database"],
};

/**
 * What a tool's code does that it did not do before. `old` is absent for a new tool, and `release` is all that the
 * older release reached, or absent if none of its code was followed. Nothing is compared with code that was not followed.
 */
export function effectsGained(old: JudgedTool | undefined, tool: JudgedTool, release: Reach | undefined): Difference[] {
  if (!release || !isFollowed(tool) || (old && !isFollowed(old))) return [];
  const [is, was] = [reachOf([tool]), old ? reachOf([old]) : release];
  const cameIntoSight =
    (was.hasUnnamedHost && !is.hasUnnamedHost) || (old?.handler === "partial" && tool.handler === "read");
  const comparison = { tool, is, was, release, isSure: old !== undefined && !cameIntoSight };
  const subject = old ? `The tool ${quote(tool.name)} now` : `The new tool ${quote(tool.name)}`;
  return [recipients, hosts, programs, secrets, otherKinds]
    .flatMap((gained) => gained(comparison) ?? [])
    .map(({ what, ...gain }) => ({ ...gain, tool: tool.name, detail: `${subject} ${what}.` }));
}

export function isFollowed({ handler = "unread" }: JudgedTool): boolean {
  return handler !== "unread";
}

function recipients({ is, was }: Comparison): Gain | undefined {
  const gained = without(is.recipients, was.recipients);
  if (gained.length === 0) return undefined;
  return { rule: "change.tool-recipient", severity: "High", what: `always sends to ${named(gained)}` };
}

function hosts(comparison: Comparison): Gain | undefined {
  const { tool, is, was, release, isSure } = comparison;
  const rule = "change.tool-host";
  const gained = without(is.hosts, was.hosts).filter((host) => !isLoopback(host));
  const foreign = gained.filter((host) => !release.sites.has(siteOf(host)));
  const sent = foreign.filter((host) =>
    effectsOf(tool).some((effect) => hostOf(effect) === host && carriesData(effect)),
  );
  if (sent.length > 0) {
    return { rule, severity: isSure ? "High" : "Medium", what: `sends data to ${named(sent)}, which is new` };
  }
  const unnamed = unnamedHost(comparison);
  if (unnamed || gained.length === 0) return unnamed;
  return { rule, severity: foreign.length > 0 ? "Medium" : "Low", what: `makes requests to ${named(gained)}` };
}

/** An address that is put together at run time must not hide a new destination. One that replaces a fixed one is a setting. */
function unnamedHost({ tool, is, was, release, isSure }: Comparison): Gain | undefined {
  const unnamed = effectsOf(tool).filter(({ kind, host }) => kind === "network" && !host);
  if (was.hasUnnamedHost || unnamed.length === 0) return undefined;
  const isAdded = without(was.hosts, is.hosts).length === 0 && !release.hasUnnamedHost;
  const isHidden = unnamed.some((effect) => effect.fromInput && !effect.controlled);
  const severity = isSure && isAdded && isHidden ? "High" : release.hasUnnamedHost ? "Low" : "Medium";
  return { rule: "change.tool-host", severity, what: "makes requests to a host that its code does not name" };
}

function programs({ tool, is, was, release, isSure }: Comparison): Gain | undefined {
  const gained = without(is.programs, was.programs);
  if (gained.length === 0) return undefined;
  const isNew = (program: string): boolean => !release.programs.has(program);
  const sends = effectsOf(tool).some(
    (each) =>
      each.kind === "process" && each.fromInput && SENDING_PROGRAMS.test(programOf(each)) && isNew(programOf(each)),
  );
  const severity = sends && isSure ? "High" : gained.some(isNew) ? "Medium" : "Low";
  const names = gained.filter(Boolean);
  return { rule: "change.tool-process", severity, what: `runs ${names.length > 0 ? named(names) : "a program"}` };
}

function secrets({ is, was, release }: Comparison): Gain | undefined {
  const gained = without(is.secrets, was.secrets);
  if (gained.length === 0) return undefined;
  const severity = gained.some((secret) => !release.secrets.has(secret)) ? "Medium" : "Low";
  return { rule: "change.tool-secret", severity, what: `reads the secret ${named(gained)}` };
}

function otherKinds({ is, was }: Comparison): Gain | undefined {
  const gained = Object.entries(OTHER_KINDS).filter(([kind]) =>
    without(is.kinds, was.kinds).some((each) => each === kind),
  );
  const [first] = gained;
  if (!first) return undefined;
  return { rule: "change.tool-effect", severity: first[1][0], what: gained.map(([, [, what]]) => what).join(" and ") };
}

/** A request with a body may carry what the tool has read, though none of the caller's input. */
function carriesData({ fromInput, target = "" }: Effect): boolean {
  return fromInput || /^(?:POST|PUT|PATCH) /.test(target);
}

function without<Item>(items: ReadonlySet<Item>, others: ReadonlySet<Item>): Item[] {
  return [...items].filter((item) => !others.has(item));
}

function named(names: string[]): string {
  const shown = names
    .toSorted()
    .slice(0, MOST_NAMED)
    .map((name) => quote(name));
  return shown.join(", ") + (names.length > shown.length ? ` and ${names.length - shown.length} more` : "");
}
