import { UserError } from "../base/errors.ts";

/** One command of the command line. Help and completions are made from this. */
export interface Command {
  /** Its words: `doctor`, or `session start`. */
  name: string;
  /** Its operands: `<required> [optional] [many...]`. Their number is checked before `run`. */
  operands?: string;
  /** One line, starting with a verb. */
  summary: string;
  /** `"--json"`, `"-o, --output <file>"` or `"--scope <system|global>"`, each with its help. */
  options?: Record<string, string>;
  examples: string[];
  /** Does the work and gives the exit code: 0 or nothing when fine, 1 for a finding. */
  run(
    operands: string[],
    flags: Flags,
    allCommands: () => Promise<Command[]>,
  ): number | void | Promise<number | void>;
}

/** The option that every command that reports has. */
export const JSON_OPTION = { "--json": "Print the result as JSON" };

/** The options that a command was given, by long name. */
export class Flags {
  constructor(private values: Map<string, string[]>) {}

  /** Whether the option was given. */
  has(name: string): boolean {
    return this.values.has(name);
  }

  /** The option's last value. A `<a|b>` option has been checked against its choices. */
  get<T extends string = string>(name: string): T | undefined {
    return this.all(name).at(-1) as T | undefined;
  }

  /** The value of an option that the command cannot do without. */
  need(name: string): string {
    const value = this.get(name);
    if (value === undefined) throw new UserError(`option '--${name}' is required`, "see --help");
    return value;
  }

  /** Every value of an option that may be repeated. */
  all(name: string): string[] {
    return this.values.get(name) ?? [];
  }
}

/** One entry of {@link Command.options}, taken apart. */
export interface OptionSpec {
  long: string;
  short?: string;
  takesValue: boolean;
  choices?: string[];
  help: string;
}

/** A command's options. */
export function optionsOf(command: Command): OptionSpec[] {
  return Object.entries(command.options ?? {}).map(([spec, help]) => {
    const [, short, long = "", value] = /^(?:-(\w), )?--([\w-]+)(?: <(.+)>)?$/.exec(spec)!;
    const choices = value?.includes("|") ? value.split("|") : undefined;
    return { long, short, takesValue: value !== undefined, choices, help };
  });
}
