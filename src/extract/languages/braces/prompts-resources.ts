import type { AgentText } from "../../../model/content.ts";
import { ConstantEvaluator, unlessRunaway } from "../../engines/braces/constants/evaluator.ts";
import { type ConstantValue, isComposite, LAMBDA, sketchOf } from "../../engines/braces/constants/values.ts";
import { type Project, placeOfSite } from "../../engines/braces/project.ts";
import { calleeName } from "../../engines/braces/syntax/body.ts";
import { type Declaration, placeOf } from "../../engines/braces/syntax/declaration.ts";
import { promptResourceText, roleOf } from "../common/prompts-resources.ts";
import { annotated } from "./annotated.ts";

const MARKS = /^(?:Mcp(?:Server)?)?(?:Prompt|Resource(?:Template)?)(?:Mapping)?$|^(?:mcp_)?(?:prompt|resource)$/;
const DESCRIBES = /^(?:Description|\w*Arg|\w*Param)$/;
const MAKES = /^(?:add|Raw|McpServer)?(?:Prompt|Resource|ResourceTemplate)(?:Argument|CreateOptions)?$/;
const DEEPEST = 3;

/** The descriptions of prompts and resources, whether they are annotated or built. */
export function promptResourceTexts(project: Project): AgentText[] {
  const marked = project.declarations.flatMap((declaration) => {
    const mark = declaration.annotations.find(({ name }) => MARKS.test(name));
    return mark ? promptResourceText(roleOf(mark.name), textsOfMarked(project, declaration), placeOf(declaration)) : [];
  });
  const sites = [...project.sitesIn((code) => /Prompt|Resource/.test(code))];
  const built = sites.flatMap((site) => {
    const maker = calleeName(site.expression);
    if (!MAKES.test(maker) || project.typeNamed(maker, site.holder.file)) return [];
    const evaluator = new ConstantEvaluator(project);
    const frame = evaluator.frameFor(site.holder, { body: site.body });
    const { expression, whole } = site;
    const given = expression.kind === "call" ? expression.args.map(({ value }) => value) : [expression, whole];
    const texts = unlessRunaway(() => given.flatMap((value) => stringsIn(evaluator.fold(value, frame), 0)));
    return promptResourceText(roleOf(maker), texts ?? [], placeOfSite(site));
  });
  return [...marked, ...built];
}

function textsOfMarked(project: Project, declaration: Declaration): string[] {
  const notes = [declaration, ...declaration.parameters].map((each) => annotated(project, each, DESCRIBES));
  const texts = [annotated(project, declaration, MARKS), ...notes].flatMap(({ text }) => [
    text("title"),
    text("description"),
    text(),
  ]);
  const doc = declaration.file.grammar.hasStructLiterals ? declaration.doc : undefined;
  return [...texts, doc].filter((text) => text !== undefined);
}

function stringsIn(value: ConstantValue, depth: number): string[] {
  if (!isComposite(value)) return [sketchOf(value) ?? ""];
  if (depth > DEEPEST || value.type === LAMBDA || value.declared) return [];
  return [...value.items, ...value.fields.values()].flatMap((part) => stringsIn(part(), depth + 1));
}
