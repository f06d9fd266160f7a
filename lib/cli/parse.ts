// Parsed here because neither library fits: cac turns a commit id such as `0123e45` into a number,
// and the offline compiler's `util.parseArgs` cannot say which word was wrong.
import { UserError } from "../base/errors.ts";
import { nearest } from "../base/nearest.ts";
import { type Command, Flags, optionsOf, type OptionSpec } from "./command.ts";

/** Splits a command's arguments into operands and options, and checks both. */
export function parse(command: Command, args: string[]): { operands: string[]; flags: Flags } {
  const specs = optionsOf(command);
  const seeHelp = `see 'byline ${command.name} --help'`;
  const values = new Map<string, string[]>();
  let operands: string[] = [];
  for (let at = 0; at < args.length; at++) {
    if (args[at] === "--") {
      operands = operands.concat(args.slice(at + 1));
      break;
    }
    const [, name, attached] = /^(--[^=]+|-[^-])(?:=?((?<==).*|.+))?$/s.exec(args[at]!) ?? [];
    if (name === undefined) {
      operands.push(args[at]!);
      continue;
    }
    const spec = specs.find(({ long, short }) => name === `--${long}` || name === `-${short}`);
    if (!spec) {
      const near = nearest(name, specs.map(({ long }) => `--${long}`));
      throw new UserError(`unknown option '${name}'`, near ? `did you mean '${near}'?` : seeHelp);
    }
    const takesNext = spec.takesValue && args[at] === name && !args[at + 1]?.startsWith("--");
    const value = takesNext ? args[++at] : attached;
    const fault = faultOf(spec, value);
    if (fault) throw new UserError(`option '--${spec.long}' ${fault}`, seeHelp);
    values.set(spec.long, [...values.get(spec.long) ?? [], value ?? ""]);
  }
  const expected = command.operands?.match(/<.*?>|\[.*?\]/g) ?? [];
  const missing = expected[operands.length];
  if (missing?.startsWith("<")) throw new UserError(`missing ${missing}`, seeHelp);
  if (operands.length > expected.length && !command.operands?.includes("...")) {
    throw new UserError(`unexpected argument '${operands[expected.length]}'`, seeHelp);
  }
  return { operands, flags: new Flags(values) };
}

function faultOf({ takesValue, choices }: OptionSpec, value?: string): string | undefined {
  if (value === undefined) return takesValue ? "needs a value" : undefined;
  if (!takesValue) return "takes no value";
  if (choices && !choices.includes(value)) return `is one of ${choices.join(", ")}, not '${value}'`;
}
