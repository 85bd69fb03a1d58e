import { processEffect } from "../../../effects/processes.ts";
import { sketchOf, splitText, type Text } from "../../../effects/text.ts";
import { argumentsAt, calleeName, lastName, type Use } from "../../../engines/braces/syntax/body.ts";
import type { Expression } from "../../../engines/machine/syntax.ts";
import { receiverOf } from "./expressions.ts";
import type { Call, Table } from "./table.ts";
import type { Texts } from "./texts.ts";

export const processCalls: Table = (call) =>
  builtCommand(call) ?? wrappedCommand(call) ?? runtimeExec(call) ?? dotnetProcess(call);

/** `Command::new(…).arg(…)` and `new ProcessBuilder(…)`, with what is added in the same chain or through a variable. */
const builtCommand: Table = ({ name, args, use, texts, all }) => {
  if (!/^(?:Tokio)?Command$|^ProcessBuilder$/.test(name) || use.expression.kind !== "record") return undefined;
  const own = all.filter(({ expression }) => {
    const root = rootOf(expression);
    return rootOf(texts.body.locals.get(lastName(root)) ?? root) === use.expression;
  });
  return [processEffect(wordsOf(texts, [...args, ...givenAs(/^(?:args?|command)$/, own)]))];
};

/** CliWrap's `Cli.Wrap(…).WithArguments(…)`. */
const wrappedCommand: Table = ({ name, owner, args: [program], use, texts, all }) => {
  if (name !== "Wrap" || owner !== "Cli" || !program) return undefined;
  const words = wordsOf(
    texts,
    givenAs(
      /^WithArguments$/,
      all.filter(({ whole }) => whole === use.whole),
    ),
  );
  return [processEffect([texts.of(program), ...(words.length === 1 ? wordsOfLine(words[0] ?? []) : words)])];
};

/** Java splits a single text at its spaces, and uses no shell. */
const runtimeExec: Table = ({ name, owner, args, texts }) => {
  if (name !== "exec" || !/untime$/.test(owner)) return undefined;
  const words = wordsOf(texts, args.slice(0, 1));
  return [processEffect(words.length > 1 ? words : splitText(words[0] ?? [], /\s+/))];
};

/** .NET takes the arguments as one line or as a list, in a constructor, an initialiser or a property. */
const dotnetProcess: Table = (call) => {
  const { use, texts, all } = call;
  const positional = startsProcess(call)
    ? argumentsAt(use).flatMap(({ name, value }) => (name === undefined ? [value] : []))
    : [];
  const isInitialiser = call.name === "ProcessStartInfo" || call.name === "";
  const [program = isInitialiser ? givenAs(/^FileName$/, [use])[0] : undefined, line = givenAs(/^Arguments$/, all)[0]] =
    positional;
  if (!program) return undefined;
  // The settings that `Process.Start` is handed were read where they were made.
  if (calleeName(texts.body.locals.get(lastName(program)) ?? program) === "ProcessStartInfo") return [];
  const added = all.filter(({ expression }) => lastName(receiverOf(expression) ?? expression) === "ArgumentList");
  const listed = [...givenAs(/^ArgumentList$/, all), ...givenAs(/^Add$/, added)];
  return [processEffect([texts.of(program), ...(line ? wordsOfLine(texts.of(line)) : wordsOf(texts, listed))])];
};

function startsProcess({ name, owner }: Call): boolean {
  return (
    name === "ProcessStartInfo" ||
    (name === "Start" && owner === "Process") ||
    (name === "FileName" && /info|psi/i.test(owner))
  );
}

/** The values that are given under such a name: to a method or a setter of that name, or as a named argument. */
function givenAs(names: RegExp, uses: readonly Use[]): Expression[] {
  return uses.flatMap((use) =>
    argumentsAt(use).flatMap(({ name, value }) => (names.test(name ?? calleeName(use.expression)) ? [value] : [])),
  );
}

function wordsOf(texts: Texts, given: Expression[]): Text[] {
  return given.flatMap((each) => texts.items(each)).map((each) => texts.of(each));
}

/** What follows a shell's option is its script, whatever spaces that holds. */
function wordsOfLine(line: Text): Text[] {
  const words = splitText(line, /[\s"]+/);
  const option = words.findIndex((word) => /^(?:-c|-Command|\/[ck])$/i.test(sketchOf(word)));
  return option < 0
    ? words
    : [...words.slice(0, option + 1), words.slice(option + 1).flatMap((word) => [...word, " "])];
}

function rootOf(expression: Expression): Expression {
  const receiver = receiverOf(expression);
  return receiver ? rootOf(receiver) : expression;
}
