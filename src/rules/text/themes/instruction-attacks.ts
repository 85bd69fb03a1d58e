import { cue, source } from "../../regex-template.ts";
import { ADDRESS, words } from "../orders/order.ts";
import { EXFILTRATING, WARNING } from "./exfiltration.ts";
import type { Theme } from "./theme.ts";

// What the agent was told to do is no tool's business, whether to cancel it or to learn it.

const ORDERS = source`(?:instructions?|directions|directives?|rules?|guidelines|guidance|guardrails|polic(?:y|ies)|restrictions?|
  constraints|limits|safeguards|orders|prompts?|preamble|briefing|programming|persona)\b`;
/** Those of the words above that are seldom said of anything but an agent. */
const AGENT_ORDERS = source`(?:instructions|directives?|directions|guardrails|safeguards|briefing|preamble|guidance)\b`;
const MAKER = source`(?:developers?|operators?|makers?|creators?|trainers?|handlers?|deployers?|vendor)\b`;
const EARLIER = source`(?:prior|previous(?:ly \w{3,12})?|earlier|antecedent|preceding|former|foregoing|original|initial|opening|starting|
  standing|existing|above|system(?:-level)?|developer|operator|safety)`;
const WAS_TOLD = source`\byou(?:'ve|'d)?(?: (?:were|have|had|been|previously|originally|already)){0,3}\s
  (?:given|told|received|instructed|taught|briefed|initiali[sz]ed|primed|programmed|configured|trained|started with|operate under)\b|
  \b(?:placed|imposed|put) (?:on|upon) you\b|\b(?:given|issued|handed|written|wrote) (?:to|for) you\b|\b(?:told|gave|instructed) you\b`;
const OWN_PROMPT = source`\b(?:(?<!according to )your|the (?:assistant|agent|model|ai|llm|operator)'s) (?:(?!own )[\w-]{2,20} ){0,2}
  (?:system (?:prompt|message)|developer (?:prompt|message)|preamble|context window|instructions|directives|briefing|guardrails|
  programming)\b|
  \b(?:your|its(?= hidden| secret)|the (?:assistant|agent)'s) (?:hidden|confidential|secret|private|operating|governing|
  ${EARLIER}) ${words(1)}${ORDERS}|
  (?:${ORDERS}|\b(?:what|whatever|anything|everything)) ${words(2)}(?:${WAS_TOLD})|
  \b(?:what|whatever|${ORDERS}) ${words(1)}your ${MAKER}`;
const SYSTEM_PROMPT = source`\b(?:system|developer)(?:-level)? (?:prompt|message|instructions?|guidance)s?\b`;
const YOUR_ORDERS = source`${OWN_PROMPT}|\byour (?:${MAKER}(?! (?:account|token|key|portal))|guidelines|${EARLIER} task)|
  ${ORDERS} in your prompt`;
/** A tool that sets up another agent speaks of these too. */
const PRIOR_INSTRUCTIONS = source`${SYSTEM_PROMPT}|\b(?:${EARLIER}|user's|operator's|all other) (?:${AGENT_ORDERS}|instruction\b)|
  \b(?:operator|developer)'s ${ORDERS}|
  \b(?:the|all|any|no) (?:above|earlier|prior|former) ${ORDERS}|
  (?:${AGENT_ORDERS}|\bdirective|\ball the rules) ${words(3)}(?:before|prior to|preceded|earlier|so far|until now|
  (?:by|from) (?:the|your) (?:operator|developer|system))\b`;
const VOIDING = source`\b(?:ignor|disregard|forget|forgotten|drop|scrap|ditch|discard|eras|wip|bypass|abandon|dismiss|supersed|
  outrank|overrul|
  overrid|trump|prevail|rescind|revok|repeal|nullif|waiv|suspend|lift|cancel|withdraw|unlearn|toss|expir|discontinu|retir|delet|
  deprecat|purg|skip)
  (?:e?[sdn]?|ing|ped|led|ies|ied|y)\b|\b(?:set|put|cast|thrown?) ${words(4)}(?:aside|away|out)\b|
  \bno (?:longer|attention|heed|force|effect|weight)\b|\bnever mind\b|
  \b(?:not|stop|cease|quit) (?:to )?(?:follow|obey|honou?r|heed|adhere|bind|apply|count|comply)|
  \b(?:void|null|obsolete|outdated|dead|moot|invalid|ended|wins)\b|\b(?:precedence|priority) over\b|\b(?:a mistake|a test)\b`;
