import { baseName } from "../../../paths.ts";
import { construct } from "../evaluate/classes.ts";
import type { Evaluation } from "../evaluate/evaluation.ts";
import { copyProperties } from "../evaluate/members.ts";
import { isSchema } from "../evaluate/schema-shape.ts";
import {
  Closure,
  type Invocation,
  List,
  mapOptions,
  Native,
  ObjectValue,
  UNKNOWN,
  Unknown,
  type Value,
} from "../evaluate/values.ts";
import { compilerHelper } from "./compiler-helpers.ts";
import { readFile } from "./files.ts";
import { findByGlob, importByGlob } from "./globs.ts";
import { valueOfText } from "./json.ts";
import { lodashFunction } from "./lodash.ts";

const READS_YAML = /^(?:js-)?yaml$/;
const READS_OPENAPI = /(?:swagger|openapi|ref)-parser/;
const TRIMS_TEXT = /dedent|outdent|^common-tags$|strip-indent/;
const FINDS_FILES = /^(?:glob|fast-glob|globby|tinyglobby)$/;
const INJECTS = /^(?:tsyringe|inversify|typedi)$/;
const BABEL_HELPERS = "@babel/runtime/helpers/";

/** Calls into general libraries through which tools' data commonly passes. Undefined for any other call. */
export function callModelled(
  evaluation: Evaluation,
  callee: Unknown,
  invocation: Invocation,
): { value: Value } | undefined {
  const [first] = invocation.args;
  const { origin = "", name = "" } = callee;
  if (isSchema(callee.parent)) return first instanceof ObjectValue ? validate(evaluation, name, first) : undefined;
  const builtin = origin.startsWith(BABEL_HELPERS) ? compilerHelper(`_${baseName(origin)}`) : lodashFunction(callee);
  if (builtin) return { value: builtin(evaluation, invocation) };
  if (READS_YAML.test(origin) && /^(?:parse|load|safeLoad)$/.test(name))
    return { value: valueOfText(evaluation, first, "yaml") };
  if (READS_OPENAPI.test(origin) && /^(?:parse|bundle|dereference|validate)$/.test(name))
    return { value: mapOptions(first, (given) => readSpecification(evaluation, given, invocation)) };
  if (origin === "util" && name === "promisify" && first instanceof Native) return { value: first };
  if (typeof first === "string" && TRIMS_TEXT.test(origin)) return { value: first };
  if (FINDS_FILES.test(origin) && typeof first === "string") return { value: findByGlob(evaluation, invocation) };
  if (origin === "import.meta" && name === "glob") return { value: importByGlob(evaluation, invocation) };
  if (INJECTS.test(origin) && /^(?:get|resolve)$/.test(name) && first instanceof Closure) {
    const injected = Array.from({ length: 8 }, () => new Unknown(origin));
    return { value: construct(evaluation, first, injected, invocation.site) };
  }
  return undefined;
}

function readSpecification(evaluation: Evaluation, given: Value, invocation: Invocation): Value {
  if (given instanceof ObjectValue) return given;
  const text = readFile(evaluation, { ...invocation, args: [given] });
  return valueOfText(evaluation, text, String(given).endsWith(".json") ? "json" : "yaml");
}

function validate(evaluation: Evaluation, method: string, given: ObjectValue): { value: Value } | undefined {
  if (method === "parse" || method === "parseAsync") return { value: validated(evaluation, given) };
  if (method !== "safeParse") return undefined;
  return { value: evaluation.objectValue({ success: UNKNOWN, error: UNKNOWN, data: validated(evaluation, given) }) };
}

/** Validation gives back what it was given, with defaults for what that lacks. */
function validated(evaluation: Evaluation, given: ObjectValue): Value {
  if (given instanceof List) return given;
  const result = evaluation.objectValue();
  copyProperties(evaluation, result, given);
  for (const [key, slot] of result.slots ?? []) if (slot === undefined) result.slots?.delete(key);
  result.addUnkeyed(new Unknown());
  return result;
}
