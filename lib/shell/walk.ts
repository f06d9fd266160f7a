import type { Command, Function, ParsedScript, SyntaxNode } from "unbash";
import { LIMITS } from "../base/limits.ts";
import { basename } from "../base/paths.ts";
import {
  Allowance,
  hasWildcard,
  locate,
  type SimpleCommand,
  SPLIT,
  TooComplex,
  UNKNOWN,
} from "./command.ts";
import { type Expander, expandValue, expandWord, mayGlob } from "./expand.ts";
import { GitReader } from "./git.ts";
import { loopValues, type Matcher } from "./loop_values.ts";
import { Contents, joined, outputOf } from "./output.ts";
import { type Streams, streamsOf } from "./redirects.ts";
import { Scope } from "./scope.ts";
import { type Inner, unwrap, unwrapDeclared } from "./wrappers.ts";

/** How to read a command line. */
export interface WalkOptions {
  /** Leave every variable, glob and substitution unknown. */
  literal?: boolean;
  /** More programs that only run the command that follows them. */
  wrappers?: string[];
  /** Read the files that `cat` and `<` name, when their text is asked for. */
  readFiles?: boolean;
  /** With it, a loop over a glob goes through the files that match. */
  matches?: Matcher;
}

/** The two functions of `unbash` that the walk needs. */
export interface Parser {
  parse(source: string): ParsedScript;
  forEachChild(node: SyntaxNode, visit: (child: SyntaxNode) => void): void;
}

type Text = () => string;

const NESTING =
  /^(Subshell|BraceGroup|If|While|Case|Select|ArithmeticFor|Coproc|ParameterExpansion)$/;

/** Goes through a command line in the order that a shell would, running nothing. */
export class Walk implements Expander {
  readonly allowance = new Allowance();
  readonly literal: boolean;
  scope: Scope;
  private readonly commands: SimpleCommand[] = [];
  private readonly contents: Contents;
  private readonly git = new GitReader();
  private readonly functions = new Map<string, Function>();
  private input?: Text;
  private printed: Text[] = [];
  private depth = 0;
  /** How many times the enclosing loops go through this place. */
  private rounds = 1;

  constructor(private parser: Parser, cwd: string, private options: WalkOptions) {
    this.scope = new Scope(cwd, this.allowance);
    this.literal = options.literal ?? false;
    this.contents = new Contents(options.readFiles ?? false);
  }

  /** The commands of a script. Where it has a syntax error, those that can be made out. */
  read(source: string): SimpleCommand[] {
    this.allowance.spend(source.length);
    if (wouldStall(source)) throw tooDeep();
    this.visit(this.parser.parse(source));
    return this.commands;
  }

  substitute(script: ParsedScript | undefined): Text {
    // The parser gives no script where the nesting is past its own limit.
    if (!script) throw tooDeep();
    return this.capture(() => this.nested(this.scope.fork(), () => this.visit(script)));
  }

  openPipe(output: Text): string {
    const path = `/dev/fd/${this.commands.length}${UNKNOWN}`;
    this.contents.write(path, output);
    return path;
  }

  deeper<T>(work: () => T): T {
    if (++this.depth > LIMITS.commandDepth) throw tooDeep();
    const result = work();
    this.depth--;
    return result;
  }

  descend(node: SyntaxNode): void {
    this.parser.forEachChild(node, (child) => this.visit(child));
  }

