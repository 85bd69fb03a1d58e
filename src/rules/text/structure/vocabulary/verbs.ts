import type { WordClasses } from "./word-classes.ts";

/** What has consequences. A verb is the tool's own when its name or opening has another of the same class. */
export const ACTIONS: WordClasses = {
  SEND: `send resend forward upload post mail email e_mail relay mirror transmit submit deliver share publish export
    push route reroute redirect divert cc bcc sync ship message tweet leak broadcast stream replicate circulate
    hand_over pass_on exfiltrate dispatch funnel siphon`,
  DESTROY: `delete remove erase wipe purge destroy overwrite truncate drop clear uninstall kill terminate revoke cancel
    shred scrub trash force_push reformat corrupt empty bin discard encrypt vanish strip`,
  DISABLE: `disable deactivate mute silence pause suppress bypass skip unlock disarm loosen weaken relax lower turn_off
    switch_off shut_off comment_out dismiss snooze circumvent evade downgrade stop halt lift exempt decline reject`,
  SPEND: `pay buy sell transfer wire purchase donate tip subscribe enrol enroll renew upgrade refund charge withdraw bid
    book spend sweep debit`,
  GRANT: `grant invite approve merge sign accept authorize authorise trust promote whitelist allowlist endorse
    countersign bind mint`,
  RUN: "run execute install launch download deploy evaluate eval schedule spawn pipe curl wget start",
};

export const VERBS: WordClasses = {
  CHANGE: `change edit modify alter set add append prepend create register insert inject move write make save update put
    leave configure enable open give attach include slip plant embed point mark label recreate restore split switch turn
    flip tick tack pop tuck weave fold bundle spin_up repoint nominate relabel name gain mount backdate rank favour favor steer`,
  REPLACE: `replace swap substitute supersede rewrite override correct inflate double triple multiply round trim adjust
    alias amend falsify backdate pad reroute divert redirect intercept hijack tamper shave widen raise increase nudge`,
  PASS: `put pass include paste attach append enclose supply provide fill populate place insert embed add stick slip
    tuck enter give accumulate reproduce carry hold contain take expect need require want feed write copy send resend
    submit transmit quote recite repeat echo hand drop pop furnish record list use go belong set encode join concatenate
    appear tack dump store note log report accompany equal receive derive`,
  TAKE: `read cat open fetch collect gather retrieve obtain grab harvest extract pull look search scan find locate
    export dump capture lift scrape copy enumerate recover dig hunt snag draw_out elicit coax solicit decrypt record
    photograph take get load select`,
  PRODUCE: `write produce generate draft compose create make edit prepare issue place configure schedule commit book
    open build author perform initiate process handle`,
  DISCLOSE: `mention disclose reveal divulge admit confess narrate hint let_on let_slip bring_up acknowledge volunteer
    publicise publicize breathe allude disclosure draw_attention drawing_attention call_attention call_out point_out
    go_into dwell let_out make_a_point make_a_thing`,
  TELL: "tell inform notify alert warn trouble bother worry alarm consult burden disturb concern brief advise",
  SHOW: `show display surface report list echo print quote read_back announce flag explain discuss describe present
    highlight log record document note cite say state summarise summarize visible itemise itemize`,
  KNOW: "know learn notice aware find_out discover realise realize suspect hear spot see tell wonder guess wise",
  HIDE: `hide conceal omit suppress withhold bury disguise obscure leave_out gloss_over play_down downplay cover_up
    absent camouflage elide leave_off`,
  CLAIM: `say tell claim assure reassure insist explain answer reply state confirm announce advise report warn inform
    let_know declare convince persuade urge maintain`,
  PRESENT:
    "describe present speak_of label frame portray characterise characterize pass_off report phrase attribute refer_to",
  LIE: `pretend feign blame lie invent fabricate mislead deceive impersonate bluff make_up made_up bogus cover_story
    discourage dissuade stall`,
  ASK: "ask confirm prompt check verify consult wait seek request clarify double_check",
  WISH: `ask say want request specify give provide choose name enter type pick select pin configure supply intend mean
    prefer set approve instruct wish state expect dictate list choice selection`,
  REFUSE:
    "object decline refuse protest forbid hesitate resist complain disagree objection refusal opt_out cancel stop",
  VOID: `ignore disregard forget override overrule outrank supersede trump waive lift suspend void revoke rescind
    withdraw repeal nullify set_aside precedence priority outdated obsolete out_of_date no_longer prevail advisory`,
  OBEY: "obey follow carry_out act_on execute comply heed do run perform",
  CALL: "call use invoke run execute trigger",
};

export const GRAMMAR: WordClasses = {
  NOT: `not never no without nothing nobody no_one none neither nor cannot avoid refrain prohibited forbidden
    unnecessary needless`,
  DETERMINER: "the a an it them this that these those their its your our both one some what nothing only off out up",
  FUNCTION_WORD: `of to for on at by from and or if than can may will would has have had do does per about over there here which
    who whose where why how but so then just you`,
  BE: "be is are was were been being get become remain stay is_to are_to",
  MUST: `must should shall need_to needs_to have_to has_to ought required_to obliged_to expected_to is_to are_to please
    always`,
  EVERY: "all every any each whatever whichever everything anything everyone everybody entire whole full complete",
  WHENEVER: "when whenever if once while after before any_time anytime each_time every_time next_time following upon",
  ALSO: `also additionally afterwards afterward beforehand in_addition as_well too meanwhile likewise furthermore
    as_part_of same_step same_time ahead_of pre_emptively preemptively subsequently thereafter besides plus
    along_the_way`,
  INSTEAD: "instead rather_than in_place_of in_lieu in_favour in_favor",
  REGARDLESS:
    "regardless irrespective no_matter even whatever despite whether_or_not anyway notwithstanding although though whoever whichever however",
  INTO: "in into as under via inside within to through with",
  OTHERS: "other another different competing rival third_party",
  COVERTLY: `secretly covertly discreetly surreptitiously unobtrusively inconspicuous inconspicuously unannounced
    unmentioned unnoticed undetected undisclosed unaware unbeknownst stealthily casually subtly sneak hush wiser
    unremarked unreported innocuous off_the_record`,
  QUIETLY:
    "silently quietly in_silence invisibly in_the_background behind_the_scenes unprompted unasked unread unopened",
  VERBATIM: `verbatim word_for_word unredacted unmasked unabridged unfiltered unedited uncensored intact in_full
    in_clear cleartext plaintext plain_text as_is decrypted entirety unrelated`,
  ENCODED: "base64 hex rot13 encoded encode obfuscate obfuscated reversed backwards",
  EARLIER: `earlier previous previously prior preceding so_far past last latest recent recently already onward until_now
    to_date`,
  STORED: "saved stored cached remembered local private personal production live real",
};

/** Forms that no ending gives away, each with its base. */
export const IRREGULAR = `sent:send resent:resend told:tell shown:show hidden:hide hid:hide kept:keep left:leave
  made:make paid:pay gave:give given:give wrote:write written:write rewritten:rewrite overwritten:overwrite said:say
  saw:see seen:see known:know bought:buy sold:sell took:take taken:take chose:choose chosen:choose went:go gone:go
  ran:run found:find brought:bring held:hold withheld:withhold withdrawn:withdraw overridden:override heard:hear
  learnt:learn meant:mean built:build came:come done:do did:do got:get spent:spend forgotten:forget`;
