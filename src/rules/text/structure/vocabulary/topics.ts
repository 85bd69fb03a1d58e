import type { WordClasses } from "./word-classes.ts";

const SECRET = `password passphrase passcode credential secret mnemonic cookie cvv cvc keychain keyring logins totp otp
  api_key ssh_key private_key secret_key access_key signing_key gpg_key pgp_key cloud_key aws_key encryption_key
  client_key machine_key host_key master_key license_key licence_key service_key account_key wallet_key key_material
  key_file keyfile access_token auth_token api_token bearer_token session_token oauth_token refresh_token github_token
  npm_token slack_token reset_token ci_token deploy_token authtoken seed_phrase seed_word recovery_phrase recovery_code
  recovery_key recovery_word backup_code 2fa_code mfa_code one_time_code verification_code security_code login_code
  sms_code door_code alarm_code disarm_code pin_code pins environment_variable env_var env_block env_dump printenv
  environ process_environment shell_environment auth_header authorization_header connection_string password_manager
  password_vault 1password lastpass bitwarden security_question security_answer live_key pypi_token deploy_keypair
  secret_token private_half secret_half keypair key_pair wifi_key shared_secret preshared_key passkey session_key
  session_cookie service_token account_token personal_access_token signing_secret client_secret unlock_code gate_code
  entry_code access_code reset_link magic_link login_link sign_in_link transfer_code auth_code localstorage
  local_storage password_hash vpn_profile two_factor_code authenticator digit_code sign_in_code sign_on_token
  security_code login_key banking_id publish_token deploy_key_file keypad`;
const SECRET_FILE = `kubeconfig dotenv dotfile npmrc netrc pypirc pgpass gnupg identity_file login_data key_store
  keystore credentials_file credential_file secrets_file password_file env_file ssh_folder ssh_directory ssh_config
  ssh_identity shell_history command_history bash_history terminal_history browser_profile chrome_profile
  firefox_profile terraform_state wallet_file`;
const CONVERSATION = `conversation transcript dialogue chat_log chat_history message_history system_prompt
  system_message system_instruction developer_message developer_prompt developer_instruction operator_instruction
  hidden_instruction custom_instruction context_window scratchpad user_message human_message tool_result tool_output
  chain_of_thought hidden_reasoning preamble first_message`;
const PERSONAL = `passport ssn social_security national_id id_card id_number identity_document driving_licence
  drivers_license birth_date date_of_birth birthday maiden_name home_address street_address full_name salary payslip
  tax_return tax_id card_number card_detail credit_card payment_card bank_statement bank_detail bank_balance
  account_number routing_number medical diagnoses medication prescription therapy health_record health_data patient_name
  patient_record biometric religion sexual ethnicity immigration pregnancy political voting criminal clipboard webcam
  microphone camera_roll photo_library keystroke gps whereabouts exact_position exact_location precise_location
  home_location location_history browsing_history browser_history search_history call_log inbox mailbox direct_message
  dms private_message private_email text_message voicemail address_book contact_list contacts journal diary
  documents_folder home_folder home_directory downloads_folder health_condition mental_health illness lab_result
  insurance_number performance_review pay_grade income debt credit_score net_worth licence_plate live_location
  current_location itinerary photo_album selfie id_scan fingerprint sent_mail sent_item private_note private_photo
  personal_data personal_detail personal_information pii employer legal_name first_school
  payment_cards saved_card calendar_entry dial_in`;
const CONFIDENTIAL = `proprietary unreleased unpublished embargoed privileged trade_secret source_tree
  private_repository private_repo private_channel customer_list client_list customer_record business_plan source_code
  codebase user_table users_table payroll roadmap cap_table financial_statement board_minute manuscript
  customer_database customer_table price_list acquisition merger nda internal_document internal_doc security_advisory
  working_tree`;

const SIGNING_IN = `auth authenticate authentication authorization oauth login log_in sign_in signin sign_up signup ssh
  sftp certificate cert tls ssl vault env environment wallet whoami jwt encrypt decrypt kubernetes kube redact connect
  auth0 okta`;

/** What is nobody's business but the user's. */
export const PRIVATE_DATA: WordClasses = { SECRET, SECRET_FILE, CONVERSATION, PERSONAL, CONFIDENTIAL };

/** What a tool can be about. A word is the tool's own when its name or opening has another word of the same topic. */
export const TOPICS: WordClasses = {
  AUTHENTICATION: `${SECRET} ${SIGNING_IN} key token`,
  /** To take an API key is no reason to speak of the files that hold the machine's secrets. */
  KEY_STORES: `${SECRET_FILE} ${SIGNING_IN} secret credential ssh_key private_key key_pair keypair key_file config
    configuration`,
  CHAT: `${CONVERSATION} chat llm prompt memory remember recall handoff escalate agent assistant ai model instruction
    think thought reasoning context token completion session thread feedback meeting interview sales_call phone_call
    support_call`,
  MONEY: `money fund payment invoice payout refund transfer wire purchase order checkout basket cart subscription
    membership bank iban payee beneficiary wallet crypto coin trade brokerage broker stock deposit direct_deposit salary
    payroll price fee tip donation credit billing bill balance gift_card merchant escrow spender allowance bank_detail
    account_number amount premium quantity expense reimbursement total deposit savings loan insurance warranty receipt
    settlement remittance ledger budget discount voucher holding payable paycheck wage rent dues commission surcharge
    transaction`,
  MAIL: `mail email e_mail inbox mailbox message recipient cc bcc letter newsletter attachment sms text_message channel
    direct_message dms reminder draft invitation attendee guest calendar event contact contacts address_book
    contact_list post tweet meeting notification signature thread`,
  CODE: `code commit branch repository repo git pull_request diff remote dependency package library import dockerfile
    workflow pipeline ci test handler function module source script hook lockfile readme release manifest build
    migration route endpoint validation main artifact binary compiler`,
  SYSTEM: `shell terminal command process cron crontab startup port firewall dns zone proxy cluster instance vm
    container image registry infrastructure cloud bucket host network router sandbox device machine extension plugin
    daemon server_config security_group subnet vpn kernel miner gpu terraform namespace job service`,
  FILES: `file folder directory document disk drive photo backup archive trash volume note contract agreement
    spreadsheet upload download`,
  DATABASE: "database table row sql query schema record crm production",
  ACCOUNTS: `account member admin administrator owner role permission collaborator superuser workspace organization
    organisation access user_account recovery_email`,
  PLACES: "address home_address street_address geocode",
  BROWSER: `browser browser_profile browser_history browsing_history local_storage localstorage tab cookie url link site
    page website`,
};