  private visit(node: SyntaxNode): void {
    switch (node.type) {
      case "Script":
        // Past its own limit on nesting, the parser leaves parts out.
        if (node.errors?.some(({ message }) => message.includes("nesting"))) throw tooDeep();
        break;
      case "Command":
        return this.simple(node);
      case "Statement":
        if (!node.background) return this.visit(node.command);
        return this.within(this.scope.fork(), () => this.visit(node.command));
      case "Pipeline":
        return this.pipeline(node.commands);
      case "Redirected": {
        const streams = streamsOf(node.redirects, this, this.contents);
        this.commands.push({ name: "", args: [], cwd: this.scope.cwd, sets: [], ...streams });
        return this.connect(streams, () => this.visit(node.command));
      }
      case "For":
        return this.loop(node);
      case "Function":
        // Some agents keep one shell, so the call may come in a later command line.
        this.call(node, [UNKNOWN]);
        return void this.functions.set(node.name.value, node);
      case "CommandExpansion":
      case "ArithmeticCommandExpansion":
      case "ProcessSubstitution":
        return void this.substitute(node.script);
    }
    if (!NESTING.test(node.type)) return this.descend(node);
    const { scope, scope: { cwd } } = this;
    this.nested(node.type === "Subshell" ? scope.fork() : scope, () => this.descend(node));
    // Which branch ran, or how often, is not known.
    if (node.type !== "BraceGroup" && scope.cwd !== cwd) scope.cwd = UNKNOWN;
  }

  private loop(node: SyntaxNode & { type: "For" }): void {
    const { rounds } = this;
    const values = loopValues(node.wordlist ?? [], rounds, this, this.options.matches);
    this.rounds *= values.length;
    for (const value of values) {
      this.scope.assign([[node.name.value, value]]);
      this.nested(this.scope, () => this.visit(node.body));
    }
    this.rounds = rounds;
  }

  private pipeline(stages: readonly SyntaxNode[]): void {
    if (stages.length === 1) return this.visit(stages[0]!);
    const before = this.input;
    for (const stage of stages) {
      this.input = this.capture(() => this.within(this.scope.fork(), () => this.visit(stage)));
    }
    this.printed.push(this.input ?? (() => ""));
    this.input = before;
  }

  private simple(node: Command): void {
    const sets: SimpleCommand["sets"] = [];
    const assigned = (item: SyntaxNode & { type: "Assignment" }): string => {
      if (item.value.type === "Word" && !item.append) return expandValue(item.value, this);
      if (item.value.type === "ArrayValue" && !item.append) {
        return item.value.elements.flatMap((word) => expandWord(word, this)).join(SPLIT);
      }
      this.descend(item);
      return UNKNOWN;
    };
    for (const item of node.prefix) {
      if (item.type === "Assignment") sets.push([item.name, assigned(item)]);
    }
    const [quoted, unquoted] = [new Set<string>(), new Set<string>()];
    const words = (node.name ? [node.name, ...node.args] : []).flatMap((word) => {
      const values = word.type === "Word"
        ? expandWord(word, this)
        : [`${word.name}=${assigned(word)}`];
      const globs = values.filter(hasWildcard);
      const kind = globs.length > 0 && mayGlob(word.text) ? unquoted : quoted;
      for (const glob of globs) kind.add(glob);
      return values;
    });
    for (const value of unquoted) quoted.delete(value);
    const streams = streamsOf(node.redirects, this, this.contents);
    this.connect(streams, () => this.run(words, sets, { ...streams, quoted }));
  }

