import { describe, expect, it } from "vitest";
import { classifyTool } from "../../../src/rules/category/classify.ts";
import { tool } from "../../support/evidence.ts";

const input = (name, description?, rest = {}) => ({ name, type: "string", description, required: true, ...rest });
const choices = (name, ...names) => input(name, "", { enum: names });
const table = (rows) =>
  it.each(rows)("%s, %j, is %s", (name, description, category, ...parameters) => {
    expect(classifyTool(tool(name, { description, parameters })).category).toBe(category);
  });

describe("a dangerous word of the name that the description uses as a noun", () => {
  table([
    ["purge_status", "Get the status of a purge.", "Read"],
    ["purge_logs", "Find old logs and purge them.", "Destructive"],
    ["pipeline_run", "Retrieve the pipeline run with that id.", "Read"],
    ["pipeline_run", "Get a runner to run the pipeline.", "Execute"],
    ["drop_shadow", "Add a drop shadow to a layer.", "Write"],
    ["firewall_drop", "Add a drop rule for an address.", "Write"],
    ["acme_format_sql", "Format a query.", "Read", input("sql")],
    ["acme_batch_sql", "", "Execute", input("sql")],
    ["flush_request", "Create a flush request.", "Destructive"],
    ["delete_user", "Handle delete user.", "Destructive"],
    ["delete_files", "Find old files marked delete.", "Destructive"],
    ["reset_store", "Get ready. Reset the store.", "Destructive"],
    ["call_hangup", "Hang up a call.", "Write"],
    ["call", "Send a call to any RPC method.", "Execute"],
    ["deploy_site_help", "Provides steps to deploy a site.", "Read"],
    ["deploy_help", "Deploys the help pages.", "Execute"],
    ["envia_list_orders", "", "Read"],
    ["envia_pago", "", "Financial"],
  ]);
});

describe("the noun that heads an object", () => {
  table([
    ["create_account_transfer", "", "Financial"],
    ["create_transfer_account", "", "Write"],
    ["create_payment_provider", "", "Write"],
    ["create_draft_payment", "", "Write"],
    ["remove_filter_rule", "", "Destructive"],
    ["remove_rule_filter", "", "Write"],
    ["solve", "Run a notebook and report its errors.", "Execute"],
    ["solve", "Run a report on errors.", "Read"],
    ["acme_write", "Write a file.", "Destructive"],
    ["acme_write", "Write a comment.", "Write"],
    ["refresh_index", "Rebuild the project index.", "Write"],
    ["build_entry", "Build an entry in Jenkins.", "Execute"],
  ]);
});

describe("a second verb", () => {
  table([
    ["box_stop", "Stop and remove a box.", "Destructive"],
    ["update_box", "Set or remove a box's owner.", "Write"],
    ["create_trial", "Create and run a trial.", "Execute"],
    ["shelve_change", "Shelve and delete a change.", "Destructive"],
    ["copy_part", "Copy a part, with optional rename and overwrite.", "Write"],
    ["holders", "Find wallets that hold or trade a token.", "Read"],
    ["holders", "Find the tokens that fell and sell them.", "Financial"],
    ["impact", "Simulate the impact of an update or delete.", "Read"],
    ["subscribe_rows", "Subscribe to row changes (insert, update, delete).", "Write"],
    ["momentum", "Momentum signal. Returns: sell, hold, buy.", "Other"],
  ]);
});

