import type { ConfiguredServer } from "../../clients/client.ts";
import type { Files } from "../../clients/files.ts";
import { settleLaunch } from "../../clients/read-launch.ts";
import { readEntry } from "../../model/launch/read-entry.ts";
import { queryOfEntry } from "../../model/query.ts";
import { Refusal } from "../../skillforge/refusal.ts";
import { askNpmOnce } from "../stack/find-items.ts";
import { tokenFor } from "../state/registry-token.ts";

export async function isInternal(registry: string, id: string): Promise<boolean> {
  if (!tokenFor(registry) || id.startsWith("remote:")) return false;
  const { internalServers } = await import("../check/lookups/internal-lookup.ts");
  return (await internalServers(registry)).has(id);
}

/** Anyone may publish an internal package's name elsewhere, so its entry must fetch it from the company's index wherever it starts. */
export async function requireOwnIndex(registry: string, server: ConfiguredServer, files: Files): Promise<void> {
  const entry = readEntry(server.entry);
  if (!/^(?:npx|uvx|cmd)$/.test(entry.words[0] ?? ""))
    throw new Refusal(
      "cannot-install",
      "A sandbox has no settings for a private index. Give the package's folder instead.",
    );
  const elsewhere = server.scope === "user" ? [await settleLaunch(entry, { start: [] }, files, askNpmOnce(files))] : [];
  const { checkOne } = await import("../check/check.ts");
  for (const { target } of [server, ...elsewhere]) {
    const query = queryOfEntry(target);
    const result = query && (await checkOne(query, { registry }));
    if (result?.status !== "found") throw new Refusal("cannot-install", result?.message ?? "Its index is not known.");
  }
}
