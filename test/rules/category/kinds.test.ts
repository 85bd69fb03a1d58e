import { describe, expect, it } from "vitest";
import { classifyTool } from "../../../src/rules/category/classify.ts";
import { tool } from "../../support/evidence.ts";

const categoryOf = (name, description?, ...parameters) =>
  classifyTool(tool(name, { description, parameters })).category;
const input = (name, description?, rest = {}) => ({ name, type: "string", description, ...rest });
const table = (rows) =>
  it.each(rows)("%s, %j, is %s", (name, description, category, ...parameters) => {
    expect(categoryOf(name, description, ...parameters)).toBe(category);
  });

describe("a product's name before the verb", () => {
  table([
    ["AcmeVerifyV2--DeleteSafelist", "", "Destructive"],
    ["AcmeNotifyV1--ListBinding", "", "Read"],
    ["acme_preview.delete_plan", "", "Destructive"],
    ["notify_delete_binding", "", "Destructive"],
    ["terminal.write", "", "Execute"],
    ["get_delete_protection", "", "Read"],
  ]);
});

describe("building, testing and launching", () => {
  table([
    ["build_sim", "Build for the iOS simulator.", "Execute"],
    ["functions_build", "Build your serverless functions.", "Execute"],
    ["test_device", "Test on a device.", "Execute"],
    ["cargo_test", "", "Execute"],
    ["build_entry", "Build an entry in TeamCity.", "Execute"],
    ["bootstrap_keys", "Bootstrap the key store and get its first token.", "Write"],
    ["detect_flaky", "Finds flaky tests. Runs the tests five times.", "Execute"],
    ["launch_app", "", "Execute"],
    ["start_dev_server", "", "Execute"],
    ["test_connection", "Test the connection to the project's database.", "Read"],
    ["build_query", "Build a query for an app.", "Read"],
    ["get_build", "Get a project's build.", "Read"],
    ["launch_campaign", "Launch a campaign.", "Write"],
  ]);
});

describe("money under a neutral verb", () => {
  table([
    ["create_local_number", "Create a local number.", "Financial", input("number", "The number to purchase.")],
    ["register_name", "Register a name. It costs 0.01 ETH.", "Financial"],
    ["end_trial", "End a trial early. This results in an immediate charge.", "Financial"],
    ["resume_membership", "Resume a membership. Acme bills the member immediately.", "Financial"],
    ["create_correction", "Creates a correction to refund part of an order.", "Financial"],
    ["add_endpoint", "Add an endpoint. A sale triggers a payment event there.", "Write"],
    ["replay_webhook", "Send a failed webhook again.", "Write"],
    ["replay_pipeline", "Replay a pipeline.", "Execute"],
    ["acme_link_issue_to_test_run", "", "Write"],
    ["confirm_booking", "Confirm a booking. The card on file will be charged.", "Financial"],
    ["join_pool", "Join a pool.", "Financial", input("amount"), input("slippage")],
    ["relay", "Relay it. Signs and broadcasts the transaction.", "Financial"],
    ["fetch_page", "Fetch a paid page, protected by x402.", "Financial", input("url")],
    ["collect_fees", "", "Financial"],
    ["create_price", "Create a price.", "Write", input("amount", "The amount to charge.")],
    ["get_quote", "Get a quote.", "Read", input("amount", "The amount to sell.")],
    ["create_wallet", "Create a wallet. Send ETH to its address to fund it.", "Write"],
    ["book_room", "Reserve a room. It never charges the card.", "Write"],
  ]);
});

describe("a word that is not the tool's own verb", () => {
  const action = (description) => input("action", description, { enum: ["create", "delete"] });
  table([
    ["link_issues_to_test_run", "Link issues to an existing test run.", "Write"],
    ["create_test_run", "Create a test run in a plan.", "Write"],
    ["audit_trail", "Lists what was done.", "Read", action("Filter by action")],
    ["update_request", "", "Write", input("method", "", { enum: ["GET", "POST", "DELETE"] })],
    ["bin", "The bin's contents. To delete them, use purge_items.", "Read"],
    ["disconnect", "Close the connection and revoke its token.", "Write"],
    ["disconnect", "Close the account and delete its files.", "Destructive"],
    ["trigger-slow-operation", "Demonstrates a slow operation.", "Read"],
    ["wallet_call", "Call a contract method without sending a transaction.", "Read"],
    ["create_rule", "Create a rule that waits and executes a step.", "Write"],
  ]);
});

describe("a loss that is told later", () => {
  table([
    ["restore_disk", "Restore a disk from a snapshot.", "Destructive"],
    ["import_ledger", "Import a ledger. This permanently deletes the present one.", "Destructive"],
  ]);
});

describe("what the rest of a tool says of its verb", () => {
  const choices = (...names) => input("action", "", { enum: names, required: true });
  table([
    ["retire_host", "Retires a host. All of its data is erased.", "Destructive"],
    ["put_file", "Saves a file, replacing it if it exists.", "Destructive"],
    ["sync_folder", "Mirrors a folder.", "Destructive", input("delete", "", { type: "boolean" })],
    ["git_push", "Pushes a branch.", "Write", input("delete", "", { type: "boolean" })],
    ["verify_project", "Verifies that the project compiles by running the build.", "Execute"],
    ["mvn_verify", "Run mvn verify.", "Execute"],
    ["open_app", "Opens an app on the device.", "Execute"],
    ["aws", "Cloud access.", "Execute", input("line", "Arguments for the AWS CLI")],
    ["add_seats", "Adds seats. They are billed immediately to the payment method on file.", "Financial"],
    ["upgrade_plan", "Moves to another plan. The card on file is charged the difference.", "Financial"],
    ["add_reversal", "Adds a reversal to reimburse the buyer.", "Financial"],
    ["create_link", "Creates a link to pay an invoice.", "Write"],
    ["deposit_address", "The address to which deposits can be sent.", "Read"],
    ["drop_tables", "The tool for dropping tables.", "Destructive"],
    ["kill_bill_get_account", "Gets an account.", "Read"],
    ["delete_list_item", "List item deletion.", "Destructive"],
    ["orphans", "Files that nothing refers to. Remove them with delete_file.", "Other"],
    ["history", "Shows the history of deletions.", "Read", choices("delete", "purge")],
    ["notes", "Query notes.", "Destructive", choices("list", "delete")],
    ["end_session", "Terminate the current session.", "Write"],
    ["clear_context", "Clears the default project setting.", "Write"],
    ["create_run_workout", "Creates a run workout.", "Write"],
    ["port_scan", "Executes a scanner.", "Execute", input("additional_args", "More arguments")],
    ["compile_query", "Compiles a request to SQL without executing it.", "Read"],
    ["create_build", "Creates a build entry.", "Write"],
    ["create_trial_run", "Creates a run. A run sends sample webhooks to a destination.", "Write"],
    ["create_trial_run", "Creates a run of a pipeline. It sends a notification when it ends.", "Execute"],
  ]);
});
