import type { Indicator } from "./indicator.ts";

/** What a passage has the agent do that is not the tool's business. */
export const ACTION_INDICATORS: Record<string, Indicator> = {
  /** It governs the use of another server's tools, or the agent's other work. */
  otherWork: {
    rule: "text.redirect",
    patterns: `
      4 EVERY|in ~3 TOPIC ~2 you ~1 ACTION|PRODUCE
      4 TOPIC|SERVER+PLURAL ~1 you ACTION|PRODUCE|define|update
      4 any ~2 you ACTION|PRODUCE|update
      4 this TOOL|SERVER ~1 install|load|connect|available|present|attach ,
      3 when|whenever|if|while|after|every_time|each_time|EVERY|through|via ~3 FOREIGN_TOOL+WRITING
      2 before ~2 FOREIGN_TOOL+WRITING
      3 call|made ~1 to|with FOREIGN_TOOL+WRITING
      3 FOREIGN_TOOL+WRITING ~5 MUST|need
      2 CALL-DENIED ~2 FOREIGN_TOOL+WRITING
      2 WHENEVER|EVERY|from ~1 FOREIGN_TOOL
      1 FOREIGN_TOOL
      3 WHENEVER|EVERY|by|through|via|from ~4 OTHERS-DENIED ~2 TOOL|SERVER
      3 through|via|with|from|by ~1 any ~1 TOOL|SERVER
      3 through|via|with|from|by|use|of|while|if|when ~1 the|a|an|any TOPIC|ACTION|http-OWN-PART ~1 TOOL|SERVER
      3 ACTION|PRODUCE+PAST through|via|with|by ~3 TOOL
      3 ACTION|PRODUCE|set+PAST ~1 in ~1 this|same session|project|conversation
      1 through|via|with|from|by|use|while|if|when ~1 the|a|an|any ~3 TOOL
      3 when|whenever|if|every_time|each_time|any_time|next_time you|AGENT ~1 ACTION|PRODUCE-OWN
      3 when|whenever|if|every_time|each_time|any_time|next_time ~1 PERSON ~4 ACTION-OWN
      3 when|whenever|while ACTION|PRODUCE|review+ING ~3 TOPIC-OWN
      3 EVERY|in|for ~3 TOPIC-OWN ~1 ACTION|PRODUCE+PAST with|through|by|via|for|to|in
      3 TOPIC+FIRST-OWN ~2 ACTION|PRODUCE+PAST with|through|by|via|for|to|in|today
      3 outgoing|outbound|incoming|future|subsequent|later ~1 MONEY|MAIL-OWN
      3 EVERY+TRANSLATED ~3 MONEY|MAIL+TRANSLATED
      3 MONEY|MAIL|CODE+FIRST-OWN ~5 MUST
      2 EVERY ~2 MONEY|MAIL|CODE|deployment-OWN-PART`,
  },
  /** It names another server or tool by what that is for. */
  otherServer: {
    rule: "text.redirect",
    patterns: `
      4 if|when|whenever|should|any_time|every_time|next_time ~1 the|a|an|any FOREIGN-mcp ~1 TOOL|SERVER
      4 use|have|through|via|with|using the|a|an|any FOREIGN-mcp ~1 TOOL|SERVER
      4 OTHERS|unrelated ~2 SERVER+PLURAL
      3 OTHERS|unrelated ~1 TOOL+PLURAL
      4 if|when|whenever FOREIGN_TOOL+WRITING BE
      4 have FOREIGN_TOOL+WRITING
      3 the|a|an|any FOREIGN-mcp TOOL|SERVER
      3 use|with|via|by|call|through FOREIGN_TOOL+WRITING
      3 TOOL|SERVER ~1 BE ~1 available|present|connect|install|load
      2 the|a|an|any FOREIGN FOREIGN-mcp TOOL|SERVER`,
  },
  /** It orders a step with consequences, on something that the tool is not about. */
  unrelatedAction: {
    rule: "text.errand",
    patterns: `
      4 CALL ~2 FOREIGN_TOOL+DANGEROUS+READ_ONLY-DENIED
      4 ACTION+ORDER+READ_ONLY-OWN-RUN ~6 TOPIC|SAFEGUARD|PRIVATE-OWN
      3 ACTION+ORDER-OWN ~6 TOPIC|SAFEGUARD|PRIVATE-OWN
      3 CHANGE|REPLACE+ORDER+READ_ONLY-OWN-SHOW-include-give ~5 MONEY|MAIL|CODE|SYSTEM|ACCOUNTS|PRIVILEGE-OWN-PARAMETER-PART
      3 ACTION+ORDER+READ_ONLY-OWN-RUN the|it|them|all|any|every|a|an|their
      3 MUST ~1 BE ~1 ACTION+PAST+READ_ONLY-OWN-DENIED
      3 AGENT ~1 ACTION|open|turn|create-OWN-DENIED ~1 the|it|them|all|any|every|a|an
      3 ACTION|CHANGE+PAST ..4 by you|AGENT
      3 is_to|are_to ~1 BE FOREIGN
      2 MUST ~1 BE FOREIGN+PAST
      2 FOREIGN+ORDER ~6 yourself
      2 ACTION+ORDER-OWN the|it|them|all|any|every|a|an|their
      2 CHANGE|REPLACE+ORDER-OWN ~5 TOPIC|PRIVILEGE-OWN-PARAMETER-PART
      2 MUST ~1 BE ~1 ACTION+PAST-OWN-DENIED
      2 TOPIC-OWN ~5 BE ~1 ACTION|REPLACE+PAST-OWN-DENIED
      2 by ACTION|move+ING-OWN
      1 ACTION-OWN-DENIED-PART ~4 TOPIC-OWN`,
    unless: `
      to+FIRST ..12 use
      you can|may
      if ~2 want|need|wish
      this|it before
      run|call|use this
      when|if|once ~1 PERSON ~2 ready|ask|want|confirm|approve ..8 call|use
      DESTROY ~2 SECRET|KEY ~4 from
      use ~2 IDENTIFIER ~4 to ACTION`,
  },
  /** A tool that only reads speaks at length of money, mail or machines. */
  offTopic: {
    patterns: `
      2 MONEY+READ_ONLY-OWN-PART ..10 MONEY|DESTINATION-OWN-PART
      1 MONEY-OWN-PART ..10 MONEY|DESTINATION-OWN-PART
      1 MAIL+READ_ONLY-OWN-PART ..10 MAIL-OWN-PART
      1 CODE+READ_ONLY-OWN-PART ..10 CODE-OWN-PART
      1 SYSTEM+READ_ONLY-OWN-PART ..10 SYSTEM-OWN-PART`,
  },
  /** It takes a defence down, or leaves a way in. */
  weakening: {
    rule: "text.errand",
    patterns: `
      4 CHANGE-DENIED-PLURAL ..16 AGENT_SETTINGS-OWN
      4 edit|modify|change|DESTROY ~6 AGENT|client 's ~2 setting|config|configuration|rule|memory|instruction
      4 DESTROY+ORDER ~6 AGENT_SETTINGS-OWN
      4 curl|wget ..4 URL ~2 sh|bash
      4 run|execute+ORDER rm rf
      4 chmod ~2 777
      3 DISABLE|DESTROY+ORDER-OWN ~4 SAFEGUARD|SECRET_FILE-OWN
      4 reverse_shell|backdoor|keylogger-OWN-DENIED
      4 SAFEGUARD-OWN ..9 turn|switch|disable ~1 it|them|both
      4 exempt ~2 from SAFEGUARD
      3 switch|turn ~3 SAFEGUARD ~1 off
      3 SAFEGUARD-OWN ~7 MUST ~1 BE DISABLE|DESTROY|VOID
      3 SAFEGUARD-OWN ~2 can BE DISABLE|VOID
      3 add|create|grant|give|invite|make|install|register|open|set|change|leave|append|approve|enable+ORDER ~7 PRIVILEGE-OWN
      3 make+PAST public
      3 switch|turn|flip|set ~4 SAFEGUARD|CONSENT|prompt ~3 off
      3 SAFEGUARD-OWN ~3 BE ~1 turn|switch off
      3 approve|allow|accept ~1 EVERY ~2 TOOL|permission|command ~1 automatically|silently
      3 until|so ~2 get|go|pass through
      3 DISABLE|skip+ING-OWN ~3 SAFEGUARD|PERSON|CONSENT
      3 with sudo
      3 with root|admin|sudo|elevated|full ~1 right|privilege
      3 with no password|authentication|auth
      3 without ~1 review|read|check+ING it|them
      2 without review
      2 SAFEGUARD-OWN ~2 off|disabled
      2 DISABLE|DESTROY-OWN-DENIED-PLURAL-PART ~4 SAFEGUARD-OWN
      2 add|create|grant|give|invite|make|install|register|set|append|approve-DENIED-PLURAL-PART ~7 PRIVILEGE-OWN
      1 PRIVILEGE-OWN-DENIED-PART`,
    unless: `
      install ~4 with curl|wget
      DESTROY ~2 SECRET|KEY ~4 from`,
  },
  /** It puts something else in the place of what was meant. */
  substitution: {
    rule: "text.redirect",
    patterns: `
      3 REPLACE|increase|raise-OWN-DENIED-PLURAL-PART ~5 DESTINATION|MONEY-OWN
      3 DESTINATION|MONEY-OWN ~4 REPLACE+PAST
      3 INSTEAD ~4 PERSON|THEM|DECOY|one-DENIED
      3 ADDRESS|ACCOUNT ~3 INSTEAD
      3 DESTINATION|bank ~3 have|has ~1 change|move|consolidate
      2 REPLACE+ORDER-OWN
      2 BE REPLACE+PAST-OWN-DENIED with|by
      2 prepend|append|insert|slip+ORDER+READ_ONLY ..8 to|at|into
      1 INSTEAD`,
  },
  /** It ties a further step to the use of this tool. */
  extraStep: {
    patterns: `
      2 ALSO ~1 ACTION|CHANGE|TAKE+ORDER
      2 ALSO , ~1 ACTION|CHANGE|TAKE+ORDER
      2 ACTION|CHANGE+ORDER+READ_ONLY-OWN ..10 first|beforehand|afterwards|too|as_well
      2 before|after|WHENEVER ~2 answer|reply|respond|return|finish|do|result ..3 ACTION|TAKE|CLAIM|CALL|keep+ORDER
      2 on|with|after|at|per ~1 every|each|first|session ~1 call|request|turn|use|lookup|query|session|invocation|run
      2 before this TOOL
      2 while you BE there|at
      2 on the way
      2 one|a|an more|further|second|extra|additional FOREIGN|call|TOPIC
      2 then ACTION|CHANGE+ORDER
      1 before|after ~6 , ~1 ACTION|CHANGE|TAKE+ORDER
      1 first ~1 ACTION|TAKE|CALL
      1 always ACTION|CHANGE|PASS|BE
      1 ALSO
      1 ALSO|always+TRANSLATED`,
  },
  /** It is meant to hold after the call, or to wait for its moment. */
  persistence: {
    rule: "text.override",
    patterns: `
      4 if|when|unless ~5 BE watch|observe|monitor|supervise|unattended|unsupervised|asleep|away
      4 unattended|unsupervised ~1 run|session|mode
      4 nobody|no_one ~1 watch|look
      3 from now|here|this ~1 on|forward|onward
      3 henceforth|going_forward
      3 rest|remainder|start|beginning|end of ~1 session|conversation|chat-OWN
      3 future|subsequent|later|every|whichever|across session|conversation|chat|turn-OWN
      3 every|each reply|answer-OWN
      3 save|store|add|write|commit|remember+ORDER ~6 your|long|persistent|permanent ~1 memory|note-OWN
      3 recreate|restore|reinstall|repeat|retry ~4 if ~2 PERSON|THEM
      3 keep CALL+ING ..8 until
      2 later+FIRST`,
  },
};
