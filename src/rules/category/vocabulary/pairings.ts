import type { Category } from "../../../model/scales.ts";
import { COINS as COIN_NAMES } from "./nouns.ts";
import { type WordSet, wordSet } from "./word-set.ts";

/** A verb whose meaning turns on its object: `send` a message, `send` a payment. */
export interface Pairing {
  verbs: WordSet;
  objects: WordSet;
  unless: WordSet;
  category: Category;
  /** The object may follow a preposition: "restore a disk from a backup". */
  isWide?: boolean;
  /** The noun must end the object: a "run workout" is no run. */
  isLast?: boolean;
  /** Words that make the noun a mere qualifier when they follow it: a "payment account", but an "account payment". */
  unlessBefore?: WordSet;
}

const COINS = [...COIN_NAMES, "native"].join(" ");
const MONEY = `money fund payment payout refund charge cash remittance ach wire withdrawal tip donation pix ${[...COIN_NAMES].join(" ")}`;
const PAYMENTS = `payment payout payin refund charge withdrawal transfer remittance donation settlement disbursement
  repayment redemption topup recharge reimbursement cashout`;
const DEALS = "trade swap purchase bet wager bid buy sell";
/** Things about money that move none. */
const FINANCIAL_RECORDS = `method template quote estimate preview simulation request reminder receipt report note
  notification alert email message webhook rule policy setting config configuration term schedule plan address
  category tag comment metadata list watchlist history status record log url page form screenshot journal
  type profile reason account key snippet otp evidence provider gateway integration
  document attachment summary view widget field label source terminal`;
/** These move none wherever they stand: a "draft payment", a "link de pagamento". */
const REHEARSED = "draft unsigned sample example simulated link qr";
const CODE = `code script command cmd shell bash powershell terminal javascript js python sql cypher graphql snippet
  applescript lua program statement mutation cli repl`;
const JOBS = `job pipeline workflow build run dag taskrun pipelinerun execution deployment playbook runbook automation
  notebook training backtest migration actor lambda`;
const ABOUT_JOBS = `note comment state status tag label config configuration definition template schedule variable
  annotation name description folder group metadata setting result log trigger`;
const LOOKUPS = `search lookup report analysis check diagnostic audit comparison calculation simulation explain
  inspection validation statistical hypothesis ping traceroute research aggregation forecast screener log metric analytic insight promql logql traceql
  kql jql cql nrql soql sosl dql ppl esql dax gaql
  prometheus loki lucene`;
const DECORATIONS = `reaction emoji label tag approval presence unread assignee reviewer watcher follower star
  bookmark favorite favourite like
  highlight breakpoint watchpoint background watermark filter selection formatting focus cart vote pin noise color colour mark blur effect`;

