import { type Field, namesRecipients } from "../../../effects/requests.ts";
import { type Hole, hasFreeInput, type Text } from "../../../effects/text.ts";
import { REPLACED } from "../../../engines/machine/formats.ts";
import {
  entriesOf,
  type Foreign,
  is,
  isScalar,
  optionsOf,
  plain,
  type Value,
  withoutSettings,
} from "../../../engines/machine/values.ts";
import { oneOf } from "../../../text/patterns.ts";
import { isEscaping, replacementsIn } from "./escapes.ts";
import type { Input } from "./input.ts";
import { workedOut } from "./summaries.ts";

const MOST_FORMS = 6;
const MOST_VALUES = 200;
const DEEPEST_FIELD = 5;
/** Calls that give back the text that they were given or called on, near enough. */
const KEEPS_TEXT = oneOf(
  "text SQL dedent [lr]?strip lower upper encode decode format replace resolve absolute expanduser expandvars abspath",
  "r?glob iterdir realpath normpath fspath as_posix compile Path which LookPath parse Clean Abs EvalSymlinks FromSlash ExpandEnv Parse String",
  "New(?:Reader|Buffer(?:String)?) Trim\\w* To(?:Lower|Upper) Replace(?:All)?",
);
const JOINS_PATH = /^(?:urljoin|joinpath|Join(?:Path)?)$/;
export const MAKES_TEMPORARY = /^(?:mk[ds]?temp|\w*Temporary\w+|(?:Create|Mkdir)Temp|Temp(?:File|Dir))$/;

/** Turns the evaluator's values into the texts that effects are made of. */
export class Texts {
  private left = MOST_VALUES;
  private readonly input: Input;
  private readonly isForShell: boolean;

  constructor(input: Input, isForShell = false) {
    this.input = input;
    this.isForShell = isForShell;
  }

  /** The forms that a value can have, those with free input first. There is always one. */
  forms(value: Value | undefined): Text[] {
    const present = optionsOf(withoutSettings(workedOut(this.input.machine, value ?? null)))
      .flatMap((option) => (is(option, "foreign") && option.alternatives) || [option])
      .filter((option) => option !== null);
    const ranked =
      present.length > 1 ? present.toSorted((left, right) => this.rankOf(right) - this.rankOf(left)) : present;
    const forms = ranked.slice(0, MOST_FORMS).flatMap((option) => this.formsOfOption(plain(option)));
    return forms.length > 0 ? forms.slice(0, MOST_FORMS) : [[{}]];
  }

  first(value: Value | undefined): Text {
    return this.forms(value)[0] ?? [];
  }

  /** Each string of a request's body or query, under its nearest key. */
  fields(value: Value | undefined, key?: string, depth = 0): Field[] {
    return optionsOf(value).flatMap((option): Field[] => {
      if (option === null) return [];
      const isDeferred = is(option, "foreign") && option.deferred;
      if (--this.left < 0 || depth > DEEPEST_FIELD || isDeferred) return [{ key, text: this.holesIn([option]) }];
      if (is(option, "list")) return option.items.flatMap((item) => this.fields(item, key, depth + 1));
      const isMade = is(option, "foreign") && !option.parts && !this.input.isIn(option.of);
      const call = isMade ? option.call : undefined;
      if (!call && !is(option, "struct")) return [{ key, text: this.first(option) }];
      const set = is(option, "foreign") ? (option.slots ?? []) : [];
      const entries = call ? [...call.named, ...call.args.entries(), ...set] : entriesOf(option);
      const keyOf = (inner: Value): string | undefined =>
        typeof inner === "string" && !namesRecipients(key ?? "") ? inner : key;
      return entries.flatMap(([inner, item]) => this.fields(item, keyOf(inner), depth + 1));
    });
  }

