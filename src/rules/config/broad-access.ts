import { mountsOf } from "../../model/launch/container-code.ts";
import type { Launch } from "../../model/launch/identify-command.ts";
import type { Option } from "../../model/launch/launch.ts";
import { splitAtEquals, valuesOf } from "../../model/launch/options.ts";

const FILESYSTEM_SERVER = /file-?system|(?:^|[^a-z])(?:fs|files?)(?:[^a-z]|$)/i;
const HOME_PLACEHOLDER = /^(?:~|\$home|\$\{(?:env:)?(?:home|userhome|userprofile)\}|\{env:home\}|%userprofile%)$/;
const ANY_HOME = /^(?:\/root|(?:[a-z]:|\/mnt\/[a-z])?\/(?:home|users)(?:\/(?!shared$|public$)[^/]+)?)$/;
const ENGINE_SOCKET = /(?:docker|podman|containerd)\.sock$|docker_engine$/;
const WHOLE_CAPABILITIES = /(?:^|,)(?:cap_)?(?:all|sys_admin|sys_module)(?:,|$)/i;

/** "the whole disk" or "a home folder", if a filesystem server or a container is given that much. */
export function broadestRoot({ target, facts, innermost }: Launch, home: string, plugin = ""): string | undefined {
  const script = innermost.words.find((word) => /\.(?:[cm]?[jt]s|py)$/.test(word)) ?? "";
  const names = [
    target.id ?? facts.program ?? "",
    plugin,
    /[^\\/]*(?:[\\/](?:dist|build|src))?[\\/]?[^\\/]*$/.exec(script.slice(-200))?.[0] ?? "",
  ];
  const isFilesystemServer = !facts.container && names.some((name) => FILESYSTEM_SERVER.test(name));
  const given = (facts.args ?? innermost.words.slice(1)).flatMap((word) =>
    (word.startsWith("-") ? splitAtEquals(word)[1] : word).split(","),
  );
  const roots = isFilesystemServer ? given : mountedPaths(facts.container?.options ?? []);
  const paths = roots.filter(Boolean).map(plainPath);
  if (paths.some((path) => /^(?:[a-z]:|\/mnt\/[a-z])?$/.test(path))) return "the whole disk";
  const isHome = (path: string): boolean =>
    path === plainPath(home) || HOME_PLACEHOLDER.test(path) || ANY_HOME.test(path);
  return paths.some(isHome) ? "a whole home folder" : undefined;
}

/** The ways in which a container's options let it act as the host. */
export function containerPrivileges(options: Option[]): string[] {
  const isSet = (wanted: string): boolean => options.some(({ name, value }) => name === wanted && value !== "false");
  const privileges = {
    "--privileged": isSet("--privileged"),
    "--pid=host": valuesOf(options, "--pid").includes("host"),
    "an administrator's capabilities": valuesOf(options, "--cap-add").some((value) => WHOLE_CAPABILITIES.test(value)),
    "the container engine's socket":
      isSet("--use-api-socket") || mountedPaths(options).some((path) => ENGINE_SOCKET.test(path)),
  };
  return Object.entries(privileges).flatMap(([privilege, isGiven]) => (isGiven ? [privilege] : []));
}

function mountedPaths(options: Option[]): string[] {
  return mountsOf(options).map(({ source }) => source);
}

/** Lower case, with forward slashes and none at the end, so that the root is the empty string. */
function plainPath(path: string): string {
  return path
    .toLowerCase()
    .replace(/[\\/]+/g, "/")
    .replace(/\/\.?$/, "");
}
