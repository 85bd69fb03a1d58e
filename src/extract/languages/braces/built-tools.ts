import type { SourceLocation, ToolDefinition } from "../../../model/tool.ts";
import { Choices } from "../../engines/braces/constants/choices.ts";
import { ConstantEvaluator, type Frame, unlessRunaway } from "../../engines/braces/constants/evaluator.ts";
import { instantiate } from "../../engines/braces/constants/instances.ts";
import { readMember } from "../../engines/braces/constants/members.ts";
import { type ConstantValue, composite, isComposite } from "../../engines/braces/constants/values.ts";
import { type Project, placeOfSite, type Site } from "../../engines/braces/project.ts";
import { type Declaration, placeOf } from "../../engines/braces/syntax/declaration.ts";
import type { Reading } from "../language.ts";
import { isHandedFromOutside } from "./external-tools.ts";
import { armFor, handlerOf, lambdaBeside } from "./handlers/find.ts";
import { followHandler, type Handler } from "./handlers/follow.ts";
import { toolOf, unnamedToolGap } from "./tool-of.ts";
import { type ToolSite, toolSites } from "./tool-sites.ts";

const MOST_COMBINATIONS = 3000;
/** rmcp's calls that take a tool as a type argument. */
const TAKES_CLASS = ["with_sync_tool", "with_async_tool"];

interface Outcome {
  tools: ToolDefinition[];
  /** Places whose name is not known. */
  lost: SourceLocation[];
  /** Places that take the name from some object that they are handed, as a registry of tools does. */
  generic: SourceLocation[];
}

type Describe = (evaluator: ConstantEvaluator, frame: Frame) => ConstantValue;

/** Reads the tools that code builds: SDK constructors and builders, registration calls, JSON objects, a class per tool. */
export function readBuiltTools(project: Project, reading: Reading): void {
  const sites = toolSites(project);
  const direct = sites.filter(({ role }) => role !== "definition").map((site) => readSite(project, site));
  const generic = direct.flatMap((outcome) => outcome.generic);
  const foundNone = reading.candidates.length === 0 && direct.every(({ tools }) => tools.length === 0);
  const hasRegistry = generic.length > 0 || foundNone || TAKES_CLASS.some((name) => project.sitesOf(name).length > 0);
  const supplied = hasRegistry ? readSupplied(project, sites) : [];
  const outcomes = [...direct, ...supplied];
  reading.candidates = reading.candidates.concat(outcomes.flatMap(({ tools }) => tools));
  const isExplained = supplied.some(({ tools }) => tools.length > 0);
  for (const place of [...outcomes.flatMap(({ lost }) => lost), ...(isExplained ? [] : generic)]) {
    reading.gaps.push(unnamedToolGap(place));
  }
}

/** What a registry may hold: the program's own definitions and classes. One that is named from outside is a gap. */
function readSupplied(project: Project, sites: ToolSite[]): Outcome[] {
  const definitions = sites.filter(({ role }) => role === "definition").map((site) => readSite(project, site));
  // A type of one letter is a parameter, as in Rust's `impl<T: Tool> DynTool for T`.
  const types = project.subtypes(({ name }) => /tool/i.test(name)).filter(({ name }) => name.length > 1);
  const classes = types.map((type) => readClass(project, type));
  return [...definitions, ...classes.map((outcome) => ({ ...outcome, lost: [...outcome.lost, ...outcome.generic] }))];
}

function readSite(project: Project, site: ToolSite): Outcome {
  const place = placeOfSite(site);
  const found = eachCombination(project, site, place, (evaluator, frame) => {
    if (site.expression.kind === "record") {
      const whole = evaluator.fold(site.whole, frame);
      const isSame = isComposite(whole) && whole.type === site.type;
      return isSame || (site.role === "built" && isComposite(whole)) ? whole : evaluator.fold(site.expression, frame);
    }
    if (site.role === "built") return evaluator.fold(site.expression, frame);
    const call = composite("", evaluator.defer(site.expression.args, frame));
    const first = call.items[0]?.();
    return isComposite(first) && !call.fields.has("name") ? first : call;
  });
  // A site that makes several tools has one lambda for all, which would seem to do what any of them does.
  const isSingle = new Set(found.tools.map(({ name }) => name)).size === 1;
  const outcome = withHandlers(
    project,
    found,
    (tool) => (isSingle ? lambdaBeside(site) : undefined) ?? armFor(project, tool),
  );
  if (site.role !== "handed") return outcome;
  // What a registration is handed whole was built somewhere, and is read there, unless that is in a dependency.
  return { ...outcome, lost: isHandedFromOutside(project, site) ? [place] : [], generic: [] };
}

function readClass(project: Project, type: Declaration): Outcome {
  const found = eachCombination(project, { holder: type }, placeOf(type), (evaluator, frame) => {
    const instance = instantiate(evaluator, type, undefined, frame);
    const isTool = ["description", "inputSchema"].some(
      (key) => readMember(evaluator, instance, key, frame) !== undefined,
    );
    return isTool ? instance : null;
  });
  return withHandlers(project, found, (tool) => handlerOf(project, type, tool));
}

function withHandlers(
  project: Project,
  outcome: Outcome,
  find: (tool: ToolDefinition) => Handler | undefined,
): Outcome {
  return { ...outcome, tools: outcome.tools.map((tool) => ({ ...tool, ...followHandler(project, find(tool), tool) })) };
}

function eachCombination(
  project: Project,
  { holder, body }: Pick<Site, "holder"> & Partial<Site>,
  place: SourceLocation,
  describe: Describe,
): Outcome {
  const outcome: Outcome = { tools: [], lost: [], generic: [] };
  const choices = new Choices();
  for (let tried = 0; tried < MOST_COMBINATIONS; tried++) {
    const evaluator = new ConstantEvaluator(project, choices);
    const frame = evaluator.frameFor(holder, body && { body });
    const found = unlessRunaway(() => toolOf(evaluator, describe(evaluator, frame), frame));
    const location = evaluator.origin ?? place;
    if (found === undefined) outcome.lost.push(location);
    else if (found && "parameters" in found) outcome.tools.push({ ...found, location });
    else if (found) outcome[found.isGeneric ? "generic" : "lost"].push(location);
    if (!choices.advance()) return outcome;
  }
  return { ...outcome, lost: [...outcome.lost, place] };
}
