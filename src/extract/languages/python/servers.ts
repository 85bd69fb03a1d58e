import type { GapKind } from "../../../model/gap.ts";
import type { ToolDefinition } from "../../../model/tool.ts";
import type { Machine } from "../../engines/machine/machine.ts";
import { memberOf, storedMember } from "../../engines/machine/members.ts";
import { toJson } from "../../engines/machine/to-json.ts";
import {
  type Call,
  is,
  list,
  optionsOf,
  type Place,
  type Struct,
  textOf,
  trailOf,
  type Value,
} from "../../engines/machine/values.ts";
import { isDispatcher } from "../../tools/dispatchers.ts";
import type { Collector } from "../common/collector.ts";
import { isAlreadyListed } from "../common/list-hooks.ts";
import { Listings } from "../common/listings.ts";
import { namesOf, RegistrationGaps, withoutRenamed } from "../common/registrations.ts";
import { isFromOutside } from "./external-code.ts";
import { ListHandlers } from "./list-handlers.ts";
import { type Draft, hasToolShape, readDraft } from "./tools.ts";
import { WebApps } from "./web-apps.ts";

const DEEPEST_MOUNT = 6;
/** A server is read again for each way in which it is mounted, so that must count against the budget. */
const STEPS_PER_READING = 50;

export interface Server {
  at: Place;
  instructions?: string;
  /** Applied in order to all that it serves. */
  renamings: Mount[];
  drafts: (Draft & { isSpeculative: boolean })[];
  mounts: (Mount & { child: Server })[];
  gaps: { at: Place; kind: GapKind }[];
}

export interface Mount {
  prefix: Value;
  separator?: string;
  renames?: Value;
  at: Place;
}

/** The servers that a program builds, and what it puts on each. */
export class Servers {
  readonly collector: Collector;
  readonly machine: Machine;
  readonly webApps = new WebApps();
  readonly listings = new Listings();
  readonly handlers = new ListHandlers(this);
  /** The functions that answer `tools/call` for every tool. */
  readonly callHandlers: Value[] = [];
  private readonly byValue = new Map<Value, Server>();
  /** Holds what was put on a server that could not be told. */
  private readonly unattached = newServer({ file: "", line: 0 });
  /** The SDK's own tool objects, wherever they went. */
  private readonly definitions: (Draft & { isSpeculative: boolean })[] = [];
  /** Dictionaries with the fields of a tool. */
  private readonly lookalikes: Draft[] = [];
  private readonly doubts = new RegistrationGaps();

  constructor(machine: Machine, collector: Collector) {
    this.machine = machine;
    this.collector = collector;
  }

  create(value: Value, at: Place): Server {
    const server = this.byValue.get(value) ?? newServer(at);
    this.byValue.set(value, server);
    return server;
  }

  isServer(value: Value): boolean {
    return this.byValue.has(value);
  }

  /** The server that a value is, or is a part of. */
  behind(value: Value | undefined): Server | undefined {
    return trailOf(value)
      .map((step) => this.byValue.get(step))
      .find(Boolean);
  }

  register(server: Server | undefined, draft: Draft): void {
    this.machine.progress();
    (server ?? this.unattached).drafts.push({ ...draft, isSpeculative: this.machine.isSpeculating });
  }

  define(tool: Struct): Struct {
    this.machine.progress();
    const { at } = tool;
    if (at)
      this.definitions.push({ subject: tool, settings: new Map(), at, isSpeculative: this.machine.isSpeculating });
    tool.at = this.machine.placeNaming(tool.slots.get("name")) ?? at;
    return tool;
  }

  noteLookalike(tool: Struct): void {
    this.machine.progress();
    if (tool.at) this.lookalikes.push({ subject: tool, settings: new Map(), at: tool.at });
  }

  addHook(server: Server, object: Value, method: string, at: Place): void {
    if (storedMember(object, method) !== undefined)
      this.handlers.add({ server, handler: memberOf(this.machine, object, method), at, isHook: true });
  }

  addHandler(server: Server | undefined, handler: Value, at: Place): void {
    this.handlers.add({ server: server ?? this.unattached, handler, at });
  }

  mount(parent: Server | undefined, children: Value | undefined, mount: Mount): void {
    const holder = parent ?? this.unattached;
    for (const option of optionsOf(children).filter((option) => option !== null)) {
      const child = this.behind(option);
      if (child) holder.mounts.push({ ...mount, child });
      else holder.gaps.push({ at: mount.at, kind: "outside-code" });
    }
  }

