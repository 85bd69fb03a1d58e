import type { JsonObject } from "../../../model/json.ts";
import type { Project } from "../../engines/braces/project.ts";
import { codeOf, type Declaration, placeOf } from "../../engines/braces/syntax/declaration.ts";
import { tokenise } from "../../engines/braces/syntax/lexer.ts";
import { levelsOf, type Token, wordsOf } from "../../engines/braces/syntax/tokens.ts";
import { toolFromJson } from "../../tools/tool-schema.ts";
import type { Reading } from "../language.ts";
import { unreadParts } from "../language.ts";
import { annotated } from "./annotated.ts";
import { handlerOf } from "./handlers/find.ts";
import { followHandler } from "./handlers/follow.ts";
import { hintsFrom } from "./hints.ts";
import { holdsUnreadParameters } from "./schema.ts";
import { unnamedToolGap } from "./tool-of.ts";

/** How an SDK turns an annotated declaration into a tool. */
export interface ToolAnnotation {
  names: RegExp;
  /** Whether an unnamed argument is the tool's name. Otherwise it is the description. */
  isNameFirst?: boolean;
  /** The name when the annotation gives none. Undefined when that cannot be told. */
  defaultName(declaration: Declaration): string | undefined;
  inputSchema(declaration: Declaration): JsonObject;
  /** For tools that are marked in another way, or marked and never served. */
  isTool?(declaration: Declaration, isMarked: boolean): boolean;
}

export function readAnnotatedTools(project: Project, style: ToolAnnotation, reading: Reading): void {
  for (const declaration of project.declarations) {
    const mark = declaration.annotations.find(({ name }) => style.names.test(name));
    const isMarked = mark !== undefined && !declaration.modifiers.includes("impl");
    if (style.isTool?.(declaration, isMarked) ?? (isMarked && declaration.kind === "function")) {
      readTool(project, style, { ...declaration, start: mark?.start ?? declaration.start }, reading);
    }
    const buried = nestedAnnotation(declaration, style.names);
    if (buried) {
      reading.gaps.push({ kind: "generated", location: placeOf({ file: declaration.file, start: buried.start }) });
    }
  }
}

function readTool(project: Project, style: ToolAnnotation, declaration: Declaration, reading: Reading): void {
  const mark = annotated(project, declaration, style.names);
  const location = placeOf(declaration);
  const given = mark.value("name") ?? (style.isNameFirst ? mark.value() : undefined);
  const name = given === undefined || given === "" ? style.defaultName(declaration) : given;
  if (typeof name !== "string") {
    reading.gaps.push(unnamedToolGap(location));
    return;
  }
  const doc = declaration.doc?.replace(/<\/?summary>|<(?:param|returns)\b.*/gs, "").trim();
  const description =
    mark.text("description") ??
    annotated(project, declaration, /^Description$/).text() ??
    (style.isNameFirst ? undefined : mark.text()) ??
    doc;
  const tool = toolFromJson({
    name,
    description,
    inputSchema: style.inputSchema(declaration),
    annotations: hintsFrom(mark.value),
  });
  const isDescribed = mark.has("description") || annotated(project, declaration, /^Description$/).has("value");
  const unread = unreadParts({
    schema: declaration.parameters.some((parameter) => holdsUnreadParameters(project, parameter)),
    description: isDescribed && description === undefined,
  });
  if (tool)
    reading.candidates.push({
      ...tool,
      location,
      unread,
      ...followHandler(project, handlerOf(project, declaration, tool), tool),
    });
}

/** An annotation within code, where no declaration is looked for. */
function nestedAnnotation(declaration: Declaration, names: RegExp): Token | undefined {
  const { file, code } = declaration;
  if (!code || !/[@[]\w{0,12}tool/i.test(codeOf(declaration))) return undefined;
  const marks = levelsOf(tokenise(file.grammar, file.text, code.start, code.end)).flatMap((level) =>
    level.filter((token, at) => {
      const after = level[at + 1];
      const name = token.text === "@" ? after?.text : token.text === "#" && wordsOf(after?.children ?? [])[0];
      return token.text === file.grammar.annotationMark && typeof name === "string" && names.test(name);
    }),
  );
  return marks[0];
}
