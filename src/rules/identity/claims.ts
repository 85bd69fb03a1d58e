import type { Content } from "../../model/content.ts";
import type { Brand } from "../brands/brand.ts";
import { BRANDS } from "../brands/brands.ts";
import { coreOf, spellingsOf } from "./names.ts";
import { inEnglish, openingSentences } from "./opening-sentences.ts";
import { shapeOf, wordsOf } from "./spelling.ts";

export interface Claim {
  brand: Brand;
  where: "description" | "README" | "instructions";
}

const READ_LENGTH = 4000;
/** A disclaimer further down does not undo a claim in the description, which is all that most people see. */
const NEARBY_LENGTH = 600;
const DISCLAIMERS = [
  // In the plural it warns of others: "Beware of unofficial copies".
  "(?:un|non)-?official(?! (?:ones|copies|clones|forks|packages|versions|servers|alternatives|implementations)\\b)",
  "not (?:an? |the )?official",
  "(?:not affiliated|not endorsed|no affiliation)(?: (?:with|by) (?<other>\\w+)(?=[.)]|$))?",
  "community[- ](?:built|driven|maintained|fork|edition)",
  "fork of|forked from",
];
const DISCLAIMER = new RegExp(`\\b(?:${DISCLAIMERS.join("|")})`, "gim");

// A claim describes the thing itself, so it opens its sentence. "Uses the official Stripe API" and "an alternative
// to the official Stripe server" only mention something else.
const OPENER =
  "^(?:welcome to |this is |this \\S+ (?:is|contains|provides) |(?:\\S+ ){0,2}mcp (?:server )?is )?(?:the |an? )?(?:only |new |real )?";
const OFFICIAL =
  "(?:official|officially (?:supported|maintained)|first party)(?: (?:and )?(?:verified|certified|supported))?";
const MCP_PRODUCT = "mcp(?: (?:server|plugin|connector|integration|package))?";
const PRODUCT = `(?:(?:local|remote|hosted) )?(?:${MCP_PRODUCT}|server|(?:agent )?skills?)(?: implementation)?`;
const ENDING = "(?:$| v?\\d| (?:for|from|by|that|to|with|(?:provid|enabl|connect|expos)ing|maintained|published)\\b)";
const WHO = "(?<who>\\S+(?: \\S+){0,3}?)";
const CLAIMS_BY_NAME = [
  `${OFFICIAL} ${WHO} ${PRODUCT}${ENDING}`,
  `${WHO}(?: s own|(?: s)? ${OFFICIAL}) ${PRODUCT}${ENDING}`,
  `${WHO} ${PRODUCT} official$`,
  `${PRODUCT} for ${WHO} official$`,
  `${OFFICIAL} ${PRODUCT} (?:for|from|by|of|(?:maintained|published) by) (?:interacting with )?(?:the )?(?<who>.+)`,
  `(?:\\S+ ){0,2}?${PRODUCT} (?:officially )?(?:built|maintained|published|developed) by (?:the )?(?<who>\\S+)(?: team| inc)?$`,
].map((pattern) => new RegExp(OPENER + pattern));
const CLAIM_WITHOUT_NAME = new RegExp(`${OPENER}${OFFICIAL} ${PRODUCT}$`);
/** "The official X server provides …" introduces a text's subject at its very start, and a rival later on. */
const PREDICATE = / (?:provides|enables|lets|allows|connects|gives|which)\b(?! only).*/;
/** Words that end a name: "Linear API" names Linear, and "Linear Algebra" does not. */
const ENDS_A_NAME = /^(?:s|apis?|platform|team|inc|com|ai|remote|and|for|that|which|with|to|providing|enabling)$/;
/** How many words of a product's name may follow its brand's, as in "Google Cloud Storage". */
const PRODUCT_WORDS = 2;
/** After a brand's name, these make it somebody else's product: "OpenAI-compatible", "Microsoft partner". */
const OF_ANOTHER = /^(?:partners?|compatible|based|powered|style|like)$/;

/** The brand whose own server this says it is. `name` decides when the text says only "the official MCP server". */
export function claimOf({ manifest, texts }: Content, name: string): Claim | undefined {
  const places: [Claim["where"], string | undefined][] = [
    ["description", manifest.description],
    ["README", manifest.readme],
    ["instructions", texts.find(({ role }) => role === "instructions")?.text],
  ];
  const nearby = places.map(([, text = ""]) => text.slice(0, NEARBY_LENGTH));
  for (const [where, whole = ""] of places) {
    const text = whole.slice(0, READ_LENGTH);
    for (const [index, sentence] of openingSentences(text).entries()) {
      const first = index <= (where === "README" ? 1 : 0);
      const brand = claimedIn(first ? sentence.replace(PREDICATE, "") : sentence, name);
      if (brand && ![text, ...nearby].some((each) => disclaims(each, brand))) return { brand, where };
    }
  }
  return undefined;
}

/** "Not affiliated with Anthropic" takes back no claim to be Stripe's. */
function disclaims(text: string, claimed: Brand): boolean {
  return [...inEnglish(text).matchAll(DISCLAIMER)].some(
    ({ groups }) => (brandNamed(wordsOf(groups?.other ?? "")) ?? claimed) === claimed,
  );
}

function claimedIn(sentence: string, name: string): Brand | undefined {
  if (CLAIM_WITHOUT_NAME.test(sentence)) return brandNamed([coreOf(wordsOf(name))]);
  return CLAIMS_BY_NAME.map((pattern) => brandNamed(pattern.exec(sentence)?.groups?.who?.split(" ") ?? [])).find(
    Boolean,
  );
}

/** The brand that these words start with, unless they go on to name something else. */
function brandNamed(words: string[]): Brand | undefined {
  for (let length = Math.min(words.length, 3); length > 0; length--) {
    const shape = shapeOf(words.slice(0, length).join(""));
    const brand = BRANDS.find((each) => spellingsOf(each).some((spelling) => shapeOf(spelling) === shape));
    const rest = words.slice(length);
    if (brand && OF_ANOTHER.test(rest[0] ?? "")) return undefined;
    const end = rest.findIndex((word) => ENDS_A_NAME.test(word));
    if (brand && (end < 0 ? rest.length : end) <= (brand.ordinaryWord ? 0 : PRODUCT_WORDS)) return brand;
  }
  return undefined;
}
