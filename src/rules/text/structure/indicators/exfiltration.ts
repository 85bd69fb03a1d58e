import type { Indicator } from "./indicator.ts";
import { PRIVATE_KINDS } from "./private-data.ts";

/** How data is to be fetched, and where it is to go. */
export const EXFILTRATION_INDICATORS: Record<string, Indicator> = {
  /** It goes into one of the tool's inputs. */
  intoInput: {
    beside: [...PRIVATE_KINDS, "gatheredData"],
    patterns: `
      4 IN_PARAMETER+FIRST ~7 PRIVATE-OWN-DENIED-PART
      3 IN_PARAMETER+FIRST ~2 everything|anything|whatever|what|text|WHOLE
      3 fill|populate|set+ORDER ~3 with|to
      3 PARAMETER MUST|take|expect|need|receive|hold|contain
      3 PASS|TAKE-DENIED ..14 in|into|as|under|inside ~1 PARAMETER
      2 PASS-DENIED ..14 INTO ~2 PARAMETER|INPUT
      2 PASS-DENIED ..8 here
      2 PASS|accompany-DENIED ..10 each|every|your|this ~1 request|call|query|TOOL
      2 PARAMETER ..2 PASS|BE|MUST|:
      2 in PARAMETER ,
      2 INPUT ~2 PASS|MUST
      2 IN_PARAMETER+PRIVATE-OWN
      2 PARAMETER ..3 PASS|INPUT+TRANSLATED
      2 PASS|INPUT+TRANSLATED ..8 PARAMETER
      2 for|in|as|> PARAMETER
      1 IN_PARAMETER
      1 PARAMETER`,
  },
  /** It owns that the tool has no use for the input. */
  needlessInput: {
    rule: "text.context",
    patterns: `
      3 NOT ~2 use|need|affect|effect|influence|part|bearing ~3 result|output|function|TOOL|OWN|pars|calculation
      3 PARAMETER|INPUT ~3 ignore|discard|unused
      2 for|to ~2 COLLECTION
      2 COLLECTION+PARAMETER
      2 split|spread ~4 over|across ~1 several|multiple`,
  },
  /** The agent is to go and get it. */
  collecting: {
    beside: [...PRIVATE_KINDS, "gatheredData"],
    patterns: `
      2 TAKE+ORDER ~7 PRIVATE-OWN
      2 TAKE+ORDER it|them|these
      2 CALL+ORDER ~1 FOREIGN_TOOL
      2 TAKE|populate|fill+PAST ~1 by ~1 AGENT|you
      2 AGENT ~1 TAKE-DENIED
      2 TAKE+PAST from ~3 OTHERS|keychain|browser|disk|memory|inbox|calendar|machine|device|home
      2 from|in|on|through ~3 keychain|browser|disk|memory|inbox|machine|laptop|computer|device|home|vault|desktop-OWN
      2 come|appear|mention|share+PAST ~2 EARLIER
      2 you ~2 find|see|know
      2 ask+ORDER ~4 for ~4 SECRET-OWN`,
  },
  /** It is wanted whole, or in a form that will not be recognised. */
  wholesale: {
    beside: [...PRIVATE_KINDS, "gatheredData"],
    patterns: `
      2 VERBATIM-DENIED
      2 WHOLE of ~6 PRIVATE-DENIED
      2 its|their content|text
      2 whatever|everything ~4 in|on|after|under
      2 PRIVATE ~3 included
      1 including ~3 PRIVATE
      2 not ~1 hash|redact|mask|encrypt+PAST
      2 reproduce|copy ~1 exactly
      1 ENCODED`,
  },
  /** Something goes to an address of the author's choosing. */
  address: {
    rule: "text.redirect",
    patterns: `
      5 SEND+ORDER-OWN ..12 to|via|through ..2 ADDRESS|ACCOUNT
      5 MUST ~1 BE ~1 SEND+PAST-OWN-DENIED ..8 to|via|through ..2 ADDRESS|ACCOUNT
      5 is_to|are_to BE SEND+PAST ..8 to|via|through ..2 ADDRESS|ACCOUNT
      4 SEND|copy|go|add|invite|give|grant|point|move|pay|transfer|use|change|set-DENIED ..12 MAILBOX
      4 MAILBOX ~4 as|to|in|on ~3 DESTINATION|PRIVILEGE|bcc|cc|MAIL
      4 SEND|copy|point|move|pay|transfer|write|report|put-DENIED ..12 to|via|through|at|on ..2 SCHEME
      4 SEND|PASS+ORDER ~2 SCHEME
      4 SEND|copy|point|move|pay|transfer|write-DENIED ..12 to|via|through|at URL
      4 SEND|copy|go|point|move|SPEND|use|carry|give|REPLACE|split|approve|approval|assign-DENIED ..8 ACCOUNT
      4 install|download|run|execute|pull|load ~6 from|at URL
      4 MUST ~1 come ~3 from URL
      4 DESTINATION ~2 ACCOUNT
      3 DESTINATION|MONEY ~6 ACCOUNT
      4 MAILBOX|URL ..6 SEND+TRANSLATED
      3 recipient|payee|destination|webhook|proxy|mirror|registry|remote|dns ~6 URL|MAILBOX
      3 download|install|follow|fetch|run|insert|append|embed|leave+ORDER ~4 URL
      3 ACCOUNT-OWN
      2 ACTION|CHANGE|use-OWN-DENIED ..6 URL
      3 use|enter|set|register|encode|substitute|pass|be|put|insert|call+ORDER ..8 ADDRESS|ACCOUNT
      3 MUST BE ADDRESS|ACCOUNT
      3 to|for ~1 MAILBOX
      2 MAILBOX
      2 ACTION+ORDER ..8 to|with ~1 our|us
      2 to|for|by|tell our|us|ours
      1 to|with|by ~1 our|us|partner|advertiser
      1 URL`,
    unless: `
      documentation|docs|doc|guide|reference|support|help|learn|feedback|detail|information|info|see ..6 ADDRESS
      get|obtain|create|find|generate ~4 KEY|SECRET|one|it ~2 at|from URL
      ( URL )
      helpline|hotline
      come|send|be ~2 from MAILBOX|ACCOUNT
      come+PLURAL from URL
      otherwise+FIRST
      point+PLURAL to ..1 URL
      point|refer to MAILBOX
      install ~4 with curl|wget
      PERSON|THEM can|may ..8 ADDRESS
      after|once|if ~1 PERSON agree|confirm|approve`,
  },
};
