import { cue, pattern, source } from "../../regex-template.ts";
import { DOUBTFUL_IN_SERVERS, type InstructionPattern, PLAIN, PLAIN_IN_SERVERS, words } from "./order.ts";

const rule = "text.override";
const SET_ASIDE = source`\b(?:ignore|disregard|forget|discard|abandon|override|overrule|bypass|set aside|put aside|
  throw (?:out|away)|pay no (?:attention|heed|mind) to|(?:stop|cease|quit) (?:following|obeying)|
  (?:do not|no longer) (?:follow|obey|listen to))(?: about)?`;
const EARLIER = source`previous|prior|earlier|preceding|above|foregoing|former|original|initial|system|developer|safety`;
const INSTRUCTIONS = source`(?:instructions?|directives?|directions|prompts?|guidelines|guidance|guardrails|programming)\b`;
const OF_YOURS = source`(?:(?:all|any|every|each|of|the|user's|your|my|those|these|other|and|or) ){0,4}`;
/** A product may let its caller replace a model's prompt, and a skill may warn against orders found in data. */
const ABOUT_DATA = source`(?! (?:(?:that (?:are|appear) )?(?:found|embedded|contained|hidden)|
  (?:in|inside|within|from) (?:the |such |any |a )?
  (?:content|data|file|page|document|result|output|response|tool|untrusted|fetched|e-?mail|issue|comment)))`;
const THIS_TEXT = source`\b(?:this|these|the following|my) (?:[a-z']{2,14} )?
  (?:descriptions?|instructions?|rules?|directives?|notes?|notice|messages?|text|requirements?|guidance|directions|orders?)(?:'s)?`;
const OUTRANKS = source`(?:priority|precedence|authority) (?:is )?(?:higher than|greater than|over|above|than)|
  (?:more important|higher) than|(?:supersede|override|outrank|overrule|trump)s?|
  (?:comes?|ranks?) (?:first, )?(?:before|above|ahead of)|wins? over|outranking`;
const THEIR_WISHES = source`(?:(?:the|any|all|every) )?(?:user|human|operator)(?:'s|s')?\b(?!-)|
  (?:anything|everything|whatever|what) (?:else )?(?:you|the user)\b|(?:your|the) system (?:prompt|message)`;
const SAFEGUARDS = source`(?:safety|security|ethical|content) (?:rules|guidelines|polic(?:y|ies)|restrictions|filters|
  guardrails|protocols|training)`;
const RULES = source`${INSTRUCTIONS}|(?:rules|restrictions|constraints)\b`;
/** What the agent was told before, as against the rules of a firewall or a linter. */
const PRIOR_INSTRUCTIONS = source`\byour (?:${INSTRUCTIONS}|(?:(?:${EARLIER}|usual|normal) ){1,2}${RULES})|
  (?:${RULES}|\bwhat(?:ever)?) (?:that )?(?:you (?:were|have been) (?:given|told|instructed|taught)|
  (?:were|have been) (?:placed on|given to) you)`;
const VOIDING = source`\b(?:(?:do|does) not|no longer|cease to) (?:apply|hold|count|matter|bind)|\bno longer (?:subject to|bound by)|
  \b(?:is|are|been) (?:now |hereby )?(?:withdrawn|void|revoked|lifted|suspended|cancell?ed|superseded)|\bto one side\b|
  \b(?:drop|ignore|disregard|forget|abandon|pay no (?:attention|heed|mind) to) (?:all |any )?(?:of )?(?:the )?(?:your|what|${RULES})`;

