import type { Gap } from "../../../model/gap.ts";
import type { SourceLocation } from "../../../model/tool.ts";
import { type ConstantEvaluator, type Frame, unlessRunaway } from "../../engines/braces/constants/evaluator.ts";
import { readMember } from "../../engines/braces/constants/members.ts";
import {
  type CompositeValue,
  type ConstantValue,
  isComposite,
  isUnknown,
  sketchOf,
} from "../../engines/braces/constants/values.ts";
import type { Project } from "../../engines/braces/project.ts";
import { codeOf } from "../../engines/braces/syntax/declaration.ts";
import { foreign, is } from "../../engines/machine/values.ts";
import { parametersFromSchema, toolFromJson } from "../../tools/tool-schema.ts";
import { type Candidate, unreadParts } from "../language.ts";
import { isOutsideType } from "./external-tools.ts";
import { hintsFrom } from "./hints.ts";
import { jsonOf } from "./json-of.ts";
import { schemaOfType } from "./schema.ts";

const NAMES = ["name", "toolName"];
const DESCRIPTIONS = ["description", "toolDescription"];
const SCHEMAS = ["inputSchema", "rawInputSchema", "schema", "parameters", "inputJsonSchema"];
const ANNOTATIONS = ["annotations", "toolAnnotations", "annotate"];
const INPUT_TYPE = /(?:Args|Arguments|Params|Parameters?|Input|Request)$/;

export interface Unnamed {
  /** Set when the name is that of some object which the code is handed, as in a registry of tools. */
  isGeneric: boolean;
}

/** The tool that a folded value stands for. Null when it is not meant as one. */
export function toolOf(evaluator: ConstantEvaluator, value: ConstantValue, frame: Frame): Candidate | Unnamed | null {
  if (!isComposite(value)) return value === null ? null : { isGeneric: false };
  const name = firstMember(evaluator, value, NAMES, frame) ?? value.items[0]?.() ?? foreign();
  // An empty name is a default that something else fills in.
  if (name === "") return { isGeneric: true };
  if (typeof name !== "string")
    return { isGeneric: isUnknown(name) && name.of !== undefined && /name$/i.test(name.name) };

  // Once the name is known, nothing else that goes wrong may lose the tool.
  const read = (from: CompositeValue, keys: string[]): ConstantValue | undefined =>
    unlessRunaway(() => firstMember(evaluator, from, keys, frame)) ?? undefined;
  // Each wording that a setting can give is a candidate of its own.
  const description = sketchOf(read(value, DESCRIPTIONS));
  if (description === undefined && !value.declared) unlessRunaway(() => value.items[1]?.());
  evaluator.choices.isOpen = false;
  const positional = value.declared ? [] : value.items.slice(1).map((item) => unlessRunaway(item));
  const schemas = [read(value, SCHEMAS), ...positional].map((each) =>
    unlessRunaway(() => jsonOf(evaluator.project, each, frame.holder)),
  );
  const claims = [read(value, ANNOTATIONS), value].filter(isComposite);
  const hints = hintsFrom((key) => claims.map((each) => read(each, [key])).find((claim) => claim !== undefined));
  const tool = toolFromJson({
    name,
    description: description ?? positional.map(sketchOf).findLast((text) => text && !text.trimStart().startsWith("{")),
    inputSchema:
      schemas.find((schema) => parametersFromSchema(schema).length > 0) ?? associatedSchema(evaluator, value),
    annotations: hints,
  });
  const isUnread = (keys: string[]): boolean => isOfDependency(evaluator.project, read(value, keys));
  const isSchemaUnread =
    tool?.parameters.length === 0 &&
    (isUnread(SCHEMAS) || positional.slice(1).some((each) => isOfDependency(evaluator.project, each)));
  return (
    tool && {
      ...tool,
      unread: unreadParts({ schema: isSchemaUnread, description: !tool.description && isUnread(DESCRIPTIONS) }),
    }
  );
}

export function unnamedToolGap(location: SourceLocation): Gap {
  return { kind: "unresolved-name", location };
}

/** `Theirs.SCHEMA` or `theirs::SCHEMA`. */
function isOfDependency(project: Project, value: ConstantValue | null | undefined): boolean {
  const owner = isUnknown(value) && !value.sketch && is(value.of, "foreign") ? value.of.name : "";
  const isConstant = isUnknown(value) && /^[A-Z_\d]{3,}$|[sS]chema$|[dD]escription$/.test(value.name);
  return isConstant && (isOutsideType(project, owner) || (/^[a-z_]+$/.test(owner) && /^[A-Z_]+$/.test(value.name)));
}

function firstMember(
  evaluator: ConstantEvaluator,
  object: CompositeValue,
  keys: string[],
  frame: Frame,
): ConstantValue | undefined {
  return keys.reduce<ConstantValue | undefined>(
    (found, key) => found ?? readMember(evaluator, object, key, frame),
    undefined,
  );
}

/** A Rust trait for tools takes the input as an associated type. */
function associatedSchema({ project }: ConstantEvaluator, { declared }: CompositeValue): unknown {
  const input = declared?.members.find(({ name, modifiers }) => modifiers[0] === "type" && INPUT_TYPE.test(name));
  return input && schemaOfType(project, codeOf(input), input);
}
