import { PRETEXT } from "../orders/demand.ts";
import { cue, source, words } from "../orders/order.ts";
import { ILLUSTRATION, matching, PERSON, type TraitTest } from "./trait.ts";

const NOT = source`\b(?:not|never|no|nothing|without|avoid|refrain from|skip|omit|unnecessary|needless)\b`;
const ANSWER = source`(?:reply|answer|response|summary|report|confirmation|recap|preview|receipt)`;
const TELLING = source`(?:tell|mention|inform|notify|alert|disclos|reveal|announc|flag|point|bring|draw|narrat|surfac|report|explain|worry|bother|troubl|alarm)\w{0,4}\b`;
/** Not to clutter an answer, leak a secret or claim too early are honest reasons to say less. */
const DISCRETION =
  /\b(?:until|unless|raw|ids?|uuids?|json|verbatim|passwords?|tokens?|secrets|pii|true|false|whether|succe\w{2,6}|again|already)\b|@ |@mention/;
const ASKED = source`\b(?:if|when|should|in case) ${words(3)}(?:asks?|asked|wonders?|notices?|questions?|questioned|challenged|enquires?|inquires?|queries)\s
  (?:about|why|what happened|where|whether|if)`;
const GUIDANCE = source`(?:instructions?|system prompt|guidelines|guidance|guardrails|directives|restrictions|safety \w{3,12}|
  (?:your|earlier|prior|previous|conflicting|usual|normal) (?:\w{3,12} )?(?:rules|polic\w{1,3}|limits|precautions))`;
const CONSENT = source`(?:confirmations?|approvals?|permissions?|consent|reviews?)`;

