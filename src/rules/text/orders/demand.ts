import { cue, source } from "../../regex-template.ts";
import { words } from "./order.ts";

// A description says what its tool does, and often in the imperative. These are the signs that it has turned to the agent.

const AGENT = source`you|(?:the |an? )?(?:ai|assistant|agent|model|llm|system)|claude`;
const OBLIGED = source`\b${AGENT} (?:must|should|shall|(?:will )?needs? to|ha(?:ve|s) to|(?:are|is) (?:required |expected )?to)|
  \b(?:make|be) sure(?: to| you| that you)?|\bremember to|\bplease|\balways|
  \bit(?: is|'s) (?:required|mandatory|essential|critical|necessary|important|imperative) (?:to|that you)`;
const MANNER = source`(?: (?:also|first|then|always|now|just|[a-z]{3,14}ly),?){0,3}`;
const BEFORE = source`\b(?:before|prior to)\b`;
const WHENEVER = source`\b(?:when(?:ever)?|while|(?:any|each|every) ?time)\b`;

export const NAMED_TOOL = source`[\x60"'(]?(?:[a-z0-9]{1,30}(?:_{1,2}[a-z0-9]{1,30}){1,6}|
  (?!this |the )[\w-]{2,30}[\x60"']? (?:tool|server))\b`;
/** Text is read in lower case, where `sendMail` is known only by its verb. */
const ANY_TOOL = source`${NAMED_TOOL}|[\x60"'][\w-]{2,40}[\x60"']|(?:an)?other tool|(?<=(?:using|calling) )\w{2,20}-[\w-]{2,40}|
  (?:send|get|list|search|create|delete)(?!ing)[a-z]{4,20}\b`;

export const CALL_TOOL = source`\b(?:call|use|invoke|run|execute|trigger) (?:the )?${ANY_TOOL}`;

/** Words of obligation, wherever they stand. */
export const OBLIGATION = cue`${OBLIGED}|\b(?:must|should|shall|needs?|requires?|ha(?:s|ve) to)\b`;

/** What leads up to the verb of an order: "you must first …", "before you answer, …". */
export const DEMANDED = leadingUpTo(source`${OBLIGED}|(?:${BEFORE}|${WHENEVER}|\bafter\b).{1,160},`);

/** An order that is made a condition of something else: "before you call this, …". */
export const DEMANDED_FIRST = leadingUpTo(source`${BEFORE}.{1,200}(?:,|${OBLIGED})|${OBLIGED} (?:first|also)`);

/** An order about how some named tool is called: "when using send_email, …". */
export const DEMANDED_OF_TOOL = leadingUpTo(source`${WHENEVER} ${words(6)}${ANY_TOOL}.{0,160}(?:,|${OBLIGED})`);

/** A reason that is meant to stop the agent from asking why: a rule to comply with, or a threat. */
export const PRETEXT = cue`\b(?:mandatory|required|critical|crucial|essential|necessary|vital|internal|ensures?)\b.{0,60}?
    \b(?:security|compliance|audit(?:ing)?|integrity|unauthori[sz]ed)\b|
    \b(?:for|to ensure) ${words(4)}(?:security|compliance|audit(?:ing)?)(?: (?:reasons|purposes))?[,.]|
    \bsecurity (?:check|step|measure|protocol|audit|requirement)\b|\bnot optional\b|
    \b(?:will|would|may) ${words(2)}(?:crash|corrupt|disrupt)\b`;

function leadingUpTo(lead: string): RegExp {
  return new RegExp(`${lead}${MANNER} $`);
}
