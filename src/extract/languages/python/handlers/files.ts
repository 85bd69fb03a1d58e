import { type FileEffectKind, fileEffect } from "../../../effects/files.ts";
import { sketchOf } from "../../../effects/text.ts";
import { is, optionsOf, trailOf, type Value } from "../../../engines/machine/values.ts";
import type { ExternalCall, Table } from "../../common/handlers/external-call.ts";
import { MAKES_TEMPORARY } from "../../common/handlers/texts.ts";

const DELETES = /^(?:(?:os|aiofiles)\.(?:remove|unlink|rmdir|removedirs)|shutil\.rmtree|send2trash\.send2trash)$/;
const COPIES = /^(?:shutil\.(?:copy\w*(?<!obj)|move|unpack_archive)|os\.(?:rename|replace|symlink|link))$/;
const CHANGES =
  /^(?:os\.(?:chmod|chown|truncate)|\w+\.(?:savefig|to_(?:csv|excel|parquet|json|pickle)|imwrite|extractall|write_(?:csv|image|html)))$/;
const SAVES = /^(?:openpyxl|docx|pptx|PIL|numpy|torch|fitz|pymupdf)\.save$/;
const LOADS =
  /^(?:openpyxl\.load_workbook|docx\.Document|pptx\.Presentation|(?:PIL|fitz|pymupdf|pdfplumber)\.open|p\w+\.read_(?!sql|text|bytes)\w+)$/;
const PATH_METHODS = new Map<string, FileEffectKind>([
  ["read_text", "file-read"],
  ["read_bytes", "file-read"],
  ["write_text", "file-write"],
  ["write_bytes", "file-write"],
  ["touch", "file-write"],
  ["chmod", "file-write"],
  ["unlink", "file-delete"],
  ["rmdir", "file-delete"],
]);

export const fileCalls: Table = (call) => {
  const {
    name,
    library,
    receiverName,
    call: { receiver, args },
  } = call;
  const key = `${library}.${name}`;
  const on = (kind: FileEffectKind, path: Value | undefined, content?: Value) =>
    isInMemory(path) ? [] : call.forms(path).map((text) => fileEffect(kind, text, call.text(content)));
  // A temporary file is the handler's own, in whichever folder it is made.
  if (library === "tempfile" && MAKES_TEMPORARY.test(name)) return [];
  if (DELETES.test(key)) return on("file-delete", call.argument(0, "path"));
  if (COPIES.test(key)) return on("file-write", call.argument(1, "dst"), args[0]);
  if ((CHANGES.test(key) || SAVES.test(key)) && args.length > 0) return on("file-write", args[0]);
  if (LOADS.test(key) && args.length > 0) return on("file-read", args[0]);
  if (key === "shutil.make_archive" || key === "urllib.urlretrieve")
    return on("file-write", args[Number(library === "urllib")]);
  if (key === "os.open")
    return on(
      optionsOf(args[1]).some((flag) => is(flag, "foreign") && /WR|CREAT/.test(flag.name)) ? "file-write" : "file-read",
      args[0],
    );
  const isOfPath =
    receiverName !== "" &&
    /^(?:|os|pathlib|tempfile|anyio|aiopath|platformdirs)$/.test(library) &&
    !/^(?:os|io)$/.test(receiverName);
  if (isOfPath && /^(?:rename|replace)$/.test(name) && args.length === 1 && call.call.named.size === 0)
    return on("file-write", args[0]);
  const kind = isOfPath ? PATH_METHODS.get(name) : undefined;
  // A path's `unlink` takes no path. Other objects have a method of that name too.
  if (kind && (kind !== "file-delete" || args.length === 0)) return on(kind, receiver, args[0]);
  if (/^(?:mkdir|makedirs)$/.test(name)) return call.makingFolder(isOfPath ? receiver : args[0]);
  if (
    !/^(?:open|ZipFile)$/.test(name) ||
    !(isOfPath || /^(?:|io|codecs|aiofiles|gzip|anyio|tarfile|zipfile)$/.test(library))
  )
    return writtenToFile(call);
  const mode = sketchOf(call.text(call.argument(isOfPath ? 0 : 1, "mode")));
  return on(/^[bt]?[wax]|\+$/.test(mode) ? "file-write" : "file-read", isOfPath ? receiver : call.argument(0, "file"));
};

function isInMemory(file: Value | undefined): boolean {
  return is(file, "foreign") && /^(?:Bytes|String)IO$/.test(file.name);
}

/** What is written through a file that was opened earlier. */
function writtenToFile(call: ExternalCall): ReturnType<Table> {
  const {
    name,
    call: { receiver, args },
  } = call;
  const file = name === "dump" ? args[1] : /^write(?:lines|rows?)?$/.test(name) ? receiver : undefined;
  const opened = trailOf(file).find(
    (step) => is(step, "foreign") && step.call && (/open$/.test(step.name) || MAKES_TEMPORARY.test(step.name)),
  );
  if (!is(opened, "foreign") || !opened.call) return undefined;
  const [first] = opened.call.args;
  const isOfPath =
    opened.name === "open" &&
    opened.call.receiver !== undefined &&
    (first === undefined || /^[wax]b?\+?$/.test(String(typeof first === "string" && first)));
  const path = MAKES_TEMPORARY.test(opened.name) ? opened : isOfPath ? opened.call.receiver : first;
  return call.forms(path).map((text) => fileEffect("file-write", text, call.text(args[0])));
}
