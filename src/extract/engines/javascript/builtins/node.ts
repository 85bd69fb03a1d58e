import { baseName, folderOf, joinPath, stemOf } from "../../../paths.ts";
import type { Evaluation } from "../evaluate/evaluation.ts";
import { createRequire } from "../evaluate/modules.ts";
import { joined } from "../evaluate/operators.ts";
import {
  type Builtin,
  Choice,
  type Invocation,
  isTraced,
  Joined,
  mapOptions,
  Native,
  type ObjectValue,
  Unknown,
  type Value,
} from "../evaluate/values.ts";
import { FILE_FUNCTIONS, textOf } from "./files.ts";
import { namespace } from "./objects.ts";

const NODE_MODULES = new Set(
  "assert async_hooks buffer child_process crypto dns events http http2 https net os process readline stream timers tls tty util vm worker_threads zlib".split(
    " ",
  ),
);

const PATH_FUNCTIONS: Record<string, Builtin> = {
  join: overPaths((...parts) => normalise(parts.join("/"))),
  resolve: resolvePath,
  normalize: overPaths(normalise),
  relative: overPaths(relativePath),
  parse: (evaluation, { args: [path] }) =>
    typeof path === "string"
      ? evaluation.objectValue({
          dir: folderOf(path),
          base: baseName(path),
          name: stemOf(path),
          ext: extensionOf(path),
        })
      : new Joined([path], "path"),
  dirname: overPaths(folderOf),
  extname: overPaths(extensionOf),
  basename: overPaths((path, ending = "") =>
    ending && path.endsWith(ending) ? baseName(path).slice(0, -ending.length) : baseName(path),
  ),
};

const URL_FUNCTIONS: Record<string, Builtin> = {
  URL: createUrl,
  fileURLToPath: overPaths((url) => url.replace(/^file:\/\//, "")),
  pathToFileURL: (evaluation, { args }) =>
    mapOptions(args[0], (path) => (typeof path === "string" ? urlOf(evaluation, `file://${path}`) : new Unknown())),
};

/** One of Node's own modules. Only what leads to the project's files is modelled. */
export function nodeModule(evaluation: Evaluation, specifier: string): { value: Value } | undefined {
  const [name = ""] = specifier.replace(/^node:/, "").split("/");
  evaluation.spend(20);
  switch (name) {
    case "path":
      return {
        value: namespace(name, PATH_FUNCTIONS).define("sep", "/").define("posix", namespace(name, PATH_FUNCTIONS)),
      };
    case "fs":
    case "fs-extra":
      return { value: namespace("fs", FILE_FUNCTIONS).define("promises", namespace("fs", FILE_FUNCTIONS)) };
    case "url":
      return { value: namespace(name, URL_FUNCTIONS) };
    case "module":
      return { value: namespace(name, { createRequire }) };
    default:
      return NODE_MODULES.has(name) || specifier.startsWith("node:") ? { value: new Unknown(name) } : undefined;
  }
}

export function createUrl(evaluation: Evaluation, { args: [addresses, base] }: Invocation): Value {
  return mapOptions(addresses, (address) => {
    // A traced call may go on to add to the address, which only an unknown keeps track of.
    if (evaluation.tracer && (isTraced(address) || !textOf(evaluation, base ?? address)?.startsWith("file:"))) {
      const isWhole =
        base === undefined || /^https?:/.test(address instanceof Unknown ? (address.text ?? "") : String(address));
      return new Joined(isWhole ? [address] : [base, "/", address], "URL");
    }
    const from = textOf(evaluation, base);
    try {
      if (typeof address === "string" && address.length < 2000) return urlOf(evaluation, new URL(address, from).href);
    } catch {
      // An address that cannot be parsed is as good as unknown.
    }
    return new Unknown();
  });
}

function urlOf(evaluation: Evaluation, href: string): ObjectValue {
  const url = evaluation.objectValue({
    href,
    pathname: href.replace(/^\w+:\/\/[^/]*/, ""),
    toString: new Native(() => href),
  });
  return Object.assign(url, { prototype: new Unknown() });
}

/** Folds a function of paths over every option of its arguments. */
function overPaths(fold: (...paths: string[]) => string): Builtin {
  return function run(evaluation, invocation): Value {
    const { args } = invocation;
    const open = args.findIndex((argument) => argument instanceof Choice);
    if (open >= 0)
      return mapOptions(args[open], (option) => run(evaluation, { ...invocation, args: args.with(open, option) }));
    const paths = args.map((argument) => textOf(evaluation, argument));
    evaluation.spend(1 + (paths.join("").length >> 4));
    return paths.length > 0 && paths.every((path) => path !== undefined)
      ? fold(...paths)
      : joined(
          args.flatMap((argument, index) => (index > 0 ? ["/", argument] : [argument])),
          paths
            .map((path) => path ?? "…")
            .join("/")
            .slice(0, 500),
        );
  };
}

/** The last absolute path wins, so an unknown working directory before it does not matter. */
function resolvePath(evaluation: Evaluation, invocation: Invocation): Value {
  const start = invocation.args.findLastIndex((part) => typeof part === "string" && part.startsWith("/"));
  return overPaths((...parts) => normalise(parts.join("/")))(evaluation, {
    ...invocation,
    args: invocation.args.slice(Math.max(start, 0)),
  });
}

function normalise(path: string): string {
  return (path.startsWith("/") ? "/" : "") + (joinPath(path) ?? path);
}

function relativePath(from: string, to = ""): string {
  const [start = [], end = []] = [from, to].map((path) => normalise(path).split("/"));
  const parting = start.findIndex((part, index) => part !== end[index]);
  const shared = parting < 0 ? start.length : parting;
  return [...start.slice(shared).fill(".."), ...end.slice(shared)].join("/");
}

function extensionOf(path: string): string {
  const name = baseName(path);
  return name.lastIndexOf(".") > 0 ? name.slice(name.lastIndexOf(".")) : "";
}
