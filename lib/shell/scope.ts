import { resolve } from "../base/paths.ts";
import { type Allowance, isKnown, locate, type SimpleCommand, UNKNOWN } from "./command.ts";

/** What one shell knows as it goes through a command line. A subshell gets a copy. */
export class Scope {
  /** The variables that the line has set. */
  variables = new Map<string, string>();
  positional: string[] = [UNKNOWN];
  aliases = new Map<string, string>();
  private folders: string[] = [];

  constructor(public cwd: string, private allowance: Allowance) {}

  /** A copy for a subshell or a child process, with these variables added. */
  fork(sets: SimpleCommand["sets"] = []): Scope {
    this.allowance.spend(8 * this.variables.size + this.folders.length);
    const copy = new Scope(this.cwd, this.allowance);
    copy.variables = new Map(this.variables);
    copy.positional = this.positional;
    copy.aliases = this.aliases;
    copy.folders = [...this.folders];
    copy.assign(sets);
    return copy;
  }

  /** Sets and unsets variables. */
  assign(sets: SimpleCommand["sets"]): void {
    for (const [name, value] of sets) this.variables.set(name, value ?? "");
  }

  /** A variable's value, from the line or else from the environment that byline shares with it. */
  get(name: string): string | undefined {
    if (name === "PWD") return this.cwd;
    if (/^[1-9]$/.test(name)) return this.positional[Number(name) - 1];
    if (name === "*" || name === "@") return this.positional.join(" ");
    // A credential decides nothing, and left unknown it cannot reach a message or the journal.
    const isReadable = /^\w+$/.test(name) && !/token|secret|pass|cred|auth|key$/i.test(name);
    return this.variables.get(name) ?? (isReadable ? Deno.env.get(name) : undefined);
  }

  /** Does what a command does to the shell itself, and says whether that is all it does. */
  follow(command: SimpleCommand): boolean {
    const { name, args, sets, reads } = command;
    if (name === "cd" || name === "pushd" || name === "popd") this.move(command);
    else if (name === "shift") this.positional = this.positional.slice(Number(args[0] ?? 1));
    else if (name === "set" && args[0] === "--") this.positional = args.slice(1);
    else if (/^(|export|declare|typeset|local|readonly|unset|read|alias)$/.test(name)) {
      for (const arg of args) {
        const [, variable, value] = /^([A-Za-z_][\w-]*)(?:=(.*))?$/s.exec(arg) ?? [];
        if (!variable) continue;
        if (name === "alias") this.aliases.set(variable, value ?? variable);
        else if (name === "read") sets.push([variable, UNKNOWN]);
        else if (name === "unset" || args[0] === "-n" || value !== undefined) {
          sets.push([variable, value]);
        }
      }
      this.assign(sets);
      // `$(<file)` prints the file.
      return name !== "" || reads.length === 0;
    } else return false;
    return true;
  }

  private move({ name, args }: SimpleCommand): void {
    const target = args.find((arg) => !/^(-[LPe@]+|--)$/.test(arg)) ?? this.get("HOME") ?? UNKNOWN;
    const from = this.cwd;
    if (name === "pushd") this.folders.push(from);
    const to = name === "popd"
      ? this.folders.pop()
      : target === "-"
      ? this.variables.get("OLDPWD")
      : locate(from, target);
    this.allowance.spend(to?.length ?? 0);
    this.cwd = to !== undefined && isKnown(to) ? resolve("/", to) : UNKNOWN;
    this.variables.set("OLDPWD", from);
  }
}
