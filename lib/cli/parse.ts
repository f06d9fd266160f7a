import { parseArgs } from "node:util";
import { UserError } from "../base/errors.ts";
import { nearest } from "../base/nearest.ts";
import { type Command, Flags, optionsOf, type OptionSpec } from "./command.ts";

/**
 * Splits a command's arguments into operands and options. Every value stays text: parsers that
 * guess types turn a commit id such as `0123e45` into a number.
 */
export function parse(command: Command, args: string[]): { operands: string[]; flags: Flags } {
  const specs = optionsOf(command);
  const options = Object.fromEntries(specs.map(({ long, short, takesValue }) => [
    long,
    { type: takesValue ? "string" as const : "boolean" as const, ...(short && { short }) },
  ]));
  const { positionals, tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const seeHelp = `see 'byline ${command.name} --help'`;
  const values = new Map<string, string[]>();
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const spec = specs.find(({ long }) => long === token.name);
    if (!spec) {
      const near = nearest(token.name, specs.map(({ long }) => long));
      const hint = near ? `did you mean '--${near}'?` : seeHelp;
      throw new UserError(`unknown option '${token.rawName}'`, hint);
    }
    const swallowed = !token.inlineValue && token.value?.startsWith("--");
    const fault = faultOf(spec, swallowed ? undefined : token.value);
    if (fault) throw new UserError(`option '--${spec.long}' ${fault}`, seeHelp);
    values.set(spec.long, [...values.get(spec.long) ?? [], token.value ?? ""]);
  }
  const expected = command.operands?.match(/<.*?>|\[.*?\]/g) ?? [];
  const missing = expected[positionals.length];
  if (missing?.startsWith("<")) throw new UserError(`missing ${missing}`, seeHelp);
  if (positionals.length > expected.length && !expected.some((name) => /\.\.\..$/.test(name))) {
    throw new UserError(`unexpected argument '${positionals[expected.length]}'`, seeHelp);
  }
  return { operands: positionals, flags: new Flags(values) };
}

function faultOf({ takesValue, choices }: OptionSpec, value?: string): string | undefined {
  if (value === undefined) return takesValue ? "needs a value" : undefined;
  if (!takesValue) return "takes no value";
  if (choices && !choices.includes(value)) return `is one of ${choices.join(", ")}, not '${value}'`;
}
