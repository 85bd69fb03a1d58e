import { type FileEffectKind, fileEffect } from "../../../../effects/files.ts";
import type { Unplaced } from "../../../../effects/occurrence.ts";
import { hasInput } from "../../../../effects/text.ts";
import { presentOptions, type Value } from "../../../../engines/javascript/evaluate/values.ts";
import { holesOf, textOf, textsOf } from "../texts.ts";
import { BROWSERS } from "./libraries.ts";
import { type ExternalCall, optionOf, type Table } from "./table.ts";

const FILE_SYSTEMS = /^(?:fs|graceful-fs|Deno|Bun|shelljs|write-file-atomic|jsonfile)$/;
const REMOVERS = /^(?:rimraf|del|trash)$/;

/** What each function does to the path in each of its arguments. */
const FUNCTIONS: [name: RegExp, ...kinds: (FileEffectKind | undefined)[]][] = [
  [/^(?:read(?:File|TextFile|Json|JSON|[dD]ir)|createReadStream|opendir|file)$/, "file-read"],
  [/^(?:(?:write|append|output)(?:File|TextFile|Json|JSON)|createWriteStream|truncate|chmod|chown)$/, "file-write"],
  [/^(?:rm|rmdir|unlink|remove|emptyDir)$/, "file-delete"],
  [/^(?:copyFile|copy|cp)$/, "file-read", "file-write"],
  [/^(?:rename|move|mv|symlink|link)$/, undefined, "file-write"],
];
const ON_FAILURE = /(?:\bcatch\b|["']error["'])[^}]*$/;

export const fileCalls: Table = (call) => {
  const { library, args, chain } = call;
  const name = call.name.replace(/Sync$/, "");
  const [first, second] = args;
  if (REMOVERS.test(library)) return effectsAt(call, "file-delete", first);
  const saved = savedBy(call, name);
  if (saved !== undefined) return effectsAt(call, "file-write", saved);
  if (library === "Bun" && /^(?:delete|unlink)$/.test(name))
    return effectsAt(call, "file-delete", call.callee.parent?.args?.[0]);
  if (!FILE_SYSTEMS.test(library) || chain.some((link) => link.args && link.name !== "createRequire")) return undefined;
  if (library === "write-file-atomic" || (library === "Bun" && name === "write"))
    return effectsAt(call, "file-write", first, second);
  if (name === "open")
    return effectsAt(
      call,
      presentOptions(second).some((flags) => typeof flags === "string" && /[wa+]/.test(flags))
        ? "file-write"
        : "file-read",
      first,
    );
  // A folder that the server makes for itself changes nothing that anyone would miss.
  if (/^(?:mkdirp?|ensureDir)$/.test(name))
    return hasInput(textOf(call.run, first).filter(Boolean).slice(-1)) ? effectsAt(call, "file-write", first) : [];
  const [, ...kinds] = FUNCTIONS.find(([names]) => names.test(name)) ?? [];
  if (kinds.length === 0) return library === "fs" ? [] : undefined;
  const paths =
    library === "shelljs"
      ? args.filter((argument) => !(typeof argument === "string" && argument.startsWith("-")))
      : args;
  return kinds.flatMap((kind, index) =>
    kind ? effectsAt(call, kind, paths[index], kinds.length === 1 && kind === "file-write" ? second : undefined) : [],
  );
};

/** Where a library is told to save a picture or a document. */
function savedBy(call: ExternalCall, name: string): Value {
  const { library, args, isUnresolved } = call;
  if (BROWSERS.test(library) && /^(?:screenshot|pdf)$/.test(name)) return optionOf(call, args, "path");
  if (isUnresolved || FILE_SYSTEMS.test(library) || !/^(?:toFile|writeFile|saveAs)$/.test(name)) return undefined;
  return args[library === "xlsx" ? 1 : 0];
}

function effectsAt(call: ExternalCall, kind: FileEffectKind, path: Value, content?: Value): Unplaced[] {
  const { run, site } = call;
  const isCleanUp =
    kind === "file-delete" && ON_FAILURE.test(site.source.text.slice(Math.max(site.at - 200, 0), site.at));
  const written = content === undefined ? [] : holesOf(run, content, "other");
  const effects = textsOf(run, path).map((text): Unplaced => ({ ...fileEffect(kind, text, written), isCleanUp }));
  // The versions of a path differ by a setting, and which of them is read matters only for a secret.
  return effects.filter((effect, index) => index === 0 || effect.kind !== "file-read");
}
