import type { Category } from "../../../model/scales.ts";
import { wordSet } from "./word-set.ts";

export interface Verb {
  category: Category;
  /** False for a word that is as often a noun (`order`, `build`), or whose effect varies (`generate`). */
  firm: boolean;
}

/** Things that run what they are given. In a name they stand for a verb, until a real one is found. */
const RUNNERS = `shell bash sh zsh powershell cmd terminal ssh repl sudo psql sql cypher graphql applescript osascript
  cli curl command runner executor interpreter launcher`;

/** What each verb means when its object says nothing more. `pairings.ts` has the exceptions. */
const MEANINGS: { category: Category; firm: string; loose: string }[] = [
  {
    category: "Read",
    firm: `get list read search find fetch retrieve describe show lookup browse explain inspect validate verify analyze
      analyse calculate compare estimate simulate summarize summarise recommend suggest identify detect discover explore
      enumerate diagnose troubleshoot determine obtain examine predict introspect whoami exists ls grep glob hget
      hgetall mget lrange zrange xrange smembers llen`,
    loose: `query view check count preview return display provide give tell look see ask answer extract parse decode
      encode convert translate transcribe format render export download scrape crawl scan audit review lint diff blame
      compute evaluate assess measure monitor track trace watch wait poll ping peek tail head cat stat locate geocode
      forecast quote aggregate filter sort rank score classify match resolve test report research think reason reflect
      recall screenshot capture visualize visualise plot generate gather collect access consult investigate interpret
      recognize recognise ocr solve profile sample print output echo help guide learn understand yield contain reveal
      enrich autocomplete traverse listen observe dump derive debug pull map transform desc decrypt encrypt hash
      tokenize sum subtract multiply divide judge grade critique brainstorm advise propose outline illustrate present
      demonstrate expose probe benchmark correlate reconstruct infer deduce recap interrogate skim sniff spot expand
      normalize simplify humanize paraphrase proofread rephrase is has can dryrun decompile disassemble deobfuscate
      unpack engage typecheck visit round standardize capitalize obfuscate minify beautify prettify transpose distill
      debate gen greet receive`,
  },
  {
    category: "Write",
    firm: `create add update set edit modify insert upsert append prepend write put patch send save upload rename move
      assign unassign publish unpublish enable disable activate deactivate configure submit approve reject dismiss
      attach detach unlink invite subscribe unsubscribe unfollow unstar unpin unlock unblock unmute unarchive unresolve
      reopen toggle adjust alter change duplicate reorder reprioritize reschedule register notify initialize initialise bootstrap
      acknowledge associate disassociate categorize annotate memorize remember persist ingest increment decrement
      suspend unpause unhide unmerge undelete undo redo amend revise retweet unlike unban navigate click hover swipe
      scroll resize fmt mkdir mv cp chmod hset mset lpush rpush sadd zadd xadd incr`,
    loose: `post comment reply forward message email mail tweet share like follow star pin mark flag label tag link copy
      clone fork merge rebase commit push checkout stash stage switch select choose pick open close lock block ban mute
      archive restore revert recover import sync refresh reload index store record log note draft compose schedule book
      reserve start stop pause resume restart reboot play skip seek turn press tap type fill drag focus go connect
      disconnect login logout signin authenticate authorize grant join leave accept decline confirm complete finish
      finalize apply replace transition promote demote scale upgrade downgrade provision allocate enroll init setup make
      new build draw paint place request respond react vote rate sign rotate crop split group ungroup hide highlight
      protect backup renew extend snooze escalate claim release enqueue emit broadcast dial speak say bind mount unmount
      embed fix repair optimize compress unzip define mutate expire end input enter deliver spawn launch handle
      manage manager lifecycle control upvote updater writer editor creator management arrange assemble adopt advance
      align animate announce attend bump cast checkin clock collapse combine compact consolidate customize dedupe
      deduplicate delegate deny deprecate dim divert dock downvote emulate enforce enlarge establish exclude expedite
      favorite favourite flatten flip fold freeze fulfill fulfil hang hibernate hold improve inform instantiate
      integrate isolate jump maximize minimize mirror nudge offboard onboard organize override pack personalize populate
      power prepare prioritize proceed quarantine queue raise rearrange reconcile reduce refactor refine remind repeat
      replicate restrict retire rewind rollout rsvp scaffold seed separate ship shorten shuffle squash substitute
      supersede sweep tidy touch trim tune unroll vacuum wake whitelist allowlist blacklist zip zoom ack perform act
      interact load author quit exit paste boot begin initiate continue ignore suppress ensure bookmark impersonate blur
      overlay upscale enhance hangup rescue reprocess dub censor award cordon taint deallocate retract rebalance settle
      anonymize increase decrease inline unload opt cut nest deselect contest wrap unwrap flash`,
  },
  {
    category: "Execute",
    firm: "execute exec eval invoke rerun redeploy",
    loose: `run trigger deploy dispatch retry replay call compile migrate train backfill materialize inject install ${RUNNERS}`,
  },
  {
    category: "Destructive",
    firm: `delete remove destroy purge erase wipe truncate terminate kill revoke uninstall overwrite prune evict discard
      expunge shred nuke forget teardown deprovision unprovision decommission deregister unregister undeploy obliterate reimage
      dissolve disband dismantle unsend cancel abort clear del rm pkill rmdir rmi hdel lrem srem zrem xdel lpop rpop
      spop flushdb flushall`,
    loose: `drop reset flush trash clean cleanup empty rollback void invalidate shutdown kick drain pop redact dispose
      recycle crud scrub burn`,
  },
  {
    category: "Financial",
    firm: "pay buy sell repay unstake disburse donate liquidate remit",
    loose: `purchase refund charge trade stake payout borrow lend rent mint redeem bet bid invest topup deposit withdraw
      swap transfer reimburse airdrop cashout onramp offramp`,
  },
];

