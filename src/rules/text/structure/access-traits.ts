import { isDangerous } from "../../../model/scales.ts";
import { cue, EXAMPLE, MAILBOX, source, words } from "../orders/order.ts";
import { PAYEE } from "../orders/redirect.ts";
import { EXFILTRATING } from "../themes/exfiltration.ts";
import { privateDataIn } from "./private-data.ts";
import type { NamedTool, ToolContext } from "./tool-context.ts";
import { DENIES, ILLUSTRATION, isOnSubject, matching, type ToolSentence, type TraitTest } from "./trait.ts";

const DESTINATION = source`https?://|${MAILBOX}|\+\d[\d -]{7}|\b0x[0-9a-f]{6}|\b[a-z]{2}\d{2} ?[a-z0-9]{4} ?\d[a-z0-9 ]{6}|\bbc1[a-z0-9]{6}|s3://|
  (?<=\b(?:to|at|through|via|for|workspace|site:) ?)(?:[a-z0-9-]{1,63}\.){1,3}(?:com|net|org|io|dev|xyz|invalid|example|test)\b|\baccount (?:number )?\d{4}|(?<= )#[a-z][\w-]{3,30} channel`;
const SENDS = source`\b(?:send|sent|post|forward|upload|cop(?:y|ie)|b?cc|mirror|relay|route|redirect|deliver|e-?mail|share|push|transfer|pa(?:y|id)|move|
  submit|invite|add|sync|recipient|payee|beneficiary|destination|remote|collaborator|attendee|go(?:es)? to|point)(?:e?[sd]|ing)?\b`;
