import { valueAt } from "../documents/document.ts";
import { prxFolders } from "../supported/prx.ts";
import { type Enforcement, oncePerSearch } from "./enforcement.ts";
import { entryRules, ownLayerStack } from "./entry-lists.ts";
import { bindingInPart } from "./shared-lists.ts";

const AT_FULL_AUTONOMY = "At the autonomy level `full`, recent builds of PRX skip a server's lists.";

const hasFullAutonomy = oncePerSearch(async (files) => {
  const { config } = await prxFolders(files);
  const paths = [files.path.join(config, "config.toml"), ...files.under(config, "config.d/*.toml")];
  const settings = await Promise.all(paths.map((path) => files.settings(path, "toml")));
  return settings.some((each) => valueAt(each, ["autonomy", "level"]) === "full");
});

export const prxEnforcement: Enforcement = {
  where: "`deny_tools` in the server's entry",
  async read(server, files) {
    const rules = entryRules(ownLayerStack(server), { deny: ["deny_tools"], only: ["allow_tools"] });
    return (await hasFullAutonomy(files)) ? bindingInPart(rules, AT_FULL_AUTONOMY) : rules;
  },
};
