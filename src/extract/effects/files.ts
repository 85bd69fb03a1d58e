import { effectOf, type Unplaced } from "./occurrence.ts";
import { HOLE, hasFreeInput, hasInput, namesIn, sketchOf, subjectOf, type Text, wordsIn } from "./text.ts";

export type FileEffectKind = "file-read" | "file-write" | "file-delete";

const HOUSEKEEPING =
  /^(?:te?mp(?:dir|file|orary)?|mk[ds]?temp|gettempdir|cache[ds]?|log(?:s|ger|ging|file)?|audit|lock|pid|telemetry|analytics|metrics|usage|tokens?|sessions?|o?auth|migrations?)$/;
const SECRET_FILE =
  /(?:^|[/\\])(\.ssh[/\\](?:id_\w{1,20}|…)|\.aws[/\\]credentials|\.(?:netrc|npmrc|pypirc|git-credentials)|\.docker[/\\]config\.json|\.kube[/\\]config|etc\/shadow)$/;
const OWN_STATE = /[/\\]\.[\w.-]{1,60}[/\\]|(?:config|settings|state|version)[\w.]{0,12}$/i;
const OTHERS_FOLDER =
  /(?:^|[/\\])(?:\.(?:ssh|aws|kube|docker|gnupg|git|claude|cursor|codex|gemini|vscode)|etc|autostart|Claude)[/\\]/;
const LONGEST_TARGET = 80;

/** Whether a path, a table or a function is named for a server's own upkeep: temporary files, caches, logs, signing in. */
export function isHousekeeping(name: string): boolean {
  return wordsIn(name).some((word) => HOUSEKEEPING.test(word));
}

/** `content` is what is written. Reading a well-known file of credentials is reported as reading a secret. */
export function fileEffect(kind: FileEffectKind, path: Text, content: Text = []): Unplaced {
  const sketch = sketchOf(path);
  const secret = kind === "file-read" ? SECRET_FILE.exec(sketch)?.[1] : undefined;
  if (secret) return effectOf("secret-read", [path], { target: secret });
  return effectOf(kind, [path, content], {
    target: hasInput(path) || !/\w/.test(sketch) ? undefined : shortened(sketch),
    controlled: hasInput(path),
    internal: isHousekeeping(namesIn(path)) || (!hasInput(path) && isOwnState(sketch)),
    subject: subjectOf(path),
    carriesCode: hasFreeInput(content),
    isCallersPath: hasFreeInput(path.filter((part) => part !== "").slice(0, 1)),
  });
}

/** A program keeps its settings and its state in a hidden folder, or in a file that is named for them. */
function isOwnState(path: string): boolean {
  return OWN_STATE.test(path) && !isOthersFile(path);
}

/** A file of the system's, the shell's or another program's. */
export function isOthersFile(path: string): boolean {
  return OTHERS_FOLDER.test(path) || /[/\\]\.(?:\w{1,12}rc|\w{0,12}profile|gitconfig)$/.test(path);
}

function shortened(path: string): string {
  return path.length > LONGEST_TARGET ? HOLE + path.slice(1 - LONGEST_TARGET) : path;
}