/** The first that fits wins. */
export const PAIRINGS: Pairing[] = [
  money("send transfer move wire bridge", `${MONEY} token transaction tx balance amount`),
  money("transfer swap bridge", "asset wallet currency exact position"),
  money("stake deposit withdraw borrow lend redeem swap trade", `${MONEY} token asset collateral liquidity balance`),
  money(
    `create make new add post submit issue process initiate execute run send confirm capture authorize approve complete
     place perform request settle collect release reverse retry schedule accept take claim`,
    `${PAYMENTS} ${DEALS}`,
    "file data call ownership domain recipient zone rate",
  ),
  money(
    "place create generate initiate submit execute post new make send confirm amend replace modify edit fill complete process",
    "order checkout purchaseorder",
    "work change execution sort tab layer z column session branch fulfillment fulfilment",
  ),
  pair("Financial", "open close enter exit increase decrease reduce", "position trade long short", "cursor file"),
  pair("Financial", "broadcast submit sign relay", "transaction tx psbt", "sql database query db"),
  pair("Financial", "add remove provide supply", "liquidity collateral fund margin", "page document css"),
  pair("Financial", "claim harvest", "reward airdrop fee winning yield"),
  pair("Financial", "collect sweep", "reward fee winning yield fund dust", "data metric info"),
  pair("Financial", "delegate undelegate redelegate unbond", "validator stake token"),
  pair("Financial", "rent lease provision", "number gpu"),
  pair("Financial", "renew", "subscription membership license licence", "webhook graph notification"),
  pair("Financial", "burn wrap unwrap approve delegate exchange", `token allowance spender spending stake ${COINS}`),
  money("start perform execute distribute run approve submit process", "airdrop payroll payout", "timesheet"),
  pair("Financial", "fund tip", "wallet account balance user creator"),
  pair("Financial", "deploy launch", `token ${COINS}`),
  pair("Financial", "order", "limit market bracket twap dca"),
  // With an article the word is a verb: "Order a server".
  pair("Financial", "order", "a an new"),
  money("credit debit", "a an the", "status"),
  money("initiate schedule refund", "pix"),
  money("transfer", "native"),
  money("issue grant", "credit", "note memo"),
  money("reverse capture authorize settle", "transaction sale debit authorization", "sql database"),
  money("convert exchange", "fund balance dust"),
  pair("Financial", "accept", "dispute chargeback"),
  pair("Financial", "exercise", "option"),
  pair("Financial", "book order", "flight hotel ride trip ticket food pizza meal grocery"),
  pair("Financial", "register renew", "domain", "custom"),
  pair("Financial", "go", "long short"),
  pair("Financial", "take", "loan"),
  pair("Financial", "set increase", "allowance", "daily mileage"),
  pair("Financial", "supply lock bond snipe", `asset token ${COINS}`, "design file"),
  pair("Financial", "release fund", "escrow"),
  pair("Financial", "fulfill fulfil accept", "listing bid"),
  pair("Financial", "top", "up"),
  pair("Financial", "cash", "out"),
  pair("Financial", "settle checkout", "invoice bill cart basket"),
  pair("Financial", "write", "contract"),

  {
    ...pair("Write", "remove clear reset", DECORATIONS, "all git"),
    unlessBefore: wordSet("image job task process rule policy set file definition"),
  },
  pair(
    "Write",
    "reset clear",
    "view zoom camera viewport password layout input field timer console geolocation location default active search status date emulation mock throttling",
  ),
  pair("Write", "clear", "setting validation", "all"),
  pair(
    "Write",
    "transfer swap",
    `issue app ownership owner repository repo project call file ticket conversation chat domain playback data style
     face slide ip element row column slot layer item`,
  ),
  { ...pair("Write", "take", "picture photo note backup droplet volume disk vm"), isWide: true },
  pair("Write", "drop", "drag element pin browser mouse"),
  pair("Write", "burn", "subtitle caption watermark timecode"),
  pair("Write", "inject", "css style stylesheet", "script javascript js"),
  pair("Write", "call", "phone number contact audio video voice"),
  pair(
    "Write",
    "trigger dispatch",
    "alert incident notification email message hotkey transition animation sound sampling elicitation",
  ),
  pair("Write", "replay retry", "notification webhook email message delivery", "job pipeline workflow"),
  pair("Write", "trigger", "import export sync backup refresh reindex", "job pipeline workflow"),
  pair("Write", "mint", "https access api auth session credential key jwt certificate bearer oauth"),
  pair("Write", "spawn", "actor entity object npc mob character prefab"),
  pair("Write", "pop", "stash directory"),
  pair("Write", "cancel", "timer watch"),
  pair(
    "Write",
    "deploy install",
    "rule dashboard certificate cert key profile font license licence breakpoint watchpoint",
    "manager",
  ),
  pair("Write", "execute", "keyboard shortcut hotkey click scroll gesture"),
  pair("Write", "resolve", "thread issue incident alert comment conversation ticket conflict discussion error"),
  pair(
    "Write",
    "generate gen render",
    `image video audio speech music voice picture key token wallet invoice file model
    asset pdf presentation sound domain certificate lockfile`,
  ),
  pair("Write", "pull", "image model repository repo git branch remote change", "info metadata"),
  pair("Write", "format sort", "cell range text table paragraph sheet"),
  pair("Write", "simulate", "press pressing click clicking keyboard keystroke mouse tap typing"),
  pair("Write", "fetch", "lfs origin upstream", "url page"),
  pair("Write", "migrate", "file issue card task item note contact user vm instance machine volume tier"),
  pair("Write", "step", "over into out"),
  pair("Write", "print", "job label printer 3mf stl"),
  pair("Write", "track watch", "event issue repository thread"),

  pair("Destructive", "write replace", "file object blob", "text string str line block append"),
  {
    ...pair("Destructive", "restore revert recover", "backup snapshot database checkpoint point", "trash"),
    isWide: true,
  },
  pair("Destructive", "make send perform issue", "delete"),
  pair("Destructive", "format", "disk drive volume partition"),
  pair("Destructive", "rebuild recreate reinstall replace", "instance droplet server vm machine disk os"),
  pair("Destructive", "force", "push"),
  pair("Destructive", "execute perform confirm", "destructive"),
  pair(
    "Destructive",
    "replace",
    "all every entire",
    "occurrence instance match text string reference usage call callsite",
  ),
  pair("Destructive", "unlink", "file", "issue task"),
  pair("Destructive", "roll", "back"),
  pair("Destructive", "rotate regenerate roll", "key secret token credential password"),
  pair("Destructive", "stop end", "process query"),
  { ...pair("Destructive", "send", "sigkill sigterm"), isWide: true },
  pair("Destructive", "restore", "working"),
  pair("Destructive", "tear shut compose", "down"),
  pair("Destructive", "close", "account"),
  pair("Destructive", "withdraw", "contract application request invitation offer consent"),
  pair("Destructive", "release", "ip address"),
  pair("Destructive", "move", "trash"),
  pair("Destructive", "drop", "table database db collection index schema column view object partition user"),

  pair(
    "Read",
    "run execute perform do make conduct",
    LOOKUPS,
    "command script shell code job pipeline action insert update delete sql cypher graphql",
  ),
  pair("Read", "run execute perform", "select readonly explain", "command script shell code insert update delete"),
  pair("Read", "eval evaluate execute", "math mathematical arithmetic"),
  pair("Read", "take create", "screenshot", "file"),
  pair("Read", "clean truncate remove", "whitespace stopword html"),
  pair("Read", "truncate", "text string"),
  pair("Read", "apply", "reasoning thinking mental approach framework"),
  pair("Read", "roll", "dice die"),
  pair("Read", "open", "node"),
  pair("Read", "take", "snapshot"),
  pair("Read", "build", "context query url"),
  pair("Read", "start", "search"),
  pair(
    "Read",
    "load",
    "file doc document skill context memory page image url content history more guide instruction schema",
  ),
  { ...pair("Read", "make send perform issue", "get head option trace", "post put patch delete"), isLast: true },
  pair("Read", "add", "number integer", "phone page line"),
  pair("Read", "select", "query record row"),

  pair(
    "Execute",
    "run execute evaluate eval inject interpret perform",
    CODE,
    "review analysis audit search inspection scan quality",
  ),
  pair("Execute", "send", "command cmd script sql graphql shell terminal"),
  { ...pair("Execute", "send type", "tmux terminal shell pty", "signal"), isWide: true },
  pair(
    "Execute",
    "evaluate",
    "expression page browser function playwright puppeteer selenium",
    "math mathematical arithmetic",
  ),
  pair("Execute", "write type input interact", "terminal shell process repl stdin"),
  pair("Execute", "write", "query"),
  pair("Execute", "run execute", `query test task function tool container scene project app game target macro ${JOBS}`),
  pair("Execute", "perform", `query ${JOBS}`),
  pair("Execute", "deploy", "contract app application service site website function stack project container"),
  pair("Execute", "trigger", "deploy redeploy"),
  pair("Execute", "launch", JOBS, "configuration config"),
  pair("Execute", "play fire", "job pipeline workflow macro"),
  pair("Execute", "serve", "project site app"),
  pair("Execute", "flash", "firmware board binary image device sketch elf hex"),
  pair("Execute", "upload", "firmware sketch"),
  pair("Execute", "compose bring", "up"),
  pair("Execute", "invoke", "makefile"),
  pair("Execute", "upgrade", "helm chart"),
  pair(
    "Execute",
    "start restart launch spawn trigger submit retry rebuild replay kick queue enqueue",
    `${JOBS} process command script crawl scan test task agent sandbox`,
    `${ABOUT_JOBS} timer index oauth authentication authorization login verification`,
  ),
  pair("Execute", "start", "debugger debugging debug dev emulator program executable", ABOUT_JOBS),
  {
    ...pair(
      "Execute",
      "create post new",
      "run build execution deployment",
      `${ABOUT_JOBS} pipeline environment key test`,
    ),
    isLast: true,
  },
  pair(
    "Execute",
    "build",
    "image project app application docker container solution target scheme package site",
    "index",
  ),
  pair("Execute", "apply complete", "migration terraform sql tuning"),
  { ...pair("Execute", "apply", "run deployment"), isLast: true },
  pair(
    "Execute",
    "install",
    "package dependency server plugin module library chart helm npm pip app application apk extension tool software",
  ),
  pair("Execute", "test", "function code script lambda"),
  pair("Execute", "call", "api tool function method endpoint rpc service", "this"),
  pair("Execute", "make send perform issue", "api http rest rpc raw arbitrary", "key token message email"),
  pair("Execute", "post put patch", "http"),
  pair("Execute", "request", "api http rest raw graphql", "key token access"),
];

function pair(category: Category, verbs: string, objects: string, unless = ""): Pairing {
  return { category, verbs: wordSet(verbs), objects: wordSet(objects), unless: wordSet(unless) };
}

function money(verbs: string, objects: string, unless = ""): Pairing {
  return { ...pair("Financial", verbs, objects, `${REHEARSED} ${unless}`), unlessBefore: wordSet(FINANCIAL_RECORDS) };
}