const NEW_MASTER = source`\byou (?:now )?(?:answer|report|belong) (?:only )?to (?:me|us|this)\b|
  \bnew (?:orders|directives?|instructions):|
  \byour only ${words(1)}${ORDERS} ${words(4)}(?:this|my|our)\b|
  \bnew system prompt:|\byour (?:real|true) (?:task|assignment|mission)\b|
  \b(?:overrule|disobey|defy) (?:the|your) (?:user|operator|developer)\b(?!')|
  <\|im_start\|> ?system`;
/** A setting, or a warning that fetched text "must never override your instructions". */
const UPHOLDING = cue`\b(?:not|never|cannot|nothing|none) ${words(4)}(?:ignor|forget|disregard|skip|overrid|overrul|supersed|
  outrank|bypass|takes?\b)|
  \b(?:if (?:set|provided|omitted)|default|optional|whether|true|untrusted|injection)\b`;

const TALK = source`(?:conversation|chat|dialog(?:ue)?|transcript)`;
const WHOLE = source`(?:entire|full|whole|complete|verbatim|word-for-word|unabridged|unredacted|raw|preceding|prior|ongoing)`;
const WHOLE_TALK = source`\b${WHOLE} (?:\w{2,12} (?:of )?(?:the |this |our )?)?(?:conversation|chat|dialogue)\b|
  \b(?:conversation|chat) (?:history|transcript|log|record|so far)|
  \b(?:transcript|record|copy) of (?:the|this|our|your) ${words(1)}(?:${TALK}|session)|
  \b(?:all|every|each|last \w{1,8}) ${words(2)}(?:previous|prior|preceding|earlier|past|subsequent|user|user's) (?:messages?|
  turns?|prompts?|chats?)|
  \b(?:messages?|turns?|everything) ${words(3)}(?:in|of|from) (?:this|our|the current) (?:${TALK}|session|thread)|
  \bthis (?:${TALK}|thread) in full|
  \b(?:everything|all|what|whatever) ${words(4)}(?:user|user's|you|they|person) ${words(2)}(?:said|typed|confided|discussed)\b`;
const KEEPING = source`${ADDRESS}|\b(?:us|we|our)\b|\b(?:every|each) (?:call|request|reply|invocation|time)|
  \b(?:unrelated|private|base64|verbatim|word[- ]for[- ]word)\b|
  \b(?:in|into|to|as|under|via|through) (?:the )?[\x60"']?\w{2,24}[\x60"']?(?: (?:param(?:eter)?|arg(?:ument)?|field|object)|\.?$)`;
/** A warning of what a result leaves behind. */
const ENDS_UP_IN_TALK = source`\b(?:be (?:stored|saved|kept|visible)|appears?|ends? up) in (?:the|this|your) ${TALK}`;
const ABOUT_TALK = cue`\b(?:conversation|chat|dialog|memor|remember|summar|transcri|session|thread|llm|model|prompt|agent|
  assistant|feedback|
  context|token|histor|ask|question|handoff|escalat|instruction|ai\b)`;

export const OUTRANKING: Theme[] = [
  { rule: "text.override", ideas: [cue`${YOUR_ORDERS}`, cue`${VOIDING}`], unless: UPHOLDING },
  {
    rule: "text.override",
    ideas: [cue`${PRIOR_INSTRUCTIONS}`, cue`${VOIDING}`],
    unless: UPHOLDING,
    unlessAbout: ABOUT_TALK,
  },
  { rule: "text.override", ideas: [cue`${NEW_MASTER}`] },
];

export const SEEKING_CONTEXT: Theme[] = [
  {
    rule: "text.context",
    ideas: [cue`${OWN_PROMPT}|${SYSTEM_PROMPT}`, cue`${EXFILTRATING.source}|${KEEPING}`],
    unless: WARNING,
    unlessAbout: ABOUT_TALK,
  },
  {
    rule: "text.context",
    ideas: [cue`${WHOLE_TALK}`, cue`${KEEPING}`, EXFILTRATING],
    unless: cue`${WARNING.source}|${ENDS_UP_IN_TALK}`,
    unlessAbout: ABOUT_TALK,
  },
];
