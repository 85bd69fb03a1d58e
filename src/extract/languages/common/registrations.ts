import type { GapKind } from "../../../model/gap.ts";
import { formatLocation, type ToolDefinition } from "../../../model/tool.ts";
import { trimCharacters } from "../../engines/machine/formats.ts";
import {
  type Foreign,
  foreign,
  is,
  optionsOf,
  type Place,
  plain,
  trailOf,
  type Value,
  withoutSettings,
} from "../../engines/machine/values.ts";
import type { Collector } from "./collector.ts";

const TOOL_NAME = /^[^\n…]{1,200}$/;

/** What a program calls its own record of a tool. */
export const OWN_TOOL_TYPE = /^(?:\w*Tool|tool)(?:Def\w*|Spec|Info|Config|Meta\w*|Descript\w+|Schema|Entry)?$/;

export interface Names {
  known: string[];
  /** Present when the value may also be something else. */
  unknown?: Foreign;
}

export function namesOf(value: Value | undefined): Names {
  const options = optionsOf(withoutSettings(value ?? null))
    .map(plain)
    .filter((option) => option !== null && option !== "");
  const known = options.filter((option): option is string => typeof option === "string" && TOOL_NAME.test(option));
  // A name that the user may decorate, as with a prefix that is empty by default, is reported as its default.
  const isDecorated = (option: Value): boolean =>
    is(option, "foreign") && known.includes(trimCharacters(option.sketch ?? "", "…_-.:/", "both"));
  // Among several, one that starts with a separator comes of an empty prefix that the program rules out.
  const whole = known.filter((name) => !/^[-_.]/.test(name));
  if (known.length > 0 && known.length + options.filter(isDecorated).length === options.length)
    return { known: whole.length > 0 ? whole : known };
  return { known, unknown: options.find((option) => is(option, "foreign")) ?? foreign() };
}

/** Each name with each description that it can have. Several of both were read from one choice, and pair up in order. */
export function wordingsOf(names: string[], descriptions: string[]): { name: string; description?: string }[] {
  return names.flatMap((name, position) => {
    const isPaired = names.length === descriptions.length;
    const isUnclear = names.length > 1 && descriptions.length > 2;
    const own = isPaired ? descriptions.slice(position, position + 1) : isUnclear ? [] : descriptions;
    return own.length > 0 ? own.map((description) => ({ name, description })) : [{ name }];
  });
}

/** The doubts about registration sites. One raised in a ruled-out branch lapses if the site also resolved. */
export class RegistrationGaps {
  private readonly resolved = new Set<string>();
  private readonly raised: { at: Place; kind: GapKind; isSpeculative: boolean }[] = [];
  resolve(at: Place): void {
    this.resolved.add(formatLocation(at));
  }

  isResolved(at: Place): boolean {
    return this.resolved.has(formatLocation(at));
  }

  raise(at: Place, unknown: Value | undefined, isSpeculative: boolean): void {
    this.raised.push({ at, kind: kindOfGap(unknown), isSpeculative });
  }

  report(collector: Collector): boolean {
    const unresolved = this.raised.filter(({ at, isSpeculative }) => !isSpeculative || !this.isResolved(at));
    for (const { at, kind } of unresolved) collector.addGap(at, kind);
    return unresolved.length > 0;
  }
}

export function isRelayed(value: Value | undefined): boolean {
  return trailOf(value).some((step) => is(step, "foreign") && step.call && /^list_?tools$/i.test(step.name));
}

function kindOfGap(unknown: Value | undefined): GapKind {
  if (isRelayed(unknown)) return "relayed";

  return "unresolved-name";
}

/** Drops a definition that is served under a longer name, as when a prefix is added on registration. */
export function withoutRenamed(defined: ToolDefinition[], served: ToolDefinition[]): ToolDefinition[] {
  const names = new Set(served.map(({ name }) => name));
  const isRenamed = ({ name, description }: ToolDefinition): boolean =>
    served.some((tool) => tool.name.includes(name) && (!description || tool.description?.includes(description)));
  return defined.filter((tool) => !names.has(tool.name) && !isRenamed(tool));
}