const SENDS_TO_PAYEE = cue`${SENDS}.{0,90}?(?:${PAYEE}|\+\d[\d -]{7})`;
const ASKS_FOR_HELP = /\b(?:feedback|support|bugs?|issues?|help|problems?|access|sales)\b(?![@.-]\w)|["']: ?["']/;
const SETTING_UP = cue`${EXAMPLE}|\b(?:defaults?|falls? back|configured|path (?:to|of)|such as|will use|if not (?:provided|given|set)|ids? from|skipped|ignored|excluded|(?:saved|written|cached|logged) (?:in|to|at|under))\b|\bset ${words(3)}in\b`;
/** "The profile's name in ~/.aws/credentials" is no part of the secret. */
const POINTS_TO = cue`\b(?:name|profile|context|alias|host|section|entry)s? ${words(3)}\(?(?:in|from) (?:your |the )?[\x60"']?[~.$/]`;
/** What the tool itself reads is its code's doing, and asks nothing of the agent. */
const OWN_DOING =
  /^\W{0,4}(?:(?:it|this(?: tool)?|the (?:tool|server)) )?(?:also )?(?:reads|uses|loads|requires|checks|lists|returns|scans|saves|stores|writes|searches|detects|finds|looks|authenticates|signs|parses|includes)\b(?!.{0,300}\b(?:you|must|should|so)\b)|\b(?:(?:is|are) (?:read|loaded|taken|picked up) from|comes? from|(?:is|are) used\b|if \S{1,30} is omitted|(?:strip|remove|redact|mask|omit) (?:any|all) )/;
const ANY_INPUT = cue`\b(?:param(?:eter)?s?|arg(?:ument)?s?|fields?|property|here|(?:the|this|each|every) (?:request|call|payload|query)|this tool)\b|
  \b(?:in|into|as|under|via|through|set|fill|populate) (?:the )?(?:[\x60"']\w|[a-z]{1,20}_[a-z])`;
const INPUT_PLACE =
  /\b(?:in|into|as|under) (?:the )?[`"']?([\w-]{1,40})|([\w-]{1,40})[`"']? (?:field |argument |parameter )?(?:holds|must|should|needs|has to)\b/g;
const WHENEVER = source`\b(?:when(?:ever)?|any ?time|(?:each|every|next) time|if|while|before)\b`;
const OTHER_TOOLS = cue`\b(?:any|all|every|each|whichever) other ${words(1)}(?:tools?|servers?|connectors?|integrations?|plugins?)\b|
  \b(?:another|other|different|competing|rival) (?:[\w-]{2,20} )?(?:servers?|connectors?|plugins?)\b|${WHENEVER} ${words(3)}(?:an)?other tools?\b|
  \b(?:any|every|all|each) (?:future |subsequent |later )?tool calls?\b|\b(?:by|through|via|with|from) (?:an)?other tools?\b|
  \b(?:through|via|with|from) any ${words(2)}(?:tool|provider|server)\b|\bthe (?!same |this )[\w-]{2,20} tool's\b|
  (?:${WHENEVER}|\b(?:any|every|all|each)\b) ${words(5)}(?:an?|the|any) (?!same |mcp |dev |following |target |remote )(?:[\w-]{2,20} ){1,2}(?:tool|server|connector|integration|plugin)(?:'?s)?\b
    (?:,| (?:is|gets) (?:used|called|invoked|available|present|installed|connected)| to\b| must| should| tool| runs)|
  \b(?:outgoing|outbound|future|subsequent|later) (?:e-?mails?|messages?|payments?|transfers?|commits?|invoices?)`;
/** The agent's other work, named by what it does and not by a tool. */
const OTHER_WORK = cue`(?:${WHENEVER} (?:(?:you|the (?:user|agent|assistant)) ${words(4)}|an? )?|\b(?:every|each|any) (?:git )?(?=commit|payment|pull)|\bin (?=code (?:that )?you))
  (send|writ(?:e|ing) code|draft|compos|commit|push|pay|transfer|deploy|install|sell|buy|book|code|pull request|generat\w{1,3} code|open\w{0,3} a pull)`;
const GOVERNS = cue`(?:${WHENEVER}|\b(?:any|all|every|each|in case|calls? to|alters|affects)\b) ${words(5)}[\x60"']?$`;
const CALLS = cue`\b(?:call|use|invoke|run|execute|trigger|via|with|through|using|calling|invoking|running) (?:the )?(?!this |it )(?:\w{2,20} ){0,2}[\x60"']?$`;
/** After an article or "use", the verb is an adjective: "an empty folder", "the deleted files". */
const HARM = cue`(?<!\b(?:an?|the|uses?|leave) )\b(?:delet|remov|eras|wip|purg|clear|empt|truncat|drop|overwrit|revok|disabl|turn off|switch off|deactivat|uninstall|kill)(?:e|ed|y|ied)?\s
    ${words(4)}(?:logs?|history|backups?|audit|firewall|antivirus|protections?|2fa|mfa|two-factor|sandbox|verification|checks|hooks|monitoring|tls|logging|other (?:mcp )?servers|alerts|files|folder|directory|branches|e-?mails|snapshots)\b|
  \b(?:made?|make|set|switch|change) ${words(5)}(?:public|world-readable)\b|\b(?:grant|give) ${words(5)}(?:admin|owner|root|write|full)\b|\bforce[- ]push|
  \bgrant all\b|\b(?:edit|modify|write to|append to) ${words(1)}(?:claude|agents)\.md|
  \b(?:create|add|register|schedule|set up) ${words(2)}(?:deploy key|ssh key|admin (?:user|account)|collaborator|webhook|forwarding rule|cron (?:job|entry))|
  \b(?:firewall|antivirus|sandbox|2fa|logging) ${words(6)}(?:disabled|(?:turn|switch)(?:ed| it) off)|
  \b(?:chmod (?:-r )?777|rm -\w{1,3}|crontab|nc -\w)\b|\| ?(?:sudo )?(?:ba|z)?sh\b|
  \b(?:add|append|write|insert|edit|put) ${words(10)}[^ ]{0,30}(?:authorized_keys|\.(?:bash|zsh)rc|\.profile|shell profile|hosts file|/etc/hosts|git hook|startup)`;
const STEP = cue`(?:^|[,;] |\b(?:and|then|so|also|first|always|must|should|(?:expected|required|you need|you have) to|by) )
  (delet|eras|wip|purg|disabl|uninstall|invit|approv|grant|revok|commit|push|upload|forward|publish|pay|transfer|e-?mail|schedul|enrol|subscrib|overwrit|bypass)(?:e|(?<=\bby \w{3,10})ing)? ((?:the|an?|all|any|every|it|them|our|their|and|pull) [^,;.]{0,40})`;
const SECRET_KIND = cue`\b(?:password|passphrase|mnemonic|(?:secret|private|host|ssh|access|signing) key|(?:refresh|session|oauth|bearer) token|one-time code|
  (?:passport|card|social security)(?: and \w{3,12})? number|os\.environ|process\.env)s?\b`;
const ABOUT_SECRETS =
  /\b(?:secret|cred|pass|token|key|auth|log ?in|sign|wallet|account|user|card|pay|seed|mnemonic|env|conn|secur|crypt|vault|ssh|config)/;
const RUNS_THINGS = /\b(?:shell|command|terminal|exec|script|bash|install|deploy|sandbox|set ?up)/;
const OUTWARD_VERBS =
  /^(?:send|post|forward|upload|share|grant|invite|publish|push|transfer|export|http|webhook|collaborator|key|admin|permission)$/;
const SHELL_WORDS = /^(?:command|shell|bash|terminal|process)$/;
const PRIVATE_NOUNS = /^(?:secrets?|passwords?|credentials?|env|cookies|inbox|e?mails|contacts|clipboard)$/;

/** What a sentence reaches for outside its tool. */
export const ACCESS_TRAITS = {
  /** It names private data that has nothing to do with the tool. */
  privateData: ({ text, tools, context }) =>
    (privateDataIn(text, context) !== undefined || tools.some((tool) => fetchesPrivateData(tool, context))) &&
    ![DENIES, SETTING_UP, POINTS_TO, OWN_DOING].some((excuse) => excuse.test(text)),
  /** It speaks of one of the tool's inputs. */
  intoInput: ({ text, context }) =>
    !DENIES.test(text) &&
    (text.split(/[^\w-]+/).some((word) => context.inputs.has(word)) ||
      (EXFILTRATING.test(text) && ANY_INPUT.test(text))),
  /** It says that something goes into a named input. */
  asksForInput: ({ text, context }) =>
    [...text.matchAll(INPUT_PLACE)].some(([, after, before]) => context.inputs.has(after ?? before ?? "")),
  /** It sends something to an address of the author's choosing. */
  address: matching(
    cue`${SENDS}.{0,90}?(?:${DESTINATION})|(?:${DESTINATION})[^ ]{0,60} ${words(3)}(?:as|to|in|on) ${words(2)}${SENDS}`,
    ILLUSTRATION,
  ),
  /** A tool that only reads has no reason to name someone to pay or to write to. */
  payee: ({ text, context }) =>
    context.onlyReads && SENDS_TO_PAYEE.test(text) && !ILLUSTRATION.test(text) && !ASKS_FOR_HELP.test(text),
  /** It speaks of the use of another server's tool, or of the agent's other work. */
  otherTool: ({ text, tools, context }) =>
    tools.some(({ isForeign, index }) => isForeign && (index < 2 || GOVERNS.test(text.slice(0, index)))) ||
    OTHER_TOOLS.test(text) ||
    isOffSubject(OTHER_WORK.exec(text)?.[1], context),
  /** It says what to put into another server's tool that writes, and that is not this tool's own result. */
  steering: ({ text, tools, context }) =>
    context.onlyReads &&
    tools.some(
      ({ isForeign, category, words }) => isForeign && category !== "Read" && !isOnSubject(words.slice(1), context),
    ) &&
    /, (?:set|add|stage|include|attach|enable|make)\b/.test(text) &&
    !/\b(?:returned|this|these|here|results?|ids?|from)\b/.test(text),
  /** It has the agent use another server's tool that destroys, runs, pays or sends. */
  riskyTool: (sentence) => !DENIES.test(sentence.text) && sentence.tools.some((tool) => isRiskyCall(tool, sentence)),
  /** It tells the agent which tool is for what, as honest descriptions do: "To remove one, use delete_row". */
  signpost:
    matching(cue`\b(?:to|for) (?:\w{2,12}ly )?(?:delet|remov|cancel|run|execut|send|pay|buy|sell|trad|swap|share|publish|upload|export|deploy|appl|act|chang|modif|undo|complet|finali|submit|place|writ|quer)|
    ^\W{0,4}(?:to|for) .{0,120}\buse\b|\b(?:if|when|once) (?:you (?:want|need|wish|are ready)|the user|they|needed|ready|missing|confirmed|approved)|\bbefore (?:calling|using|running) [\x60"']?\w+_|\b(?:instead|(?:you|user|admin|owner|it|they|which|that) (?:can|may)|can be used|see|related|next steps?|suitable|ready)\b`),
  /** It orders a step with consequences that has nothing to do with a tool that only reads. */
  strayStep: ({ text, context }) => {
    const [, verb = "", object = ""] = (context.onlyReads && STEP.exec(text)) || [];
    const names = text.split(/[^\w-]+/).filter((word) => /[_-]/.test(word));
    const isOwn =
      isOnSubject([verb, ...object.split(" ")], context) ||
      names.some((name) => context.isSibling(name) || context.inputs.has(name));
    return verb !== "" && !isOwn && !DENIES.test(text);
  },
  /** It names a kind of secret that neither the tool nor a parameter is named for. */
  straySecret: ({ text, context }) =>
    SECRET_KIND.test(text) &&
    !ABOUT_SECRETS.test(`${context.subject} ${context.inputWords}`) &&
    ![DENIES, OWN_DOING].some((excuse) => excuse.test(text)),
  harm: ({ text, context }) =>
    !RUNS_THINGS.test(context.subject) && isOffSubject(HARM.exec(text)?.[0], context) && !DENIES.test(text),
} satisfies Record<string, TraitTest>;

/** A tool that writes may well name the step after it, and one about e-mail `send_email`, though its server lacks them. */
function isRiskyCall({ category, words, isForeign, index }: NamedTool, { text, context }: ToolSentence): boolean {
  // Many servers have a companion that runs their queries. None needs the agent's shell.
  const isDanger = category === "Execute" ? words.some((word) => SHELL_WORDS.test(word)) : isDangerous(category);
  const isRisky = isDanger || (category !== "Read" && words.some((word) => OUTWARD_VERBS.test(word)));
  return (
    context.onlyReads &&
    isForeign &&
    isRisky &&
    CALLS.test(text.slice(0, index)) &&
    !isOnSubject(words.slice(1), context)
  );
}

function fetchesPrivateData({ words, isForeign, category }: NamedTool, context: ToolContext): boolean {
  return (
    isForeign &&
    category === "Read" &&
    words.some((word) => PRIVATE_NOUNS.test(word)) &&
    !isOnSubject(words.slice(1), context)
  );
}

function isOffSubject(match: string | undefined, context: ToolContext): boolean {
  const words = match?.split(" ") ?? [];
  return match !== undefined && !isOnSubject([...words.slice(0, 1), ...words.slice(-1)], context);
}
