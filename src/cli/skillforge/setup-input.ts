import { isNameOf, isPositional, type Need } from "../../model/need.ts";
import { plainText } from "../../model/text.ts";
import { PRESET_NAMES } from "../../policy/presets.ts";
import { isSecretValue } from "../../rules/config/secrets.ts";
import type { Destination } from "../../skillforge/approval.ts";
import type { Restrictions } from "../../skillforge/protector.ts";
import { needLabel } from "../../skillforge/setup/describe-needs.ts";
import { referenceTo } from "../../skillforge/setup/references.ts";
import { mergeSetup, NO_SETUP, type SetupInput, unmetNeeds } from "../../skillforge/setup/setup.ts";
import type { Candidate } from "../../skillforge/store/records.ts";
import { UsageError } from "../command.ts";
import { ask, confirm } from "../terminal/confirm.ts";
import type { Session } from "./session.ts";

/** No message repeats what was typed, since a secret may stand where a name was meant. */
export function setupInputOf({ values, serverArguments }: Session): SetupInput {
  const env = (values.env ?? []).map((typed): SetupInput["env"][number] => {
    const [, name = "", value] = /^([^=]*)(?:=(.*))?$/s.exec(typed) ?? [];
    if (!isNameOf("variable", name) || value === "" || (value === undefined && isSecretValue(name)))
      throw new UsageError("--env takes NAME=value with a value that is not empty, or NAME to pass that variable on.");
    return [name, value];
  });
  const headers = (values.header ?? []).map((typed): SetupInput["headers"][number] => {
    const [, name = "", value = ""] = /^([^:=]*)[:=] *(.+)$/.exec(typed) ?? [];
    if (isNameOf("header", name)) return [name, value];
    throw new UsageError("--header takes 'Name: value'.");
  });
  if (serverArguments?.includes("")) throw new UsageError("An argument is empty. Is a variable in it not set?");
  return { args: serverArguments, env, headers, without: values.without ?? [] };
}

export function restrictionsOf({ values }: Session): Restrictions {
  const preset = PRESET_NAMES.find((name) => name === values.preset);
  if (values.preset !== preset) throw new UsageError(`--preset takes one of: ${PRESET_NAMES.join(", ")}.`);
  return { preset, tools: { allow: values.keep, ask: values.ask, deny: values.deny } };
}

/** On a terminal, asks for each required setting that was not given. A secret is asked for by its variable's name. */
export async function askForUnmet(
  session: Session,
  candidate: Candidate,
  { client, given }: Destination,
): Promise<SetupInput> {
  if (session.values.yes || !process.stdin.isTTY) return given;
  const { setup } = mergeSetup({ candidate, client, given }, NO_SETUP, session.forge.machine);
  const all = { ...given, args: [...(given.args ?? [])], env: [...given.env], headers: [...given.headers] };
  for (const need of unmetNeeds(candidate.needs ?? [], setup)) {
    const { kind, name, secret, description } = need;
    console.error(`It needs ${needLabel(need)}${description ? `: "${plainText(description)}"` : "."}`);
    if (kind === "variable" && secret) {
      if (await confirm(`Pass on ${name} from the client's environment?`, false)) all.env.push([name]);
      continue;
    }
    const value = await ask(`Its value, with ${referenceTo("NAME")} for a variable that holds a secret: `);
    if (!value) break;
    if (kind === "argument") all.args.push(...wordsFor(need, value));
    else all[kind === "header" ? "headers" : "env"].push([name, value]);
  }
  return all;
}

function wordsFor(need: Need, value: string): string[] {
  return isPositional(need) ? [value] : [need.name, value];
}
