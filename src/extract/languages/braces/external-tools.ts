import type { Gap } from "../../../model/gap.ts";
import { findInScope } from "../../engines/braces/constants/scope.ts";
import { type Project, placeOfSite, type Site } from "../../engines/braces/project.ts";
import { argumentsAt, calleeName, lastName } from "../../engines/braces/syntax/body.ts";
import { codeOf } from "../../engines/braces/syntax/declaration.ts";
import type { Expression } from "../../engines/machine/syntax.ts";
import { oneOf } from "../../text/patterns.ts";

/** The types of SDKs and standard libraries, through which a program makes or lists its own tools. */
const KNOWN_TYPE = oneOf(
  "Self Tool ToolRouter? ToolCallbacks? (?:Sync|Async|Registered)Tool\\w* (?:Function|Method)ToolCallback\\w* Mcp\\w+",
  "Some Vec \\w*Capabilit\\w+ Box Arc Rc Boolean \\w*List Array Arrays Stream Collections Enumerable",
  "Object Any Objects Optional Set Mono Flux Task ValueTask",
);
/** The SDKs' calls that take several tools, or objects whose methods are tools. */
const TAKES_SET = /^(?:toolObjects|tools|addTools|WithTools)$/;
/** Those whose first argument is a tool, a list of them or the function that lists them. */
const TAKES_FIRST =
  /^(?:\w*ToolSpecification|RegisteredTool|ListToolsResult|WithListToolsHandler|ListToolsHandler|Tools|toolCall)$/;
