/** Which options of one git command take a value. */
export interface OptionSyntax {
  /** Short options whose value is the rest of the word, or else the next word. */
  short: string;
  /** Short options whose value, if any, is the rest of the word. */
  shortOptional?: string;
  /** Long options whose value follows `=`, or else is the next word. */
  long: string[];
}

/** One option as it was written: `-m` or `--mess`. */
export interface Option {
  name: string;
  value?: string;
}

/** Git's own options that take the next word as their value. */
export const GLOBAL_WITH_VALUE = /^(-[cC]|--(git-dir|work-tree|namespace|config-env|attr-source))$/;

/** The options of `git commit`. */
export const COMMIT_SYNTAX: OptionSyntax = {
  short: "mFcCtU",
  shortOptional: "Su",
  long: ("message file author date reedit-message reuse-message fixup squash trailer template " +
    "cleanup pathspec-from-file unified inter-hunk-context").split(" "),
};

/** The options of `git push`. */
export const PUSH_SYNTAX: OptionSyntax = {
  short: "o",
  long: ["repo", "receive-pack", "exec", "push-option", "recurse-submodules"],
};

/** A git command's arguments, read as git reads them: clusters, values and shortened names. */
export class Arguments {
  readonly options: Option[] = [];
  readonly operands: string[] = [];

  constructor(args: string[], syntax: OptionSyntax) {
    for (let i = 0; i < args.length; i++) {
      const word = args[i]!;
      if (word === "--" || word === "--end-of-options") {
        this.operands = this.operands.concat(args.slice(i + 1));
        break;
      } else if (word.startsWith("--")) {
        const [name = "", ...value] = word.split("=");
        const takesNext = !value.length && syntax.long.some((long) => spells(name, `--${long}`));
        const attached = value.length ? value.join("=") : undefined;
        this.options.push({ name, value: takesNext ? args[++i] : attached });
      } else if (word.startsWith("-") && word !== "-") {
        for (let at = 1; at < word.length; at++) {
          const needsValue = syntax.short.includes(word[at]!);
          const endsWord = needsValue || syntax.shortOptional?.includes(word[at]!);
          const value = endsWord ? word.slice(at + 1) || (needsValue ? args[++i] : "") : undefined;
          this.options.push({ name: `-${word[at]}`, value });
          if (endsWord) break;
        }
      } else this.operands.push(word);
    }
  }

  /** The last option that is one of `names`, in any spelling that git accepts. */
  find(...names: string[]): Option | undefined {
    return this.options.findLast((option) => names.some((name) => spells(option.name, name)));
  }

  /** Whether `--<long>` (or its short form) is on, off by `--no-<long>`, or not given. */
  flag(long: string, ...short: string[]): boolean | undefined {
    const last = this.find(`--${long}`, `--no-${long}`, ...short);
    return last && !last.name.startsWith("--no-");
  }
}

/** Git takes any prefix of a long option, and refuses the command if that is ambiguous. */
function spells(written: string, name: string): boolean {
  return written === name || (written.length > 2 && name.startsWith(written));
}
