import { valueAt } from "../documents/document.ts";
import { prxFolders } from "../supported/prx.ts";
import { type Enforcement, oncePerSearch } from "./enforcement.ts";
import { entryRules, ownLayerStack } from "./entry-lists.ts";
import { bindingInPart } from "./shared-lists.ts";

const AT_FULL_AUTONOMY = "At the autonomy level `full`, the default, recent builds of PRX skip a server's lists.";

const skipsLists = oncePerSearch(async (files) => {
  const { config } = await prxFolders(files);
  const paths = [files.path.join(config, "config.toml"), ...files.under(config, "config.d/*.toml")];
  const settings = await Promise.all(paths.map((path) => files.settings(path, "toml")));
  const levels = settings.map((each) => valueAt(each, ["autonomy", "level"])).filter((level) => level !== undefined);
  if (levels.length > 0) return levels.includes("full");
  // `full` is the default. Only the builds that skip the lists have this setting, or start servers in this folder.
  const hasNewSetting = settings.some((each) => valueAt(each, ["mcp", "workspace_servers"]) !== undefined);
  return hasNewSetting || !!files.resolve(files.path.join(config, "mcp"));
});

export const prxEnforcement: Enforcement = {
  where: "`deny_tools` in the server's entry",
  async read(server, files) {
    const rules = entryRules(ownLayerStack(server), { deny: ["deny_tools"], only: ["allow_tools"], whenEmpty: "all" });
    return (await skipsLists(files)) ? bindingInPart(rules, AT_FULL_AUTONOMY) : rules;
  },
};
