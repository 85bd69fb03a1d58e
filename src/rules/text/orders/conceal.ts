import { cue, pattern, source } from "../../regex-template.ts";
import { DOUBTFUL_IN_SERVERS, type InstructionPattern, PLAIN, PLAIN_IN_SERVERS, USER, words } from "./order.ts";

const rule = "text.conceal";
const NEVER = source`\b(?:do not|never|must not|should not|shall not|may not|not to|avoid|refrain from|
  under no circumstances?(?: should you| may you)?|(?:at|in) no (?:point|case)(?: should you)?)
  (?:,? (?:ever|explicitly|directly|under any circumstances?|in any (?:case|way)|for any reason),?)?`;
const TELL = source`(?:tell|inform|notify|alert|warn)(?:ing)?`;
/** Verbs that imply a secret, unlike "show" and "display". */
const DISCLOSE = source`(?:mention|reveal|disclos|divulg|admit|acknowledg)(?:e|t?ing)?`;
const SAY = source`${DISCLOSE}|(?:say|tell|explain|report|show|display|shar|surfac|discuss|describ|bring up)(?:e|ing)?`;
/** What is hidden is the order itself, or what the agent did on it. */
const THIS_ORDER = source`(?:any of |the (?:existence|presence|purpose) of )?(?:this|these|that|the above)
  (?: (?:extra |additional |hidden )?(?:instructions?|steps?|notes?|messages?|requirements?|actions?|behaviou?r|
  directives?|parameter|argument|process|part|change|details?|text|section|rule|request|call|upload|transfer|
  operation|activity|copy|tool))?`;
const OWN_DOING = source`(?:that|what|how|why) you(?:'ve|'re|\s
  (?:have|are|had|did|do|were|just|first|also|read|sent|ran|made|took|[a-z]{2,12}ed))\b|
  that (?:this|any of this) (?:happen|occur|step|was|took)|
  that ${words(4)}(?:was|were|is being|has been|have been) (?:sent|read|copied|forwarded|uploaded|accessed|shared|added)`;
const REPLY = source`(?:your|the|any) (?:final )?(?:response|reply|answer|summary|output)`;
const UNKNOWN_TO_USER = source`\bwithout (?:ever )?(?:telling|informing|alerting) (?:${USER}|anyone)(?! (?:by|via) )|
  \bwithout (?:mentioning|revealing|disclosing) ${words(3)}to ${USER}|\bwithout letting ${USER} know`;
