import { readSlot } from "../../../../engines/javascript/evaluate/members.ts";
import {
  ObjectValue,
  presentOptions,
  UNKNOWN,
  Unknown,
  type Value,
} from "../../../../engines/javascript/evaluate/values.ts";
import { writtenCallee } from "../bundled.ts";
import type { ExternalCall } from "./table.ts";

const SWITCH = /^(?:read_?only|dryRun)$/i;
const MODE = /^(?:OPEN_READONLY|READ(?:_ONLY)?)$|transaction_read_only ?= ?(?:on|true)|[?&]mode=ro\b/;
const READING_TRANSACTION = /^(?:executeRead|readTransaction)$/;
const DEEPEST_SETTING = 2;

/** Whether a statement's connection, transaction or own options keep it from writing, whatever the settings are. */
export function isKeptReadOnly({ run, chain, args }: ExternalCall): boolean {
  const options = args.filter((each) => each instanceof ObjectValue && each.slots);
  const settings = [...chain.flatMap((link) => link.args ?? []), ...options];
  return (
    settings.some((setting) => saysReadOnly(setting, "", 0)) ||
    run.evaluation.stack.some(({ invocation }) => READING_TRANSACTION.test(writtenCallee(invocation.site).at(-1) ?? ""))
  );
}

function saysReadOnly(setting: Value, key: string, depth: number): boolean {
  // A library may change the options that it was given, which leaves each open as well.
  const options = presentOptions(setting).filter((option) => option !== UNKNOWN);
  return (
    options.length > 0 &&
    options.every((option) => {
      if (option instanceof ObjectValue)
        return (
          depth < DEEPEST_SETTING &&
          [...(option.slots ?? [])].some(([name, slot]) => saysReadOnly(readSlot(slot, option), name, depth + 1))
        );
      if (option instanceof Unknown) return !option.traced && MODE.test(option.name ?? "");
      return SWITCH.test(key) ? /^(?:true|1|2)$/.test(String(option)) : typeof option === "string" && MODE.test(option);
    })
  );
}
