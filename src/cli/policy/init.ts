import { writeFileSync } from "node:fs";
import type { Files } from "../../clients/files.ts";
import { asObject } from "../../model/json.ts";
import { compareText } from "../../model/text.ts";
import { isLoopbackId } from "../../policy/admission.ts";
import { canonicalPattern } from "../../policy/patterns.ts";
import type { Subject } from "../../policy/subject.ts";
import { CommandFailure } from "../command.ts";
import { findServerItems, serversOf } from "../stack/find-items.ts";
import { subjectOfServer } from "./server-subject.ts";

/** A commented policy that the present stack passes. Nothing is looked up. */
export async function startingPolicy(files: Files, projectOnly: boolean): Promise<string> {
  const servers = serversOf(await findServerItems(files)).filter(
    ({ disabled, scope }) => !disabled && (!projectOnly || scope === "project"),
  );
  const subjects = servers.map((server) => subjectOfServer(server, undefined, files));
  const listed = ({ ids }: Subject): string[] => ids.filter((id) => !isLoopbackId(id) && canonicalPattern(id));
  const ids = [...new Set(subjects.flatMap(listed))].sort(compareText);
  const hasLocal = subjects.some((subject) => listed(subject).length === 0 || subject.runsOtherCode);
  const isPinned = subjects.every((subject) => subject.isPinned !== false);
  return `# Which MCP servers, skills and tools may be used here. Every policy that is found applies, and the strictest wins.
# Try it with: policylayer policy check, and policylayer stack --fail-on policy
version = 1

# Parents can only tighten it. An address needs the digest of its file.
# extends = ["../company/policylayer.toml", "https://example.com/policylayer.toml#sha256=…"]

# The least that every server's tools are held back by: balanced, strict or read-only.
# preset = "balanced"

[servers]
# Those in use today. A pattern such as "npm:@corp/*" matches whole identifiers. Without this list, any is allowed.
allow = [${ids.map((id) => `\n  ${JSON.stringify(id)},`).join("")}${ids.length > 0 ? "\n" : ""}]
deny = []
# Entries with no identifier: local scripts and programs.
local = "${hasLocal ? "allow" : "deny"}"
# You can also ask for identity = "verified" and min_age_days = 7.
require = { pinned = ${isPinned} }

[skills]
deny = []

# [[tools]]
# servers = ["npm:@supabase/*"]              # all, if absent
# categories = ["Destructive", "Execute"]    # and names = ["merge_*"]
# action = "deny"                            # or "ask"

# An exception excuses a server from the rules of this file only.
# [[exceptions]]
# server = "npm:@acme/legacy-mcp"
# reason = "Replaced in March"
# expires = 2027-03-31
`;
}

export function createPolicy(path: string, text: string): void {
  try {
    writeFileSync(path, text, { flag: "wx" });
  } catch (error) {
    const { code } = asObject(error);
    throw new CommandFailure(
      "unwritable",
      code === "EEXIST" ? `${path} exists, and was left alone.` : `${path} could not be written (${code}).`,
    );
  }
}
