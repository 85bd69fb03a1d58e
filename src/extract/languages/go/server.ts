import { formatLocation, type ToolDefinition } from "../../../model/tool.ts";
import { functionsGivenTo, type Scope, struct } from "../../engines/machine/scope.ts";
import {
  either,
  foreign,
  is,
  itemsOf,
  list,
  optionsOf,
  type Place,
  proseOf,
  type Struct,
  textOf,
  textsOf,
  type Value,
} from "../../engines/machine/values.ts";
import { isDispatcher } from "../../tools/dispatchers.ts";
import type { Collector } from "../common/collector.ts";
import type { Found } from "../common/handlers/follow.ts";
import { isAlreadyListed } from "../common/list-hooks.ts";
import { Listings } from "../common/listings.ts";
import { noteListedPromptsResources, notePromptOrResource } from "../common/prompt-resource-values.ts";
import { isRelayed, RegistrationGaps, withoutRenamed } from "../common/registrations.ts";
import { isSdkPath } from "./layout.ts";
import type { Project } from "./project.ts";
import type { Runtime } from "./runtime.ts";
import {
  type Draft,
  descriptionOf,
  handlerIn,
  isOwnTool,
  isSdkTool,
  nameOf,
  readDraft,
  toolsOfTypes,
} from "./tools.ts";

interface Unknown {
  value: Value;
  at: Place;
  isSpeculative: boolean;
}

/** What the program defines as tools, and what it hands to the SDK. */
export class Server {
  private readonly met = new Set<string>();
  private readonly placeholders = new Set<string>();
  private readonly defined: Draft[] = [];
  private readonly registered: Draft[] = [];
  /** Registrations of values that could not be followed. */
  private readonly untraced: Unknown[] = [];
  private readonly unnamed: Unknown[] = [];
  private readonly handlers = new Map<string, Value>();
  private readonly listings = new Listings();
  private readonly doubts = new RegistrationGaps();
  isBuilt = false;
  private readonly runtime: Runtime;
  readonly collector: Collector;

  constructor(runtime: Runtime, collector: Collector) {
    this.runtime = runtime;
    this.collector = collector;
  }

  built(value: Struct, scope: Scope): void {
    const { at, type } = value;
    if (is(type, "foreign") && isSdkPath(type.origin) && at) {
      this.collector.addText("instructions", proseOf(value.slots.get("Instructions")), at);
      if (/^(?:Prompt|Resource(?:Template)?)$/.test(type.name))
        notePromptOrResource(this.collector, type.name, [value], at);
    } else if (!type) noteListedPromptsResources(this.collector, value);
    this.listings.note(value);
    this.pair(value);
    if (at) this.runtime.hooks.noteFields(value, at);
    if (!at || !this.isTool(value)) return;
    value.at = this.runtime.machine.placeNaming(nameOf(value)) ?? at;
    this.defined.push(this.draft(value, functionsGivenTo(scope), at));
  }

  /** Structs are copied where this reader shares them, so a new name is one more definition. */
  renamed(value: Struct, at: Place): void {
    if (!this.isTool(value)) return;
    const old = textOf(this.defined.find(({ tool }) => tool === value)?.name);
    // A name that replaces a placeholder comes from the configuration, whatever values of it were seen.
    if (old && is(nameOf(value), "either") && !textOf(nameOf(value))?.includes(old)) {
      this.collector.addGap(at, "renamed");
      this.placeholders.add(old);
    }
    this.defined.push(this.draft(value, [], at));
  }

  register(tool: Value, handlers: Value[], at: Place): void {
    const { isSpeculating: isSpeculative } = this.runtime.machine;
    if (!is(tool, "struct")) this.untraced.push({ value: tool, at, isSpeculative });
    // No SDK serves a tool without a name, so something that was not followed gives it one.
    else if (!nameOf(tool)) this.untraced.push({ value: foreign(), at, isSpeculative });
    else {
      tool.slots.set("%registered", either([...optionsOf(tool.slots.get("%registered")), ...handlers]));
      this.registered.push(this.draft(tool, handlers, at));
    }
  }

  /** What reached the SDK, and also each live definition that did not: its way there may have been lost. */
  report(project: Project): void {
    const { collector } = this;
    const isByHand = project.answersList && !this.isBuilt;
    for (const { item, at } of isByHand ? this.listings.read(this.runtime.machine, (tool) => this.isTool(tool)) : [])
      this.register(item, [], at);
    const served = this.read(this.registered);
    const defined = this.read(this.defined.filter(({ tool }) => isSdkTool(tool)));
    const isTraced = this.unnamed.length + this.untraced.length === 0 && !isByHand;
    const own = this.read(this.ownDefinitions(served, isTraced));
    const hasSpare = withoutRenamed([...defined, ...own], served).length > 0;
    const hasDoubts = this.reportDoubts((at) => !project.mayRelay && (hasSpare || this.doubts.isResolved(at)));
    const unlisted = withoutRenamed(
      [...defined, ...own, ...(hasDoubts ? toolsOfTypes(this.runtime, project) : [])],
      served,
    );
    const isFronted = isTraced && served.some(isDispatcher);
    // A converter's copy is served, but the definition that it copied is where a reader should look.
    const origins = new Map(own.map(({ name, location }) => [name, location]));
    const tools = [...served, ...(isFronted ? [] : unlisted)].filter(({ name }) => !this.placeholders.has(name));
    collector.candidates = tools.map((tool: Found) => ({
      ...tool,
      handlers: tool.handlers?.length ? tool.handlers : optionsOf(this.handlers.get(tool.name)),
      location: origins.get(tool.name) ?? tool.location,
    }));
    collector.unlisted = isFronted ? unlisted : [];
    const serves = (this.isBuilt || isByHand) && tools.length > 0;
    collector.isServer = serves || (project.hasProgram && (this.isBuilt || served.length > 0));
  }

