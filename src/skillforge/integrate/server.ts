import { valueAt } from "../../clients/documents/document.ts";
import { type FileChange, planChange, priorStructureAt } from "../../clients/edit/plan.ts";
import { preview } from "../../clients/edit/preview.ts";
import { Files } from "../../clients/files.ts";
import { isObject, type JsonObject } from "../../model/json.ts";
import { readEntry } from "../../model/launch/read-entry.ts";
import { someOf } from "../../model/text.ts";
import type { Forge } from "../forge.ts";
import type { Protection } from "../protector.ts";
import { Refusal } from "../refusal.ts";
import { endpointEntry, programEntry } from "../setup/entry.ts";
import { entryEdits, maskedEntry } from "../setup/entry-edits.ts";
import { readBack } from "../setup/read-back.ts";
import { referencesIn } from "../setup/references.ts";
import { MASK, maskedWords } from "../setup/secrets.ts";
import { mergeSetup, NO_SETUP } from "../setup/setup.ts";
import type { Addition, Installation, Setup } from "../store/records.ts";
import { combined, withFileAt } from "./changes.ts";
import { chooseTable } from "./choose-table.ts";
import type { InstallRequest, Integrator, Plan } from "./integrator.ts";
import { launchOf } from "./launch.ts";
import { limitsOf, timeoutSetting, warningsOf } from "./limits.ts";
import { withoutOwnRules } from "./manifest-format-1.ts";

/** An installed entry, without `guard` around its command. */
interface Present {
  entry: Addition;
  value: JsonObject;
  setup: Setup;
  /** The changes that take off what `protect` will put back. */
  unwrapping: FileChange[];
}

/** Adds a pinned entry to the client's config, or rewrites the one that is there, and protects it. */
export function serverIntegrator(forge: Forge): Integrator {
  return {
    async plan(asked): Promise<Plan> {
      const { client, candidate, replaces } = asked;
      const order: InstallRequest = candidate.start.kind === "endpoint" ? { ...asked, sandbox: "none" } : asked;
      const files = new Files(forge.machine);
      const present = replaces && (await presentEntry(forge, order, replaces, files));
      const { setup, withheld } = mergeSetup(order, present?.setup ?? NO_SETUP, forge.machine);
      const { words, value, ...launch } = await entryFor(forge, order, setup);
      const { entry, changes } = present
        ? await rewriting(present, value, setup, files)
        : await adding(forge, order, value, files);
      const place = { client, file: entry.file, path: entry.path };
      const { report } = order;
      const restrictions = { ...order.restrictions, alreadyDenied: replaces?.setup ? [] : replaces?.flagged_tools };
      const view = preview(files, changes);
      const protection = await forge.protector.protect(place, report, candidate.flagged_tools, restrictions, view);
      requireEnforced(order, entry, protection);
      return {
        ...{ order, ...launch, entry, withheld, protection, launch: words, sandbox: order.sandbox },
        setup: { ...setup, args: maskedWords(setup.args) },
        changes: withFileAt("last", entry.file, combined([...changes, ...protection.changes])),
        limits: limitsOf(order, setup, protection),
        warnings: [
          ...warningsOf(order, setup, withheld, forge.machine),
          ...(launch.warnings ?? []),
          ...protection.open,
        ],
      };
    },
  };
}

async function entryFor(
  forge: Forge,
  order: InstallRequest,
  setup: Setup,
): Promise<Partial<Plan> & { words: string[]; value: JsonObject }> {
  const { client, candidate } = order;
  if (candidate.start.kind === "endpoint")
    return { words: [], value: { ...endpointEntry(client, candidate.start.url, setup), ...timeoutSetting(client) } };
  const launch = await launchOf(forge, order, setup);
  return {
    ...launch,
    value: { ...programEntry(client, launch.words, setup, forge.machine), ...timeoutSetting(client) },
  };
}

async function adding(
  forge: Forge,
  order: InstallRequest,
  value: JsonObject,
  files: Files,
): Promise<{ entry: Addition; changes: FileChange[] }> {
  const table = await chooseTable(order, files, readEntry(value).words[0] ?? "");
  const { file, format, scope } = table;
  const path = [...table.path, order.candidate.name];
  // A table that an earlier approval created is tidied away by whichever of them is removed last.
  const siblings = forge.store.installed().flatMap(({ entry }) => (entry?.file === file ? entry : []));
  const sibling = siblings.find((other) => `${other.path.slice(0, -1)}` === `${table.path}`);
  const entry = {
    file,
    format,
    scope,
    path,
    value,
    footing: sibling?.footing ?? (await priorStructureAt(table, path)),
  };
  return { entry, changes: [await planChange(entry, [{ action: "set", path, value }])] };
}

async function rewriting(
  present: Present,
  value: JsonObject,
  { own }: Setup,
  files: Files,
): Promise<{ entry: Addition; changes: FileChange[] }> {
  const { entry, unwrapping } = present;
  const edits = entryEdits(entry.path, present.value, value, own);
  const change = await planChange(entry, edits, preview(files, unwrapping).machine.disk);
  return { entry: { ...entry, value: maskedEntry(value) }, changes: [...unwrapping, change] };
}

async function presentEntry(
  forge: Forge,
  { client, given }: InstallRequest,
  installation: Installation,
  files: Files,
): Promise<Present> {
  const { entry } = installation;
  if (!entry) throw new Refusal("cannot-install", "It has no entry.");
  // `guard` is put back at once, so its going is nothing to show.
  const unguarding = (await forge.protector.unwrap({ ...entry, client }, files)).map((each) => ({ ...each, diff: [] }));
  const view = preview(files, unguarding);
  const value = valueAt(await view.settings(entry.file, entry.format), entry.path);
  if (!isObject(value))
    throw new Refusal(
      "changed",
      `Its entry is gone from ${entry.file}, or that file cannot be read. Nothing was changed.`,
    );
  const unwrapping = [...unguarding, ...(await withoutOwnRules(installation, entry, value, view))];
  const { setup, command } = readBack(installation, value);
  const isMixed =
    client.id === "codex" && referencesIn(...setup.args).length > 0 && maskedWords(setup.args).includes(MASK);
  if (given.args || (command !== "other" && !isMixed)) return { entry, value, setup, unwrapping };
  const advice = "To put the reviewed one back, end this command with -- and all of its arguments, if any.";
  throw new Refusal("changed", `Its command in ${entry.file} was changed by hand. ${advice}`);
}

function requireEnforced({ client }: InstallRequest, { format }: Addition, { unenforced, by }: Protection): void {
  const advice = "Approve it for another client, or leave a tool alone with --keep.";
  if (unenforced.length > 0)
    throw new Refusal("cannot-install", `Nothing in ${client.name} can hold back ${someOf(unenforced)}. ${advice}`);
  if (client.id === "prx" && format !== "toml" && by === "guard")
    throw new Refusal("cannot-install", "Its tools are not known, and PRX does not start guard from its mcp.json.");
}
