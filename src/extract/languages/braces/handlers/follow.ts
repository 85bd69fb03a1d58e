import type { HandlerFacts } from "../../../../model/effect.ts";
import { formatLocation, type Parameter, type ToolDefinition } from "../../../../model/tool.ts";
import { handlerFacts } from "../../../effects/handler-facts.ts";
import type { Occurrence } from "../../../effects/occurrence.ts";
import { hasInput, type Text } from "../../../effects/text.ts";
import { BudgetExceeded, type Project } from "../../../engines/braces/project.ts";
import { argumentsAt, type Body, calleeName, lastName, type Use } from "../../../engines/braces/syntax/body.ts";
import { type Declaration, placeOf } from "../../../engines/braces/syntax/declaration.ts";
import { oneOf } from "../../../text/patterns.ts";
import { holeFor, receiverOf, spelling } from "./expressions.ts";
import { effectsOf } from "./tables.ts";
import { Texts } from "./texts.ts";

const DEEPEST_CALL = 4;
const MOST_CALLS = 40;
const SUPPLIED = /^(?:_|self|this|exchange|ctx|context|server|ct|cancellationtoken|token)$/;
/** Calls that surely only work on data, or log. */
const HARMLESS = oneOf(
  "[a-z_]+! %\\w+ Ok Err Some [A-Z]\\w*(?:Exception|Error|Result|Content|Builder) (?:[tT]o|[aA]s|[iI]s|[gG]et|[lL]og|[tT]rim|unwrap|map|ok_or|with)_?\\w*",
  "[fF]ormat\\w* [jJ]oin\\w* [aA]ppend\\w* [cC]ontains\\w* [sS]plit [eE]quals [sS]erialize\\w* into clone len push\\w* build of text success",
  "info debug warn error trace File Path Combine resolve create args? output start Start waitFor send",
);

/** The code that runs when a tool is called: a whole function, or a lambda or an arm within one. */
export interface Handler {
  holder: Declaration;
  body: Body;
  uses: readonly Use[];
  /** The names that hold its input. */
  inputs: readonly string[];
}

/** What a handler does, in its own body and in the program's functions that it calls by a name that only one has. */
export function followHandler(
  project: Project,
  handler: Handler | undefined,
  { parameters }: ToolDefinition,
): HandlerFacts {
  if (!handler) return {};
  const given = handler.inputs
    .filter((name) => !SUPPLIED.test(spelling(name) || "_"))
    .map((name): [string, Text] => {
      const parameter = parameters.find((each) => spelling(each.name) === spelling(name));
      return [name, [parameter ? holeFor(parameter) : { inputs: [] }]];
    });
  const walk = new Walk(project, parameters);
  try {
    project.aside(() => walk.through(handler, new Map(given), [formatLocation(placeOf(handler.holder))]));
  } catch (error) {
    if (!(error instanceof BudgetExceeded || error instanceof RangeError)) throw error;
    walk.isComplete = false;
  }
  return handlerFacts(walk);
}

class Walk {
  readonly occurrences: Occurrence[] = [];
  isComplete = true;
  private callsLeft = MOST_CALLS;
  private readonly project: Project;
  private readonly parameters: readonly Parameter[];

  constructor(project: Project, parameters: readonly Parameter[]) {
    this.project = project;
    this.parameters = parameters;
  }

  through(
    code: Omit<Handler, "inputs">,
    given: ReadonlyMap<string, Text>,
    path: string[],
    helpers: string[] = [],
  ): void {
    const texts = new Texts(this.project, code, given, this.parameters);
    for (const use of code.uses) {
      this.project.spend(1 + code.uses.length / 32);
      const location = formatLocation({ file: code.holder.file.path, line: use.expression.line });
      const callees = this.calleesOf(use, code.holder);
      const [callee] = callees.length === 1 ? callees : [];
      const effects = callee ? undefined : effectsOf(use, texts, code.uses);
      for (const effect of effects ?? []) if (effect) this.occurrences.push({ ...effect, location, path, helpers });
      const args = argumentsAt(use).flatMap(({ name, value }) => (name === "<>" ? [] : [texts.of(value)]));
      if (callee) this.enter(callee, args, [...path, location], [...helpers, callee.name]);
      else if (!effects && (callees.length > 0 || (args.some(hasInput) && !HARMLESS.test(calleeName(use.expression)))))
        this.isComplete = false;
    }
  }

  private enter(holder: Declaration, args: Text[], path: string[], helpers: string[]): void {
    if (path.length > DEEPEST_CALL || this.callsLeft-- <= 0) {
      this.isComplete = false;
      return;
    }
    const body = this.project.bodyOf(holder);
    const given = withoutSelf(holder).map(({ name }, position): [string, Text] => [name, args[position] ?? [{}]]);
    // Branches are not told apart, so a helper that is told what to do would seem to do all that it can.
    const isTold = body.arms.size > 1 && args.some((text) => !hasInput(text));
    if (isTold) this.isComplete = false;
    else this.through({ holder, body, uses: body.uses }, new Map(given), path, helpers);
  }

  private calleesOf({ expression }: Use, from: Declaration): Declaration[] {
    if (expression.kind !== "call") return [];
    const receiver = receiverOf(expression);
    const owner = receiver ? spelling(lastName(receiver)) : "this";
    const count = expression.args.filter(({ name }) => name !== "<>").length;
    const named = this.project
      .named(calleeName(expression), "function")
      .filter((each) => each.code && each !== from && withoutSelf(each).length >= count);
    if (/^(?:this|self)$/.test(owner)) {
      const own = named.filter((each) => each.owner?.name === from.owner?.name);
      return own.length > 0 ? own : named;
    }
    // A common name such as `delete` is the program's only where the receiver is called after the type that has it.
    const hasRareFlowEnd = /[a-z][A-Z_]/.test(calleeName(expression));
    return named.filter(
      (each) => hasRareFlowEnd || (owner.length > 2 && spelling(each.owner?.name ?? "").endsWith(owner)),
    );
  }
}

function withoutSelf({ parameters }: Declaration): Declaration[] {
  return parameters.filter(({ name }) => name !== "self" && name !== "");
}
