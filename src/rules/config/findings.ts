import { splitId, type Target } from "../../model/identifier.ts";
import type { Launch } from "../../model/launch/identify-command.ts";
import type { Entry } from "../../model/launch/identify-entry.ts";
import type { Finding } from "../../model/report.ts";
import type { Severity } from "../../model/scales.ts";
import { counted, quote } from "../../model/text.ts";
import type { Rule } from "../rule.ts";
import { broadestRoot, containerPrivileges } from "./broad-access.ts";
import { inlineSecrets } from "./secrets.ts";

export interface EntryFacts {
  /** Before its placeholders are filled in, since a placeholder is no inline secret. */
  written: Entry;
  launch: Launch;
  home: string;
  /** The plugin or extension that it belongs to. */
  plugin?: string;
  location: string;
}

interface EntryRule extends Rule {
  severity: Severity;
  /** What it found, in our own words, or nothing. */
  check(facts: EntryFacts): string | false | undefined;
}

const ENTRY_RULES: EntryRule[] = [
  {
    id: "config.privileged-container",
    severity: "High",
    reason: "The container is given control of its host, so it confines nothing.",
    remedy: "Remove the option, unless controlling the host is the server's job.",
    check({ launch }) {
      const privileges = containerPrivileges(launch.facts.container?.options ?? []);
      return privileges.length > 0 && `Its container runs with ${privileges.join(" and ")}.`;
    },
  },
  {
    id: "config.broad-root",
    severity: "High",
    reason: "A filesystem server or a container is given `/` or a home folder, with its keys and client configs.",
    remedy: "Give it only the folders that it needs.",
    check({ launch, home, plugin }) {
      const root = broadestRoot(launch, home, plugin);
      return root && `It is given ${root}.`;
    },
  },
  {
    id: "config.plain-http",
    severity: "High",
    reason: "A public host is reached without TLS, so anyone on the path can read its traffic and rewrite its tools.",
    remedy: "Use an https address.",
    check: ({ launch: { target } }) =>
      target.id !== null && /^(?:http|ws):/.test(target.url ?? "") && "It reaches a public host without encryption.",
  },
  {
    id: "config.inline-secret",
    severity: "Medium",
    reason: "The entry holds a secret in plain text, where every program and every copy of the file can read it.",
    remedy: "Refer to an environment variable, and replace the secret if the file was ever shared.",
    check({ written }) {
      const places = inlineSecrets(written);
      return places.length > 0 && `A secret is written in ${listed(places)}.`;
    },
  },
  {
    id: "config.other-commands",
    severity: "Medium",
    reason:
      "The entry runs other code beside the server or in its place, through its launch line, a variable, an env file, a mount or a helper command. The record says nothing about that code.",
    remedy: "Read the entry, and start only the server from it.",
    check({ launch: { facts } }) {
      const { sideCode = [], runsOtherCommands, replaced } = facts;
      if (sideCode.length === 0) return runsOtherCommands && "Its launch line also runs other programs.";
      return `Other code ${replaced ? "may run in the server's place" : "runs with the server"}, through ${listed(sideCode)}.`;
    },
  },
  {
    id: "config.unpinned",
    severity: "Low",
    reason: "No exact version is given, so the next start may run a release that nobody has checked.",
    remedy: "Pin the version that was checked.",
    check({ launch: { target, facts } }) {
      if (target.id !== null && isUnpinned(target)) return "Its version is not pinned.";
      return (
        facts.bridge && isUnpinned(facts.bridge) && `The version of its launcher, ${facts.bridge.id}, is not pinned.`
      );
    },
  },
];

const SHARED_TOOL_NAME: Rule = {
  id: "config.shared-tool-name",
  reason:
    "Two servers offer a tool of the same name, in a client that does not put the server's name before it. A call meant for one may reach the other.",
  remedy: "Keep one of the servers, or deny the tool on the other.",
};

export const CONFIG_RULES: Rule[] = [...ENTRY_RULES, SHARED_TOOL_NAME];

/** Findings about one entry of a config. None of them repeats a value from it. */
export function entryFindings(facts: EntryFacts): Finding[] {
  return ENTRY_RULES.flatMap(({ id, severity, check }) => {
    const detail = check(facts);
    return detail ? [{ rule: id, severity, location: facts.location, detail }] : [];
  });
}

export function runsOtherCommands({ findings }: { findings: Finding[] }): boolean {
  return findings.some(({ rule }) => rule === "config.other-commands");
}

/** Whether a client may give the model a tool under its own name. The others put the server's name before it. */
export function usesBareToolNames(client: string): boolean {
  return ["claude-desktop", "continue", "kiro", "amazon-q", "junie", "lm-studio"].includes(client);
}

/** A finding if a server shares tool names with the other servers of its client. */
export function sharedToolFindings(
  tools: string[],
  others: { name: string; tools: string[] }[],
  location: string,
): Finding[] {
  const own = new Set(tools);
  const rivals = others.filter((other) => other.tools.some((tool) => own.has(tool)));
  const shared = [...new Set(rivals.flatMap((other) => other.tools.filter((tool) => own.has(tool))))];
  const quoted = (names: string[]): string => listed(names.map((name) => quote(name, 40)));
  const detail = `It shares ${counted(shared.length, "tool name")} with ${quoted(rivals.map(({ name }) => name))}: ${quoted(shared)}.`;
  return shared.length > 0
    ? [{ rule: SHARED_TOOL_NAME.id, severity: "Medium", tool: shared[0], location, detail }]
    : [];
}

function isUnpinned({ id, version }: Target): boolean {
  const { source } = splitId(id);
  // A branch moves, and so does a tag with no version in it, such as `stable`, or with only a major one.
  return (
    source !== "remote" &&
    (version === null || !/\d/.test(version) || (source !== "pypi" && /^v?\d{1,2}$/.test(version)))
  );
}

function listed(items: string[]): string {
  return items.length > 3 ? `${items.slice(0, 3).join(", ")} and ${items.length - 3} more` : items.join(", ");
}