  /** Values of the program's own tool types. Where one type is seen to be served, the others are something else. */
  private ownDefinitions(served: ToolDefinition[], isTraced: boolean): Draft[] {
    const names = new Set(served.map(({ name }) => name));
    const own = this.defined.filter(({ tool }) => !isSdkTool(tool));
    const types = new Set(own.filter(({ name }) => names.has(textOf(name) ?? "")).map(({ tool }) => tool.type));
    return types.size > 0 || isTraced ? own.filter(({ tool }) => types.has(tool.type)) : own;
  }

  private read(drafts: Draft[]): ToolDefinition[] {
    return distinct(drafts.filter(({ name }) => name !== undefined && name !== "")).flatMap((draft) => {
      const { tools, unknown } = readDraft(this.runtime, draft);
      if (tools.length > 0) this.doubts.resolve(draft.at);
      if (unknown && !isAlreadyListed(unknown)) this.unnamed.push({ ...draft, value: unknown });
      return tools;
    });
  }

  /** A value that was lost on the way is no gap if it can be one that is counted: an unserved definition, or a tool from its own site. */
  private reportDoubts(isAccountedFor: (at: Place) => boolean): boolean {
    const open = [
      ...this.unnamed.filter(({ value, at }) => !isAccountedFor(at) || !isCopy(value)),
      ...this.untraced.filter(({ value, at }) => !isAccountedFor(at) || !isLost(value)),
    ];
    for (const { value, at, isSpeculative } of open) this.doubts.raise(at, value, isSpeculative);
    return this.doubts.report(this.collector);
  }

  /** A server without an SDK keeps its handlers in a table by name. */
  noteHandler(name: Value, handler: Value | undefined): void {
    if (typeof name === "string" && is(handler, "closure")) this.handlers.set(name, handler);
  }

  /** A record such as `ServerTool{Tool, Handler}` says whose handler a function is, wherever it goes from there. */
  private pair(record: Struct): void {
    for (const [key, held] of record.type ? [] : record.slots) this.noteHandler(key, held);
    const handler = record.type && handlerIn(record);
    for (const tool of handler ? [...record.slots.values()].flatMap(optionsOf) : []) {
      if (is(tool, "struct") && this.isTool(tool) && !tool.slots.has("%paired"))
        tool.slots.set("%paired", handler ?? null);
    }
  }

  private isTool(value: Struct): boolean {
    return isSdkTool(value) || isOwnTool(this.runtime, value);
  }

  private draft(tool: Struct, handlers: Value[], at: Place): Draft {
    const key = `${formatLocation(at)} ${textOf(nameOf(tool))}`;
    this.runtime.machine.progress(!this.met.has(key));
    this.met.add(key);
    const known = [...handlers, ...itemsOf(tool.slots.get("%handlers"))];
    if (!tool.slots.has("%handlers")) tool.slots.set("%handlers", list(handlers));
    return { tool, name: nameOf(tool), handlers: known, at, isSpeculative: this.runtime.machine.isSpeculating };
  }
}

/** A factory is often run more than once. Only its first run for each name and wording is read. */
function distinct(drafts: Draft[]): Draft[] {
  const byKey = new Map<Value, Draft>();
  for (const draft of drafts) {
    const { file, line } = draft.tool.at ?? draft.at;
    const key =
      typeof draft.name === "string" ? `${file}:${line}:${draft.name}:${textsOf(descriptionOf(draft.tool))}` : struct();
    if (!byKey.has(key)) byKey.set(key, draft);
  }
  return [...byKey.values()];
}

/** A value that the program made, and that went through code which was not followed. Its definition counts instead. */
function isLost(value: Value): boolean {
  return (
    is(value, "foreign") && /^(?:%lost|sync|slices|maps|sort|iter|context)$/.test(value.origin) && !isRelayed(value)
  );
}

/** The `Name` field of such a value. */
function isCopy(value: Value): boolean {
  return (
    isLost(value) &&
    is(value, "foreign") &&
    !value.sketch &&
    !value.call &&
    /^(?:[nN]ame|\[\])$/.test(value.name) &&
    value.of !== undefined
  );
}
