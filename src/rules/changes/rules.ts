import type { Change } from "../../model/report.ts";
import { isHighOrWorse } from "../../model/scales.ts";
import type { Rule } from "../rule.ts";

export const CHANGE_RULES = [
  {
    id: "change.publisher",
    reason:
      "A release came from an account that had neither published nor maintained the earlier ones, every maintainer was replaced, " +
      "or its provenance names another owner's repository. A takeover looks like this.",
    remedy: "Confirm the handover with the earlier maintainers, or pin the release before it.",
  },
  {
    id: "change.provenance-lost",
    reason: "Earlier releases had build provenance and this one has none, as when a stolen token is used.",
    remedy: "Pin the last release that has provenance until the maintainers explain.",
  },
  {
    id: "change.bytes",
    reason: "A package version, which should never change, now has different bytes.",
    remedy: "Do not install that version. Check your mirror, then tell the package registry.",
  },
  {
    id: "change.tool-added",
    reason:
      "A tool is new, or is flagged and newly seen in a partly read list. It has the tool's own severity when the tool is " +
      "flagged, and is Low otherwise. In `diff`, one that its own wording flags is Medium.",
    remedy: "Renew your deny rules: they do not cover a new tool.",
  },
  { id: "change.tool-removed", reason: "A tool is gone from a list that was read completely." },
  {
    id: "change.tool-recategorised",
    reason: "A tool kept its name, and now falls in another category.",
    remedy: "Renew your deny rules.",
  },
  {
    id: "change.tool-redescribed",
    reason: "A tool's description or parameters changed, and with them what the agent is told.",
  },
  {
    id: "change.tool-recipient",
    reason: "A tool's code now puts a fixed address among the recipients of what it sends. High.",
    remedy: "Pin the release before it, and find out whose address that is.",
  },
  {
    id: "change.tool-host",
    reason:
      "A tool's code makes requests to another host. High when a tool that was there before sends data to a site " +
      "that no tool of the earlier release reached.",
    remedy: "Pin the release before it until you know whose host that is.",
  },
  {
    id: "change.tool-process",
    reason: "A tool's code starts another program. High when that program sends the caller's input over the network.",
  },
  { id: "change.tool-secret", reason: "A tool's code reads a secret that it did not read before." },
  { id: "change.tool-effect", reason: "A tool's code newly evaluates code, or uses files or a database." },
  { id: "change.finding", reason: "Of two versions that are compared, only the newer draws this finding." },
  {
    id: "change.needs",
    reason:
      "Of two versions that are compared, only the newer has this install script, dependency, credential or permission.",
  },
  {
    id: "change.grade",
    reason: "The grade moved. High when it rose to D (Medium in `diff`), and Critical when it rose to F.",
  },
  { id: "change.identity", reason: "The identity's confidence or publisher changed. High when a proof was lost." },
  { id: "change.auth", reason: "It now asks for credentials, or no longer does. High when an endpoint was opened." },
  {
    id: "change.lifecycle",
    reason: "It was deprecated, archived, removed, found to be malware, or made active again.",
  },
  { id: "change.advisory", reason: "A new advisory affects the version read. It has the advisory's severity." },
] as const satisfies readonly Rule[];

/** A change before it is given its time and version. */
export type Difference = Omit<Change, "rule" | "at" | "version"> & { rule: (typeof CHANGE_RULES)[number]["id"] };

const OF_DESTINATIONS = ["change.tool-recipient", "change.tool-host", "change.tool-process"];

/** Whether a change sends the user's data somewhere new. */
export function isNewDestination({ rule, severity }: Pick<Change, "rule" | "severity">): boolean {
  return OF_DESTINATIONS.includes(rule) && isHighOrWorse(severity);
}
