import type { Evaluation, Observer } from "../../../engines/javascript/evaluate/evaluation.ts";
import { Interpreter } from "../../../engines/javascript/evaluate/interpreter.ts";
import { readSlot } from "../../../engines/javascript/evaluate/members.ts";
import type { Scope } from "../../../engines/javascript/evaluate/scope.ts";
import {
  Closure,
  holdsTool,
  type Invocation,
  isCallable,
  ObjectValue,
  presentOptions,
  type Unknown,
  type Value,
} from "../../../engines/javascript/evaluate/values.ts";
import type { Project } from "../../../engines/javascript/project/resolve.ts";
import type { Branch, Span } from "../../../engines/javascript/syntax/nodes.ts";
import type { Site, Source } from "../../../engines/javascript/syntax/source.ts";
import { isConfig, isToolShaped, type Parts, partsOfObject, TOOL_NAME, withParts } from "./definitions.ts";
import { noteExternalCall } from "./external-calls.ts";
import { hasMark, isNamedAt } from "./marks.ts";
import { notePromptOrResource, notePromptResourceObject, type PromptOrResource } from "./prompts-resources.ts";
import { CALL_METHOD, LIST_METHOD, TOOL_DECORATOR } from "./sdk.ts";

const TOOL_DEFINITION_KEYS = ["description", "annotations", "inputSchema"];
const MOST_KEYS_OF_HOLDER = 16;

/** A value, and where in the code it turned up. */
export interface Occurrence<Seen = Value> {
  value: Seen;
  site: Site;
}

/** What was seen of one file's code. */
export interface FileCoverage {
  /** Positions of the calls that were evaluated. */
  calls: Set<number>;
  /** For a call that was given a name, or something with one: that name, or null if it was given several in turn. */
  carried: Map<number, string | null>;
  /** One closure for each function, and all of them for a function that holds a mark. */
  functions: Closure[];
  libraries: Span[];
}

/** Watches an evaluation, and writes down whatever bears on the list of tools. */
export class ToolRecorder implements Observer {
  readonly evaluation: Evaluation;
  readonly registrations: Occurrence<Parts>[] = [];
  /** What a wrapper of the SDK was first given, by the tool's name. */
  readonly asWritten = new Map<Value, Parts>();
  /** Functions that answer `tools/list`. */
  readonly listHandlers = new Map<Value, { site: Site; isCertain: boolean }>();
  /** Functions that answer `tools/call`. */
  readonly callHandlers = new Map<Value, Site>();
  /** The tools that the lists were last found to hold. */
  listed: Occurrence<Parts>[] = [];
  /** Lists and tables of tools that are served as they are. */
  readonly lists: Occurrence[] = [];
  readonly definitions: { value: ObjectValue; site: Site | undefined }[] = [];
  /** The variable that each definition was declared in. */
  readonly variables = new Map<ObjectValue, Occurrence<string>>();
  /** What a filter turned away, and the prompts and resources or their names. */
  readonly filteredOut = new Set<Value>();
  readonly instructions: Occurrence[] = [];
  /** What prompts and resources were defined with, or the handlers that list them. */
  readonly offers: PromptOrResource[] = [];
  readonly skippedBranches = new Map<Branch, Scope>();
  /** Calls that give the server to code which was not read. */
  readonly handOvers: Occurrence<Unknown>[] = [];
  /** Connections to other MCP servers, and programs that are started, with their arguments. */
  readonly connections: Occurrence<Value[]>[] = [];
  readonly launches: Occurrence<Value[]>[] = [];
  /** The packages that unread parts of tools come from. */
  readonly blamed = new Set<string>();
  /** Packages into which calls were made, with the names that were called. */
  readonly calledPackages = new Map<string, Set<string>>();
  readonly declaredStrings = new Map<string, Site>();
  /** The names of the tool-like objects that have counted as progress. */
  readonly heard = new Set<string>();
  /** Functions that hold no mark, but mention one that does. */
  readonly suspects = new Set<Closure>();
  /** Where a server or its transport was first set up. */
  served: Site | undefined;
  private readonly trails = new Map<Source, FileCoverage>();
  private readonly seenFunctions = new WeakSet<Span>();
  private listingSite: Site | undefined;

  constructor(project: Project) {
    this.evaluation = new Interpreter(project, this);
  }

  get hasTools(): boolean {
    return (
      this.registrations.length + this.lists.length > 0 ||
      [...this.listHandlers.values()].some(({ isCertain }) => isCertain)
    );
  }

  trailOf(source: Source): FileCoverage {
    const known = this.trails.get(source);
    if (known) return known;
    const trail: FileCoverage = { calls: new Set(), carried: new Map(), functions: [], libraries: [] };
    this.trails.set(source, trail);
    return trail;
  }

  register(parts: Parts, site: Site): void {
    // A wrapper's own call of the SDK says less about a tool than the call that named it.
    const naming = this.evaluation.stack.find(
      ({ invocation }) => typeof parts.name === "string" && invocation.args.includes(parts.name),
    );
    const config = naming?.invocation.args.find(isConfig);
    if (config) this.asWritten.set(parts.name, partsOfObject(this.evaluation, config));
    this.registrations.push({ value: parts, site: naming?.invocation.site ?? site });
    this.evaluation.spend(20);
    this.evaluation.advance();
  }

  calledOutside(callee: Unknown, invocation: Invocation): boolean {
    this.called(invocation);
    return noteExternalCall(this, callee, invocation);
  }