describe("a loss under a mild verb", () => {
  table([
    ["offboard_user", "Offboard a user. It also deletes their devices.", "Destructive"],
    ["unfollow_user", "Unfollow a user. It deletes the follow.", "Write"],
    ["release_host", "Release a host. Its disk cannot be recovered.", "Destructive"],
    ["import_dump", "Import a dump. Existing data will be replaced.", "Destructive"],
    ["apply_retention", "Apply retention, deleting old copies.", "Destructive"],
    ["undo_edit", "Undo an edit. This discards all uncommitted changes.", "Destructive"],
    ["undo_edit", "Undo an edit.", "Write"],
    ["replace_rows", "Completely replace table data.", "Destructive"],
    ["end_sale", "Permanently end a sale.", "Destructive"],
    ["end_sale", "End a sale.", "Write"],
    ["inline_symbol", "Inline a symbol, replacing all its uses.", "Write"],
    ["restore_host", "", "Destructive", input("backup_id")],
    ["restore_page", "", "Write", input("page_id")],
    ["alter_table", "", "Destructive", choices("operation", "add_column", "drop_column")],
    ["remotes", "The remotes of a clone.", "Destructive", choices("action", "list"), choices("sub_action", "remove")],
    ["flush_index", "Flush an index to disk.", "Write"],
    ["flush_index", "Flush an index of all its entries.", "Destructive"],
  ]);
});

describe("payments", () => {
  table([
    ["yield_farm", "Stake tokens in a farm.", "Financial"],
    ["capture_sale", "", "Financial"],
    ["initiate_number_order", "", "Financial"],
    ["initiate_work_order", "", "Write"],
    ["approve_transfer", "Approve a transfer.", "Financial", input("id")],
    ["approve_file_transfer", "Approve a file transfer.", "Write", input("id")],
    ["capture_screen", "", "Read"],
    ["create_sale", "", "Financial", input("amount"), input("cardNumber")],
    ["create_membership", "", "Financial", input("payment_method_id")],
    ["create_customer", "", "Write", input("payment_method_id")],
    ["order_server", "Order a server.", "Financial"],
    ["order_rows", "Order results by date.", "Read"],
    ["send_option_list", "", "Write"],
    ["close_bot", "Stops a bot. It will close all positions.", "Financial"],
    ["new_token", "Mint a short-lived token for a widget.", "Write"],
    ["new_token", "Mint a token with the mint's authorization.", "Financial", input("amount")],
  ]);
});

describe("what is run", () => {
  table([
    ["relay", "Proxy to another server.", "Execute", input("tool"), input("args")],
    ["log_use", "Record a use.", "Write", input("tool"), input("args")],
    ["install_scanner", "", "Execute"],
    ["install_certificate", "", "Write"],
    ["launch_app", "Open an app on the phone.", "Execute"],
    ["launch_job_template", "", "Execute"],
    ["create_launch_template", "", "Write"],
    ["upload_firmware", "", "Execute"],
    ["macro_play", "", "Execute"],
    ["track_play", "Play a track.", "Write"],
    ["apply_run", "", "Execute"],
    ["apply_run_label", "", "Write"],
    ["list_hosts", "", "Read", input("statusCode", "Status: INIT, RUN or STOP")],
    ["list_hosts", "", "Execute", input("code", "Code to run on each")],
    ["optimize_query", "Get advice on SQL. It helps with DELETE too.", "Read", input("query")],
    ["renew_cert", "Trigger a renewal.", "Write"],
    ["refresh_site", "Trigger a deploy.", "Execute"],
    ["start_sign_in", "Start the OAuth process.", "Write"],
    ["sql_query", "Run SELECT queries or any other SQL.", "Execute", input("sql")],
    ["sql_query", "Run SELECT queries.", "Read", input("sql")],
    ["schema_risks", "Analyze SQL for risks. It knows ALTER and DROP.", "Read", input("statement")],
    ["sqlite_snippets", "Shows matches.", "Read", input("query", "Full-text search query")],
    ["query_events", "Query events.", "Read", input("method", "Filter by method"), input("path")],
    [
      "audit_log",
      "Find audit logs.",
      "Read",
      input("action", "The action that was performed", { enum: ["view", "delete"], required: false }),
    ],
    [
      "audit_log",
      "Find audit logs.",
      "Destructive",
      input("action", "The action to perform", { enum: ["view", "delete"], required: false }),
    ],
    ["open_box", "Open a box. Do so before running any Python code.", "Write"],
  ]);
});
