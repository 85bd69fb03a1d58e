import { dirname, join } from "node:path";
import { toId } from "../../model/identifier.ts";
import type { Command } from "../../model/launch/launch.ts";
import { localReader } from "../../model/launch/local-program.ts";
import { programName } from "../../model/launch/program-name.ts";
import type { Disk } from "./disk.ts";
import { findProgram, type Place, programIn } from "./programs.ts";
import { importPathAt, installedProgram } from "./python-environment.ts";

const IN_NODE_MODULES = /.*\bnode_modules\/((?:@[\w.-]+\/)?\w[\w.-]*)/;
const DISTRIBUTION = /^([\w.]+)-[^-]+\.dist-info$/;

/** The npm and PyPI packages that a local command was installed with, going by where its files lie. */
export function packagesOfProgram({ words, env }: Command, place: Omit<Place, "env">, disk: Disk): string[] {
  const [word = "", ...args] = words;
  const file = findProgram(word, { ...place, env }, disk);
  const read = localReader(words);
  const real = read ? file : file && disk.real(file);
  const program = read ? read(args) : file === undefined ? undefined : programIn(file, disk);
  const script = program?.kind === "javascript" ? disk.at(place.folder, program.path) : undefined;
  const paths = [...words, read ? undefined : real, script && (disk.real(script) ?? script)];
  const fromNpm = paths.flatMap((path) => toId("npm", npmPackageAt(path ?? "")) ?? []);
  if (read ? program?.kind !== "module" : !real || script) return [...new Set(fromNpm)];
  const importPath = importPathAt({ ...place, env }, disk, real && dirname(dirname(real)));
  const module =
    program?.kind === "module" ? program.path : installedProgram(importPath, programName(word), disk)?.split(":")[0];
  const fromPypi = module ? importPath.installed.flatMap((folder) => distributionsOf(module, folder, disk)) : [];
  return [...new Set([...fromNpm, ...fromPypi])];
}

function npmPackageAt(path: string): string {
  return IN_NODE_MODULES.exec(path.replaceAll("\\", "/"))?.[1] ?? "";
}

/** An installer lists each distribution's files in its `RECORD`. */
function distributionsOf(module: string, folder: string, disk: Disk): string[] {
  const stem = `\n${module.replaceAll(".", "/")}`;
  return disk.list(folder).flatMap((each) => {
    const name = DISTRIBUTION.exec(each)?.[1];
    const record = name ? `\n${disk.text(join(folder, each, "RECORD")) ?? ""}` : "";
    const holdsModule = [".py,", "/__init__.py,", "/__main__.py,"].some((ending) => record.includes(stem + ending));
    return (name && holdsModule && toId("pypi", name)) || [];
  });
}
