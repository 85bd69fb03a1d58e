import type { Manifest } from "../../model/content.ts";
import { splitId } from "../../model/identifier.ts";
import type { Report } from "../../model/report.ts";
import { quote } from "../../model/text.ts";
import type { Start } from "../store/records.ts";

// All of these end up on a command line, so each starts with a letter or digit and holds nothing that a shell, a
// runner or a client's variable expansion would act on.
const COMMAND = /^[a-z0-9][\w.-]{0,99}$/i;
const NPM_NAME = /^(?:@[a-z0-9][\w.-]*\/)?[a-z0-9][\w.-]*$/i;
const NPM_VERSION = /^\d{1,16}\.\d{1,16}\.\d{1,16}(?:-[a-z0-9.-]{1,64})?(?:\+[a-z0-9.-]{1,64})?$/i;
/** npm takes a version that ends like this for a file on disk. */
const ARCHIVE_ENDING = /\.(?:tgz|tar|tar\.gz)$/i;
const PYPI_VERSION = /^\d[a-z0-9.+]{0,63}$/i;
const IMAGE_DIGEST = /^sha256:[0-9a-f]{64}$/;
const REPOSITORY_PATH = /^[a-z0-9][\w./-]*$/i;

const BY_HAND =
  "To use it all the same, add it to your client yourself. Then `policylayer protect` writes its rules, " +
  "and `policylayer stack` reports changes to its tools.";
const NO_PIN = cannotStart("its name or version cannot be written as an exact pin", BY_HAND);

/** How exactly what was read can be made to run, or why it cannot. Nothing is guessed. */
export function startOf(report: Report, manifest: Manifest, imageDigest = ""): Start {
  const { source, name } = splitId(report.id);
  if (report.lifecycle === "removed") return cannotStart("it has been removed from where it was published");
  if (report.kind === "skill") {
    return ["github", "clawhub", "local"].includes(source)
      ? { kind: "copy" }
      : cannotStart("a skill is installed only from GitHub, ClawHub or a folder", "Unpack it, and add that folder.");
  }
  if (source === "remote") return cannotStart("no address of it answered here", "Add it by its whole address.");
  if (source === "clawhub")
    return cannotStart("a server on ClawHub has no pinned package", "Download it, and add that folder.");
  if (source === "oci") return imageStart(name, report.version, imageDigest);
  const command = commandOf(name, manifest);
  if (!command) return cannotStart(whyNoCommand(manifest), otherWay(report, manifest));
  const lost = manifest.missingCommands?.find((each) => each.command === command);
  if (lost && source === "npm" && !report.code?.installScripts.length)
    return cannotStart(`its command is ${quote(lost.target)}, which is not in the package`);
  if (source === "npm") return npmStart(name, report.version ?? "");
  if (source === "pypi") return pypiStart(name, report.version ?? "", command);
  if (source === "github") return repositoryStart(report, manifest, command);
  return { kind: "pack", runner: isPython(report) ? "uvx" : "npx", command };
}

/** The programs that must be on this machine. */
export function programsOf(start: Start): string[] {
  if (start.kind === "pack") return [start.runner];
  if (start.kind !== "launch") return [];
  return /^(?:github:|git\+)/.test(start.spec) ? [start.runner, "git"] : [start.runner];
}

/** The pinned image that it runs as, if it is one. */
export function imageOf(start: Start): string | undefined {
  return start.kind === "launch" && start.runner === "docker" ? start.spec : undefined;
}

export function addressOf(start: Start): string | undefined {
  return start.kind === "endpoint" ? start.url : undefined;
}

export function cannotStart(reason: string, advice?: string): Start {
  return { kind: "none", reason, advice };
}

/** Why it cannot be installed and what to do instead, or undefined if it can be. */
export function whyNotInstallable(start: Start): string | undefined {
  return start.kind === "none" ? `It cannot be installed: ${start.reason}. ${start.advice ?? ""}`.trimEnd() : undefined;
}

/** No image registry is asked, so the digest is the user's to give. */
function imageStart(name: string, tag: string | null, digest: string): Start {
  if (IMAGE_DIGEST.test(digest)) return { kind: "launch", runner: "docker", spec: `${name}@${digest}` };
  const image = tag === null ? name : `${name}:${tag}`;
  const advice = `Find its digest with \`docker buildx imagetools inspect ${image}\`, and add oci:${image}@sha256:<digest>.`;
  return cannotStart("an image's tag can be moved, and only its digest pins it", advice);
}

function pypiStart(name: string, version: string, command: string): Start {
  return PYPI_VERSION.test(version) ? { kind: "launch", runner: "uvx", spec: `${name}==${version}`, command } : NO_PIN;
}

function npmStart(name: string, version: string): Start {
  const pins = NPM_NAME.test(name) && NPM_VERSION.test(version) && !ARCHIVE_ENDING.test(version);
  return pins ? { kind: "launch", runner: "npx", spec: `${name}@${version}` } : NO_PIN;
}

function repositoryStart(report: Report, manifest: Manifest, command: string): Start {
  const { name } = splitId(report.id);
  const [owner, repository, ...folder] = name.split("/");
  const commit = /^git-([0-9a-f]{40})$/.exec(report.digest)?.[1];
  if (!commit || !REPOSITORY_PATH.test(name)) return NO_PIN;
  if (isPython(report)) {
    const inside = folder.length > 0 ? `#subdirectory=${folder.join("/")}` : "";
    const spec = `git+https://github.com/${owner}/${repository}@${commit}${inside}`;
    return { kind: "launch", runner: "uvx", spec, command };
  }
  if (folder.length > 0) return cannotStart("npx cannot start one folder of a repository", otherWay(report, manifest));
  return { kind: "launch", runner: "npx", spec: `github:${owner}/${repository}#${commit}` };
}

/** As npx chooses: the only command, or the one that is named like the package. */
function commandOf(name: string, { commands = [], name: own = name }: Manifest): string | undefined {
  const command = commands.length === 1 ? commands[0] : commands.find((each) => each === own.split("/").at(-1));
  return command !== undefined && COMMAND.test(command) ? command : undefined;
}

function whyNoCommand({ commands = [] }: Manifest): string {
  if (commands.length > 1) return "it has several commands, and none is named like the package";
  return commands.length === 1
    ? "the name of its command is not a plain word"
    : "it declares no command for npx or uvx to start";
}

function otherWay({ id }: Report, { publishedAs = [] }: Manifest): string {
  const { source } = splitId(id);
  if (source === "local")
    return "Name one command, as `bin` in its package.json or under [project.scripts] in its pyproject.toml.";
  const published = source === "github" && publishedAs.find((each) => /^(?:npm|pypi|oci):/.test(each));
  return published ? `It says that it is published as ${published}: add that instead.` : BY_HAND;
}

function isPython({ tools, code }: Report): boolean {
  const files = tools.flatMap(({ location }) => location ?? []);
  if (files.length > 0) return files.some((file) => /\.py(?::\d+)?$/.test(file));
  return code?.dependencies.some(({ ecosystem }) => ecosystem === "PyPI") ?? false;
}