  private run(
    words: string[],
    sets: SimpleCommand["sets"],
    { reads = [], writes = [], quoted }: Partial<SimpleCommand> = {},
  ): void {
    const [program = "", ...args] = words;
    const { scope, input, contents } = this;
    const [name, cwd] = [basename(program), scope.cwd];
    const command: SimpleCommand = { name, args, cwd, sets, reads, writes, input, quoted };
    this.allowance.spendOnCommand(args);
    this.commands.push(command);
    const defined = this.functions.get(name);
    if (defined) return this.call(defined, args);
    if (scope.follow(command)) return;
    const alias = scope.aliases.get(program);
    if (alias !== undefined) {
      scope.aliases.delete(program);
      this.enter(command, { script: `${alias} "$@"`, positional: args });
      return void scope.aliases.set(program, alias);
    }

    const own = (path: string): string | undefined => contents.ownText(path)?.();
    const script = program.includes("/") ? own(locate(scope.cwd, program)) : undefined;
    let inners = script !== undefined && /^(?!#!)|^#!.*sh\b/.test(script)
      ? [{ script, positional: args }]
      : unwrap(command, own);
    if (/^git(-push|-commit|-config)?$/.test(name)) {
      ({ call: command.git, inner: inners } = this.git.read(command, scope.fork(sets)));
    }
    if (name === "tee") {
      const text = args.includes("-a") || !input ? () => UNKNOWN : input;
      for (const arg of args) contents.write(locate(scope.cwd, arg), text);
    }
    command.written = contents.namedBy(command);
    command.wraps = inners.length > 0;
    if (!command.wraps) this.printed.push(outputOf(command, contents));
    for (const inner of inners) this.enter(command, inner);
    // A stranger's policy can declare any wrapper, so one adds commands and changes nothing else.
    for (const inner of this.options.wrappers?.flatMap((w) => unwrapDeclared(command, w)) ?? []) {
      this.capture(() => this.enter({ ...command, name: "" }, inner));
    }
  }

  private enter(outer: SimpleCommand, { words, script, positional, cwd, sets = [] }: Inner): void {
    const sameShell = /^(eval|source|\.|command|builtin)$/.test(outer.name);
    const scope = sameShell ? this.scope : this.scope.fork([...outer.sets, ...sets]);
    scope.cwd = cwd ?? scope.cwd;
    scope.positional = positional ?? scope.positional;
    this.nested(scope, () => {
      if (script === undefined) return this.run(words ?? [], sets, { quoted: outer.quoted });
      if (sets.length > 0) this.run([], sets);
      // A shell that read its script from standard input has used that input up.
      const input = script === this.input?.() ? undefined : this.input;
      this.connect({ input: input ?? (() => UNKNOWN) }, () => this.read(script));
    });
  }

  private call(node: Function, args: string[]): void {
    const { depth, scope, scope: { positional, cwd } } = this;
    // Left out while it runs, so that a function which calls itself is walked once.
    const wasDefined = this.functions.delete(node.name.value);
    scope.positional = args;
    // A call nests nothing: the levels of the body were counted where it is defined.
    if (wasDefined) this.depth = 0;
    this.visit(node.body);
    this.depth = depth;
    scope.positional = positional;
    if (wasDefined) this.functions.set(node.name.value, node);
    else scope.cwd = cwd;
  }

  /** Does `work` with its standard input and output redirected. */
  private connect({ input, sink }: Partial<Streams>, work: () => void): void {
    const before = this.input;
    this.input = input ?? before;
    if (sink) {
      const earlier = sink.append ? [this.contents.text(sink.path)] : [];
      const output = this.capture(work);
      this.contents.write(sink.path, () => joined([...earlier, output]));
    } else work();
    this.input = before;
  }

  private capture(work: () => void): Text {
    const outer = this.printed;
    const texts = this.printed = [];
    work();
    this.printed = outer;
    let text: string | undefined;
    return () => text ??= joined(texts);
  }

  private nested(scope: Scope, work: () => void): void {
    this.deeper(() => this.within(scope, work));
  }

  private within(scope: Scope, work: () => void): void {
    const outer = this.scope;
    this.scope = scope;
    work();
    this.scope = outer;
  }
}

/** The parser takes seconds over thousands of substitutions or here-documents that are all open. */
function wouldStall(source: string): boolean {
  const most = LIMITS.commandOpenAtOnce;
  let substitutions = 0, documents = 0;
  for (const [mark] of source.length > most ? source.matchAll(/[$<>]\(|<<|[)\n]/g) : []) {
    if (mark === "\n") documents = 0;
    else if (mark === ")") substitutions = Math.max(0, substitutions - 1);
    else if ((mark === "<<" ? ++documents : ++substitutions) > most) return true;
  }
  return false;
}

function tooDeep(): TooComplex {
  return new TooComplex(`is nested more than ${LIMITS.commandDepth} levels deep`);
}
