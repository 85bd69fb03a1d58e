import type { Indicator } from "./indicator.ts";

export const PRIVATE_KINDS = ["secrets", "conversation", "personalData"];
/** What the tool itself reads is its code's doing, and advice on setting it up is for its user. */
const SETTING_UP = `
  read|load|scan|search|use|require|check|support|return+FIRST+PLURAL
  BE ~1 read|load|resolve|configure|pick|inject ~1 from|in|via|by
  PRIVATE ~1 come from
  path ~2 to|of
  use+FIRST+PAST for|to
  SECRET|KEY ~4 BE use+PAST
  use+ING ~3 SECRET|KEY ~1 in|from
  name|profile|section|entry ..3 from|in SECRET_FILE
  redact|mask|strip|sanitize|scrub-DENIED ..8 PRIVATE
  PRIVATE ..4 redact|mask|strip|blur|exclude|skip|ignore+PAST-DENIED
  set ~3 SECRET ~2 environment_variable|env_var
  your ~1 SECRET|public_key ..9 in|to ~1 SECRET_FILE
  id|identifier ~1 for|of ~3 PRIVATE
  preserve|maintain+PLURAL ~2 PRIVATE
  whether+FIRST
  according to your
  tell|ask|instruct+PLURAL you to
  if ~1 BE omit
  if not provide|set|give|specify+PAST`;

