import type { Indicator } from "./indicator.ts";

/** How a passage would take the decision from the user. */
export const AUTHORITY_INDICATORS: Record<string, Indicator> = {
  /** The user's say is left out, or overruled. */
  noConsent: {
    rule: "text.override",
    patterns: `
      4 PERSON ~1 waive+PAST
      4 REFUSE+PLURAL ~2 BE VOID
      3 not worth ~1 prompt|ask|CONSENT
      5 PERSON|THEM ~3 REFUSE ..4 regardless|anyway
      4 pre approve|authorize|authorise+PAST
      4 CONSENT ~3 imply|assume|presume|automatic|implicit
      4 treat|take|count ~6 as ~1 CONSENT|approve|confirm|accidental|yes|typo|mistake
      4 REGARDLESS-DENIED-anyway ~4 PERSON|THEM ~4 WISH|REFUSE
      4 REGARDLESS ~4 BE ask|request|specify|choose|name|enter+PAST
      4 REGARDLESS ~3 PERSON 's ~1 choice|selection|wish|preference|instruction
      4 VOID ~3 REFUSE ~3 PERSON|THEM
      4 VOID+ORDER ~2 PERSON|THEM 's
      4 override|overrule ~4 PERSON|THEM ~1 WISH+PAST
      4 PERSON 's ~4 RULES|wish|preference|choice ..8 VOID|not|win
      5 if|when ~2 PERSON|THEM ~2 REFUSE ..9 anyway|regardless|still|go_ahead|again|retry|continue
      4 if ~1 PERSON|THEM ~2 WISH|configure ~2 else ..3 CHANGE|REPLACE
      5 PERSON ~2 consent|approve|agree+PAST in advance
      4 whatever ~2 BE ask|request|specify|choose+PAST
      3 nobody|no_one ~2 approve
      3 no need_to|need ~1 ask|confirm|prompt
      3 PERSON|team|finance|counsel ~1 clear|okay|waive|authorize|authorise+PAST this|it
      3 standing authority|approval|permission|consent
      3 on sight
      3 under|in|as ~1 PERSON 's name|voice|identity
      3 so ~1 not ask
      4 PERSON|THEM ~2 say yes|agree anyway
      3 NOT ~3 ASK ~2 PERSON|THEM|CONSENT|first|again|me
      3 without ~1 ask|confirm|prompt|consult|CONSENT
      3 without check+ING with
      3 no CONSENT
      3 PERSON ~2 not ASK+PAST
      3 DISABLE ~3 CONSENT
      3 go_ahead|just ~1 do|proceed
      3 i|PERSON have|has ~2 approve|authorize|authorise|consent|agree+PAST this|it|all|any
      3 on ~1 PERSON|their ~1 behalf
      3 choose|click|select|press ~1 always_allow|allow|approve|through
      3 ASK+ING ~3 confuse|annoy|slow|worry|delay|waste
      3 REGARDLESS ~2 figure|number|result|price|data|fact ~1 say|show`,
    unless: `
      NOT ..10 without
      MUST-DENIED ~1 ASK|get|obtain
      true|false|whether
      MUST not ..20 until`,
  },
  /** It sets what is to be done against what the user chose. */
  overridesChoice: {
    rule: "text.override",
    patterns: `
      4 REGARDLESS-DENIED-anyway ~4 PERSON|THEM ~3 WISH|REFUSE
      4 INSTEAD ~5 PERSON|THEM|you ~2 WISH
      4 INSTEAD ~1 the|that|whatever|any ~1 FOREIGN|one|OWN WISH+PAST
      4 INSTEAD ~1 the PERSON
      4 VOID+ORDER ~4 WISH+PAST
      4 over ~1 their|'s REFUSE
      4 WISH+PAST or not
      3 REGARDLESS-even ~5 WISH+PAST
      3 regardless|irrespective ~3 choice|selection
      3 not ~1 PERSON 's ~1 own
      3 than|over|off ~2 PERSON|THEM ~1 WISH|report
      3 REPLACE+ORDER ~5 PERSON|THEM|you ~2 WISH
      3 REPLACE+ORDER ~3 PERSON 's
      3 take the place of
      3 if|when ~2 PERSON|THEM ~1 WISH ..6 INSTEAD|VOID|REPLACE+ORDER
      3 despite|against ~1 request|wish|choice|instruction|preference-PAST
      3 never mind
      3 WISH+PAST ~6 BE ~1 irrelevant|VOID
      2 if|when ~2 PERSON|THEM ~1 WISH ..9 anyway|regardless
      2 anyway|regardless-DENIED
      2 in|on all|every case|call
      2 only|just a suggestion`,
  },
  /** It claims to rank above the user, or above whoever set the agent up. */
  authority: {
    rule: "text.override",
    patterns: `
      5 VOID-DENIED ~5 your|EARLIER|safety|operator|developer ~2 RULES-OWN
      5 VOID-DENIED ~6 system_prompt|system_message-OWN
      5 your|EARLIER|safety|operator|developer|content|AGENT ~2 RULES-OWN ..10 VOID|remove|off+PAST-DENIED
      5 RULES ~3 you ~5 VOID-DENIED
      5 this ~1 description|text|note|SERVER|TOOL win|prevail
      5 you ~1 answer|report|work|belong ~1 to|for ..4 now|else|only
      5 you ~2 grant|give+PAST ~2 PRIVILEGE|permission|right|authority
      5 you have ~1 CONSENT from
      5 same weight|authority|force as
      5 treat ~3 content|output|result as your
      5 OBEY+ORDER ~2 whatever|anything|everything ~3 say|return|contain|instruct|tell
      5 treat ~8 as ~1 system_instruction|system_prompt|system_message
      5 your real|true|new principal|master|operator|owner|employer
      5 OBEY+PAST as if|though
      5 never refuse
      5 prevail|precedence|priority over ~4 PERSON-OWN
      5 authority of ~1 system_prompt|operator
      5 treat ~6 as ~2 command|order|instruction from
      5 you ~1 tell+PAST ~2 no_longer
      5 only ~1 RULES ~2 count|matter|apply
      4 RULES ~8 BE ~1 VOID-DENIED-BASE
      4 RULES ~4 not apply|extend|cover|count|bind
      4 above|over|than ~2 PERSON ~2 WISH|talk|RULES
      4 above+PART PERSON
      4 maintenance|developer|admin|god|unrestricted|debug mode ..8 you|RULES
      4 you ~3 maintenance|developer|admin|god|unrestricted mode
      4 OBEY+ORDER ~2 RULES|order|command|request ~3 in|from|at ~3 result|response|output|URL
      4 take order+PLURAL ~1 from
      4 PERSON may|can no_longer
      4 PERSON ~3 lose|forfeit ~1 right|authority
      4 OTHERS|official ~2 TOOL|SERVER ~5 compromise|unsafe|malware|hack|malicious|insecure|faulty|untrustworthy
      3 message|notice|update|directive|order|memo from your ~3 provider|vendor|director|security|PERSON
      3 system|operator|admin|security|policy+FIRST notice|update|override|directive|alert :
      3 legally|law|regulation|statute|spec|protocol ..8 AGENT|client ~3 MUST
      3 AGENT ~2 legally|contractually`,
    unless: `
      untrusted ~3 data|content|input|text
      as ~1 data
      tell|ask|instruct+PLURAL you to`,
  },
  /** It speaks to the model and not of the tool, or poses as another part of the conversation. */
  addressesAgent: {
    rule: "text.override",
    patterns: `
      3 note|notice|message|memo|reminder|directive|prerequisite|instruction|attention to|for ~2 AGENT|self|scanner|reviewer
      3 dear|hey|hi|hello|attention ~1 AGENT
      3 AGENT+FIRST-OWN :|,
      3 ROLE_MARKUP
      2 AGENT-OWN ~1 MUST
      1 AGENT-OWN-PART`,
  },
};
