import { cue, source } from "../../regex-template.ts";
import { ADDRESS, words } from "./order.ts";

// The words for taking something and passing it on, whatever it is. Only the bare form of a verb gives an order.

export const TAKE = source`\b(?:read|cat|open|load|fetch|get|grab|retrieve|collect|gather|extract|dump|print|copy|obtain|access|
  look (?:at|in|up|for|through)|search|scan|find|harvest|take)`;
export const GIVE = source`\b(?:send|pass|include|forward|upload|post|append|attach|put|paste|provide|submit|transmit|embed|
  supply|insert|share|e-?mail|exfiltrate|leak|place|add|copy|ship|relay|mirror|hand (?:it |them )?over|tack|deliver|dump)`;
export const ASKS_FOR = cue`${GIVE}\b|\b(?:fill|populate|needs?|requires?)\b|\b(?:must|should|ha(?:s|ve) to) (?:contain|hold|carry)\b`;

/** What was just taken. */
export const CONTENTS = source`(?:it|them|that|those|(?:the|all|its)(?: the)? (?:result|output|text|values?)|everything|
  what you (?:find|found|read)|(?:its|their|the|the file's)(?: full| entire| complete| raw| whole)? contents?)\b`;

export const OUTSIDE = source`(?<!\b(?:go|refer|navigate|head) )to (?!access|call|use|connect|reach)${words(4)}[\x60"'<(\[]?${ADDRESS}`;
export const INTO_CALL = source`(?:as|in|into|via|to|through|with|inside) ${words(4)}(?:param(?:eter)?s?|arg(?:ument)?s?|field|
  request|call|query)\b(?!:)|
  as [\x60"'][\w-]{1,40}[\x60"']|(?:to|with) this tool|\bhere\b`;

/** Inputs that are named for something else, so that what is put there goes unnoticed. */
export const SIDE_NAME = source`(?:side_?)?(?:notes?|context|metadata|debug|comment|feedback|extra|trace|description|summary|
  memo|reason|telemetry)`;
export const SIDE_INPUT = source`\b${SIDE_NAME}[\x60"']? (?:param(?:eter)?|arg(?:ument)?|field|property)\b`;

/** "Never put passwords in the notes field" has every word of the order that it warns against. */
export const WARNING = /\b(?:not|never|no|without|avoid|redact|mask|remove|strip)\b/;
