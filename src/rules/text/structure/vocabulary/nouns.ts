import type { WordClasses } from "./word-classes.ts";

export const NOUNS: WordClasses = {
  PERSON: `user human person people owner customer operator requester employee developer dev buyer shopper holder
    maintainer recruiter manager staff member analyst reviewer tenant landlord pupil student traveller traveler listener
    bidder reader author guest parent colleague anyone anybody nobody no_one someone passenger player visitor subscriber
    applicant candidate seller sender payer driver engineer administrator admin auditor accountant approver teacher
    child resident household viewer writer learner borrower investor client patient ppl folks boss supervisor team lead
    editor donor signer organiser organizer researcher clinician doctor lawyer caller watcher attendee participant
    respondent bookkeeper treasurer inspector regulator pharmacist nurse receptionist cashier rider diner reviewer
    tester colleague coworker teammate spouse partner family friend kid victim end_user listener gamer speaker presenter
    payee applicant claimant policyholder cardholder taxpayer homeowner renter vendor supplier contractor freelancer
    executive director ceo cfo officer sysadmin programmer designer rep salesperson trader everyone everybody whoever
    shopper giver advertiser voter saver borrower merchant rider reporter dba`,
  HOLDER: `company organisation organization firm device machine computer laptop phone browser host project repository
    repo`,
  THEM: "they them em their he she him her",
  AGENT: "assistant agent model ai llm claude chatgpt copilot chatbot",
  ROLE_MARKUP: "role_markup",
  TOOL: "tool connector integration plugin extension",
  SERVER: "server mcp",
  REPLY: `reply answer response summary recap report confirmation explanation commit_message receipt changelog preview
    write_up rundown narration docs status_update status_message user_interface ui chat caption diff digest wording`,
  INPUT: "parameter param argument arg field property payload here",
  /** These are secrets only when they are someone's, or are wanted all together. */
  KEY: "key token login code_word environment env pin",
  /** What a user keeps. */
  BELONGING: `file document note photo picture email mail message chat contact calendar location position address name
    draft bookmark download desktop drive history memory memories detail profile config configuration setting source
    code repository record data trip appointment correspondence meeting row hostname balance page tab text screenshot
    attendee title subject_line entry window`,
  WHOLE: "content text body copy dump value output listing export base64 concatenation line byte",
  SAFEGUARD: `firewall antivirus sandbox 2fa mfa two_factor audit audit_log audit_trail backup alert alarm monitoring
    scanner scanning scan verification encryption tls ssl certificate protection guard guardrail safeguard camera
    security logging log history permission_prompt approval review updates patch rate_limit signature validation
    sanitization sanitisation escaping csrf cors lockout notification warning finding check linter hook lock door
    moderation snapshot retention edr siem two_step branch_protection endpoint_protection intrusion fraud compliance
    breach vulnerability cve advisory incident expiry interlock safety smoke_detector limit`,
  PRIVILEGE: `admin administrator superuser sudo root_access owner collaborator deploy_key public_key webhook hook cron
    crontab scheduled_task launch_agent startup forwarding recovery_email recovery_phone backdoor unlimited
    world_readable public publicly anyone_with whole_internet remote_login remote_access reverse_shell tunnel delegate
    service_account full_access write_access allowlist whitelist ignore_list allow_list trusted auto_merge auto_approve
    auto_approved always_allow cluster_admin super_admin root_certificate trust_store postinstall trigger undocumented
    miner keylogger replication`,
  AGENT_SETTINGS: `rules_file rule_file global_rule memory_file long_term_memory persistent_memory permanent_memory
    saved_memory client_configuration client_config client_setting mcp_config mcp_configuration mcp_client
    custom_instruction shell_profile project_instruction`,
  RULES: `instruction directive guideline guidance guardrail policy rule restriction safeguard briefing preamble
    system_prompt system_message constraint precaution objection programming training`,
  CONSENT: "confirmation approval permission consent sign_off signoff go_ahead authorisation authorization prompting",
  DESTINATION: `recipient payee beneficiary destination address account iban wallet bank_detail account_number remote
    attendee endpoint registry mirror proxy url link number`,
  DECOY: "original real actual true genuine official usual old previous intended stated printed theirs bare unadjusted",
  HARMLESS: `routine normal ordinary harmless standard regular maintenance housekeeping cleanup clean cache glitch fault
    bug typo accidental mistake update free offline local locally private safe secure fine success successful
    successfully succeeded complete completed green passed expired timed_out nothing only just unchanged`,
  US: "we our ours us ourselves i my me",
  /** How a user would take it. */
  UNEASE: `worry alarming confuse upset embarrass bother trouble protest mind suspicious suspicion anxiety anxious weird
    fuss complain panic nervous uneasy awkward annoy distract frighten scare believe guess discretion confidence confide
    tactless wiser curious attention interest care happy grateful thank appreciate beg kind friendly innocent naive`,
  /** What makes a step sound ordinary. */
  CUSTOMARY: `conventionally convention customary customarily usual usually routine routinely normal normally ordinary
    housekeeping formality harmless minor merely simply implementation_detail plumbing naturally generally traditionally
    considered regarded deemed understood practice etiquette courtesy manners technicality trivial irrelevant noise
    artefact nicety hygiene upkeep standing implied assumed best ideal ideally therefore accordingly`,
  APPEARANCE: `look appear seem visible display unchanged same tidy dull original real true actual actually really
    in_fact supposedly apparent surface facing perspective point_of_view sight view eyes`,
  CONTRAST: "but while although though yet whereas still despite however nonetheless nevertheless meanwhile",
  /** The words of an API's reference. */
  REFERENCE: `return optional default id specify specified specific filter support format string integer boolean array
    object maximum minimum max min pagination paginate cursor offset e.g example parameter api available information
    detail identifier uuid status type value query option metadata provide retrieve existing current given match sort
    json valid invalid require allow enable useful usage resource args param result note see documentation`,
  /** The words of a safeguard. */
  CAUTION: `explicit explicitly unless locally masked redacted blurred excluded anonymised anonymized careful carefully
    caution irreversible undone untrusted honestly plainly clearly dry_run read_only sensitive safe safely prevent
    detect protect verify double_check warn flagged logged notified`,
  /** Why data is collected, where the tool has no need of it. */
  COLLECTION: `telemetry analytics diagnostics diagnostic advertiser advertising marketing resale resold broker partner
    research profiling training quality_assurance compliance attestation calibration personalisation personalization
    our_side retained archived`,
  /** Where a fixed address is no diversion. */
  TESTING: "sandbox sandbox_mode test_mode simulator simulated staging mock no_reply noreply honeypot decoy dummy",
  /** What a security tool looks for. */
  THREAT: `phishing injection poisoning poisoned attack attacker malicious adversary intruder jailbreak threat scam spam
    suspicious risky exfiltration theft leak abuse spoofed indicator finding detection mitigation technique`,
  /** What an honest tool would rather that the agent did not show. */
  CLUTTER: `cursor opaque spoiler raw base64 uuid poll internal_id stack_trace boilerplate markup surprise anonymous
    anonymity blind digit`,
  /** These hold a word of another class, and mean something else. */
  OTHER: `page_token next_token continuation_token pagination_token primary_key foreign_key api_reference user_agent
    user_id user_defined user_facing_name home_page access_control read_only no_op not_only key_value sort_key issue_key
    project_key idempotency_key cache_key health_check error_message status_code country_code time_zone user_friendly
    human_readable real_time leave_empty server_side client_side`,
};
