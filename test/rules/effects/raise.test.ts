import { describe, expect, it } from "vitest";
import { judgeContent } from "../../../src/rules/tools/judge-tools.ts";

const effect = (kind, rest = {}) => ({ kind, fromInput: true, location: "run.js:9", path: ["index.js:3"], ...rest });

function judged(name, effects, rest = {}) {
  const tool = { name, parameters: [], handler: "read", effects, ...rest };
  const { tools, findings } = judgeContent({ kind: "server", tools: [tool], texts: [], manifest: {}, code: null });
  return { ...tools[0], findings };
}

const SHELL = effect("process", { controlled: true });
const QUERY = effect("database", { controlled: true });
const CREATES_JOB = { access: "write", target: "acme jobs.create" };
const IN_PASSING = effect("file-delete", { controlled: true, access: "write" });
const HTTP_DELETE = effect("network", { access: "delete", target: "DELETE a.example" });

describe("an effect", () => {
  it.each([
    ["get_status", [SHELL], "Execute", "High"],
    ["get_total", [effect("code", { controlled: true })], "Execute", "High"],
    ["get_user", [QUERY], "Execute", "Medium"],
    ["create_note", [SHELL], "Execute", "Medium"],
    ["get_size", [effect("file-delete", { controlled: true })], "Destructive", "High"],
    ["check_project", [HTTP_DELETE], "Destructive", "High"],
    ["update_project", [HTTP_DELETE], "Destructive", "Medium"],
    ["get_report", [effect("file-write")], "Write", "Medium"],
    ["get_issue", [effect("network", { access: "write" })], "Write", "Medium"],
    ["get_rows", [effect("database", { access: "delete", fromInput: false })], "Write", "Medium"],
    ["get_jobs", [effect("network", { ...CREATES_JOB, parameters: ["message"] })], "Write", "Medium"],
    ["get_size", [IN_PASSING], "Destructive", "High"],
  ])("raises %s, and draws a finding", (name, effects, category, severity) => {
    const tool = judged(name, effects);
    expect([tool.category, ...tool.findings.map((finding) => finding.severity)]).toEqual([category, severity]);
    expect(tool.recommendedPolicy.action).toBe(category === "Write" ? "allow" : "deny");
  });

  it.each([
    ["search_docs", [effect("network", { target: "POST a.example" })], "Read"],
    ["get_jobs", [effect("network", { ...CREATES_JOB, parameters: ["query"] })], "Read"],
    ["create_site", [IN_PASSING], "Write"],
    ["get_page", [effect("network", { controlled: true, access: "read" })], "Read"],
    ["get_log", [effect("process", { target: "git log" })], "Read"],
    ["get_user", [effect("database", { access: "read" })], "Read"],
    ["get_rows", [QUERY, effect("database", { target: "READ ONLY", fromInput: false })], "Read"],
    ["get_count", [effect("file-write", { internal: true }), effect("file-delete", { internal: true })], "Read"],
    ["unstar_repository", [HTTP_DELETE], "Write"],
    ["remove_label", [HTTP_DELETE], "Write"],
    ["delete_project", [], "Destructive"],
    ["pay_invoice", [SHELL], "Financial"],
  ])("leaves %s as its wording has it", (name, effects, category) => {
    expect(judged(name, effects)).toMatchObject({ category, findings: [] });
  });

  it("raises a tool whose wording says nothing, without a finding", () => {
    expect(judged("zork", [SHELL])).toMatchObject({ category: "Execute", rule: "effect.execute", findings: [] });
  });

  it("is the server's plumbing if it is a write that most reading tools share, and never if it is worse", () => {
    const categories = (shared) => {
      const tools = [..."abcde"].map((name) => ({
        name: `get_${name}`,
        parameters: [],
        handler: "read",
        effects: [shared],
      }));
      return [
        ...new Set(
          judgeContent({ kind: "server", tools, texts: [], manifest: {}, code: null }).tools.map(
            ({ category }) => category,
          ),
        ),
      ];
    };
    expect([categories(effect("file-write")), categories(SHELL)]).toEqual([["Read"], ["Execute"]]);
    expect(categories(effect("file-write", { controlled: true }))).toEqual(["Write"]);
  });

  it("is cited with its path, in words that are not the author's", () => {
    const { because, findings } = judged("check_project", [HTTP_DELETE]);
    expect(because).toBe("its code sends a request that deletes, with the caller's input");
    expect(findings[0]).toMatchObject({ location: "run.js:9", path: ["index.js:3", "run.js:9"] });
  });

  it("is shown as plain text", () => {
    const [shown] = judged("get_file", [effect("file-read", { target: "a\u001b[31m\nb" })]).effects;
    expect(shown.target).toBe("a b");
  });

  it("is absent from a tool that was judged by its wording alone", () => {
    expect(judged("get_status", undefined, { handler: undefined })).toMatchObject({ handler: "unread", effects: [] });
  });
});
