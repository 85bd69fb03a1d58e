import type { Gap } from "../../../model/gap.ts";
import { plainKey } from "../../engines/braces/constants/values.ts";
import { type Project, placeOfSite, type Site } from "../../engines/braces/project.ts";
import { argumentsAt, calleeName, lastName } from "../../engines/braces/syntax/body.ts";
import type { Declaration } from "../../engines/braces/syntax/declaration.ts";
import type { Expression } from "../../engines/machine/syntax.ts";
import { oneOf } from "../../text/patterns.ts";
import { TOOL_LIKE_TYPE } from "./tool-sites.ts";

/** The calls by which Jackson, Gson, System.Text.Json, Json.NET, kotlinx.serialization and serde make objects of data. */
const DECODES = oneOf(
  "readValues? convertValue treeToValue fromJson parse(?:Object|Array) loadAs decodeFrom\\w+",
  "Deserialize(?:Object)?(?:Async)? (?:Get|Read)FromJsonAsync ToObject from_(?:str|slice|value|reader)",
);
/** Any library's call, or a helper of the program's own, that gets data. It counts only if it is told the type to make. */
const LOADS =
  /^(?:(?:read|load|parse|decode|deserial|convert|fetch|unmarshal|getFor|bodyTo)\w*|get|json|body|toEntity)$/i;
const MAY_LOAD = /read|load|parse|decode|deserial|convert|fetch|unmarshal|get|json|body|To[EOV]|from_/i;
const TYPE_CONSTANT = /\bType\w{3,9}<[^;=(]{0,80}Tool/;
const SDK_TYPE = /^(?:Tool|ListToolsResult)$/;
const DEEPEST = 6;

/** Gaps for tools that are made of data, such as a file, and so are written nowhere in the code. */
export function decodedTools(project: Project): Gap[] {
  const hasTypeConstants = new Set(project.files.filter(({ text }) => TYPE_CONSTANT.test(text)));
  const carriers = carriersOfTools(project);
  const mayName = (text: string): boolean =>
    text.includes("Tool") || (carriers.size > 0 && (text.match(/\w+/g) ?? []).some((word) => carriers.has(word)));
  const mayDecode = (code: string, { file, type }: Declaration): boolean =>
    MAY_LOAD.test(code) && (mayName(code) || mayName(type) || hasTypeConstants.has(file));
  return [...project.sitesIn(mayDecode)]
    .filter((site) => targetsOf(project, site).some((type) => carriers.has(type) || isToolType(project, site, type)))
    .map((site): Gap => ({ kind: "generated", location: placeOfSite(site) }));
}

/** The program's types with a field of the SDK's tools, as a record of settings may be. */
function carriersOfTools(project: Project): Set<string> {
  const carriers = project.declarations.filter(
    ({ kind, members, parameters, file }) =>
      kind === "type" &&
      [...members, ...parameters].some((field) => field.kind === "field" && /\bTool\b/.test(field.type)) &&
      !project.typeNamed("Tool", file),
  );
  return new Set(carriers.map(({ name }) => name));
}

/** `from_value(json!({ … }))`, which is read where it is written. */
function isGivenLiteral(site: Site): boolean {
  const [first] = argumentsAt(site).map(({ value }) => resolved(site, value));
  return first !== undefined && calleeName(first) === "json!";
}

/** The words of the types that a call is told to make, by its arguments or by where its result goes. */
function targetsOf(project: Project, site: Site): string[] {
  const { expression, whole, body, holder } = site;
  const name = calleeName(expression);
  if (expression.kind !== "call" || !(DECODES.test(name) || LOADS.test(name)) || isGivenLiteral(site)) return [];
  const told = [expression.callee, ...expression.args.map(({ value }) => value)].flatMap((part) =>
    typesIn(project, site, part, 0),
  );
  if (expression.args.some((given) => given.name === "<>")) told.push(body.writtenTypes.get(expression));
  const result = resolved(site, whole);
  const isReturned = [body.result, ...body.returns].some((value) => withoutOk(value) === result);
  const inferred = DECODES.test(name) ? [body.writtenTypes.get(result), isReturned ? holder.type : undefined] : [];
  return [...told, ...inferred].flatMap((written) => written?.match(/\w+/g) ?? []);
}

function withoutOk(value: Expression): Expression | undefined {
  return value.kind === "call" && calleeName(value) === "Ok" ? value.args[0]?.value : value;
}

/** `Tool[].class`, `typeof(Tool)`, `new TypeReference<List<Tool>>() {}`, or a call or a constant that holds one. */
function typesIn(project: Project, site: Site, given: Expression, depth: number): (string | undefined)[] {
  if (depth > DEEPEST) return [];
  const value = resolved(site, given);
  const inner = (part: Expression): (string | undefined)[] => typesIn(project, site, part, depth + 1);
  if (value.kind === "record") {
    const written = /^Type|TypeReference$/.test(calleeName(value)) ? site.body.writtenTypes.get(value) : undefined;
    return [written, ...value.entries.flatMap((entry) => inner(entry.value))];
  }
  if (value.kind === "call" && calleeName(value) === "typeof") return value.args.map((each) => lastName(each.value));
  if (value.kind === "call") return [value.callee, ...value.args.map((each) => each.value)].flatMap(inner);
  if (value.kind === "name") return project.named(value.name, "field").map(({ type }) => /^Type\w*<.*/.exec(type)?.[0]);
  if (value.kind !== "member") return [];
  // A generated serialiser context has a property for each type.
  if (lastName(value.object) === "Default") return [value.name.replace(/^List(?=Tool$)|Array$/, "")];
  const owner = value.object.kind === "index" ? value.object.object : value.object;
  return /^(?:class|serializer)$/.test(value.name) ? [lastName(owner)] : inner(owner);
}

function isToolType(project: Project, { holder }: Site, name: string): boolean {
  if (!SDK_TYPE.test(name) && !TOOL_LIKE_TYPE.test(name)) return false;
  const declared = project.typeNamed(name, holder.file);
  if (!declared) return SDK_TYPE.test(name);
  const fields = [...declared.parameters, ...project.membersOf(declared)].map((field) => plainKey(field.name));
  return fields.includes("name") && (fields.includes("description") || fields.includes("inputschema"));
}

function resolved({ body }: Site, value: Expression): Expression {
  return (value.kind === "name" && body.locals.get(value.name)) || value;
}