  called({ site, args: [method, handler] }: Invocation): void {
    const { calls, carried } = this.trailOf(site.source);
    calls.add(site.at);
    const name = nameCarriedBy(method) ?? nameCarriedBy(handler);
    if (name !== undefined) carried.set(site.at, carried.has(site.at) && carried.get(site.at) !== name ? null : name);
    const isFirstUse = name !== undefined && !this.declaredStrings.has(name) && TOOL_NAME.test(name);
    if (isFirstUse && isNamedAt(site, name)) this.declaredStrings.set(name, site);
    if (method === LIST_METHOD && isCallable(handler)) this.listHandlers.set(handler, { site, isCertain: true });
    if (method === CALL_METHOD && isCallable(handler)) this.callHandlers.set(handler, site);
  }

  /** Some programs write straight into the SDK's own table. */
  assignedOutside({ name }: Unknown, key: Value, value: Value): void {
    if (name === "_registeredTools" && this.served)
      this.register({ ...partsOfObject(this.evaluation, value), name: key }, this.served);
  }

  decorated(name: string, [first, second]: Value[], key: Value, site: Site): boolean {
    notePromptOrResource(this, name, [first, second], site);
    if (!TOOL_DECORATOR.test(name) || key === undefined) return false;
    const isNamedFirst = typeof first === "string" && TOOL_NAME.test(first);
    const config = typeof first === "string" ? second : first;
    const parts = partsOfObject(this.evaluation, typeof config === "object" ? config : this.evaluation.objectValue());
    const text = [second, isNamedFirst ? undefined : first].find((argument) => typeof argument === "string");
    this.register(
      {
        ...parts,
        name: isNamedFirst ? first : (parts.name ?? key),
        description: parts.description ?? text,
        handler: key,
      },
      site,
    );
    return true;
  }

  createdObject(objectValue: ObjectValue, site: Site | undefined): void {
    if (isToolShaped(objectValue)) this.definitions.push({ value: objectValue, site });
    this.noteNews(objectValue);
    const { slots } = objectValue;
    if (!site || !slots) return;
    notePromptResourceObject(this, objectValue, site);
    if (slots.has("protocolVersion") && slots.has("serverInfo"))
      this.instructions.push({ value: readSlot(slots.get("instructions")), site });
    if (this.listingSite && slots.has("tools")) {
      const value = readSlot(slots.get("tools"));
      if (presentOptions(value).some((option) => typeof option === "object")) this.lists.push({ value, site });
    }
    const handler = slots.get(LIST_METHOD);
    if (handler instanceof Closure) this.listHandlers.set(handler, { site, isCertain: false });
    if (slots.get(CALL_METHOD) instanceof Closure) this.callHandlers.set(readSlot(slots.get(CALL_METHOD)), site);
  }

  createdFunction(closure: Closure): void {
    const { node, scope } = closure;
    if (this.seenFunctions.has(node) && !hasMark(scope.frame.source, node, ["registration"])) return;
    this.seenFunctions.add(node);
    this.trailOf(scope.frame.source).functions.push(closure);
  }

  passedOver(span: Span, source: Source): void {
    this.trailOf(source).libraries.push(span);
  }

  declared(name: Value, value: Value, site: Site): void {
    if (typeof value === "string" && !this.declaredStrings.has(value) && TOOL_NAME.test(value))
      this.declaredStrings.set(value, site);
    const latest = this.definitions.at(-1)?.value;
    if (typeof name === "string" && latest && value instanceof ObjectValue && withParts(value).includes(latest))
      this.variables.set(latest, { value: name, site });
  }

  rejected(value: Value): void {
    if (typeof value === "object") this.filteredOut.add(value);
  }

  skipped(branch: Branch, scope: Scope): void {
    // More marks may be learnt later, but a bundle has too many branches to keep them all.
    const { source } = scope.frame;
    if (!source.isBundle || hasMark(source, branch, ["registration"])) this.skippedBranches.set(branch, scope);
  }

  /** In a server written without an SDK, the list is whatever has `tools` in the branch for its request. */
  guarded<Result>(literals: string[], site: Site, run: () => Result): Result {
    if (literals.includes(CALL_METHOD) || literals.includes(LIST_METHOD))
      this.callHandlers.set(this.evaluation.stack.at(-1)?.callee, site);
    if (!literals.includes(LIST_METHOD)) return run();
    const outer = this.listingSite;
    this.listingSite = site;
    try {
      return run();
    } finally {
      this.listingSite = outer;
    }
  }

  matters(closure: Closure): boolean {
    const { node, scope } = closure;
    return this.isMarked(node, scope.frame.source) || this.answersList(closure) || this.suspects.has(closure);
  }

  isMarked(span: Span, source: Source): boolean {
    return hasMark(source, span, ["registration", "listing"]);
  }

  answersList(closure: Closure): boolean {
    return this.listHandlers.has(closure);
  }

  /** Code that loops over unknown input makes the same object again and again, so only a new name is progress. */
  private noteNews(objectValue: ObjectValue): void {
    const { slots } = objectValue;
    if (!slots) return;
    const name = slots.get("name");
    const isToolLike = typeof name === "string" && TOOL_DEFINITION_KEYS.some((key) => slots.has(key));
    objectValue.holdsTool =
      (isToolLike && slots.has("annotations")) ||
      isToolShaped(objectValue) ||
      (slots.size <= MOST_KEYS_OF_HOLDER && [...slots.values()].some(holdsTool));
    if (!isToolLike || this.heard.has(name)) return;
    this.heard.add(name);
    this.evaluation.advance();
  }
}

function nameCarriedBy(argument: Value): string | undefined {
  const name = argument instanceof ObjectValue ? argument.slots?.get("name") : argument;
  return typeof name === "string" ? name : undefined;
}
