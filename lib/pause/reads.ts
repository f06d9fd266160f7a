import { exists } from "../base/files.ts";
import { locate, type SimpleCommand } from "../shell/command.ts";
import { withMatches } from "./paths.ts";

/** Programs whose operands are files to read, whether or not they are there yet. */
const READERS = new RegExp(
  "^(cat|tac|nl|head|tail|less|more|bat|od|xxd|hexdump|strings|base64|cut|sort|uniq|paste|diff|cmp|" +
    "source|\\.|cp|scp|rsync|tar|zip|dd|[ef]?grep|rg|ag|sed|g?awk|jq|yq)$",
);

/** Programs that look at a name, or print it, and never open the file. */
const BLIND = new RegExp(
  "^(|echo|printf|ls|tree|stat|test|\\[|du|find|fd|basename|dirname|realpath|readlink|which|type|" +
    "cd|pushd|export|unset|eval|true|:|byline)$",
);
const GIT_READERS = /^(add|show|diff|log|blame|grep|cat-file|hash-object|archive|commit)$/;

/** Programs whose first operand is a pattern or a program, unless an option gives that. */
const PATTERN_FIRST = /^([ef]?grep|rg|ag|sed|g?awk|jq|yq)$/;

/** Options whose value is text or a pattern. */
const TEXT_OPTION =
  /^(-[a-z]*m|--(message|title|body|grep|regexp|i?glob|(ex|in)clude(-dir)?|ignore(-pattern)?))$/;
const SEARCH_OPTION = /^-[egABCm]$/;

/** The paths that a command may read. */
export function readsBy(command: SimpleCommand): string[] {
  const { name, git, reads, wraps } = command;
  const opensConfig = git?.command === "config" && git.args.some((arg) => /^(-f|--file)/.test(arg));
  if (wraps || BLIND.test(name) || (git && !GIT_READERS.test(git.command) && !opensConfig)) {
    return reads;
  }
  const { args, cwd } = git ?? command;
  const searches = PATTERN_FIRST.test(git?.command ?? name);
  let patternNext = searches && !args.some((arg) => /^(-e|-f|--regexp|--file)(=|$)/.test(arg));
  const sure = READERS.test(name) ||
    (git !== undefined && /^(add|show|cat-file)$/.test(git.command));
  const paths: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const arg = args[at]!;
    const [option = ""] = arg.split("=", 1);
    const isText = (TEXT_OPTION.test(option) && (option.startsWith("--") || git)) ||
      (searches && SEARCH_OPTION.test(option)) || (git && /^-[SG]$/.test(option)) ||
      (name === "zip" && option === "-x");
    if (isText) at += option === arg ? 1 : 0;
    else if (patternNext && !arg.startsWith("-")) patternNext = false;
    else {
      // `--env-file=.env`, `if=.env`, `-d @.env`, `HEAD:.env` and `file:///.env` all name it.
      const tail = /^[^=@:\s]*(?:=[@<]?|@|:(?:\/\/(?=\/))?)(.+)$/.exec(arg)?.[1];
      const names = [arg.startsWith("-") ? undefined : arg, tail].filter((name) =>
        name && name.length < 4096
      );
      // Git matches a pattern itself.
      const isPattern = git || !command.quoted?.has(arg);
      const located = names.map((name) => locate(cwd, name!));
      for (const path of isPattern ? located.flatMap(withMatches) : located) {
        // To another program, a bare word that names a folder is more likely one of its commands.
        const isBareFolder = !/[/.]/.test(arg) && exists(`${path}/.`);
        if (sure ? !path.includes("*") : exists(path) && !isBareFolder) paths.push(path);
      }
    }
  }
  return [...reads, ...paths];
}
