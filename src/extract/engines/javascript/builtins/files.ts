import type { Evaluation } from "../evaluate/evaluation.ts";
import { getMember } from "../evaluate/members.ts";
import { type Builtin, mapOptions, Native, ObjectValue, UNKNOWN, Unknown, type Value } from "../evaluate/values.ts";
import { findFile, locateAbsolute, type ModulePath } from "../project/resolve.ts";
import { valueOfText } from "./json.ts";

const LARGEST_DATA_FILE = 6_000_000;

const readOwnFile = atPath((evaluation, { owner, path }) => {
  const found = findFile(owner, path) ?? path;
  const size = owner.tree.size(found) ?? Infinity;
  if (size > LARGEST_DATA_FILE) return new Unknown("fs");
  evaluation.noteRead(owner.label(found));
  evaluation.spend(size >> 7);
  return owner.tree.text(found) ?? new Unknown("fs");
});

export const readFile = traced("readFile", readOwnFile);

const readJson: Builtin = (evaluation, invocation) => valueOfText(evaluation, readFile(evaluation, invocation), "json");

const readFolder = atPath((evaluation, place, options) => {
  const wants = (option: string): boolean =>
    options instanceof ObjectValue && getMember(evaluation, options, option) === true;
  const below = pathsBelow(evaluation, place);
  if (below.length === 0) return new Unknown("fs");
  const names = new Map(
    below.map((path) => (wants("recursive") ? [path, false] : [path.split("/", 1)[0], path.includes("/")])),
  );
  const parentPath = place.owner.absolute(place.path);
  const entries = [...names].map(([name, isFolder]) =>
    wants("withFileTypes")
      ? statusOf(evaluation, isFolder).define("name", name).define("parentPath", parentPath)
      : name,
  );
  return evaluation.list(entries);
});

const status = atPath((evaluation, place) => {
  if (place.owner.tree.has(place.path)) return statusOf(evaluation, false);
  return pathsBelow(evaluation, place).length > 0 ? statusOf(evaluation, true) : new Unknown("fs");
});

// What the artefact lacks may still be there at run time, made by a build or by the user.
const exists = atPath(
  (evaluation, place) =>
    place.owner.tree.has(place.path) ||
    pathsBelow(evaluation, place).length > 0 ||
    (place.path.endsWith("/package.json") ? false : UNKNOWN),
);

/** The file system, as far as it is the project's own files. */
export const FILE_FUNCTIONS: Record<string, Builtin> = {
  readFile,
  readFileSync: readFile,
  readJson,
  readJsonSync: readJson,
  readdir: traced("readdir", readFolder),
  readdirSync: traced("readdir", readFolder),
  stat: status,
  statSync: status,
  lstatSync: status,
  existsSync: exists,
  realpath: (_, { args }) => args[0],
  realpathSync: (_, { args }) => args[0],
};

/** The paths under a folder, relative to it. */
export function pathsBelow(evaluation: Evaluation, { owner, path }: ModulePath): string[] {
  const prefix = path === "" ? "" : `${path}/`;
  evaluation.spend(owner.tree.paths.length >> 5);
  return owner.tree.paths.filter((file) => file.startsWith(prefix)).map((file) => file.slice(prefix.length));
}

/** A tracer is told of every read, and runs its callback. Of the project's own files it still gets the content. */
function traced(name: string, read: Builtin): Builtin {
  return (evaluation, invocation) => {
    const content = read(evaluation, invocation);
    const answer = evaluation.tracer?.callExternal(new Unknown("fs", name), invocation);
    return answer !== undefined && content instanceof Unknown ? answer : content;
  };
}

function atPath(read: (evaluation: Evaluation, place: ModulePath, options: Value) => Value): Builtin {
  return (evaluation, { args: [paths, options] }) =>
    mapOptions(paths, (path) => {
      const place = locateAbsolute(evaluation.project, textOf(evaluation, path) ?? "");
      return place ? read(evaluation, place, options) : new Unknown("fs");
    });
}

function statusOf(evaluation: Evaluation, isFolder: boolean): ObjectValue {
  const answers = { isDirectory: new Native(() => isFolder), isFile: new Native(() => !isFolder) };
  return Object.assign(evaluation.objectValue(answers), { prototype: new Unknown("fs") });
}

/** A string, or the address of a URL. */
export function textOf(evaluation: Evaluation, value: Value): string | undefined {
  const text = value instanceof ObjectValue ? getMember(evaluation, value, "href") : value;
  return typeof text === "string" ? text : undefined;
}
