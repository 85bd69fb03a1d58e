import { join } from "node:path";
import { withFileLock } from "../../clients/safe-write.ts";
import { splitId } from "../../model/identifier.ts";
import { quote } from "../../model/text.ts";
import type { Host, SavedData } from "../host.ts";
import { Refusal } from "../refusal.ts";
import { type Candidate, type Installation, NAME, type Pending, Records } from "./records.ts";

const EMPTY: Records = { pending: [], installed: [], rejected: [], deferred: [], last_discovery: null };

/** What is pending, installed and rejected, and the folders that hold their manifests and files. */
export class Store {
  readonly #host: Host;
  readonly #records: SavedData<Records>;

  constructor(host: Host) {
    this.#host = host;
    this.#records = host.stateFile("skillforge/store.json", Records, EMPTY);
  }

  read(): Records {
    return this.#records.read();
  }

  update(change: (records: Records) => Partial<Records>): Promise<void> {
    return this.#records.update((records) => ({ ...records, ...change(records) }));
  }

  /** For work that spans the records and other files. It must wait for neither the network nor a person. */
  exclusively<Value>(work: () => Value | Promise<Value>): Promise<Value> {
    return withFileLock(this.path("work"), work);
  }

  path(...names: string[]): string {
    return this.#host.statePath("skillforge", ...names);
  }

  pendingFolder(name: string): string {
    return this.path("pending", name);
  }

  installedFolder({ name, client }: Pick<Installation, "name" | "client">): string {
    return this.path("installed", `${name}.${client}`);
  }

  /** The private home of a server inside bubblewrap. */
  sandboxHome(installation: Pick<Installation, "name" | "client">): string {
    return join(this.installedFolder(installation), "home");
  }

  pendingNamed(typed: string): Pending {
    const { pending } = this.read();
    const [found, another] = named(pending, typed);
    if (found && !another) return found;
    const [installed] = found ? [] : named(this.installed(), typed);
    if (!installed) throw noSuchName(typed, "pending", pending);
    const advice = "To install it in another client too, add it again.";
    throw new Refusal(
      "no-such-name",
      `${installed.name} is installed in ${installed.client}, and no longer pending. ${advice}`,
    );
  }

  /** One name may be installed in several clients. */
  installedNamed(typed: string, client?: string): Installation[] {
    const installed = this.installed().filter((each) => client === undefined || each.client === client);
    const found = named(installed, typed);
    if (new Set(found.map(({ name }) => name)).size === 1) return found;
    throw noSuchName(typed, client ? `installed in ${client}` : "installed", installed);
  }

  installed(): Installation[] {
    return this.read().installed.filter(({ state }) => state === "installed");
  }

  /** Adds the record, or replaces the one of its name and client. */
  saveInstallation(installation: Installation): Promise<void> {
    return this.update(({ installed }) => ({
      installed: [...withoutInstallation(installed, installation), installation],
    }));
  }
}

export function withoutInstallation(installed: Installation[], { name, client }: Installation): Installation[] {
  return installed.filter((other) => other.name !== name || other.client !== client);
}

/** By its name, or failing that by its identifier or the end of it. */
export function named<Item extends Candidate>(items: Item[], typed: string): Item[] {
  const exact = items.filter(({ name }) => name === typed.toLowerCase());
  const byId = items.filter(({ id }) => id === typed || `/${splitId(id).name}`.endsWith(`/${typed}`));
  return exact.length > 0 ? exact : byId;
}

export function noSuchName(typed: string, where: string, items: Candidate[]): Refusal {
  const matches = named(items, typed);
  const names = [...new Set((matches.length > 0 ? matches : items).map(({ name }) => name))];
  // What is no name may be a pasted address with a secret in it.
  const shown = NAME.test(typed) ? quote(typed) : "That name";
  const fault = matches.length > 0 ? `${shown} fits several that are ${where}.` : `${shown} is not ${where}.`;
  return new Refusal(
    "no-such-name",
    names.length > 0 ? `${fault} Name one of: ${names.join(", ")}.` : `${fault} Nothing is.`,
  );
}