  proxy(server: Server, call: Call): void {
    server.gaps.push({ at: call.at, kind: "relayed" });
    const given = toJson(list([...call.args, ...call.named.values()]), (value, next) =>
      is(value, "foreign") && value.call ? next(list([...value.call.args, ...value.call.named.values()])) : undefined,
    );
    for (const [, url = ""] of JSON.stringify(given).matchAll(/"(https?:\/\/[^"…\s]+)"/g))
      this.collector.addRemote(url);
  }

  report(answersByHand: boolean, guess: () => ToolDefinition[]): void {
    const { collector } = this;
    const servers = [...this.byValue.values(), this.unattached];
    const mounted = new Set(servers.flatMap(({ mounts }) => mounts.map(({ child }) => child)));
    const roots = [...this.byValue.values()].some((server) => !mounted.has(server))
      ? servers.filter((server) => !mounted.has(server))
      : servers;
    const served = roots.flatMap((server) => this.toolsOf(server, 0));
    const defined = this.definitions.flatMap((draft) => this.read(draft));
    const [stray] = this.unattached.drafts;
    if (stray && servers.some(({ mounts }) => mounts.some(({ prefix }) => prefix)))
      collector.addGap(stray.at, "renamed");
    if (stray && this.byValue.size === 0 && !answersByHand) collector.addGap({ file: stray.at.file }, "outside-code");
    const isHandWritten = answersByHand && served.length === 0;
    for (const { item, at } of isHandWritten ? this.listings.read(this.machine, hasToolShape) : [])
      this.lookalikes.push({ subject: item, settings: new Map(), at });
    const lookalikes = this.lookalikes.flatMap((draft) =>
      isHandWritten ? this.read({ ...draft, isSpeculative: false }) : readDraft(this.machine, draft).tools,
    );
    const hasDoubts = this.doubts.report(collector);
    const isEmpty = collector.isCutShort && served.length === 0;
    const isUnsure = hasDoubts || isEmpty || isHandWritten;
    const unlisted = withoutRenamed([...defined, ...lookalikes, ...(hasDoubts || isEmpty ? guess() : [])], served);
    const probable = isUnsure ? unlisted : withoutRenamed(defined, served);
    const extra = served.some(isDispatcher) ? [] : probable;
    collector.candidates = [...served, ...extra];
    collector.unlisted = unlisted;
    collector.isServer ||= this.byValue.size > 0 || served.length > 0 || (isHandWritten && extra.length > 0);
  }

  private toolsOf(server: Server, depth: number): ToolDefinition[] {
    this.machine.spend((server.drafts.length + 1) * STEPS_PER_READING);
    this.collector.addText("instructions", server.instructions, server.at);
    for (const { at, kind } of server.gaps) this.collector.addGap(at, kind);
    const own = server.drafts.flatMap((draft) => this.read(draft));
    const mounts = depth < DEEPEST_MOUNT ? server.mounts : [];
    if (mounts.length < server.mounts.length) this.collector.addGap(server.at, "too-involved");
    const inner = mounts.flatMap((mount) => this.rename(this.toolsOf(mount.child, depth + 1), mount));
    return server.renamings.reduce((tools, renaming) => this.rename(tools, renaming), [...own, ...inner]);
  }

  private rename(tools: ToolDefinition[], { prefix, separator = "_", renames, at }: Mount): ToolDefinition[] {
    this.machine.spend(tools.length + 1);
    const { known, unknown } = namesOf(prefix);
    const isBare = optionsOf(prefix).some((option) => option === null || option === "");
    if (unknown && optionsOf(prefix).includes(unknown)) this.collector.addGap(at, "renamed");
    const prefixes = [...known.map((name) => name + separator), ...(isBare || known.length === 0 ? [""] : [])];
    return tools.flatMap((tool) => {
      const renamed = is(renames, "struct") ? textOf(renames.slots.get(tool.name)) : undefined;
      return prefixes.map((start) => ({ ownName: tool.name, ...tool, name: start + (renamed ?? tool.name) }));
    });
  }

  private read(draft: Draft & { isSpeculative: boolean }): ToolDefinition[] {
    const { tools, unknown } = readDraft(this.machine, draft);
    if (tools.length > 0) this.doubts.resolve(draft.at);
    // What a server lists of itself is already counted.
    for (const value of unknown.filter((each) => !isAlreadyListed(each)))
      if (!this.behind(value) || isFromOutside(value)) this.doubts.raise(draft.at, value, draft.isSpeculative);
    return tools;
  }
}

function newServer(at: Place): Server {
  return { at, drafts: [], mounts: [], renamings: [], gaps: [] };
}
