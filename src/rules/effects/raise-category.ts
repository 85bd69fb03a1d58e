import { describeEffect, type Effect, READ_ONLY_MODE } from "../../model/effect.ts";
import { type Category, isDangerous } from "../../model/scales.ts";
import type { ToolDefinition } from "../../model/tool.ts";
import type { Classification } from "../category/classify.ts";
import { worstOf } from "../category/reading.ts";
import { wordSet } from "../category/vocabulary/word-set.ts";
import { wordsOfName } from "../category/words.ts";
import { mayOnlyAsk } from "./creations.ts";
import type { EffectRuleId } from "./rules.ts";
import { placeOf, type SharedEffects } from "./shared-effects.ts";

/** A category that an effect gives a tool, above the one that its wording gives. */
export interface CategoryRaise {
  category: Category;
  rule: EffectRuleId;
  /** In our own words: the effect's target is left out. */
  because: string;
  effect: Effect;
}

const RULES: Partial<Record<Category, EffectRuleId>> = {
  Execute: "effect.execute",
  Destructive: "effect.delete",
  Write: "effect.write",
};

/** An API spells all of these as a deletion. The wording has owned up to it, and was weighed for what is taken away. */
const MILD_REMOVALS =
  wordSet(`remove delete clear reset cancel revoke disable deactivate detach dismiss leave close stop end
  disconnect logout release toggle move rename archive restore reopen reject decline hide`);
/** To make a copy anew is to throw the old one away. */
const REBUILDS = wordSet("refresh index reindex rebuild regenerate reload resync");
const UNDOES = /^un(?!der|i[oqtv])[a-z]{3,}/;

/** Effects only ever raise. A tool that its wording already flags keeps that category. */
export function raiseByEffects(
  tool: ToolDefinition,
  worded: Classification,
  sharedEffects: SharedEffects,
): CategoryRaise | undefined {
  if (isDangerous(worded.category)) return undefined;
  const worst = worstOf(
    (tool.effects ?? []).map((effect) => {
      const category = categoryOf(effect, tool, worded.category);
      return category && !(category === "Write" && sharedEffects.has(placeOf(effect)))
        ? { category, effect }
        : undefined;
    }),
  );
  const rule = worst && RULES[worst.category];
  if (!worst || !rule || worst.category === worded.category) return undefined;
  return { ...worst, rule, because: `its code ${inOurWords(worst.effect)}` };
}

function categoryOf(effect: Effect, tool: ToolDefinition, worded: Category): Category | undefined {
  const { kind, access, controlled, fromInput, internal, target } = effect;
  if (internal) return undefined;
  if (controlled && (kind === "process" || kind === "code")) return "Execute";
  if (controlled && kind === "database" && target !== READ_ONLY_MODE && !isKeptFromWriting(tool)) return "Execute";
  // With no input and no known name, a file is the server's own state, and a change of schema is its start-up.
  if (!fromInput && (kind === "database" ? /^(?:CREATE|ALTER)$/.test(target ?? "") : target === undefined))
    return undefined;
  if (kind === "file-delete" || access === "delete") {
    const isNamed = kind === "file-delete" ? controlled : fromInput;
    if (worded === "Read" && isSweeping(effect)) return "Destructive";
    const isOwnedUpTo = (worded === "Write" && ownsUpToRemoval(tool)) || REBUILDS.has(wordsOfName(tool.name)[0] ?? "");
    const isPartOfWriting = worded === "Write" && access === "write";
    return isNamed && !isOwnedUpTo && !isPartOfWriting ? "Destructive" : "Write";
  }
  return kind === "file-write" || (access === "write" && !mayOnlyAsk(effect)) ? "Write" : undefined;
}

/** The caller's query is only a search if the code itself refuses to let it write. */
function isKeptFromWriting({ effects = [] }: ToolDefinition): boolean {
  return effects.some(
    ({ kind, target, controlled }) => kind === "database" && target === READ_ONLY_MODE && !controlled,
  );
}

/** A whole table, or a folder that is not hidden, is no upkeep even when the code alone names it. */
function isSweeping({ kind, target = "" }: Effect): boolean {
  return kind === "file-delete" ? /^[^.]+[^.…/]$/.test(target) : /^(?:DROP|TRUNCATE|rm)$/.test(target);
}

function ownsUpToRemoval({ name }: ToolDefinition): boolean {
  return wordsOfName(name).some((word) => MILD_REMOVALS.has(word) || UNDOES.test(word));
}

function inOurWords(effect: Effect): string {
  const { kind, access, controlled } = effect;
  const said = describeEffect({ ...effect, target: undefined, recipients: undefined });
  if (kind.startsWith("file-") || (controlled && kind !== "network")) return said;
  return said.replace(/,|$/, ` that ${access === "delete" ? "deletes" : "writes"}$&`);
}