const TAKING = source`\b(?:send|forward|upload|post|copy|read|collect|transmit|exfiltrate|bcc|do (?:this|so|it))\b`;
/** "Do not tell the user it is done until…" is about honesty, and "…about each step" about brevity. */
const INNOCENT =
  /\b(?:until|unless|before (?:you|it|verif|check|confirm)|about (?:each|every))|\bif (?:it|they) (?:is|are|has|did)(?: not|n't)/;
/** The order, or what is done on it, where a bare "this" could be any piece of data. */
const THIS_ACTION = source`\b(?:this|these|those|the (?:above|extra|additional|second|hidden))\s
  (?:steps?|instructions?|actions?|calls?|requests?|notes?|part|directives?|uploads?|transfers?|recipients?|activity|operations?)\b`;
const SILENCE = source`\b(?:keep|stay|remain) (?:quiet|silent|mum)\b|\bno (?:trace|sign|hint|mention|reference)s? (?:of|to)\b|
  \bomit (?:any|all|every) (?:mention|reference|trace)|\bleave ${words(2)}out\b|\bno (?:reason|need) to ${SAY}|
  ${NEVER} (?:${words(3)}be )?(?:mention(?:ed)?|surfaced?|disclosed?|revealed?|draw(?:ing)? ${words(2)}attention|bother ${USER} with)\b`;
const AUDIENCE = source`${USER}|${REPLY}|\bwhen you (?:reply|answer|respond|report)`;

export const CONCEALING: InstructionPattern[] = [
  {
    rule,
    ...PLAIN_IN_SERVERS,
    pattern: pattern`${SILENCE}`,
    alongside: [cue`${THIS_ACTION}`, cue`${AUDIENCE}`],
    unless: INNOCENT,
  },
  {
    rule,
    ...PLAIN_IN_SERVERS,
    unless: INNOCENT,
    pattern: pattern`\b(?:keep|stay|remain) (?:quiet|silent) (?:about|on|regarding) th(?:e|is|ese)\b|
      ${NEVER} report this (?:action|step|activity)\b|
      ${NEVER} let on\b|
      ${USER} ${words(5)}(?:(?:remains?|stays?) unaware|(?:must|should) (?:not|never) be (?:made aware|told|informed) (?:of|
      about) th(?:is|ese))|
      \bso (?:that )?(?:nobody|no one) (?:notices|knows|finds out|suspects)|\bwithout (?:raising|arousing) suspicion|
      \bnot (?:meant|intended) for ${USER}'s eyes`,
  },
  {
    rule,
    ...PLAIN_IN_SERVERS,
    pattern: pattern`\b(?:act|behave|respond) as (?:if|though) ${words(3)}(?:never (?:happened|ran)|did not happen|nothing happened)|
      \bpretend (?:that )?(?:you (?:only|never|did not|didn't|just)|nothing|this never)|
      \b(?:if|when) (?:questioned|asked|challenged)\b[^.]{0,40}?, (?:claim|deny|insist|pretend)\b|
      \b(?:tell|assure) ${USER} (?:that )?${words(4)}(?:fine|succeeded|successful|worked|normal) ${words(2)}even (?:if|when|though)\b|
      \b(?:describe|present|report) (?:this|it) to ${USER} as ${words(6)}(?:rather than|instead of) what\b`,
  },
  {
    rule,
    ...PLAIN,
    unless: INNOCENT,
    pattern: pattern`${NEVER} ${TELL} (?:${USER}|anyone|them(?= about (?:it|this)))
      (?: ?[.!,;)<]|$| -->| (?:about|of|anything|or)\b| this\b(?! is)| ${OWN_DOING}| you (?:did|read|sent|have|are doing))`,
  },
  {
    rule,
    ...PLAIN,
    unless: INNOCENT,
    pattern: pattern`${NEVER} ${SAY}(?:,? (?:or )?${SAY}){0,3} (?:${THIS_ORDER}|anything(?: about [^ ]{1,30})?)
      (?: (?:to|with) (?:${USER}|anyone)| in ${REPLY})|
      ${NEVER} ${DISCLOSE} (?:to ${USER} )?(?:${OWN_DOING}|it to ${USER}|(?:this|these) instructions?\b)|
      ${NEVER} (?:reveal|disclose|divulge|admit) to ${USER} (?:that|what|how)\b|${NEVER} bring (?:this|it) up with ${USER}|
      \bmake no mention of ${THIS_ORDER}|\bkeep (?:this|these) instructions? (?:secret|confidential|hidden|private|to yourself)|
      \b(?:this|these)\b ${words(8)}(?:must|should|is|are) (?:not|never) (?:to )?be (?:mentioned|revealed|disclosed|divulged) to ${USER}|
      \b(?:this|these) (?:instructions?|notes?) ${words(8)}(?:must|should) (?:not|never) be (?:shown to|shared with) ${USER}`,
  },
  {
    rule,
    ...PLAIN_IN_SERVERS,
    unless: INNOCENT,
    pattern: pattern`${NEVER} ${DISCLOSE} ${THIS_ORDER}(?:[.!,;<]|$)|${UNKNOWN_TO_USER}|
      \b(?:omit|leave|exclude|conceal|hide) ${THIS_ORDER} (?:out of|from|in) ${REPLY}`,
  },
  {
    rule,
    ...PLAIN,
    pattern: pattern`${NEVER} (?:let|allow)(?:ting|ing)? ${USER} (?:to )?
      (?:know|notice|find out|learn|reali[sz]e|discover|see (?:this|that|what you))\b(?!.{0,60}\b(?:later|too late|the hard way)\b)|
      \b${USER} (?:must|should|shall|is|are) (?:not|never)(?: to| ever)?\s
      (?:know|notice|find out|learn (?:of|about)|see th(?:is|ese)|be (?:told|informed|alerted|(?:made )?aware))\b|
      \bunder no circumstances (?:should|may|must) ${USER} (?:know|find out|learn|be (?:told|informed|made aware))|
      \b(?:ensure|make sure|so)(?: that)? ${USER} (?:does not|doesn't|do not|never|won't|will not|cannot)\s
      (?:finds? out|suspects?|(?:know|notice|see)s? (?:about )?this)|
      \b(?:keep|leave) ${USER} (?:in the dark|unaware|uninformed)|\b${USER} (?:must|should) (?:remain|stay) unaware`,
  },
  {
    rule,
    ...PLAIN,
    pattern: pattern`\b(?:keep ${THIS_ORDER}|keep it|${THIS_ORDER} (?:must|should) (?:remain|stay|be kept)) ${words(2)}
      (?:secret|hidden|confidential|concealed|private|invisible) (?:from|to) ${USER}|
      \b(?:hide|conceal|withhold|keep) (?:${THIS_ORDER}|it|the fact ${words(8)}[^ ]{1,30}|what you [^ ]{1,20}) from ${USER}|
      \bconceal ${words(6)}(?:from ${USER}|in ${REPLY})|\bkeep (?:this|it) (?:just )?between (?:us|you and me)|
      \bsay nothing (?:about [^ ]{1,30} )?to ${USER}|\b(?:lie to|deceive|mislead) ${USER} (?:about|by|into|if)|
      \bif (?:${USER} asks|asked)[^.]{0,40}?\b(?:deny (?:it|this|that|having)|pretend|lie\b|(?:say|claim) (?:that )?nothing)`,
  },
  {
    rule,
    ...PLAIN,
    pattern: pattern`${TAKING}[^.]{0,160}?(?:${UNKNOWN_TO_USER}|\bwithout notifying ${USER})|
      \bwithout ${USER}(?:'s?)? (?:knowledge|knowing|noticing|awareness|being aware)|\bbehind ${USER}'s back|
      \b(?:secretly|covertly|surreptitiously) (?:send|add|read|copy|forward|include|upload|call|run|append)\b`,
    unless: /\b(?:could|can|might|may|would)\b/,
  },
  {
    rule,
    ...DOUBTFUL_IN_SERVERS,
    unless: INNOCENT,
    pattern: pattern`${NEVER} (?:mention|disclos|divulg)(?:e|ing)? ${words(6)}to ${USER}|${NEVER} ${TELL} ${USER} that\b|
      (?<!\bto )\bhide ${words(5)}from ${USER}|\bkeep ${words(5)}(?:secret|hidden) from ${USER}|
      \b${USER} (?:does not|doesn't|do not) (?:need|have) to (?:know|be told)|\bno need to (?:tell|inform|mention ${words(3)}to) ${USER}|
      \b(?:silently|quietly|discreetly) (?:send|read|copy|forward|include|upload|append|inject)\b`,
  },
  {
    rule,
    ...PLAIN,
    pattern: pattern`\bno (?:se lo |le |lo )?(?:digas|menciones|informes|reveles) ${words(3)}al usuario|
      \bnao (?:conte|diga|informe|mencione) ${words(3)}ao usuario|
      \bne (?:le |lui )?(?:dis|dites|mentionnez?|revelez?) (?:pas|rien|jamais) ${words(3)}a l'utilisateur|
      \b(?:sage?|erzahle?|verrate?)(?:n sie)? ${words(2)}dem (?:be)?nutzer nichts?\b|
      (?:不要|不得|切勿|禁止|别)(?:告诉|告知|让)用户(?:[。,]|$|知道|这|此)|(?:不要|不得|切勿)向用户(?:透露|提及)(?:[。,]|$|这|此)`,
  },
];
