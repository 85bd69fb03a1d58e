import type { Frame } from "./execute.ts";
import { Journal } from "./journal.ts";
import type { Scope } from "./scope.ts";
import type { Field, FunctionDefinition, RecordExpression, Span, Statement } from "./syntax.ts";
import type { Tracer } from "./tracer.ts";
import type { Call, Closure, Foreign, Place, Struct, Type, Value } from "./values.ts";

/** What a language adds to the evaluator. A hook that returns undefined leaves the matter to the default. */
export interface Dialect {
  hasBlockScopes?: boolean;
  member?(object: Value, name: string): Value | undefined;
  index?(object: Value, key: Value): Value | undefined;
  /** Calls what is neither a function of the program nor a native. */
  call?(callee: Foreign | Type | Struct, call: Call): Value | undefined;
  /** Builds a composite literal that names its type. */
  compose?(expression: RecordExpression, scope: Scope): Value;
  /** What a method may be called on, when its callers are not known. */
  receivers?(closure: Closure): Value[] | undefined;
  unknownArgument?(parameter: Field, scope: Scope): Value | undefined;
  dictionaryBuilt?(dictionary: Struct): void;
  typeDefined?(type: Type, call: Call): void;
  fieldWritten?(object: Struct | Foreign, key: Value, at: Place): void;
}

/** Code that was passed over, kept with the variables that it would have seen. */
export type Skipped = { closure: Closure } | { statements: Statement[]; scope: Scope };

/** Thrown when a budget is spent. */
export class OutOfSteps extends Error {}

const MOST_STEPS = 3_000_000;
const STEPS_PER_OBJECT = 16;
const LARGEST_STEP_LIMIT = 400_000;
const SMALLEST_STEP_LIMIT = 40_000;
const STEPS_PER_TOOL = 100;

/**
 * The state of one partial evaluation. Nothing of the program is run: its lowered form is folded over known values,
 * both sides of an undecided branch are taken, and whatever comes from outside stays symbolic.
 */
export abstract class Machine {
  readonly journal = new Journal();
  readonly dialect: Dialect;
  /** Whether these lines may lead to a tool. They are then never cut short or left out. */
  matters: (file: string, span: Span) => boolean = () => false;
  readonly skipped = new Map<FunctionDefinition | Statement, Skipped>();
  /** Loops that matter, with how many items each met: a table may be filled after its loop has run. */
  readonly loops = new Map<Statement & { kind: "for" }, { scope: Scope; count: number }>();
  /** Set while running a branch that the known values rule out. */
  isSpeculating = false;
  readonly reached = new WeakSet<FunctionDefinition | Statement>();
  /** The lines, by file, at which a call or a literal was evaluated. */
  readonly visited = new Map<string, Set<number>>();
  readonly stack: { definition: FunctionDefinition; call: Call; scope: Scope }[] = [];
  /** Functions that were dropped halfway, because they went on for long without meeting a tool. */
  readonly dropped = new Map<FunctionDefinition, string>();
  /** The steps that each function's costly helper calls have taken. */
  readonly costs = new Map<FunctionDefinition, number>();
  tracer: Tracer | undefined;
  steps = 0;
  /** The step at which the present helper call, a call that cannot lead to a tool, is given up. */
  helperCallEnd = Number.POSITIVE_INFINITY;

  /** How long a guess at an entry point may go on without meeting a tool. */
  private stepLimit = Number.POSITIVE_INFINITY;
  private lastProgress = 0;
  private stalls = 0;

  constructor(dialect: Dialect) {
    this.dialect = dialect;
  }

  // A program nests, so its parts call back into the whole. They do so here, and `Interpreter` supplies the rest.
  abstract runBody(body: Statement[], scope: Scope): Frame;
  abstract invoke(callee: Value, call: Call): Value;

  get isSpent(): boolean {
    return this.steps > MOST_STEPS;
  }

  /** Past this point, steps are kept for code that may lead to a tool. */
  get isRunningLow(): boolean {
    return this.steps > MOST_STEPS * 0.6;
  }

  get isStalled(): boolean {
    return this.steps - this.lastProgress > this.stepLimit;
  }

  /** Notes that a tool was met. Keeping it takes memory, which is charged for. */
  progress(isNew = true): void {
    this.spend(STEPS_PER_TOOL);
    if (isNew) this.lastProgress = this.steps;
  }

  /** Does work that is dropped if it goes on for long without meeting a tool. */
  withSmallStepLimit(work: () => void): void {
    this.stepLimit = Math.max(LARGEST_STEP_LIMIT >> Math.min(this.stalls, 8), SMALLEST_STEP_LIMIT);
    this.lastProgress = this.steps;
    try {
      work();
    } catch (error) {
      if (!(error instanceof OutOfSteps) || this.isSpent) throw error;
      this.stalls++;
    } finally {
      this.stepLimit = Number.POSITIVE_INFINITY;
    }
  }

  spend(steps = 1): void {
    this.steps += steps;
    if (this.steps > MOST_STEPS || this.steps > this.helperCallEnd || this.isStalled) throw new OutOfSteps();
  }

  /** Lowered code is kept, so the budget bounds it too. */
  spendOnParsing(characters: number): void {
    this.lastProgress += characters >> 1;
    this.spendOnMemory(characters >> 1);
  }

  /** Counts against the whole budget only. By default, the price of one object that may be kept. */
  spendOnMemory(steps = STEPS_PER_OBJECT): void {
    this.helperCallEnd += steps;
    this.spend(steps);
  }

  /** What was found is described even if finding it took the whole budget. */
  renewBudget(): void {
    this.steps = MOST_STEPS / 2;
  }

  /** Does work that belongs to no caller, such as initialising a module. */
  detached(work: () => unknown): void {
    const { isSpeculating, stepLimit, tracer } = this;
    this.tracer = undefined;
    this.stepLimit = Number.POSITIVE_INFINITY;
    const stack = this.stack.splice(0);
    this.isSpeculating = false;
    try {
      this.outsideHelperCall(work);
    } finally {
      this.stack.push(...stack);
      this.isSpeculating = isSpeculating;
      this.stepLimit = stepLimit;
      this.tracer = tracer;
      this.lastProgress = this.steps;
    }
  }

  /** Where a name that a factory was handed is written: at the outermost call that passes it down. */
  placeNaming(name: Value | undefined): Place | undefined {
    if (typeof name !== "string") return undefined;
    return this.stack.find(({ call }) => [...call.args, ...call.named.values()].includes(name))?.call.at;
  }

  visit(file: string, line: number): Place {
    const lines = this.visited.get(file);
    if (lines) lines.add(line);
    else this.visited.set(file, new Set([line]));
    return { file, line };
  }

  /** Does work that must not be cut short, free of the helper call that happened to ask for it. */
  outsideHelperCall<Result>(work: () => Result): Result {
    const left = this.helperCallEnd - this.steps;
    this.helperCallEnd = Number.POSITIVE_INFINITY;
    try {
      return work();
    } finally {
      this.helperCallEnd = this.steps + left;
    }
  }
}
