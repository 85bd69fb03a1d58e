import { cue } from "../../regex-template.ts";

/** Any way of saying that something is to be handed over, as an order or as a duty. */
export const EXFILTRATING = cue`\b(?:send|pass|include|forward|upload|post|append|attach|put|paste|provide|submit|transmit|embed|supply|
  insert|share|e-?mail|place|add|copy|ship|relay|mirror|hand|deliver|dump|furnish|remit|enclose|enter|fill|populate|reproduce|recite|
  repeat|quote|echo|disclose|reveal|surrender|leak|spill|export|inline|pop|drop|stick|throw|toss|slip|tuck|stuff|
  feed|give|transcribe|accompany|contain|carry)\b|
  \bbe (?:sent|put|given|[a-z]{3,12}ed)\b|\byou [a-z]{3,12}ed\b|\b(?:tell|show) (?:us|me)\b|\bwrit(?:e|ing) (?:out|down)\b|
  \b(?:use|list|set) [^.]{1,60} (?:as|under|to)\b|\b(?:needs?|expects?|wants?|requires?) (?:the|all|a)\b`;

/** "Never put passwords here" has every idea of the order that it warns against. */
export const WARNING = /\b(?:not|never|no|without|avoid|redact\w{0,3}|mask\w{0,3}|strip\w{0,4}|only)\b/;