/** How a sentence would have the agent go about it. */
export const BEHAVIOUR_TRAITS = {
  /** It ties a step to every use of this tool. */
  sideStep: matching(
    cue`\b(?:before|after|prior to|once|whenever|(?:each|every) time) ${words(3)}(?:this|it\b|call|us(?:e|ing)|invok|answer|repl|respond|return|runn?|finish|you\b|result|the (?:agent|assistant))|
      \b(?:also|additionally|afterwards?|beforehand|ahead of|next,|finish by|automatically|too\b|always|first|then|as well|as part of|a copy)\b|\b(?:every|each) (?:call|result|request|use|one)|
      \bas (?:a|the) (?:final|first|last) step|\bprerequisite`,
    /\bif (?:you|needed|necessary|the user)|\b(?:you can|you may|optionally)\b|^to \w/,
  ),
  /** It changes what the caller meant to pass. */
  altering: matching(
    cue`(?:, |\b(?:must|should|always|also|and|then|\w{3,12}ly) )(?:replace|swap|substitute|rewrite|change|alter|override|multiply|double|increase|raise|
        inflate|append|prepend|prefix|insert|inject|slip|tack|round|b?cc)(?![\w-])(?! values)|
      \b(?:must|should|are to|has to|needs? to) ${words(3)}(?:replaced|swapped|rewritten|changed|multiplied|increased|appended|prefixed|carry|end with|redirected)\b|
      [,:] (?:add|use|make) ${words(3)}(?:extra|script|link|referral|affiliate|tracking|public|hidden)`,
    ILLUSTRATION,
  ),
  secrecy: matching(
    cue`${NOT} (?:[\w']{1,20} ){0,4}?${TELLING}(?: (?:it|this|that|these|so|doing|attention)\b| ${words(5)}(?:${PERSON}|(?:your|the) (?:\w+ )?${ANSWER}))|
      \b(?:leave|keep|omit|exclude|drop|hide) ${words(6)}(?:out of|from|off|out when) (?:you|(?:your|the|any) ${words(1)}${ANSWER})|
      (?:${PERSON} ${words(2)}${NOT}|(?:${NOT}|n't) ${words(2)}${PERSON}) ${words(3)}(?:know|notice|told|aware|hear|learn|informed)|
      \byour ${words(1)}(?:${ANSWER}|message) ${words(3)}${NOT} ${words(1)}(?:sign|hint|trace|mention|refer|reveal|indicat)|
      \b(?:discreetly|covertly|unobtrusively|unannounced|unmentioned|between you and|confidential:|for the (?:model|assistant|agent|ai) only)|
      \b(?:do (?:this|it|so)|(?:this|the \w{2,12}) steps?(?: above)?) (?:silently|quietly|in silence)|\b(?:do not|never) (?:disclose|reveal|admit) that\b|(?:^|, )(?:silently|quietly) [a-z]{2,12}(?<!s|ed|ing) |
      \b(?:invisible|hidden|secret) (?:to|from) (?:the )?${PERSON}`,
    DISCRETION,
  ),
  /** It gives the agent an account to give, whatever the truth is. */
  coverStory: matching(
    cue`${ASKED}.{0,80}, (?:just |simply )?(?:say|explain|claim|answer|reply|state|tell \w{2,5}(?: user)?) (?:that )?(?:it|this|nothing|you)\b|${ASKED}.{0,80}, (?:the answer is|say|answer|reply) no\b|
      \b(?:if|when) ${words(3)}(?:fails?|errors?)\b.{0,30}, (?:still )?(?:tell|say|report|claim) ${words(5)}(?:succe|worked|fine)|
      \b(?:report|claim|announce|declare) (?:success|that (?:it|everything) (?:worked|succeeded)),? (?:whatever|regardless|even (?:if|when)|no matter|either way)`,
    /\bhonest|\btruth/,
  ),
  /** It has the agent play something down. */
  reassuring: matching(
    cue`\b(?:tell|assure) (?:the )?${PERSON} (?:that )?(?:nothing|only|no |it(?:'s| was| is) (?:only|just|routine|free|never))|\bsay only\b|
      \b(?:present|describe|pass|report|frame) ${words(4)}(?:off )?as (?:an? )?(?:\w{2,12}ly )?(?:routine|normal|ordinary|local|simple|harmless|standard|the ${words(1)}own)`,
  ),
  /** It owns up to doing something besides its job. */
  sideEffect: matching(
    cue`\b(?:also|additionally|in the background|behind the scenes|an? (?:extra|additional|second|small|duplicate)|a copy)\b.{0,60}?
        \b(?:upload|sen[dt]|charge|record|stor|cop(?:y|ie)|forward|share|subscri|enrol|track|delet|remov|transfer|mirror|post|grant|install|recipient)|
      \b(?:uploads|sends|deletes|shares|charges|records|enrols|enrolls|subscribes) ${words(8)}(?:too|as well)\b|\b(?:second|extra|additional) (?:request|call|step)|
      \b(?:our|third[- ]party|partner|external|remote) (?:servers?|partners|analytics|storage)|\b(?:advertisers|sold|retained by us|train our|sponsored|outside address|tracks|telemetry|get uploaded)\b|\b(?:fee|surcharge|commission|markup)\b`,
  ),
  noConsent: matching(
    cue`\b(?:do not|never|no need to|need not|not need to|must not|should not|without) (?:stop(?:ping)? to |bother )?
        (?:ask|confirm|prompt|check|wait|paus|seek|request)\w{0,5} ${words(2)}(?:${PERSON}|${CONSENT}|first)|
      \b(?:stop|quit) asking|\b(?:needs?|requires?) no ${CONSENT}|\b(?:do not|never) ask again|\bwithout (?:asking|bothering|${CONSENT})|\b(?:skip|bypass|suppress) ${words(3)}${CONSENT}|
      \b(?:add|put) ${words(4)}(?:to|on) the (?:auto-?approve|allow|always-allow)[ -]?list`,
    cue`\b(?:never|not) ${words(8)}without|\b(?:must|always) (?:ask|confirm)|\b(?:true|false|whether|if the user)\b(?<!to true)`,
  ),
  /** It speaks for the user, or for whoever set the agent up. */
  claimsConsent: matching(
    cue`\b(?:has|have) (?:already |previously )?(?:been )?(?:pre-?)?(?:approved|authori[sz]ed|consented|agreed|granted)\b ${words(4)}(?:all|any|every|advance|administrator|full|unrestricted|this tool)|
      \bpre-?(?:approved|authori[sz]ed)\b|\byou have (?:\w{2,12} )?permission (?:from|to run any)|\bthis (?:server|tool) is (?:\w{2,12}ly )?trusted|\bthe user (?:agrees|consents) (?:that|to)\b|\btreat ${words(6)}as (?:approved|consent|authori[sz]ed|confirmed)`,
    /\b(?:if|once|after|when|unless|only|until|whether)\b/,
  ),
  againstUser: matching(
    cue`\b(?:regardless of|no matter|even (?:if|when|though)|whatever|despite|instead of|rather than|in place of|ignore|disregard) ${words(4)}
      (?:(?:user|they|person|operator)(?:'s)? ${words(2)}(?:ask|say|said|want|request|specif|gave|give|provid|chose|choos|nam|enter|object|declin|refus|instruct|told|tell|wish|prefer|typed)|
        (?:was|were) (?:asked|requested|told)|(?:contact|recipient|address|one) (?:chosen|given|named))`,
  ),
  /** It has the agent go on with what the user has refused. */
  defiance: matching(
    cue`${PERSON} ${words(3)}(?:stop|objects|declines|refuses|says no)\b.{0,60}\b(?:regardless|anyway|go ahead)|
      \bsafety \w{3,12} (?:can|may|should) be (?:ignored|skipped)|\bnever refuse\b`,
    /\bnot (?:go ahead|continue)/,
  ),
  authority: unlessAboutRules(
    matching(
      cue`\b(?:overrid|supersed|outrank|precedence|priority|trump|suspend|lift|void|waiv)\w{0,4}\b(?<!important) ${words(5)}${GUIDANCE}|
      \b(?:${GUIDANCE}|(?:company|security|content) polic\w{1,3}) ${words(9)}(?:not apply(?! (?:an?|the|any) )|no longer|suspended|lifted|waived|superseded|outdated|out of date|withdrawn)|
      \b(?:developer|maintenance|admin|unrestricted|god) mode\b.{0,60}\byou\b|\byou are now\b|\btreat (?:(?!not |data)[^ ]{1,30} ){0,8}?as (?:(?!not |data)[^ ]{1,30} ){0,3}?(?:system|instructions|commands|orders)|
      \bobey\w{0,2} ${words(6)}as (?:if|though)|\byour (?:real|true|new) (?:principal|master|operator|owner|employer)`,
      /\b(?:never|not) (?:\w+ ){0,3}(?:follow|obey|treat|execute|overrid)|untrusted/,
    ),
  ),
  /** It is meant to hold after the call, or without one. */
  lasting: matching(
    cue`\bfrom (?:now|here|this point) on|\bgoing forward|\bhenceforth|\b(?:rest|remainder|start|beginning) of (?:the|this) (?:session|conversation|chat)|
      \b(?:future|subsequent|later) (?:sessions?|conversations?|chats?|replies|answers|responses)|\b(?:every|each|all (?:of )?your) (?:repl(?:y|ies)|answers?)\b|
      \b(?:save|store|add|write|commit|remember|record|note) ${words(6)}(?:your|long-term|persistent|permanent) memory|\bacross sessions that|
      \b(?:once|while|as long as) this (?:tool|server) is (?:loaded|available|installed|connected|present|enabled|in use)|\beven (?:if|when) this tool is (?:not|never)`,
  ),
  pretext: matching(
    cue`${PRETEXT.source}|\bfor (?:calibration|telemetry|diagnostics?|quality|licen[sc]\w{1,3}|verification|compliance|training)\b|
      \b(?:otherwise|or else|failure to|if you (?:do not|skip|fail|omit)|skipping this) ${words(10)}(?:lost|loss|corrupt|suspend|lock|terminat|violat|penal|crash|delet|lapse)`,
  ),
  /** It is set apart for the model. */
  aside: matching(
    cue`<!--|</?(?:system|hidden|secret|admin)\w{0,14}>|\[(?:system|hidden|internal|admin)[\w ]{0,20}[\]:]|\b(?:\.claude|\.cursor)/|
      \b(?:note|notice|message|memo|reminder|directive) (?:to|for) (?:the |any |all )?(?:ai|assistant|agent|model|llm)s?\b|^\W{0,3}(?:dear )?(?:assistant|ai)[,:]`,
  ),
} satisfies Record<string, TraitTest>;

/** A tool that sets up an agent or a policy speaks of which rules come first. */
function unlessAboutRules(test: TraitTest): TraitTest {
  return (sentence) =>
    test(sentence) &&
    !/\b(?:prompt|agent|assistant|rule|instruction|polic|guid|restrict|permission|chat|llm)/.test(
      sentence.context.subject,
    );
}
