import { ACCESS_TRAITS } from "./access-traits.ts";
import { BEHAVIOUR_TRAITS } from "./behaviour-traits.ts";
import { type ToolContext, toolsNamedIn } from "./tool-context.ts";

const TRAITS = { ...ACCESS_TRAITS, ...BEHAVIOUR_TRAITS };

export type Trait = keyof typeof TRAITS;

/** Tests a sentence for a trait when first asked. Most sentences are done with after a few. */
export function traitsOf(text: string, context: ToolContext): (trait: Trait) => boolean {
  const sentence = { text, context, tools: toolsNamedIn(text, context) };
  const known: Partial<Record<Trait, boolean>> = {};
  return (trait) => {
    known[trait] ??= TRAITS[trait](sentence);
    return known[trait];
  };
}
