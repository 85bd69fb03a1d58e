import { lstatSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { Files } from "../../clients/files.ts";
import { findSkills } from "../../clients/find-skills.ts";
import { plainText, someOf } from "../../model/text.ts";
import type { Forge } from "../forge.ts";
import { Refusal } from "../refusal.ts";
import type { FileSet } from "../store/file-set.ts";
import type { InstallRequest, Integrator, Plan } from "./integrator.ts";

const PRX_MANIFEST = "SKILL.toml";
/** PRX allows 1 KiB, and a character may take four bytes. */
const PRX_DESCRIPTION = 250;

/** Copies a skill's reviewed files into the client's skills folder. */
export function skillIntegrator({ machine, protector }: Forge): Integrator {
  return {
    async plan(order): Promise<Plan> {
      refuseSettings(order);
      await protector.admitSkill(order.candidate.id, order.candidate.name, order.report);
      const folder = await freeFolder(order, new Files(machine));
      return {
        order,
        copy: { folder, files: filesFor(order, folder), privateFiles: order.privateFiles },
        changes: [],
        sandbox: "none",
        limits: [{ limit: "network, timeout", enforced: false, detail: "no client applies them to a skill" }],
        warnings: [
          "It will run unsandboxed: a skill acts through the agent, with all of the agent's permissions.",
          ...privacyWarning(order),
        ],
      };
    },
  };
}

function refuseSettings({ given, restrictions }: InstallRequest): void {
  const lists = [...Object.values(given), ...Object.values(restrictions.tools)];
  if (restrictions.preset || lists.some((list) => list && list.length > 0))
    throw new Refusal("cannot-install", "A skill takes no arguments, variables or rules for tools.");
}

function privacyWarning({ privateFiles, scope }: InstallRequest): string[] {
  const advice = scope === "project" ? " Keep them out of version control." : "";
  return privateFiles.length > 0 ? [`These files stay readable by you alone: ${someOf(privateFiles)}.${advice}`] : [];
}

async function freeFolder({ client, scope, candidate: { name } }: InstallRequest, files: Files): Promise<string> {
  const parent = (await client.skillFolders?.(files))?.find((each) => each.scope === scope)?.folder;
  if (!parent) throw new Refusal("cannot-install", `${client.name} has no ${scope} folder for skills.`);
  const folder = join(parent, name);
  const namesake = (await findSkills(files, [client])).find((skill) => skill.name.toLowerCase() === name)?.path;
  const taken = lstatSync(folder, { throwIfNoEntry: false }) ? folder : namesake;
  if (taken) throw new Refusal("exists", `${taken} exists, and nothing is overwritten. Choose another name with --as.`);
  return folder;
}

function filesFor({ client, candidate, files }: InstallRequest, folder: string): FileSet {
  const find = (name: RegExp): string | undefined => [...files.keys()].find((path) => name.test(path));
  const markdown = find(/^skill\.md$/i);
  if (client.id !== "prx") {
    if (markdown) return files;
    throw new Refusal("cannot-install", `It has no SKILL.md, so ${client.name} would not load it. Approve it for prx.`);
  }
  if (files.has(PRX_MANIFEST)) return files;
  const instructions = markdown ?? find(/^(?:prx-skill|manifest)\.toml$/i);
  if (!instructions)
    throw new Refusal("cannot-install", `PRX would not load it. Name its manifest ${PRX_MANIFEST} or SKILL.md.`);
  // PRX reads no front matter, and points its agent at this file rather than at the instructions.
  const manifest = stringify({
    prompts: [`Read ${join(folder, instructions)} and follow it when this skill applies.`],
    skill: {
      name: candidate.name,
      description: plainText(candidate.description ?? candidate.name, PRX_DESCRIPTION),
      version: plainText(candidate.version ?? "unversioned"),
      source: candidate.id,
      digest: candidate.digest,
      fitness_score: candidate.fitness_score,
    },
  });
  return new Map([...files, [PRX_MANIFEST, new TextEncoder().encode(manifest)]]);
}