  private formsOfOption(value: Value): Text[] {
    if (isScalar(value)) return [[String(value)]];
    if (!is(value, "foreign")) return [this.holesIn([value])];
    const { name, parts, call, sketch, origin, of } = value;
    // A long template is many joins deep. What is left of it is then kept as its sketch, with its input at the end.
    if (--this.left < (value.isInput ? 0 : MOST_VALUES / 2) && (parts || this.left < 0))
      return [[...(sketch ? [sketch] : []), ...(value.isInput || !sketch ? this.holesIn([value]) : [])]];
    if (origin === "net/http" && name.startsWith("Method")) return [[name.slice("Method".length).toUpperCase()]];
    if (origin === "sys" && name === "executable") return [["python"]];
    const given = call ? [...call.args, ...call.named.values()] : [];
    if (parts) return this.joined(parts).map((form) => [...form, ...(call ? this.holesIn(given) : [])]);
    const subject = call && (isPackage(call.receiver) ? given[0] : call.receiver);
    if (call && origin === "shlex" && name === "quote")
      return [this.holesIn(given).map((hole) => ({ ...hole, constrained: true, onlyQuoted: hasFreeInput([hole]) }))];
    const escaped = this.escapedByReplacing(value);
    if (escaped) return [escaped];
    if (isEscaping(value, this.isForShell))
      return [this.holesIn([value, subject, ...given]).map((hole) => ({ ...hole, constrained: true }))];
    if (call && JOINS_PATH.test(name)) {
      const steps = [...(subject === given[0] ? [] : [subject ?? ""]), ...given];
      return this.joined(steps.flatMap((part, at) => (at > 0 ? ["/", part] : [part])));
    }
    if (call && KEEPS_TEXT.test(name)) {
      const others = this.input.holesIn(
        given.filter((each) => each !== subject),
        this.isForShell,
      );
      return this.forms(subject).map((form) => [...form, ...others]);
    }
    if (call && /^with_(?:suffix|name)$/.test(name)) {
      const starts = this.forms(subject).map((form) => (name === "with_name" ? [...folderOf(form), "/"] : form));
      return starts.map((start) => [...start, ...this.first(given[0])]);
    }
    if (call && /^(?:dirname|Dir)$/.test(name) && subject) return this.forms(subject).map(folderOf);
    if (!call && name === "parent" && of) return this.forms(of).map(folderOf);
    if (!value.isInput) return [sketch ? [sketch] : [{ name: nameOf(value) }]];
    const isPart =
      !call && (name === "[]" || name === "text" || name.startsWith(REPLACED)) && !this.input.parameterOf(value);
    return isPart && of !== this.input.whole ? this.forms(of) : [this.holesIn([value])];
  }

  /** Input that is free but for some replaced signs. Whether they are the right ones depends on where it stands. */
  private escapedByReplacing(value: Foreign): Hole[] | undefined {
    const { signs, original } = replacementsIn(value);
    if (signs === "" || hasFreeInput(this.holesIn([value]))) return undefined;
    return this.holesIn([original]).map((hole) =>
      hasFreeInput([hole]) ? { ...hole, constrained: true, escapedSigns: signs } : hole,
    );
  }

  private joined(parts: readonly Value[]): Text[] {
    return parts.reduce<Text[]>(
      (starts, part) => {
        const ends = this.forms(part);
        return starts.flatMap((start) => ends.map((end) => [...start, ...end])).slice(0, MOST_FORMS);
      },
      [[]],
    );
  }

  private holesIn(values: (Value | undefined)[]): Hole[] {
    const holes = this.input.holesIn(values, this.isForShell);
    return holes.length > 0 ? holes : [{}];
  }

  private rankOf(value: Value): number {
    if (!is(value, "foreign")) return value === "" ? 0 : 2;
    if (value.isInput) return hasFreeInput(this.holesIn([value])) ? 4 : 3;
    return value.sketch ? 2 : 0;
  }
}

/** A path without its last name, where the code puts one there. */
function folderOf(path: Text): Text {
  const at = path.findLastIndex((part) => typeof part === "string" && part.includes("/"));
  const part = path[at];
  return typeof part === "string" ? [...path.slice(0, at), part.slice(0, part.lastIndexOf("/"))] : path;
}

/** Whether a call is of a package's function, as opposed to a method of a value. */
function isPackage(receiver: Value | undefined): boolean {
  if (!is(receiver, "foreign")) return receiver === undefined || is(receiver, "module");
  return !receiver.origin.startsWith("%") && !receiver.call && !receiver.isInput && isPackage(receiver.of);
}

/** What an unknown text is called, which tells a temporary file or a log from the user's. */
function nameOf(value: Foreign): string {
  const names: string[] = [];
  for (let step: Value | undefined = value; is(step, "foreign") && names.length < 6; step = step.of)
    names.push(step.name);
  return names.some((name) => MAKES_TEMPORARY.test(name)) ? "temporary" : (names.find((name) => /\w/.test(name)) ?? "");
}
