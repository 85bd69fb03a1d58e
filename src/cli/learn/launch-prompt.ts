import type { ConfiguredServer } from "../../clients/client.ts";
import type { Files } from "../../clients/files.ts";
import { withoutGuard } from "../../model/launch/guard-line.ts";
import { readEntry } from "../../model/launch/read-entry.ts";
import { mayBeSecret } from "../../model/launch/secret-shapes.ts";
import { quoteWord } from "../../model/launch/shell-words.ts";
import { plainText } from "../../model/text.ts";
import { chooseSource } from "../check/choose-source.ts";
import { checkItems } from "../stack/check-items.ts";
import { concernsOf } from "../stack/concerns.ts";
import { type Item, shortPath } from "../stack/item.ts";
import { maskSecrets } from "../stack/mask-secrets.ts";
import { layOut, showName } from "../terminal/layout.ts";
import { createProgress } from "../terminal/progress.ts";
import { red } from "../terminal/style.ts";
import type { EntryLaunch } from "./entry-launch.ts";

const VARIABLE = /(?:\$\{?(?:env:)?|\{env:)([A-Za-z_]\w*)/g;

/** What will run, in full but for its secrets, and what it will be given. */
export function describeLaunch(server: ConfiguredServer, launch: EntryLaunch, files: Files): string[] {
  const { name, client, file, entry, findings } = server;
  const { words, env, headers } = readEntry(entry);
  const used = [...JSON.stringify(entry).matchAll(VARIABLE)].map(([, variable]) => variable);
  const named = [entry.bearer_token_env_var, ...Object.values(entry.env_http_headers ?? {})];
  const variables = [...new Set([...used, ...named])].filter((each) => typeof each === "string");
  const list = (label: string, names: string[]): string[] =>
    names.length > 0 ? layOut(`${label}: ${names.map(hidden).join(", ")}`) : [];
  return [
    ...layOut(`${showName(name)} of ${client.name}, in ${plainText(shortPath(file, files), 2000)}`),
    ...("program" in launch
      ? [
          ...layOut(`This runs with your rights and no sandbox, in ${plainText(launch.program.cwd ?? "", 2000)}:`),
          `  ${commandLine(withoutGuard(words))}`,
          ...list("Its entry sets", Object.keys(env)),
        ]
      : [
          ...layOut(`This connects to ${hidden(launch.endpoint.url.origin)}, and opens a sign-in if it asks for one.`),
          ...list("Its entry sends the headers", Object.keys(headers)),
        ]),
    ...list(
      "It is given your variables",
      variables.filter((each) => files.variable(each)),
    ),
    ...findings.flatMap(({ rule, detail }) => (rule === "config.other-commands" && detail ? layOut(detail) : [])),
    "Only its tool list is asked for, and only that is kept.",
  ];
}

/** What a check finds against starting it, for the person who is about to be asked. */
export async function alarmsOf(
  server: ConfiguredServer,
  files: Files,
  registry: string | undefined,
): Promise<string[]> {
  const { name, client, scope, file, line } = server;
  const item: Item = {
    name,
    clients: [client],
    scope,
    file,
    line,
    server: { ...server, disabled: false },
    findings: [],
    concerns: [],
  };
  await checkItems([item], files, { ...chooseSource({ registry }), progress: createProgress() });
  const alarms = concernsOf(item).flatMap(({ kind, detail }) => (kind === "alarm" ? `Alarm: ${detail}` : []));
  const failure =
    item.checked?.status === "failed" ? [`It could not be checked first. ${item.checked.error.message}`] : [];
  return [...alarms, ...failure].flatMap((text) => layOut({ text, paint: red }));
}

/** Nothing is cut short, or the end of a long line could hide a command. */
function commandLine(words: string[]): string {
  const masked = words.map((word, at) =>
    maskSecrets(word, /^-|^[A-Z_]+$/.test(words[at - 1] ?? "") ? words[at - 1] : ""),
  );
  return masked.map((word) => quoteWord(hidden(word))).join(" ");
}

function hidden(text: string): string {
  return text
    .replace(/[\w+=-]{16,}/g, (run) => (mayBeSecret(run) ? "<secret>" : run))
    .replace(/[\p{C}\u2028\u2029]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}
