import { existsSync } from "node:fs";
import { join } from "node:path";
import type { ConfiguredServer } from "../../clients/client.ts";
import { sameValue } from "../../clients/edit/edit.ts";
import { Files } from "../../clients/files.ts";
import { findServers } from "../../clients/find-servers.ts";
import { clientById } from "../../clients/list.ts";
import { someOf } from "../../model/text.ts";
import type { AuditIssue } from "../audit.ts";
import type { Forge } from "../forge.ts";
import { readBack } from "../setup/read-back.ts";
import { changesWhatRuns } from "../setup/setup.ts";
import { readAndCompare } from "../store/file-set.ts";
import { privateFiles } from "../store/private-files.ts";
import type { Installation, Setup } from "../store/records.ts";

/** How what is on this machine differs from what was approved, and the settings that a server now has. */
export async function tamperingOf(
  forge: Forge,
  installation: Installation,
): Promise<{ trouble: AuditIssue[]; setup?: Setup }> {
  const { copy, entry, cwd, flagged_tools } = installation;
  const differences = copy ? readAndCompare(copy.folder, copy.files).differences : [];
  const ofFiles = differences.length > 0 && `In ${copy?.folder}, ${someOf(differences, 100)}.`;
  if (!entry) return { trouble: [...auditIssuesOf("tampered", [ofFiles]), ...exposure(installation)] };
  const files = new Files({ ...forge.machine, cwd });
  const server = await installedServer(installation, files);
  if (!server) {
    const problem = files.problems.find(({ file }) => file === entry.file);
    const fault = problem
      ? `${entry.file} cannot be read. ${problem.message}`
      : `Its entry is gone from ${entry.file}.`;
    return { trouble: auditIssuesOf("tampered", [ofFiles, fault]) };
  }
  // Each says what differs, and never how: an entry may have been given secrets.
  const { setup, command, hasOtherArguments, edited } = readBack(installation, server.entry);
  const [steering, lapsed] = [
    edited.filter(changesWhatRuns),
    await forge.protector.lapsed(server, flagged_tools, files),
  ];
  const byHand = [...(hasOtherArguments ? ["its arguments"] : []), ...edited.filter((name) => !changesWhatRuns(name))];
  const tampered = auditIssuesOf("tampered", [
    ofFiles,
    command === "other" && `Its command in ${entry.file} is not the approved one.`,
    command === "repinned" && `Its entry in ${entry.file} starts another version than the approved one.`,
    steering.length > 0 && `Its entry sets variables that decide what code is run: ${someOf(steering)}.`,
    server.overriddenBy && `Another entry of its name, in ${server.overriddenBy}, is used in its place.`,
    lapsed.length > 0 && `No rule covers ${someOf(lapsed)} any more.`,
  ]);
  const edits = byHand.length > 0 && `Changed by hand, and not yet approved: ${someOf(byHand)}.`;
  return {
    trouble: [...tampered, ...auditIssuesOf("edited", [edits])],
    setup: command === "other" ? undefined : setup,
  };
}

/** Files of a skill that are private in its folder, and not in the copy. */
function exposure({ folder, copy }: Installation): AuditIssue[] {
  const closed = privateFiles(folder, copy?.files.map(([path]) => path) ?? []);
  const stillClosed = privateFiles(copy?.folder, closed);
  const open = closed.filter((path) => !stillClosed.includes(path) && existsSync(join(copy?.folder ?? "", path)));
  const detail = `In ${copy?.folder}, anyone can read what is private at its source: ${someOf(open)}. Use chmod go-rwx.`;
  return auditIssuesOf("exposed", [open.length > 0 && detail]);
}

export async function installedServer(
  { client, entry }: Installation,
  files: Files,
): Promise<ConfiguredServer | undefined> {
  const servers = await findServers(files, { clients: [clientById(client)].filter((each) => each !== undefined) });
  return servers.find(({ file, path }) => file === entry?.file && sameValue(path, entry.path));
}

export function auditIssuesOf(kind: AuditIssue["kind"], details: (string | false | undefined)[]): AuditIssue[] {
  return details.flatMap((detail) => (detail ? [{ kind, detail }] : []));
}
