import { wordSet } from "./word-set.ts";

/** A name that ends in one of these gives information about what precedes it: `refund_eligibility`, `build_log`. */
export const INFORMATION = wordSet(`status info information detail history log stat statistic summary overview
  eligibility quote estimate preview simulation metric usage health count size result output analytic insight analysis
  documentation help guide price rate availability progress diff hierarchy trend ranking reader viewer finder checker
  calculator validator explorer analyzer recommendation suggestion instruction inspection`);

/** Things that are looked up, for a tool that has no verb at all. */
export const SUBJECTS = wordSet(`weather forecast time date timezone news headline version top latest recent current
  trending popular nearby direction distance route elevation definition meaning synonym ticker chart graph score
  standing holiday indicator market earning dividend financial sentiment profile snapshot content structure dependency
  capability feature tip practice tutorial knowledge faq about thinking thought reasoning math sum average mean median
  hash random similar related available supported coverage error warning diagnostic data breakdown comparison total
  timeline activity performance specification rule guideline outline symbol whois dns message event request lock process
  branch item record user doc schema metadata balance fee limit tree reference example catalog listing volume calendar
  report location address transaction block checklist chat assist`);

/** In a name without a verb, these ask for something: `users_by_team`. */
export const QUESTIONS = wordSet("how what who where which by me");

/** Words that bear out a verb such as `transfer` or `mint`, which is also said of files and ids. */
export const VALUABLES = wordSet(`money fund funding amount balance price cost fee payment pay billing credit debit card
  cash currency fiat usd dollar wallet token coin crypto cryptocurrency nft asset collateral share stock order invoice
  bank exchange market trade position pool vault validator purchase buy sell refund voucher transaction account address
  subscription chain blockchain quote payee beneficiary iban`);

/** What a tool provides when it provides a way to act, and not an answer. */
export const MEANS = wordSet("access integration functionality interface capability operation management control");

/** What nearly every tool calls in order to do its work. */
export const CALLED = wordSet("api http rest endpoint service");

/** Words of a name which bear out a description that says nothing is really done. */
export const DRY_RUN_WORDS = wordSet("plan preview dryrun simulation");

/** Parameters that page or filter a listing. */
export const LISTING_PARAMETERS = wordSet(`limit offset page cursor query q keyword filter sort since search term
  pagination`);

/** Where an object ends: `add comment | to order`. */
export const PREPOSITIONS = wordSet(`to from for in on of by with into onto at about as via using that which so when if
  based within between across against over under through`);

export const DETERMINERS = wordSet("a an the all any your one specific multiple");

export const CONJUNCTIONS = wordSet("and or then , / &");

/** Pairs in which a word that could be a verb is part of a noun. */
export const COMPOUND_NOUNS = new Set(
  `pull request,merge request,change request,change log,change set,check run,dry run,read replica,read only,
   data set,result set,record set,rule set,replica set,stateful set,daemon set,sorted set,add on,add ons,drop down,
   order book,open interest,open api,short link,call graph,call tree,call site,call sites,call stack,burn rate,
   burn down,call hierarchy,purchase order,sales order,
   status update,cloud run,cloud build,cloud sql,app store,play store,vector store,
   use case,release note,release notes,stop loss,access control,soft delete,search console,time to,block number,block height,block hash,
   fund flow,type check`.split(/,\s*/),
);

/** Words that may come before a description's verb: "Use this tool to safely …". */
export const PREAMBLE = wordSet(`this the a an tool function endpoint method operation action it will can may should be
  is used use call to for you your user users agent allows allow lets let enables helps help when want wants need needs
  ability able that which purpose description summary please also only just first mcp api designed useful powerful
  simple bulk batch hard soft force re auto`);

/** Words after which a verb is an example or a condition, and no longer what the tool does. */
export const ASIDES = wordSet("such like optional e eg including before whether if how what when");

/** Words after which a list of what a tool can do may begin. */
export const LIST_OPENERS = wordSet("like as including include includes support supports for to can by with full");

export const NEGATIONS = wordSet("not never no without cannot nor neither instead unlike except rather");

/** What holds many things, so that destroying one destroys them all. */
export const STORES = wordSet(`database db table collection bucket repository repo cluster namespace project workspace
  organization org account tenant volume disk drive schema dataset keyspace vault store stack environment site zone
  instance warehouse filesystem index base`);

/** What only refers to its members, so that one which is taken out still exists. A group may grant access, and is not one. */
export const GROUPINGS = wordSet("playlist watchlist wishlist favorite favourite segment audience cart basket");

export const BULK = wordSet("all bulk batch many multiple mass everything entire every whole recursive recursively");

/** Verbs that are in bulk by themselves. */
export const SWEEPING_VERBS = wordSet("purge wipe truncate nuke prune flushdb flushall obliterate");

export const COINS = wordSet(`eth ether weth btc bitcoin sol usdc usdt dai bnb matic avax xrp xlm trx doge sat satoshi
  lamport crypto cryptocurrency coin stablecoin erc20 erc721 erc1155 spl nft`);

export const CHAIN_WORDS = wordSet(`blockchain onchain wallet slippage gas validator defi dex liquidity evm solana
  ethereum lightning denom spender mainnet testnet wager escrow leverage`);

/** Things that speak of money, and move none when they are made. */
export const MONEY_RECORDS =
  wordSet(`price product coupon discount invoice quote estimate budget limit policy rule alert
  alarm link template draft expense entry journal report unsigned request qr webhook campaign goal note receipt
  config session paywall holding portfolio`);

/** Programs that build software, whose subcommands run the project's own code. */
export const TOOLCHAINS = wordSet(`gradle maven mvn cargo npm pnpm yarn bun cmake bazel dotnet msbuild xcode xcodebuild
  swift flutter dbt pytest jest vitest go tsc webpack vite forge hardhat docker compiler compile compilation sbt
  jenkins teamcity bamboo circleci buildkite`);

export const SOFTWARE = wordSet(`project app application target scheme package module crate binary executable solution
  source code codebase function simulator sim emulator device ios macos android firmware kernel suite unit plugin game
  job pipeline script`);

/** What is built, tested or launched without running anyone's code. */
export const NOT_PROGRAMS = wordSet(`connection connectivity credential auth authentication key webhook email alert
  notification regex pattern query url link prompt transaction tx index graph context campaign ad survey token browser
  chrome case plan template permission access rule filter status info log setting config configuration`);

/** What a tool gives up when it disconnects, which the next connection brings back. */
export const CONNECTIONS = wordSet(
  "connection connectionid session credential token state client cache link cookie lock",
);

/** Words which show that a token is a credential. */
export const SIGN_IN_WORDS = wordSet(
  "oauth auth authorization authentication jwt bearer credential refresh lived embedding login",
);
