import { asArray, isObject } from "../../model/json.ts";
import type { PinEdit } from "../../model/launch/pin.ts";
import type { ConfiguredServer } from "../client.ts";
import { type KeyPath, valueAt } from "../documents/document.ts";
import { isOursToEdit } from "./enforcement.ts";
import { placeOf, type Setting, valueSetting } from "./setting.ts";

/** Where an entry keeps its words: a program and its arguments, or one list of both. */
interface WordPlaces {
  program?: KeyPath;
  list: KeyPath;
}

/** The setting that makes one word of the entry pin its version. Undefined where that word is not ours to change. */
export function pinSetting(server: ConfiguredServer, { at, word, before, after }: PinEdit): Setting | undefined {
  const places = wordPlaces(server);
  if (!places) return undefined;
  const list = asArray(valueAt(server.entry, places.list));
  const index = places.program ? at - 1 : at;
  const isProgram = places.program !== undefined && at === 0;
  const old = isProgram ? valueAt(server.entry, places.program ?? []) : list[index];
  // Only the first mention in a word can be changed without storing the words before it, which may be secrets.
  if (typeof old !== "string" || old.replace(before, () => after) !== word) return undefined;
  const place = placeOf(server, ...((isProgram && places.program) || places.list));
  return { ...place, kind: "replace", from: before, to: after, fromEnd: isProgram ? undefined : list.length - index };
}

/**
 * The settings that start the entry's own command through `wrapper`, which ends in `--`. None for an endpoint. `inner`
 * is that command, for an entry that is wrapped already.
 */
export function wrapSettings(server: ConfiguredServer, wrapper: string[], inner?: string): Setting[] {
  const places = wordPlaces(server);
  if (!places) return [];
  const prefix = (items: string[]): Setting => ({ ...placeOf(server, ...places.list), kind: "prefix", items });
  if (!places.program) return [prefix(wrapper)];
  const own = inner ?? String(valueAt(server.entry, places.program));
  // A whole line in `command` is split by the client, and may hold a secret. A path with spaces is still one word.
  const isOneWord = !/\s/.test(own) || (/^(?:[A-Za-z]:)?[\\/]/.test(own) && !/\s-|=/.test(own));
  const [program = "", ...args] = wrapper;
  return isOneWord ? [valueSetting(placeOf(server, ...places.program), program), prefix([...args, own])] : [];
}

function wordPlaces(server: ConfiguredServer): WordPlaces | undefined {
  const { entry, table, adjustedBy } = server;
  if (!isOursToEdit(server) || table.entryOf || adjustedBy?.entry.args !== undefined) return undefined;
  if (["url", "httpUrl", "serverUrl", "uri"].some((key) => entry[key])) return undefined;
  if (Array.isArray(entry.command)) return { list: ["command"] };
  // Cline may nest the fields under `transport`, and older Zed under `command`.
  const parent = isObject(entry.command) ? ["command"] : isObject(entry.transport) ? ["transport"] : [];
  const program = ["command", "cmd", "path"]
    .map((key) => [...parent, key])
    .find((path) => typeof valueAt(entry, path) === "string");
  const args = valueAt(entry, [...parent, "args"]);
  return program && (args === undefined || Array.isArray(args)) ? { program, list: [...parent, "args"] } : undefined;
}
