import type { ConfiguredServer } from "../../clients/client.ts";
import type { Files } from "../../clients/files.ts";
import { isWebAddress } from "../../model/launch/address.ts";
import type { Launch } from "../../model/launch/identify-command.ts";
import { readEntry } from "../../model/launch/read-entry.ts";
import type { Report } from "../../model/report.ts";
import type { Subject } from "../../policy/subject.ts";
import { Disk } from "../local-code/disk.ts";
import { packagesOfProgram } from "../local-code/package-of-program.ts";
import { subjectOfLaunch } from "./subjects.ts";

/** What a policy can ask about a configured server. */
export function subjectOfServer(
  { launch, target, entry, findings }: ConfiguredServer,
  report: Report | undefined,
  files: Files,
): Subject {
  const { url, words } = readEntry(entry);
  const isPinned =
    !findings.some(({ rule }) => rule === "config.unpinned") && (target.id === null || target.doubt !== "version");
  const subject = subjectOfLaunch(
    launch ?? { target, facts: {}, downloads: [] },
    report,
    isPinned,
    url ?? words.find(isWebAddress),
  );
  return launch ? withInstalledPackages(subject, launch, launch.folders, files) : subject;
}

/** A denied package stays denied when it is started from where it was installed. */
export function withInstalledPackages(
  subject: Subject,
  { innermost, facts }: Launch,
  folders: string[],
  files: Files,
): Subject {
  if (!subject.isLocal) return subject;
  const disk = new Disk(files);
  const installed = (folders.length > 0 ? folders : [undefined]).flatMap((folder) => {
    const project = facts.project === undefined ? undefined : disk.at(folder, facts.project);
    return packagesOfProgram(innermost, { folder, project, usesPackages: true }, disk);
  });
  const companions = [...new Set([...(subject.companions ?? []), ...installed])];
  return installed.length > 0 ? { ...subject, companions } : subject;
}