const SETS_UP = /^(?:register|install|add|configure|attach|apply|load|set[uU]p)/;
const SERVER_TYPE = /\bMcp(?:Stateless)?(?:Sync|Async)Server\b/;
const TAKES_ROUTE = /^(?:add|with)_route$/;
/** An extension method such as `WithAcmeTools()`. */
const ADDS_NAMED_SET = /^(?:With|Add|Register)[A-Z]\w*Tools$/;
const LISTS_TOOLS = /^(?:(?:all_|get_)?tools|tool_definitions)$/;
const GATHERS = /^(?:%each|of|asList|(?:mutableL|l)istOf|vec!|[aA]dd(?:All|Range)?|push|extend)$/;
const DEEPEST = 6;
const MAY_ADD = /tool|_route\b|\.merge\(|ServiceLoader/i;
const MAKES_ROUTER = /tools?_router$/;

/** Whether a registration is handed a tool of a type that the program does not declare: `addTool(new TheirTool())`. */
export function isHandedFromOutside(project: Project, site: Site): boolean {
  const [first] = argumentsAt(site);
  const type = first ? makerOf(site, first.value) : "";
  if (first && calleeName(site.expression) !== "tool" && isHeldFromOutside(project, site, first.value)) return true;
  return (type.includes("Tool") || calleeName(site.expression) === "addTool") && isOutsideType(project, type);
}

/** Gaps for whole sets of tools that a dependency supplies. */
export function outsideToolSets(project: Project): Gap[] {
  const sites = project.sitesIn(
    (code, { file }) => MAY_ADD.test(code) || (/server/i.test(code) && SERVER_TYPE.test(file.text)),
  );
  return [...sites].filter((site) => addsOutsideSet(project, site)).map(outsideGap);
}

function addsOutsideSet(project: Project, site: Site): boolean {
  const name = calleeName(site.expression);
  const owner = makerOf(site, site.expression);
  if (owner === "ServiceLoader") return /tool|server\b/i.test(codeOf(site.holder));
  if (MAKES_ROUTER.test(name)) return isOutsideRouter(project, site, name);
  if (LISTS_TOOLS.test(name) && isModuleCall(site)) return project.named(name, "function").length === 0;
  if (ADDS_NAMED_SET.test(name)) return project.named(name, "function").length === 0;
  if (name.startsWith("Add") && isOutsideService(project, site)) return true;
  if (SETS_UP.test(name) && isOutsideType(project, owner) && isGivenServer(site)) return true;
  if (isFirstFromOutside(project, site, owner)) return true;
  if (!TAKES_SET.test(name) && !(owner === "ToolCallbacks" && name === "from")) return false;
  return argumentsAt(site).some(
    ({ value }) =>
      isOutsideType(project, injectedType(site, value) ?? makerOf(site, value)) ||
      isHeldFromOutside(project, site, value),
  );
}

/** `result.Tools.Add(Theirs.Shell)`, `new SyncToolSpecification(Theirs.shell(), …)` or `add_route(theirs::shell())`. */
function isFirstFromOutside(project: Project, site: Site, owner: string): boolean {
  const name = calleeName(site.expression);
  const first = argumentsAt(site)[0]?.value;
  if (!first) return false;
  const isRouting = TAKES_ROUTE.test(name) || (name === "merge" && isOnToolRouter(site));
  if (isRouting) return isOutsideCall(project, site, first) || isHeldFromOutside(project, site, first);
  const addsToList = /^Add(?:Range)?$/.test(name) && /^(?:Tools|ToolCollection)$/.test(owner);
  if (!addsToList && !TAKES_FIRST.test(name)) return false;
  return isOutsideType(project, first.kind === "member" ? lastName(first.object) : makerOf(site, first));
}

/** A web framework's router has a `merge` too. */
function isOnToolRouter(site: Site): boolean {
  const { expression } = site;
  const receiver =
    expression.kind === "call" && expression.callee.kind === "member" ? expression.callee.object : expression;
  const made = site.body.locals.get(lastName(receiver)) ?? receiver;
  return /tools?_?router/i.test(`${lastName(receiver)} ${calleeName(made)} ${makerOf(site, made)}`);
}

/** `theirs::routes()` or `Theirs::routes()`. */
function isOutsideCall(project: Project, site: Site, given: Expression): boolean {
  const expression = (given.kind === "name" && site.body.locals.get(given.name)) || given;
  const name = calleeName(expression);
  if (MAKES_ROUTER.test(name) || project.named(name, "function").length > 0) return false;
  return isModuleCall({ ...site, expression }) || isOutsideType(project, makerOf(site, expression));
}

/** Whether a value is a dependency's that came through a parameter, a field, a list or a loop over one. */
function isHeldFromOutside(project: Project, site: Site, given: Expression, depth = 0): boolean {
  if (depth > DEEPEST) return false;
  const inner = (value: Expression, holder = site): boolean => isHeldFromOutside(project, holder, value, depth + 1);
  const local = given.kind === "name" ? site.body.locals.get(given.name) : undefined;
  if (local) return [local, ...(site.body.changes.get(lastName(given)) ?? [])].some((value) => inner(value));
  if (given.kind === "list") return given.items.some(({ value }) => inner(value));
  if (given.kind === "call" && GATHERS.test(calleeName(given))) return given.args.some(({ value }) => inner(value));
  if (given.kind === "call" || given.kind === "record")
    return depth > 0 && isOutsideType(project, makerOf(site, given));
  const isOwn = given.kind === "name" || (given.kind === "member" && /^(?:this|self)$/.test(lastName(given.object)));
  const { holder } = site;
  const held =
    isOwn &&
    (holder.parameters.find(({ name }) => name === lastName(given)) ??
      findInScope(project, holder, lastName(given), "field"));
  if (!held) return false;
  const body = project.bodyOf(held);
  return (
    isOutsideType(project, held.type.match(/\w+/g)?.at(-1) ?? "") || inner(body.result, { ...site, holder: held, body })
  );
}

function isGivenServer(site: Site): boolean {
  return argumentsAt(site).some(({ value }) => {
    const local = value.kind === "name" ? site.body.locals.get(value.name) : undefined;
    return SERVER_TYPE.test((local && site.body.writtenTypes.get(local)) ?? injectedType(site, value) ?? "");
  });
}

/** `AddSingleton<McpServerTool, TheirTool>()`. */
function isOutsideService(project: Project, { body, expression }: Site): boolean {
  const [service, type = ""] = body.writtenTypes.get(expression)?.match(/\w+/g) ?? [];
  return service === "McpServerTool" && isOutsideType(project, type);
}

export function outsideGap(site: Site): Gap {
  return { kind: "outside-code", location: placeOfSite(site) };
}

/** A macro writes the router functions of the program's own types, so those are never declared. */
function isOutsideRouter(project: Project, site: Site, name: string): boolean {
  const { expression } = site;
  if (expression.kind !== "call" || expression.callee.kind !== "member" || expression.args.length > 0) return false;
  const owner = lastName(expression.callee.object);
  if (/^[A-Z]/.test(owner)) return isOutsideType(project, owner);
  return owner !== "" && owner !== "self" && !owner.includes("#") && project.named(name, "function").length === 0;
}

/** `other_crate::tools()`, as opposed to a method of a variable or a parameter. */
function isModuleCall({ expression, holder }: { expression: Expression; holder: Site["holder"] }): boolean {
  const isBare = expression.kind === "call" && expression.args.length === 0;
  const owner = isBare && expression.callee.kind === "member" ? expression.callee.object : undefined;
  const isPath =
    holder.file.grammar.hasStructLiterals && owner?.kind === "name" && /^(?!self$)[a-z_\d]+$/.test(owner.name);
  return isPath === true && holder.parameters.every(({ name }) => name !== owner.name);
}

function injectedType({ holder }: Site, given: Expression): string | undefined {
  return given.kind === "name" ? holder.parameters.find(({ name }) => name === given.name)?.type : undefined;
}

/** The type that makes a value, by construction or by a static call. */
function makerOf({ body }: Site, given: Expression): string {
  const value = (given.kind === "name" && body.locals.get(given.name)) || given;
  return value.kind === "call" && value.callee.kind === "member" ? lastName(value.callee.object) : calleeName(value);
}

/** In C# a method or a property is spelt like a type. */
export function isOutsideType(project: Project, name: string): boolean {
  if (!/^[A-Z][a-z]\w*$/.test(name) || KNOWN_TYPE.test(name)) return false;
  return (["type", "function", "field"] as const).every((kind) => project.named(name, kind).length === 0);
}