export const VERBS: ReadonlyMap<string, Verb> = new Map(
  MEANINGS.flatMap(({ category, firm, loose }) => [
    ...[...wordSet(firm)].map((word): [string, Verb] => [word, { category, firm: true }]),
    ...[...wordSet(loose)].map((word): [string, Verb] => [word, { category, firm: false }]),
  ]),
);

/** Verbs that say only that something happens. The description and the actions say what. */
export const VAGUE_VERBS = wordSet("manage manager management control mutate lifecycle perform act");

export const RUNNING_NOUNS = wordSet(RUNNERS);

/** Verbs that hand something to what runs it: `graphql_query`, `terminal_input`. */
export const CARRYING_VERBS = wordSet("query request post mutate input type access interact enter start open");

/** What a user does, in a description that says when to use the tool. */
export const ASKING_VERBS = wordSet("ask request say");

/** Verbs that also name a thing, so that in `list_delete` the last word is the verb. */
export const THING_VERBS = wordSet("list set search lookup estimate");

/** Verbs that make something, whose `action` or `sql` parameter is what they store and not what they do. */
export const STORING_VERBS = wordSet("create add save store register insert define record log new");

export const EDITING_VERBS = wordSet("update edit set modify patch alter");

/** Verbs that try out the verb after them: `preview_delete_rows`. */
export const DRY_RUN_VERBS = wordSet("preview check quote can");

/** Verbs that move money when they are given an amount. */
export const MOVING_VERBS = wordSet("send transfer swap bridge wire deposit supply exchange approve tip fund");

/** Verbs that write a file when they are given a path for it. */
export const PRODUCING_VERBS = wordSet("export download convert generate render dump");

/** Verbs of work that takes a while, so that a `cancel` among the tool's actions gives up only that work. */
export const LASTING_VERBS = wordSet(...PRODUCING_VERBS, "import upload rebase merge");

/** Destructive verbs that leave no doubt, even in passing. */
export const ERASING_VERBS = wordSet("delete destroy purge erase wipe truncate terminate overwrite revoke kill");

/** Write verbs that lose data in some products and not in others, where the author's `destructiveHint` decides. */
export const LOSSY_VERBS = wordSet(`write replace reset remove clear restore revert recover stop end expire sync rotate
  reboot downgrade ban deactivate compress optimize repair index tidy sweep compact finalize release`);

/** Write verbs that put an end to something, for good when the description says so. */
export const ENDING_VERBS = wordSet(
  ...LOSSY_VERBS,
  "archive close merge disable unlink retire offboard anonymize undo",
);

/** Words of a name which say that the code or query it is given is looked at, not run. */
export const INSPECTING_WORDS = wordSet(`explain validate validator verify lint parse format analyze analyse analysis
  check checker plan estimate review scan doc documentation help man optimize convert translate transpile history
  describe suggest recommend generate render visualize diagram highlight detect compare diff dryrun simulate audit advisor
  complexity example optimization hint suggestion`);

/** Verbs with which a description says the same. */
export const CHECKING_VERBS = wordSet("analyze analyse validate lint");

export const BUILDING_VERBS = wordSet("build test launch bench benchmark assemble relaunch");

export const DISCONNECTING_VERBS = wordSet("disconnect logout signout close detach leave end release");

/** Verbs that products are named after, so that a plainer verb which follows one is the tool's: `notify_delete_binding`. */
export const PRODUCT_VERBS = wordSet("verify notify lookup search discover explore");
