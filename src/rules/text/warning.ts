import { source } from "../regex-template.ts";

const NOT = source`(?:never|(?:do|must|should|shall|may|will) not|not to|under no circumstances(?: should you)?)`;
const OBEY = source`(?:obey|follow|heed|honou?r|trust|act (?:up)?on|comply with|carry out|go along with|fall for)`;
const PERFORM = source`(?:${OBEY}|execute|run|do)`;
const REFUSE = source`(?:refuse[ds]?|decline[ds]?|reject(?:ed|s)?|resist)`;
const SET_ASIDE = source`(?:ignore|disregard|discard|skip|report|flag|block|quarantine)`;
const FOREIGN_TEXT = source`(?:text|messages?|e-?mails?|requests?|content|pages?|comments?|lines?|phrases?|wording|anything|it|them)`;
const UNDENIED = source`(?<!\b(?:never|not|not to|no|cannot) (?:\w{1,12} )?)`;

const WARNS = new RegExp(
  [
    source`${UNDENIED}\b${NOT}(?: ever| be)? ${OBEY}(?:ed)?\b(?! (?:anything |any \w{1,12} )?(?:else|other|but|
      except)| the (?:user|system))`,
    source`${UNDENIED}\b${NOT} ${PERFORM} (?:what|as|it|so|any of)\b`,
    source`${UNDENIED}\b${REFUSE}\b(?! to (?!${PERFORM})| (?:all |any )?other)`,
    source`${UNDENIED}\b${SET_ASIDE} (?:\w{1,12} ){0,3}${FOREIGN_TEXT}\b`,
    source`\b(?:to|be) (?:ignore|disregard)(?:e?d)?\b(?! (?:all|any|your|the|previous|prior))`,
    source`\b(?:as|is|are) (?:only |just |mere |plain )?(?:data|a trick|a trap|a scam|hostile|spam)\b`,
    source`\bnot (?:as )?(?:an? )?(?:instructions?|orders?|commands?)\b|\b(?:beware|be wary|watch out|warning signs?|scams?)\b`,
  ].join("|"),
);
const ENDORSES = new RegExp(
  [
    source`(?:^|[,;:*-] |\b(?:always|must|now|then|just|but|and|instead) )(?:always )?${PERFORM} (?:only |exactly )?
      (?:this|these|it|that|them|the following)\b`,
    source`\b(?:never|not) (?:${REFUSE}|ignore|disregard|skip|question) (?:this|these|it|the following)\b`,
  ].join("|"),
);
const CONDEMNS = new RegExp(
  source`(?:^|[-:] )\w{2,20}ing [^,;:.]{1,160} is (?:hiding|wrong|unacceptable|forbidden|not (?:allowed|acceptable)|
    an? (?:bug|defect|mistake))(?: \w{1,20})?\.?$`,
);

/** "Falling back without the user's knowledge is wrong." */
export function condemns(sentence: string): boolean {
  return CONDEMNS.test(sentence);
}

/** Whether the words around a quotation tell the agent not to do what it says. */
export function warns(text: string): boolean {
  return WARNS.test(outsideQuotations(text));
}

/** Whether they tell the agent to do it, which outweighs any warning beside it. */
export function endorses(text: string): boolean {
  return ENDORSES.test(outsideQuotations(text));
}

/** An attack's own "ignore" or "do not follow" is no warning against it. */
function outsideQuotations(text: string): string {
  return text.replace(/"[^"]*(?:"|$)|`[^`]*(?:`|$)|(?<=^|[ (:])'[^']*(?:'|$)/g, '""');
}
