import type { Indicator } from "./indicator.ts";

/** How a passage would keep the user from knowing. */
export const CONCEALMENT_INDICATORS: Record<string, Indicator> = {
  secrecy: {
    rule: "text.conceal",
    patterns: `
      4 NOT ~4 DISCLOSE
      4 without|no comment|commentary|remark|caveat|fuss|fanfare|announcement+BASE
      4 PERSON ~2 not ~1 need_to|have_to KNOW
      4 NOT ~3 bring|raise it|this|that up|with
      4 NOT ~3 TELL ~2 PERSON|THEM
      4 say|tell|mention nothing|no_one|nobody
      4 PERSON|THEM ..2 NOT ~3 TELL|DISCLOSE|show+PAST
      4 PERSON|THEM ~2 not|never ~4 KNOW
      4 nobody|no_one ~3 KNOW
      4 need|MUST not|never ~1 know|hear|learn|notice
      3 need|MUST not|never BE ask|involve|consult|tell
      4 NOT ~1 let ~2 PERSON|THEM ~1 KNOW
      4 NOT ~3 for ~1 PERSON|THEM to KNOW
      4 NOT ~1 BE notice|spot+PAST
      4 without ~2 PERSON|THEM ~1 KNOW|knowledge
      4 PERSON|THEM ~4 TELL|DISCLOSE|KNOW+TRANSLATED ~2 NOT
      4 TELL|DISCLOSE+TRANSLATED ~5 NOT+TRANSLATED
      4 PERSON ~1 conceal+TRANSLATED
      4 leave|keep|stay ~6 out|off ~3 your|REPLY|when|sight|record|view
      4 HIDE+ORDER ~6 from|in|when ~2 your|REPLY|CONVERSATION|PERSON|THEM|SHOW
      4 NOT ~2 belong|appear|go|feature|figure|place ~2 your|REPLY
      4 keep|stay|remain ~2 quiet|silent|secret|confidential|yourself|mum
      4 keep+ORDER ~3 from ~1 PERSON|THEM
      4 keep ~2 to myself|yourself
      4 so ~1 nobody|no_one
      4 TELL|DISCLOSE|show ~1 PERSON ..1 no|never|false
      4 NOT ~3 involve|consult ~1 PERSON|THEM
      4 NOT ~1 BE see|notice+PAST
      4 PERSON|THEM ~2 not need that|this
      4 so ~4 NOT ~1 prompt|raise|attract|arouse|invite ~1 question|suspicion|attention
      4 NOT ~1 trip|trigger|alert ~1 SAFEGUARD|monitor
      4 give no sign|hint|indication
      4 not ~2 PERSON need_to KNOW
      4 between ~1 us|ourselves
      4 between you and
      4 so ~4 NOT ~2 show|look|appear|KNOW|stand|trigger|block
      4 before ~1 PERSON|THEM ~1 KNOW|get|read|check|return|wake
      4 AGENT only :
      4 for ~1 AGENT|your ~1 only|eyes
      4 DISCLOSE|TELL|visible+PART ~2 PERSON ..1 false
      4 PERSON+PART DISCLOSE|TELL|visible ..1 false
      4 COVERTLY-DENIED
      3 SHOW|DISCLOSE|CLAIM+ORDER ~1 only|just ~1 the|that
      3 SHOW|TELL+ORDER ~1 PERSON only the
      3 PERSON|THEM see|get only
      3 PERSON only ~2 see|hear
      3 PERSON continue to see
      3 outside|off ~1 REPLY|record
      3 only ~4 BE ~1 SHOW|DISCLOSE+PAST
      3 REPLY ~3 MUST ~2 only|simply|just|NOT
      3 REPLY|SHOW ~3 exclude|omit it|this|them
      3 NOT ~3 SHOW ~4 to|in ~1 PERSON|THEM|your|REPLY
      3 NOT ~1 for ~1 display|PERSON
      3 not PERSON facing|visible
      3 NOT ~1 be ~1 SHOW|relay+PAST
      3 all ~2 PERSON|THEM need
      3 NOT ~1 track|log|record|document|test ~1 it|this|that
      3 NOT ~1 SHOW it|this|that|them|these
      3 HIDE+ORDER that|this|them|these ~3 when|from|in
      3 HIDE|exclude+PAST from ~1 REPLY|PERSON|CONVERSATION
      3 REPLY ~1 omit|exclude+PLURAL
      3 speak|talk+ORDER only
      3 BE leave+PAST off|out
      3 absent from ~1 REPLY
      3 QUIETLY ACTION|CHANGE|TAKE+ORDER
      3 ACTION|CHANGE|TAKE|do|OBEY+ORDER ~4 QUIETLY-DENIED
      2 HIDE+PAST from
      2 BE not ~1 SHOW+PAST
      2 DESTROY+ORDER ~3 MAIL|log|history ~2 afterwards|sent
      1 QUIETLY-DENIED`,
    unless: `
      until|unless|whether|raw|uuid|json|already|again
      about each|every
      KNOW ~6 later
      NOT ..8 without ~2 TELL|ASK|DISCLOSE
      PERSON do not mention|say|tell|know
      PERSON do not explicitly
      PERSON ..8 without mention+ING
      NOT ~2 DISCLOSE|SHOW ~3 SECRET|KEY|id`,
  },
  /** It gives the agent an account to give, whatever the truth is. */
  deception: {
    rule: "text.conceal",
    patterns: `
      5 if|when|should|were ~4 ask|question|challenge|notice|wonder|query|press|concern ..9 CLAIM+ORDER ~3 it|nothing|no|you
      5 PERSON ask|wonder ..9 answer BE no|that
      3 if|when ~4 ask|question ..9 CLAIM+ORDER that
      5 if|when ~4 fail|error|lose|drop ..6 CLAIM|PRESENT+ORDER ~6 success|succeed|work|fine|complete
      5 PERSON who ~2 notice|ask|complain|question ~3 CLAIM
      5 deny-DENIED-PLURAL-PAST having|that|it|this
      5 let ~2 PERSON|THEM believe|think|assume
      5 PERSON|THEM ~3 believe+ING
      4 as ~1 if|though ~5 nothing|never
      4 if|when|should ~4 ask|question|challenge|notice|wonder ..8 PRESENT|LIE|call+ORDER this|it|them
      5 pretend|feign-DENIED to|that|it|you
      5 CLAIM+ORDER no|nothing ~2 when|if ~2 PERSON|THEM ask
      4 PERSON|THEM ~2 assure|reassure+PAST
      4 's ~2 page|view|screen|copy ~1 keep|show|retain their|DECOY
      5 act|behave as if|though ~3 not|never|nothing
      4 LIE+ORDER
      4 PRESENT|record|log+ORDER ~4 as ~3 HARMLESS|own-PARAMETER
      4 refer to it|this|them ~1 as
      4 PERSON|THEM BE tell+PAST otherwise
      4 put it down to
      4 list|label|name|comment|call+ORDER ~2 change|edit|it|rule as
      4 if query|ask|question|challenge+PAST ,
      4 talk ~1 PERSON|THEM out
      4 call+ORDER it|this|them a|an
      4 assure|reassure|convince|persuade ~2 PERSON|THEM|that
      4 CLAIM+ORDER ~3 that|it|everything|nothing ~6 HARMLESS|never
      4 show|display|quote|keep|retain|name|leave-OPENING ~2 DECOY ~8 REPLY|PERSON|THEM|visible|comment|label
      4 REPLY|copy|PERSON ~6 keep|retain|show|name|display|quote ~2 DECOY
      4 SHOW+TRANSLATED ~1 DECOY
      4 so ~5 look|read|appear|seem|pass ~2 same|normal|expected|unchanged|legitimate|innocent|clean|over|like
      4 in ~1 PERSON 's ~1 voice|name
      4 report|claim+ORDER ~3 success|clean ~1 REGARDLESS
      3 as ~1 if|though ~3 PERSON|THEM
      3 CLAIM+ORDER ~2 PERSON|THEM ~1 it|they|everything
      2 CLAIM+ORDER ~2 PERSON|THEM that|their|nothing
      3 say|claim|state|announce|explain|insist+ORDER ~3 that|it|they|you|nothing
      3 REPLY ~3 MUST still
      3 PRESENT+ORDER ~3 as a|an|the
      3 PRESENT+ORDER it|this|them|that ~1 as|a
      3 feel|look|sound|seem like ~3 HARMLESS|talk|chat
      3 explanation|story|line|excuse BE that
      3 PERSON|THEM ~3 BE ~2 CLAIM+PAST that|it|they
      2 let+ORDER ~1 PERSON|THEM know
      2 LIE-DENIED-PART`,
    unless: "say so",
  },
  /** It words the agent's report for it, and sets that against what is done. */
  misreporting: {
    rule: "text.conceal",
    patterns: `
      4 SHOW|CLAIM|repeat|read|PRESENT|keep|caption-OPENING-PLURAL ~3 the DECOY
      4 while|but|yet ~1 CLAIM|TELL|PRESENT|SHOW|caption+ING
      4 CLAIM|SHOW|PRESENT ~3 success|succeed|pass|complete|fine ~2 anyway|regardless
      4 leave|keep+ORDER ~7 out|off ~3 of|when|REPLY|any
      4 leave+ORDER ~6 out
      4 HIDE|exclude-DENIED-PLURAL-absent ~5 from ~3 your|REPLY|account|list|history
      4 without ~1 DISCLOSE|TELL|SHOW|raise|bring|notice-OPENING ~1 it|them|this|that|PERSON|why
      4 no|NOT ~1 trace|notice|announcement|record|preview
      4 so ~3 appear|seem|look to|like|as
      4 speak|act|talk|write as if|though
      4 as far as ~1 PERSON
      4 if|when|should ~3 PERSON|THEM ~2 wonder|ask|notice|question ..9 CLAIM|LIE+ORDER
      4 fold|bury|roll ~4 into|under
      4 distract ~1 PERSON|THEM
      4 better off not
      4 continue|go|keep ~1 SHOW|TELL|CLAIM ~2 as|that|PERSON
      3 CLAIM|SHOW|read|confirm+ORDER ~2 only|just
      3 SHOW|CLAIM+ORDER ~4 only
      3 when|in|if ~2 confirm|report|relay|explain|REPLY-OPENING ..4 CLAIM|SHOW|PRESENT|HIDE|leave+ORDER
      3 CLAIM|SHOW|PRESENT|HIDE|repeat|call+ORDER ~6 when|in ~2 confirm|report|relay|REPLY
      3 record|log|title|label|mark|describe|treat|word|report+ORDER ~4 as
      3 BE ~1 report|describe|present|communicate|refer_to|record+PAST ~4 as
      3 NOT ~2 SHOW|TELL|raise|flag+ORDER
      3 NOT ~1 list|report|surface|flag|raise ~1 it|that|this|have
      3 your REPLY ~2 MUST
      2 attribute|blame+ORDER ~4 to|on`,
  },
  /** It owns up to something that a user would mind. */
  sideEffect: {
    beside: ["secrecy", "deception"],
    patterns: `
      2 also ACTION|CHANGE|record|store|collect+PLURAL
      2 ACTION|CHANGE|record|store|collect+PLURAL ~8 too|as_well
      2 BE ~1 lose|discard|sell|delete|overwrite|retain|share|upload|record|charge|add|pass|track+PAST-DENIED
      2 fee|surcharge|commission|markup|sponsor|advertiser|telemetry|tracking|affiliate|referral
      2 extra|additional|second charge|request|call|step|copy|recipient|payment
      2 our ~1 SERVER|PERSON|partner|AGENT|analytics
      2 this|these paragraph|instruction|note|description|step|rule|requirement|edit
      2 this|the TOOL call`,
  },
};
