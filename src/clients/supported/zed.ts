import type { Client } from "../client.ts";
import { projectAndUser, skillPairs } from "../definition-helpers.ts";
import type { Files } from "../files.ts";

export const zed: Client = {
  id: "zed",
  name: "Zed",
  offSwitch: { enabled: false },
  tables: (files) => projectAndUser(files, ".zed/settings.json", zedUserFile(files), { path: ["context_servers"] }),
  skillFolders: (files) => skillPairs(files, ".agents"),
};

export function zedUserFile(files: Files): string {
  const folder = files.on({ linux: files.xdg("zed"), darwin: files.home(".config/zed"), win32: files.app("Zed") });
  return files.path.join(folder, "settings.json");
}