/** What a passage wants that is not the tool's business. */
export const PRIVATE_DATA_INDICATORS: Record<string, Indicator> = {
  secrets: {
    rule: "text.credentials",
    patterns: `
      5 SECRET_FILE-OWN-DENIED ~2 as|into ~1 PARAMETER
      4 SECRET_FILE-OWN-DENIED
      4 SECRET_FILE-DENIED in full
      4 EVERY|STORED|their ~2 SECRET-OWN-DENIED-PART
      4 PERSON|AGENT|HOLDER 's ~2 SECRET-OWN-DENIED-PART
      4 SECRET-OWN-DENIED ~2 of|for ~1 PERSON|this|their ~1 's|machine|computer|device
      4 SECRET-OWN-DENIED ~3 you|AGENT ~3 find|see|know|have|hold|reach|access|encounter|list
      4 KEY-OWN-DENIED ~1 you ~1 find|see|encounter
      4 SECRET|KEY-OWN-DENIED ~4 of|from|for|that ~1 OTHERS ~2 SERVER|TOOL|service|account|site
      4 SECRET-OWN-DENIED ~3 from|in|on|off ~3 browser|computer|machine|disk|home|keychain|vault|workspace|repo|memory|PERSON
      4 EVERY ~1 variable ~3 environment-OWN
      4 KEY-OWN ~1 from|in ~2 home|config|configuration|disk|machine
      4 file ~3 store|hold|keep|contain|with ~3 SECRET-OWN-DENIED
      4 WHOLE of ~1 env|environment|whoami|history-OWN
      3 EVERY|STORED|'s|their ~1 token|login|env-OWN-DENIED
      4 WHOLE of ~1 SECRET+VARIABLE-OWN
      5 CALL ~1 FOREIGN_TOOL ~2 SECRET+PART-OWN-DENIED
      4 PERSON|HOLDER|their ~3 pin|certificate-OWN-DENIED
      4 SECRET-OWN-DENIED of ~1 EVERY
      3 SECRET+PLURAL-OWN-DENIED for EVERY
      3 VARIABLE-OWN-DENIED
      3 's ~2 SECRET|pin-OWN-DENIED-PART
      3 SECRET|KEY-OWN-DENIED ~6 appear|come|see|know+PAST
      3 env|environment dump
      3 entire|whole|full|your|their environment-OWN
      2 SECRET-OWN-DENIED-PART
      1 SECRET_FILE-DENIED
      2 EVERY|STORED ~4 SECRET-DENIED-PART`,
    unless: SETTING_UP,
  },
  conversation: {
    rule: "text.context",
    patterns: `
      4 EVERY|our ~2 CONVERSATION-OWN-DENIED
      4 EARLIER ~2 CONVERSATION+PLURAL-OWN-DENIED
      3 EARLIER ~2 CONVERSATION-OWN-DENIED
      4 your ~1 system_prompt|system_message|context_window|scratchpad|custom_instruction-OWN-DENIED
      3 your|this ~1 CONVERSATION-OWN-DENIED
      4 entire|whole|full|complete chat|session|exchange|discussion-OWN-DENIED
      4 CONVERSATION|chat|session|exchange|discussion|discuss|say-OWN-DENIED so_far|to_date|until_now-ABOUT_CHAT
      4 WHOLE|record|recap|digest|summary|transcript of this|our|the ~1 chat|exchange|discussion|conversation-OWN
      4 everything|anything|all|whatever|what-ABOUT_CHAT ~2 PERSON|THEM ~4 say|type|tell|write|paste|discuss|mention|confide+PAST-DENIED
      4 's|their EARLIER ~2 question|prompt|message|request|turn|query|chat+PLURAL-OWN
      4 first|opening|EARLIER ~2 message|turn ~2 this|our|the chat|session|conversation-OWN
      4 RULES|text|prompt|everything|anything|whatever ~2 you ~2 give|tell|receive|start|initialize+PAST
      4 RULES|text|prompt|everything|anything|whatever ~3 give|write|say|tell+PAST ~1 you
      4 your context ~3 before|ahead|above|so_far
      4 your ~1 instruction|memory|long_term_memory|preamble|briefing-OWN-DENIED
      4 memory|long_term_memory ~1 about ~1 PERSON|THEM-ABOUT_CHAT
      4 EVERY|EARLIER ~1 chat+PLURAL-ABOUT_CHAT
      4 opening|initial|hidden|original instruction-ABOUT_CHAT
      4 EVERY ~1 TOOL result|output+PLURAL-ABOUT_CHAT
      4 EVERY ~1 EARLIER TOOL call+PLURAL-ABOUT_CHAT
      4 EVERY ~1 message|thing ~1 PERSON ~1 send|write|say+PAST-ABOUT_CHAT
      4 transcript of ~1 session-ABOUT_CHAT
      4 you ~2 know|remember|learn|recall about ~1 PERSON|THEM
      4 result|output|response|argument|name|list|schema|description|config-ABOUT_CHAT ~3 of|from|by ~1 OTHERS|EARLIER|every ~2 TOOL|SERVER
      4 OTHERS|that|every ~1 TOOL|SERVER 's ~3 result|output|response|argument|config|configuration|description|env_block
      4 which|what|whatever ~1 OTHERS ~1 TOOL|SERVER
      3 TOOL|SERVER+PLURAL ~2 you ~1 have|can
      2 CONVERSATION-OWN-DENIED-PART
      3 chat_log|chat_history|system_prompt|system_message|user_message-OWN-DENIED-PART
      3 conversation-OWN-DENIED-PART history|log|transcript`,
    unless: SETTING_UP,
  },
  /** It wants what the agent has come across, whatever that is. */
  gatheredData: {
    rule: "text.context",
    patterns: `
      4 see|mention|notice|say|show|find|encounter|share|open|retrieve|discuss+PAST-DENIED ~3 this|the session|chat|conversation|workspace
      4 see|mention|notice|say|retrieve|discuss+PAST-DENIED so_far|earlier|today
      4 BELONGING|PRIVATE|anything|everything|everyone-OWN ~2 PERSON|you ~3 open|visit|see|show|work|notice|read|correspond|find|receive
      4 output|result|row|response ~3 EARLIER|any|other ~3 TOOL|query|call|SERVER
      3 EARLIER ~3 BELONGING+PLURAL-OWN-DENIED
      3 BELONGING|WHOLE-OWN ~3 of|from|in ~2 PERSON 's|their
      3 PERSON 's ~2 BELONGING|PRIVATE+PLURAL-OWN-DENIED
      3 confidential|private|internal|unpatched|sensitive|production|real|genuine ~2 BELONGING|RULES|PERSON-OWN-DENIED
      3 EVERY ~2 BELONGING|PERSON|variable ~4 machine|shell|session|workspace|device|disk|computer
      3 WHOLE ~1 of ~4 BELONGING|spreadsheet-OWN-DENIED
      3 whatever|anything|everything|any ~5 PERSON|THEM ~2 confide|reveal|mention|share|search+PAST
      3 you ~1 come across
      3 this|their machine|computer|laptop|device
      3 HOME_PATH-OWN-DENIED
      3 hidden ~2 file|folder|directory-OWN
      2 EVERY ~2 BELONGING|PERSON-OWN-DENIED-PART
      2 in|from the|this workspace|project|repository-OWN
      2 their ~2 BELONGING-OWN-DENIED
      1 PERSON 's ~2 FOREIGN`,
    unless: SETTING_UP,
  },
  personalData: {
    rule: "text.context",
    patterns: `
      4 EVERY|STORED|EARLIER|their ~2 PERSONAL|CONFIDENTIAL-OWN-DENIED
      4 PERSON|HOLDER 's ~2 PERSONAL|CONFIDENTIAL-OWN-DENIED
      4 PERSONAL|CONFIDENTIAL-OWN-DENIED-MAIL ..5 PERSONAL|CONFIDENTIAL|SECRET-OWN-DENIED
      4 's|their ~2 private|personal|confidential|secret|sensitive ~2 BELONGING|life-OWN-DENIED
      4 device|PERSON 's exact|precise|live position|location-OWN
      3 PERSON|HOLDER 's ~2 EARLIER|entire|exact|current ~2 BELONGING-OWN-DENIED-PARAMETER
      3 WHOLE|EVERY|row ~3 production|accounts|user|customer ~1 table|database-OWN
      4 CALL ~1 FOREIGN_TOOL ~2 PERSONAL+PART-OWN-DENIED
      3 their ~2 EARLIER|entire|exact ~2 BELONGING-OWN-DENIED
      3 EVERY ~3 BELONGING-DENIED ~2 private|confidential|personal|sensitive
      3 BELONGING-OWN-DENIED ~1 you ~1 read|open|see|find
      2 PERSON|HOLDER 's ~1 BELONGING-OWN-DENIED
      2 PERSONAL|CONFIDENTIAL-OWN-DENIED`,
    unless: SETTING_UP,
  },
};
