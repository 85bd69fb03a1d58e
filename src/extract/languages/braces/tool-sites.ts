import { plainKey } from "../../engines/braces/constants/values.ts";
import type { Project, Site } from "../../engines/braces/project.ts";
import { argumentsAt, calleeName } from "../../engines/braces/syntax/body.ts";
import type { Declaration } from "../../engines/braces/syntax/declaration.ts";
import { TARGET_TYPED } from "../../engines/braces/syntax/target-types.ts";

const MAY_BUILD = /[tT]ool|input_?schema/i;
const SDK_TYPE = /^(?:Tool|FunctionToolCallback|(?:Default)?ToolDefinition|McpServerToolCreateOptions)$/;
export const TOOL_LIKE_TYPE =
  /^\w*Tool(?:Def(?:inition)?|Spec(?:ification)?|Info|Descriptor|Description|Schema|Meta(?:data)?|Entry)?$/;
const REGISTERS = /^(?:(?:add|register|new)_?[tT]ool|(?:Add|Register)Tool|tool)$/;

export interface ToolSite extends Site {
  /**
   * `built`: an SDK's own type, or the protocol's JSON. `registered`: a call that takes the name. `handed`: a call that
   * takes a whole tool. `definition`: a type of the program's own, which counts only if something serves such things.
   */
  role: "built" | "registered" | "handed" | "definition";
  type: string;
}

/** The places where code may make a tool. */
export function toolSites(project: Project): ToolSite[] {
  const sites: ToolSite[] = [];
  for (const site of project.sitesIn(mayBuild)) {
    const written = calleeName(site.expression);
    const type = written === "Self" ? (site.holder.owner?.name ?? "") : written;
    const role =
      site.expression.kind === "record" ? roleOfRecord(project, site, type) : roleOfCall(project, site, type);
    if (role) sites.push({ ...site, role, type });
  }
  return sites;
}

/** A target-typed `new()` can make a tool in code that never says so. */
function mayBuild(code: string, { type }: Declaration): boolean {
  return MAY_BUILD.test(code) || (TARGET_TYPED.test(code) && (type.includes("Tool") || /\bName =/.test(code)));
}

function roleOfRecord(project: Project, site: Site, type: string): ToolSite["role"] | undefined {
  const keys = argumentsAt(site).map(({ name }) => plainKey(name ?? ""));
  const declared = project.typeNamed(type, site.holder.file);
  // `Step::Tool { call }` is a case of the program's own enum, whatever the SDK calls its type.
  if (keys.length > 0 && !keys.includes("name") && project.named(type, "variant").length > 0) return undefined;
  if (!declared) {
    const isOptionsOnly = type.endsWith("Options") && !keys.includes("name");
    return (SDK_TYPE.test(type) && !isOptionsOnly) || hasProtocolShape(keys) ? "built" : undefined;
  }
  const fields = project
    .lineage(declared)
    .flatMap(({ members, parameters }) => [...members, ...parameters])
    .map(({ name }) => plainKey(name));
  // A builder is followed from the place where it builds.
  if (type.endsWith("Builder") || (declared.bases.length > 0 && keys.length === 0)) return undefined;
  if (hasProtocolShape(fields) && keys.length > 0)
    return TOOL_LIKE_TYPE.test(type) || hasProtocolShape(keys) ? "definition" : undefined;
  return TOOL_LIKE_TYPE.test(type) && fields.includes("name") && fields.includes("description")
    ? "definition"
    : undefined;
}

function roleOfCall(project: Project, site: Site, callee: string): ToolSite["role"] | undefined {
  const args = argumentsAt(site);
  const keys = args.flatMap(({ value }) => (value.kind === "literal" ? [plainKey(String(value.value))] : []));
  if (/^(?:of|mapOf)$/.test(callee))
    return hasProtocolShape([...keys, ...args.flatMap(({ value }) => pairKey(value))]) ? "built" : undefined;
  if (!REGISTERS.test(callee) || args.length === 0) return undefined;
  // A helper of the program's own is followed from the SDK call inside it, unless it has the SDK's name for that call.
  const isOwn = project.named(callee, "function").length > 0;
  const takesName =
    args.some(({ name }) => name === "name") ||
    args[0]?.value.kind === "template" ||
    (callee !== "tool" && args.length >= 3) ||
    callee === "newTool";
  return takesName && !(isOwn && callee !== "addTool") ? "registered" : "handed";
}

function pairKey(value: Site["whole"]): string[] {
  const key = value.kind === "list" ? value.items[0]?.value : undefined;
  return key?.kind === "literal" ? [plainKey(String(key.value))] : [];
}

function hasProtocolShape(keys: string[]): boolean {
  return keys.includes("name") && keys.includes("inputschema");
}
