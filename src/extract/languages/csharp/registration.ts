import type { Gap } from "../../../model/gap.ts";
import type { Project, Site } from "../../engines/braces/project.ts";
import { calleeName, lastName } from "../../engines/braces/syntax/body.ts";
import { codeOf, placeOf } from "../../engines/braces/syntax/declaration.ts";
import { outsideGap } from "../braces/external-tools.ts";

const LOADS_ASSEMBLY = /\bAssembly\.Load(?:From|File)\(|\.LoadFromAssemblyPath\(/;
const UNTYPED = /(?:\bwith|(?:\(|,)\s{0,40}(?:\w{1,40}|\([^()]{0,200}\)) => new ?\(\))\s{0,80}\{[^{}]{0,400}\bName =/g;
const WRITES_ATTRIBUTE = /"[^"\n]{0,40}\[McpServerTool|"""[^"]{0,2000}\[McpServerTool/;

/** The classes that `WithTools<T>()` names, with their bases. Undefined when any class may be served. */
export function servedClasses(project: Project): Set<string> | undefined {
  const listed = project.sitesOf("WithTools").map(typeArgumentOf);
  const scans = project.sitesOf("WithToolsFromAssembly").length + project.sitesOf("GetMethods").length > 0;
  if (scans || listed.length === 0 || listed.includes(undefined)) return undefined;
  const types = listed.flatMap((name) => project.named(name ?? "", "type"));
  return new Set(types.flatMap((type) => project.lineage(type)).map(({ name }) => name));
}

/** Gaps for tools that come from another assembly, or from a delegate whose name is not given. */
export function outsideTools(project: Project): Gap[] {
  const isOutside = (name: string | undefined): boolean =>
    name !== undefined && name !== "Program" && project.named(name, "type").length === 0;
  const sites = [
    ...project.sitesOf("WithTools").filter((site) => isOutside(typeArgumentOf(site))),
    ...project
      .sitesOf("WithToolsFromAssembly")
      .filter((site) => isOutside(assemblyOwner(site)) || LOADS_ASSEMBLY.test(codeOf(site.holder))),
    ...[...project.sitesIn((code) => code.includes("McpServerTool.Create"))].filter(createsUnnamedTool),
  ];
  return sites.map(outsideGap);
}

/** Gaps for tools whose type the code leaves unsaid: a renamed `with` copy, and a `new()` that a lambda gives. */
export function untypedTools(project: Project): Gap[] {
  const holders = project.declarations.filter((each) =>
    /\b(?:McpServer)?Tools?\b/.test(`${each.type} ${codeOf(each)}`),
  );
  return holders.flatMap((holder) =>
    Array.from(codeOf(holder).matchAll(UNTYPED), ({ index }): Gap => {
      const start = (holder.code?.start ?? 0) + index;
      return { kind: "unresolved-name", location: placeOf({ file: holder.file, start }) };
    }),
  );
}

/** A gap if a source generator writes more tools when the project is compiled. */
export function generatedTools({ declarations, files }: Project): Gap[] {
  const hasGenerator = declarations.some(({ annotations }) => annotations.some(({ name }) => name === "Generator"));
  const writer = hasGenerator ? files.find(({ text }) => WRITES_ATTRIBUTE.test(text)) : undefined;
  return writer ? [{ kind: "generated", location: { file: writer.path } }] : [];
}

/** Code that looks for the attribute itself creates only the tools that carry it, and those are read. */
function createsUnnamedTool({ expression, holder }: Site): boolean {
  if (expression.kind !== "call" || expression.callee.kind !== "member") return false;
  const isCreate = calleeName(expression) === "Create" && lastName(expression.callee.object) === "McpServerTool";
  const isNamed = expression.args.some(
    ({ value }) =>
      value.kind === "record" && value.entries.some(({ key }) => key?.kind === "literal" && key.value === "Name"),
  );
  return isCreate && !isNamed && !holder.file.text.includes("GetCustomAttribute");
}

function typeArgumentOf({ expression }: Site): string | undefined {
  const type = expression.kind === "call" ? expression.args.find(({ name }) => name === "<>")?.value : undefined;
  return type?.kind === "literal" ? String(type.value) : undefined;
}

/** The `T` of `typeof(T).Assembly`. */
function assemblyOwner({ expression }: Site): string | undefined {
  const assembly = expression.kind === "call" ? expression.args[0]?.value : undefined;
  const type =
    assembly?.kind === "member" && assembly.object.kind === "call" ? assembly.object.args[0]?.value : undefined;
  return type && lastName(type);
}
