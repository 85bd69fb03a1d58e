import type { Parameter } from "../../../../model/tool.ts";
import type { Evaluation } from "../../../engines/javascript/evaluate/evaluation.ts";
import { type ObjectValue, Unknown } from "../../../engines/javascript/evaluate/values.ts";

/** One of a tool's parameters, or with no name, whatever else the caller sends. */
export class Input extends Unknown {
  readonly parameter: string | undefined;

  constructor(parameter?: string) {
    super();
    this.parameter = parameter;
    this.traced = true;
  }
}

const LONGEST_PATH = 400;
const PLAIN_TYPE = /^(?:number|integer|boolean)(?:\[\])?$/;

/** What a tool takes, and what has been made sure of it so far in one call. */
export class Inputs {
  readonly declared: ReadonlyMap<string, Parameter>;
  /** Whether a schema was applied. Until then a parameter that is declared a number can be any text. */
  isValidated = false;
  /** What passed a check that lets no syntax through: a part of the input by its path, or a value made from it. */
  readonly checked = new Set<string | Unknown>();
  readonly used = new Set<string>();

  constructor(parameters: readonly Parameter[]) {
    this.declared = new Map(parameters.map((parameter) => [parameter.name, parameter]));
  }

  get names(): string[] {
    return [...this.declared.keys()].filter((name) => name === topOf(name));
  }

  /** The `arguments` of a call. */
  create(evaluation: Evaluation): ObjectValue {
    const given = evaluation.objectValue();
    for (const name of this.names) given.define(name, new Input(name));
    // A key that the schema lacks can still be asked for by name. It is not copied, or it could pass for any option.
    if (this.declared.size > 0) given.prototype = new Input();
    else given.addUnkeyed(new Input());
    return given;
  }

  /** `trustsTypes` takes a declared type at its word even where nothing is seen to enforce it. */
  isConstrained(path: string, trustsTypes: boolean): boolean {
    if (this.checked.has(path) || this.checked.has(path.replace(/\[\]$/, ""))) return true;
    if (this.declared.size > 0 && !this.declared.has(topOf(path))) return this.isValidated;
    const parameter = this.declared.get(path) ?? this.declared.get(path.replace(/\[\]$/, ""));
    const isPlain = parameter?.enum !== undefined || PLAIN_TYPE.test(parameter?.type ?? "");
    return isPlain && (this.isValidated || trustsTypes);
  }
}

/** `edits[].oldText` for a part of the input that was only looked up, with nothing called on it. */
export function pathOf(value: Unknown): string | undefined {
  let steps = "";
  let link: Unknown | undefined = value;
  for (; link?.traced && !(link instanceof Input); link = link.parent) {
    const { name, args } = link;
    if (args || name === "length" || steps.length > LONGEST_PATH) return undefined;
    steps = (name === undefined || /^\d+$/.test(name) ? "[]" : `.${name}`) + steps;
  }
  if (!(link instanceof Input)) return undefined;
  return link.parameter === undefined ? steps.replace(/^(?:\[\])*\.?/, "") : link.parameter + steps;
}

export function topOf(path: string): string {
  const end = path.search(/[.[]/);
  return end < 0 ? path : path.slice(0, end);
}
