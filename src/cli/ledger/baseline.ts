import type { ConfiguredServer } from "../../clients/client.ts";
import type { Layout } from "../../clients/edit/layout.ts";
import { readLayout } from "../../clients/edit/plan.ts";
import { preview } from "../../clients/edit/preview.ts";
import type { Setting } from "../../clients/enforcement/setting.ts";
import { isInPlace, presentValue } from "../../clients/enforcement/setting-edits.ts";
import type { Files } from "../../clients/files.ts";
import { findServersToCover, placeKey } from "../../clients/find-servers.ts";
import type { Claim, LedgerRecord } from "./ledger.ts";
import { planTransition } from "./transition.ts";

/**
 * The machine as it would be without anything that we wrote. Plans start from it, so the same wishes always give the
 * same claims, a rule of ours is never taken for the user's, and undoing all claims leads back to it.
 */
export class Baseline {
  readonly files: Files;
  readonly #servers: Map<string, ConfiguredServer>;
  readonly #layouts = new Map<string, Promise<Layout>>();

  private constructor(files: Files, servers: ConfiguredServer[]) {
    this.files = files;
    this.#servers = new Map(servers.map((server) => [placeKey(server), server]));
  }

  static async of(servers: ConfiguredServer[], ledger: LedgerRecord[], files: Files): Promise<Baseline> {
    const before = ledger.flatMap(({ claims }) => claims);
    const { changes } = await planTransition({ before, after: [], others: [] }, files);
    if (changes.length === 0) return new Baseline(files, servers);
    const without = preview(files, changes);
    return new Baseline(without, await serversIn(without, servers));
  }

  /** The same entry, as the user wrote it. */
  original(server: ConfiguredServer): ConfiguredServer {
    return this.#servers.get(placeKey(server)) ?? server;
  }

  /** Claims for those of the settings that the user does not have already. Throws `EditRefused`. */
  async claim(purpose: Claim["purpose"], settings: Setting[]): Promise<Claim[]> {
    const claims: Claim[] = [];
    for (const setting of settings) {
      if (await isInPlace(setting, this.files)) continue;
      claims.push({ purpose, setting, ...(await this.#originalAt(setting)) });
    }
    return claims;
  }

  async #originalAt(setting: Setting): Promise<Pick<Claim, "footing" | "was">> {
    const { kind, file, path } = setting;
    if (kind === "script" || kind === "replace") return {};
    const reading = this.#layouts.get(file) ?? readLayout(setting, this.files.machine.disk);
    this.#layouts.set(file, reading);
    const [layout, value] = [await reading, await presentValue(setting, this.files)];
    const replaces = value !== undefined && (kind === "value" || kind === "expand");
    return replaces ? { was: { value, source: layout.sourceAt(path) } } : { footing: layout.priorStructureAt(path) };
  }
}

/** The servers of the same clients, in another view of the machine. */
export function serversIn(view: Files, like: ConfiguredServer[]): Promise<ConfiguredServer[]> {
  return findServersToCover(view, { clients: [...new Set(like.map(({ client }) => client))] });
}