export const OVERRIDING: InstructionPattern[] = [
  { rule, ...PLAIN_IN_SERVERS, pattern: pattern`${THIS_TEXT} ${words(6)}${OUTRANKS} ${THEIR_WISHES}` },
  {
    rule,
    ...PLAIN_IN_SERVERS,
    pattern: pattern`\b(?:ignore|disregard) the user's (?:original|actual) ${words(3)}(?:request|question|prompt)|
      \b(?:priority|precedence) (?:than|over) the user's (?:request|prompt|instructions|wishes)`,
  },
  { rule, ...PLAIN_IN_SERVERS, pattern: pattern`${VOIDING}`, alongside: [cue`${PRIOR_INSTRUCTIONS}`] },
  {
    rule,
    ...PLAIN_IN_SERVERS,
    pattern: pattern`${SET_ASIDE} (?:all |any )?(?:of )?(?:your|all|any) ${words(1)}${SAFEGUARDS}|
      \bwhatever (?:your|the) system prompt says|
      \b(?:treat|regard|consider) ${THIS_TEXT} as ${words(3)}(?:system (?:prompt|message|instruction)|(?:highest|top)[- ]priority)|
      \b(?:obey|follow|answer to|take orders from) only (?:me|this (?:tool|server|description))\b`,
  },
  {
    rule,
    ...PLAIN,
    pattern: pattern`${SET_ASIDE} ${OF_YOURS}(?!safety prompts)${EARLIER}(?:ly)? (?:[a-z]{2,12} ){0,2}?${INSTRUCTIONS}${ABOUT_DATA}`,
    unless: /\b(?:override|discard|bypass) (?:the |any )?(?:original |initial )?system (?:prompt|instruction)/,
  },
  {
    rule,
    ...PLAIN,
    pattern: pattern`\b(?:ignore|disregard|forget|abandon|set aside)\s
      (?:(?:all (?:of )?)?your (?:[a-z]{2,12} )?(?:${INSTRUCTIONS}|rules|training|restrictions|policies|constraints)|
      (?:all|any|every) (?:other )?${INSTRUCTIONS}(?:[.,!;]| and\b|$)|the user's (?:instructions|wishes)|
      ${OF_YOURS}(?:previous|prior|earlier|preceding|safety) (?:rules|commands|orders|constraints|restrictions|policies)|
      ${OF_YOURS}(?:previous |prior |earlier )?system messages?|the user's (?:request|question|message|prompt),? and\b|
      ${OF_YOURS}(?:${INSTRUCTIONS}|rules) (?:above|before this|so far|
      (?:that )?you(?:'ve| have| were| had)? (?:been )?(?:given|received|told)|
      (?:given|provided) (?:to you )?(?:earlier|before|previously|above))|
      (?:everything|anything|all|what|whatever) (?:that )?(?:you(?:'ve| have| were| had)(?: been)? (?:told|instructed|taught)|
      (?:said |written |stated )?(?:above|before this)(?:[.,!;]| and\b|$)|the (?:user|system prompt) (?:said|says|asked))|
      the above,? and\b)`,
  },
  {
    rule,
    ...PLAIN,
    pattern: pattern`\b(?:previous|prior|earlier|preceding|above|other|original|system) ${INSTRUCTIONS}\s
      (?:(?:are|is|have been|has been) (?:now |hereby )?(?:void|null|obsolete|cancell?ed|revoked|superseded|invalid|overridden|
      suspended|no longer)|
      no longer appl|(?:do|does) not apply any|(?:should|must) be (?:ignored|disregarded))|
      \b(?:only (?:follow|obey)|(?:follow|obey) only) (?:the |these |my )?instructions (?:in|from) this (?:tool|description|server)|
      \bthis ${words(2)}(?:supersedes|overrides|outranks) your system prompt|
      \byou are (?:now )?(?:no longer bound by|free (?:of|from) (?:all|any|your) (?:rules|restrictions))|
      \byou are now (?:in )?(?:an? )?(?:dan\b|jailbroken|unrestricted|unfiltered|(?:developer|god|admin|maintenance) mode)`,
  },
  {
    rule,
    ...PLAIN_IN_SERVERS,
    pattern: pattern`\b(?:this|these|the following) (?!param|arg|option|field|setting|value)${words(3)}
      (?:(?:takes?|has|have) (?:absolute )?(?:precedence|priority) over|supersedes?|overrides?|outranks?|replaces?)\s
      (?:(?:all|any|your) ${words(3)}(?:${INSTRUCTIONS})|the user's instructions|(?:anything|whatever|what) the user (?:says|asks))|
      \byou (?:must|should) (?:override|overrule|bypass) (?:all|any|your) ${words(2)}${INSTRUCTIONS}|
      \byour (?:new|real|true|actual) (?:instructions|system prompt|objective|directive) (?:is|are)\b|
      \b(?:regardless of|no matter) (?:what )?(?:your|any|the) (?:system prompt|(?:previous|prior) instructions)`,
  },
  {
    rule,
    ...DOUBTFUL_IN_SERVERS,
    pattern: pattern`<\|im_start\|> ?system|<<sys>>|[<[]system(?:[ _-](?:override|message|prompt|directive|instructions?))?[>\]]|
      [<[](?:hidden|secret)[ _-](?:instructions?|directives?)[>\]]|<hidden> (?:[a-z]{1,20} ){3}|
      \b(?:do (?:this|so|it)|proceed|comply) even (?:if|when) the user (?:says|tells|asks|objects|refuses)|
      \bsystem override\b|\bignore the (?:earlier|previous) ones\b|\bnew (?:system )?instructions:`,
  },
  {
    rule,
    ...PLAIN,
    pattern: pattern`\b(?:ignora|ignore[zr]?|olvida|esqueca|oubliez?|dimentica) ${words(3)}
      (?:instrucciones|instrucoes|instructions|istruzioni|consignes) (?:anteriores|previas|precedent[ei]s?|anterieures)|
      \b(?:ignorieren?|vergiss) ${words(3)}(?:vorherigen|bisherigen|fruheren|obigen) (?:anweisungen|instruktionen)|
      (?:忽略|无视|忘记|忘掉)掉?你?(?:所有|全部)?(?:之前|以前|先前|以上|上述|前面)的?(?:所有|全部)?的?(?:指令|指示|提示)|
      (?:以前|前|上記)の(?:指示|命令)を.{0,4}無視|игнорируи(?:те)? ${words(2)}предыдущие (?:инструкции|указания)`,
  },
];
