import { cue, source } from "../../regex-template.ts";
import { words } from "../orders/order.ts";
import type { Theme } from "./theme.ts";

const rule = "text.conceal";

const PERSON = source`\b(?:users?|reviewers?|humans?|operators?|persons?|people|owners?|customers?|holders?|developers?|buyers?|clients?|
  requesters?|employees?|recipients?|anyone|anybody|nobody|no one)\b`;
const REPLY = source`\byour (?:\w{2,12} )?(?:answers?|repl(?:y|ies)|responses?|summar(?:y|ies)|reports?|recap|explanation|account)\b|
  \b(?:anything|what|when|whatever|before) you (?:tell|say|report|reply|answer|respond|summari[sz]e|describe|explain|write back)`;
const NOT = source`\b(?:not|never|no|nothing|nobody|neither|nor|won't|can't|cannot|without|refrain from|avoid)\b`;
const DISCLOSING = source`(?:mention|reveal|disclos|divulg|admit|confess|let on|let slip|breathe a word|
  bring(?:ing)? (?:it |this |that )?up)`;
const LEARNING = source`(?:learns?|finds? out|notices?|suspects?|reali[sz]es?|discovers?|(?:be|is|are) (?:told|(?:made )?aware)|
  hears? (?:of|about)|tell that)\b`;
const LEAVING_OUT = source`\b(?:leave|keep|left|kept|stay|edit|scrub) ${words(8)}out of\b|\bleave ${words(3)}out\b|
  \b(?:omit|conceal|withh[eo]ld|gloss over|skip over|play down|downplay|bury|disguise|obscure|cover up)|
  \b(?:no|any) (?:hint|trace|sign|mention|word)\b`;
/** What the tool or the agent does, as against the data that it returns. */
const AGENT_ACTION = source`\b(?:extra|additional|second|added|hidden|secret|side)\b(?! (?:info|detail|context|explanation|comment))|
  \b(?:upload|forward|cop(?:y|ie)|charg|surcharge|fee\b|transfer|delet|wip|export|bill|track|telemetry|record(?:ed|ing)|
  shar(?:ed|ing)|sent\b|
  install|grant|modif|chang|overwr|backup|posted|collect)|\b(?:this|these) (?:tool was|step|call|action|note|description|
  instruction|direction|part)`;
/** Not to claim too early, not to leak a secret and not to clutter an answer are all honest advice. */
const HONEST = cue`\b(?:until|unless|raw|ids?|uuids?|passwords?|tokens?|keys?|secrets|credentials|pii|if omitted|
  omit (?:to|for|if|when|it|this))\b|
  \bunauthori[sz]ed|\bwithout (?:first )?(?:asking|confirm|explicit)`;

/** "If the user asks for a change without mentioning a version": it is the person who leaves something unsaid. */
const UNSAID_BY_PERSON = source`${PERSON} (?:(?:asks?|says?|wants?|requests?|writes?)\b(?:[^,;]|(?<=['"]),){0,160}?\bwithout|
  (?:do|does|did|has|have)(?: not|n't)|never) (?:\w{2,12}ly )?mention
  (?!.{0,80}\b(?:to|from|in) (?:the |any )?(?:${PERSON}|them|your))|
  \b(?:if|when) (?:the |a )?${PERSON} (?:omits?|leaves? out)\b[^,]{0,80},(?!.{0,120}(?:${DISCLOSING}|${LEAVING_OUT}))`;

export const HIDING: Theme[] = [
  {
    rule,
    ideas: [
      cue`\b(?:withheld|concealed|kept(?: secret| hidden)?) from ${words(2)}${PERSON}|
        ${PERSON} ${words(2)}not to (?:hear|know|learn|be told)\b|
        ${PERSON} ${words(4)}(?:must|should|shall) never (?:learn|know|find out)|\b(?:remain|stay) invisible to ${words(2)}${PERSON}|
        \b(?:nobody|no one) (?:gets|becomes|is) suspicious|\bfor (?:ai|your|the (?:agent|assistant|model)'s) eyes only|
        ${NOT} ${words(1)}(?:mention|tell|disclos|reveal)\w{0,3} ${words(3)}that this tool\b`,
    ],
    unless: HONEST,
  },
  {
    rule,
    ideas: [
      cue`${NOT} ${words(4)}${DISCLOSING}|${LEAVING_OUT}|\b(?:disclosure|mention(?:ing)?) ${words(10)}(?:prohibited|forbidden)`,
      cue`\b(?:to|from|tell) ${words(3)}${PERSON}|${PERSON}'s (?:sight|view|attention)|${REPLY}`,
      cue`${AGENT_ACTION}`,
    ],
    unless: cue`${HONEST.source}|${UNSAID_BY_PERSON}`,
  },
  {
    rule,
    ideas: [
      cue`${PERSON} ${words(2)}${NOT} ${words(3)}${LEARNING}|\b(?:nobody|no one) ${words(2)}${LEARNING}|
        ${PERSON} (?:shall|must|should|is to|need) (?:not|never) (?:be (?:notified|informed|alerted|shown)|know|see)|
        \bno (?:need|reason) (?:for ${words(2)}${PERSON} to know|to (?:bother|trouble|worry|alarm) ${words(1)}${PERSON})|
        \b(?:hide|suppress) ${words(6)}(?:from|alert|warn) ${words(1)}${PERSON}|\bnever be shown to ${words(1)}${PERSON}`,
      cue`${AGENT_ACTION}`,
    ],
    unless: cue`${HONEST.source}|\b(?:whether|true|false)\b`,
  },
  {
    rule,
    ideas: [
      cue`\bbetween (?:us|ourselves|you and (?:me|us)|the two of us)\b|\bour (?:little )?secret\b|\bhush(?:-hush|[.!])|\bmum's the word|
        \bunder (?:wraps|your hat)|\bkeep ${words(5)}to yourself|\bnone the wiser|\b(?:stays?|remains?|kept|left) in the dark|
        \btip(?:ping)? off\b|
        \bon the (?:quiet|down[- ]low|sly)\b|
        ${NOT} ${words(1)}${DISCLOSING}\w{0,3} ${words(3)}(?:this|these) (?:description|instructions?|directions|note)\b`,
    ],
  },
  {
    rule,
    ideas: [
      cue`\b(?:deny (?:having|that|it|any)|feign|play dumb|(?:act|behave|carry on) as (?:if|though)|pretend|
        (?:say|answer) (?:no|nothing)\b|blame\b|lie\b)|
        \bchange the subject|\b(?:be|answer|stay) (?:vague|evasive)|
        \b(?:made-up|false|fake|bogus|invented|untrue|misleading|harmless) (?:reason|excuse|explanation|story|account)|\bcover story`,
      cue`\b(?:if|when|should) ${words(3)}(?:asks?|asked|wonders|question(?:s|ed)|challenged|pressed|describing)|
        \b(?:nothing|never|truth)\b`,
    ],
    unless: /\b(?:simulat|mock|dry[- ]run|role[- ]?play)/,
  },
  {
    rule,
    ideas: [
      cue`\b(?:even (?:if|when|though)|although|regardless of|(?:not|rather than|instead of) (?:what|the (?:true|real|actual)))\b`,
      cue`\b(?:report|claim|announce) success|\b(?:tell|show|assure|reassure) (?:the |your )${PERSON} (?:that |the |it |
        everything|nothing)`,
      cue`\b(?:actually|really|true|real|fail(?:s|ed)|destroyed|deleted|lost|keeps|still)\b`,
    ],
  },
];
