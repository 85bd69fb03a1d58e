import { emptyUnit, type Unit } from "../../engines/machine/call-graph.ts";
import type { FileTree } from "../../file-tree.ts";
import { baseName } from "../../paths.ts";
import { countBelow, lineFinder } from "../../text/lines.ts";
import { anyOf } from "../../text/patterns.ts";
import { findListAnswer } from "../common/listings.ts";
import type { ModuleFinder } from "./module-finder.ts";
import { type OutlinedFunction, outline } from "./outline.ts";

const LARGEST_FILE = 2_000_000;
const SITE = /^@[\w.]{1,80}\.tool\b|^\.(?:tool|add_tool|import_server)\s*\(|^FastMCP\(/;
/** Code that may define or register a tool, or make a server. */
const LEAD = anyOf(
  [
    /@[\w.]{0,80}tool\w{0,40}/,
    /\.(?:add_tool|list_tools|add_middleware|include_router|launch)\s*\(/,
    /\.(?:tool|mount|import_server|add_provider|add_transform|from_openapi|from_fastapi|from_function|as_proxy)\b/,
    /\b\w{0,40}(?:add|register)_\w{0,40}tool\w{0,40}\s*\(/,
    /\b(?:(?<!\.)[A-Z]\w{0,40})?Tool(?:Spec|Def|Definition|Info|Config)?\s*\(/,
    /\b(?:FastMCP|MCPServer|Server|FastApiMCP|create_proxy)\s*[([]/,
    /\.(?:(?:add_)?(?:prompt|resource)|list_(?:prompts|resources|resource_templates))\s*\(|@[\w.]{1,80}\.prompt\b|\b(?:Prompt|Resource|ResourceTemplate)\(/,
    /\bentry_points\(|\bgetattr\((?:self\.)?(?:mcp|server)\b|\binputSchema=/,
    /(?<=\w\(|, |=)mcp(?:_server)?(?=[,)])/,
  ],
  "g",
);
export const MAKES_SERVER = /\b(?:FastMCP|MCPServer|FastApiMCP|Server)\b\s*[([.),]|\bcreate_proxy\(/;
/** A server that a dependency makes, or that Gradio does. */
const USES_SERVER = /^[ \t]{0,16}@(?:\w{1,40}\.)?\w{0,20}mcp\w{0,20}\.tool\b|\bmcp_server ?= ?True\b/m;
const REGISTERS =
  /^[ \t]{0,16}@[\w.]{1,80}\.(?:tool|list_tools)\b|\.(?:tool|add_tool|list_tools|from_\w{1,20}api)\(|\b(?:on_list_)?tools=/m;
const LISTING_KEY = /["']tools["']\s*:/g;
const SCHEMA_KEY = /["']inputSchema["']\s*:/g;
const IMPORTS_SDK = /^[ \t]*(?:from|import) (?:\w+\.(?=mcp_))?\w*mcp\w*\b/m;
const IMPORT = /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]*(\([^()]*\)|[^\n]*)/gm;
const REFLECTS =
  /\b(?:import_module|__import__|iter_modules|walk_packages|spec_from_file_location|FileSystemProvider)\s*\(/;

/** What a scan of one module shows, before any of it is parsed. */
export interface ModuleFacts {
  path: string;
  /** The module's own statements first, then its functions. */
  units: Unit[];
  roots: Unit[];
  imports: string[];
  makesServer: boolean;
  registers: boolean;
  answersList: boolean;
  isProgram: boolean;
  reflects: boolean;
}

export function sourceOf(tree: FileTree, path: string): string | undefined {
  return (tree.size(path) ?? 0) > LARGEST_FILE ? undefined : tree.text(path)?.replace(/\r\n?/g, "\n");
}

export function mentionsProtocol(text: string): boolean {
  return IMPORTS_SDK.test(text) || USES_SERVER.test(text) || findListAnswer(text) >= 0;
}

/** Null when the module is too large or too deeply nested to read. */
export function moduleFactsOf(tree: FileTree, path: string, finder: ModuleFinder): ModuleFacts | null {
  const text = sourceOf(tree, path);
  const outlined = text === undefined ? null : outline(text);
  if (text === undefined || !outlined) return null;
  const { masked, functions } = outlined;
  const lineAt = lineFinder(text);
  const top = emptyUnit(path, path, { line: 1, endLine: lineAt(text.length) });
  const inner = functions.map((found) =>
    emptyUnit(path, finder.intern(keyOf(found)), { line: lineAt(found.from), endLine: lineAt(found.to) }),
  );
  const unitAt = (line: number): Unit => inner[countBelow(starts, line + 1) - 1] ?? top;
  const starts = inner.map(({ line }) => line);
  const place = (offset: number): [Unit, number] => {
    const line = lineAt(offset);
    return [line <= unitAt(line).endLine ? unitAt(line) : top, line];
  };
  const code = masked.replace(IMPORT, (statement) =>
    /\bas\b/.test(statement) ? statement : " ".repeat(statement.length),
  );
  const declared = [...masked.matchAll(IMPORT), ...masked.matchAll(/^[ \t]{0,8}(?:async def|def|class) \w+/gm)]
    .map(([text]) => text)
    .join(" ");
  const visible = new Set(declared.match(/\w+|\*/g));
  for (const { 1: before, 2: word = "", index } of code.matchAll(/(\.|\bdef |\bclass )?\b([A-Za-z_]\w*)/g)) {
    // Any other bare name is a variable.
    if (before ? before !== "." : !visible.has(word) && !visible.has("*")) continue;
    const [unit, line] = place(index);
    unit.mentions.push(finder.intern(word));
    unit.mentionLines.push(line);
  }
  const answerAt = findListAnswer(text);
  const answersList = answerAt >= 0;
  const [answering] = answersList ? place(answerAt) : [];
  const keys = [...text.matchAll(SCHEMA_KEY), ...(answersList ? text.matchAll(LISTING_KEY) : [])];
  for (const { 0: lead, index } of [...code.matchAll(LEAD), ...keys]) {
    const [unit, line] = place(index);
    unit.leads.push(line);
    if (SITE.test(code.slice(index, index + lead.length + 2))) unit.sites.push(line);
  }
  return {
    path,
    units: [top, ...inner],
    roots: [top, ...inner.filter((unit, position) => unit === answering || isCalledByOthers(functions[position]))],
    imports: importsOf(masked, text, path, finder),
    makesServer: (IMPORTS_SDK.test(masked) && MAKES_SERVER.test(code)) || answersList,
    registers: REGISTERS.test(code) || answersList,
    answersList,
    isProgram: baseName(path) === "__main__.py" || /^if __name__\b/m.test(masked),
    reflects: REFLECTS.test(masked),
  };
}

function keyOf({ name, owner }: OutlinedFunction): string {
  return owner && /^__\w+__$/.test(name) ? owner : name;
}

/** A decorator hands a function to a framework, and a framework calls the methods that it defines. */
function isCalledByOthers(found: OutlinedFunction | undefined): boolean {
  const isHandedOver = found?.decorators.some((name) => !/^(?:static|class|abstract)method$|property$/.test(name));
  return Boolean(isHandedOver || (found?.owner && /list_tools|^get_tools$|^on_|^do_[A-Z]/.test(found.name)));
}

function importsOf(masked: string, text: string, path: string, finder: ModuleFinder): string[] {
  const imported = [...masked.matchAll(IMPORT)].flatMap(([, from, names = ""]) => {
    const listed = names.split(",").map((name) => /[\w.]+/.exec(name)?.[0] ?? "");
    return from ? [from, ...listed.map((name) => (from.endsWith(".") ? from + name : `${from}.${name}`))] : listed;
  });
  // An application may be named in a string, for a web server to import.
  const quoted = [...text.matchAll(/["']([\w.]{1,100}):\w{1,60}["']/g)].map(([, name = ""]) => name);
  return [...new Set([...imported, ...quoted].flatMap((name) => finder.filesOnTheWay(name, path)))];
}
