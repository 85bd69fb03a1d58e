import { codeEffect } from "../../../../effects/processes.ts";
import { hasFreeInput } from "../../../../effects/text.ts";
import { isCallable, presentOptions, type Value } from "../../../../engines/javascript/evaluate/values.ts";
import { textOf, textsOf } from "../texts.ts";
import { BROWSERS } from "./libraries.ts";
import { type ExternalCall, optionOf, type Table } from "./table.ts";

/** Functions that run the text of their first argument. */
const EVALUATORS: [library: RegExp, name: RegExp][] = [
  [/^(?:eval|globalThis|global|window)$/, /^eval$/],
  [/redis$/, /^eval(?:Ro)?$/],
  [/^(?:e2b|@e2b\/.*)$/, /^runCode$/],
  [/^vm$/, /^(?:runIn(?:New|This)?Context|Script|SourceTextModule|compileFunction)$/],
  [
    /^(?:vm2|isolated-vm|quickjs-emscripten|pyodide|python-shell|safe-eval)$/,
    /^(?:|run|runString|runPython(?:Async)?|eval(?:Code|Sync|Closure)?|compileScript(?:Sync)?)$/,
  ],
];
const IN_PAGE =
  /^(?:evaluate(?:Handle|OnNewDocument)?|execute(?:Async)?Script|executeJavaScript|addInitScript|waitForFunction)$/;

export const codeCalls: Table = (call) => {
  const { library, name, names, args, callee, isUnresolved, site } = call;
  const [first, second] = args;
  if (callee.args) return undefined;
  const before = site.source.text.slice(Math.max(site.at - 20, 0), site.at);
  if (EVALUATORS.some(([libraries, functions]) => libraries.test(library) && functions.test(name)))
    return evaluated(call, first, name || library);
  if (name === "Function" && /^(?:Function|globalThis)$/.test(library)) return evaluated(call, args.at(-1), "Function");
  if (isUnresolved && args.length > 0 && (name === "constructor" || /AsyncFunction$|\.constructor\)$/.test(before)))
    return evaluated(call, args.at(-1), "Function");
  if (library === "require" && hasFreeInput(textOf(call.run, first).filter(Boolean).slice(0, 1)))
    return evaluated(call, first, "a module");
  if (name === "addScriptTag") return evaluated(call, optionOf(call, [first], "content", "url"), "a page's script");
  if (name === "Worker" && optionOf(call, [second], "eval")) return evaluated(call, first, "Worker");
  const isPage =
    BROWSERS.test(library) || (isUnresolved && /page|frame|driver|webContents|Runtime/i.test(names.at(-2) ?? ""));
  if (first === "Runtime.evaluate") return evaluated(call, optionOf(call, [second], "expression"), "a page's script");
  if (isPage && IN_PAGE.test(name))
    return evaluated(call, optionOf(call, [first], "expression") ?? first, "a page's script");
  return undefined;
};

function evaluated({ run }: ExternalCall, code: Value, target: string): ReturnType<Table> {
  const texts = presentOptions(code).filter((option) => !isCallable(option));
  return texts.flatMap((text) => textsOf(run, text)).map((text) => codeEffect(text, target));
}
