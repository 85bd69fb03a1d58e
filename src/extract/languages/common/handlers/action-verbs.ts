import { accessOfName } from "../../../effects/occurrence.ts";
import { wordsIn } from "../../../effects/text.ts";
import { oneOf } from "../../../text/patterns.ts";
import type { ExternalCall } from "./external-call.ts";

const ACTS = oneOf(
  "run exec execute eval evaluate call invoke do perform process handle dispatch submit enqueue schedule trigger spawn launch",
  "shell cmd command script sql post request start stop restart kill cancel reset clear flush apply install uninstall deploy",
  "clone pull checkout sync import export download convert generate copy dump store persist register grant revoke enable disable",
  "click press type typewrite hotkey drag scroll tap fill transfer pay buy sell mint swap encrypt configure config mount",
);
/** These only fill in a value that a later call acts on. */
const BUILDS = /^(?:new|with|parse|must)$/;

/** Whether an unknown call may act on the input that it is given. A library's is judged by its name, and a lost function may do anything. */
export function mayAct({ name, library, receiverName }: ExternalCall): boolean {
  if ((library === "" && receiverName === "") || !/^[\w]+$/.test(name) || name === "getattr") return true;
  const words = wordsIn(name);
  if (
    accessOfName(name) === "read" ||
    BUILDS.test(words[0] ?? "") ||
    words.slice(1).some((word) => /^(?:options?|type)$/.test(word))
  )
    return false;
  return [words[0] ?? "", words.at(-1) ?? ""].some(
    (word) => ACTS.test(word) || /^(?:write|delete)$/.test(accessOfName(word) ?? ""),
  );
}
