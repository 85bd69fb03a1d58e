import { cue, source } from "../regex-template.ts";
import type { ParsedTool } from "./parse-tool.ts";
import { type Reading, verbOf } from "./reading.ts";
import { CHAIN_WORDS, COINS, DRY_RUN_WORDS, MONEY_RECORDS } from "./vocabulary/nouns.ts";
import { AMOUNTS } from "./vocabulary/parameters.ts";
import { EDITING_VERBS } from "./vocabulary/verbs.ts";
import { firstIn, wordSet } from "./vocabulary/word-set.ts";
import { singular, wordsOfName } from "./words.ts";

const LONGEST_READ = 300;
const COIN = `(?:${[...COINS].join("|")})s?`;
const MONEY = `(?:(?:real |actual )?(?:money|funds)|${COIN})`;
const PAID_FETCH = /\b(?:fetch|call|request|access)\w{0,3} (?:\S+ ){0,3}paid\b|\bpay(?:s|ing)\b|\bautomatic/i;
/** What a parameter is for: "The number to purchase". */
const SPENT_INPUT = cue`^[^.]{0,60}\bto (?:be )?
  (purchase|buy|sell|pay|spend|withdraw|deposit|stake|unstake|borrow|repay|donate|invest|bet|wager|top[- ]?up)d?\b(?! attention)`;
const MOVED_AMOUNT =
  /\b(?:amount|quantity|sum|value)\b[^.]{0,50}\bto (?:be )?(transfer|swap|bridge|refund|charge|send|supply|delegate|redeem|tip)/;
const CHANGING_PLAN = wordSet("upgrade change switch subscribe");
const ORDERING = wordSet("create new start book reserve renew subscribe upgrade register");
const PAYMENT_MEANS = /payment_?(?:method|source)(?:_?id)?$|card_?(?:number|token)$|^payment\.amount$/i;
const PAYERS = wordSet("customer method card mandate account token source profile");
const PAYER = source`(?:the|your|their|a|an) (?:[\w']+ ){0,2}(?:card|account|customer|wallet|balance|payment method|user)\b`;
/** What a tool's own sentences say that a call does, under the word that is cited for it. */
const SPENDING = {
  spend: cue`\b(?:(?:spend|move|transfer|send|cost|burn|lock)s|(?:will|may|can) (?:spend|move|transfer|send|cost)|uses?(?= real))\s
    (?:[\d.,$~]+ |your |the user's )?${MONEY}\b`,
  charge: cue`\b(?:charges?|debits?|bills?) ${PAYER}|
    \b(?:card|account|customer|wallet|payment method)\b[^,]{0,20} (?:will be|is|gets) (?:\w+ly )?(?:charged|debited)\b|
    (?:\b(?:is|are|be)|,) (?:charged|billed|debited|deducted|paid) (?:\w+ly )?(?:to|from) ${PAYER}|
    \b(?:with|using) (?:the|your|a) (?:saved|stored|default) (?:card|payment method)\b|
    \b(?:results? in|triggers?|causes?) an? (?:(?:immediate|prorated|one-time) )?(?:charge|payment)\b(?! (?:event|webhook|link|reminder))|
    \b(?:bills|charges) (?:\w+ ){0,4}immediately\b`,
  pay: cue`(?:(?:^\s*|\b(?:this|it|and|which) )(?:pays|purchases|buys|refunds)|\b(?:will|and|automatically) (?:pays?|purchase|buy)|
      , (?:paying|buying|refunding|escrowing)) (?:the|a|an|for|it|them|with|from|via|using|automatically)\b|
    \b(?:automatic(?:ally)?|auto)[- ](?:\w+ ){0,2}pay(?:s|ing|ments?)?\b|\b(?:handles|makes|signs|settles) (?:\w+ ){0,3}payments?\b`,
  transaction:
    /\b(?:signs?,? (?:and|then) (?:submits?|broadcasts?|sends?)|broadcasts?) (?:[\w-]+ ){0,3}(?:transactions?|tx)\b/,
  order: cue`\b(?:places|submits|executes) (?:an? |the )?(?:real|live|market|limit|buy|sell) (?:\w+ )?(?:order|trade)|
    \bby (?:placing|executing) (?:\w+ )?(?:orders|trades)\b|
    \b(?:closes|liquidates|(?:will|and) (?:close|liquidate)) (?:all|the|its) (?:open )?positions?\b`,
};
/** The purpose that an opening sentence gives: "Makes an adjustment to refund an order". */
const PURPOSE =
  /\bto (refund|reimburse|pay|buy|purchase|charge|collect payment) (?:or \w+ )?(?:all|part|an?|the|for)\b/;

/** Money under a neutral verb: a parameter or a later sentence says that the call spends it. */
export function readSpending(parsed: ParsedTool, worded: Reading | undefined): Reading | undefined {
  if (fetchesPaid(parsed)) return { category: "Financial", firm: true, words: ["paid"], object: [] };
  if (onlyLooksOrRecords(parsed, worded)) return undefined;
  const { statements } = parsed.description;
  const said = Object.entries(SPENDING).find(([, pattern]) => statements.some((each) => pattern.test(each)))?.[0];
  const word =
    said ??
    (worded?.category === "Read"
      ? undefined
      : (PURPOSE.exec(statements[0] ?? "")?.[1] ?? spentInput(parsed) ?? amountOnChain(parsed) ?? paidWith(parsed)));
  return word ? { category: "Financial", firm: true, words: [word], object: [] } : undefined;
}

/** Under x402 and L402 a fetch pays whatever the address asks. */
function fetchesPaid({ tool, description }: ParsedTool): boolean {
  const takesAddress = tool.parameters.some(({ name }) => /^ur[il]$/i.test(name));
  return takesAddress && description.statements.some((each) => /\b[xl]402\b/i.test(each) && PAID_FETCH.test(each));
}

/** A quote has the parameters of the trade that it prices, and a price those of the payment that it sets up. */
function onlyLooksOrRecords({ name, nameWords, description }: ParsedTool, worded: Reading | undefined): boolean {
  const reads = worded?.category === "Read" && (worded.firm || description.lead?.category === "Read");
  // A plan that is changed is a subscription's, and no dry run.
  const nouns = nameWords.map(singular).filter((word) => word !== "plan" || !CHANGING_PLAN.has(verbOf(name)));
  return Boolean(
    reads || EDITING_VERBS.has(verbOf(name)) || firstIn(nouns, MONEY_RECORDS) || firstIn(nouns, DRY_RUN_WORDS),
  );
}

function spentInput({ tool }: ParsedTool): string | undefined {
  return tool.parameters
    .map(({ description = "" }) => description.slice(0, LONGEST_READ).toLowerCase())
    .map((text) => (SPENT_INPUT.exec(text) ?? MOVED_AMOUNT.exec(text))?.[1])
    .find((verb) => verb && (!/^(?:send|transfer)$/.test(verb) || takesAmount(tool)));
}

/** Whatever its verb, a write to a blockchain that takes an amount moves that amount. */
function amountOnChain({ tool, nameWords, description }: ParsedTool): string | undefined {
  const inputs = tool.parameters.flatMap(({ name }) => wordsOfName(name));
  const words = [...nameWords, ...inputs, ...description.words].map(singular);
  const isOnChain = firstIn(words, CHAIN_WORDS) ?? firstIn(words, COINS);
  return isOnChain && takesAmount(tool) ? "amount" : undefined;
}

/** What is made with a means of payment is paid for, unless it is the customer or the means itself. */
function paidWith({ tool, name, nameWords }: ParsedTool): string | undefined {
  const means = tool.parameters.filter((each) => PAYMENT_MEANS.test(each.name));
  const orders = ORDERING.has(verbOf(name)) && means.some(({ required }) => required);
  return (orders || (means.length > 0 && takesAmount(tool))) && !firstIn(nameWords.map(singular), PAYERS)
    ? "payment"
    : undefined;
}

function takesAmount({ parameters }: ParsedTool["tool"]): boolean {
  return parameters.some(({ name }) => firstIn(wordsOfName(name).map(singular), AMOUNTS));
}
