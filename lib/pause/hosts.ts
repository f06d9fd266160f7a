import { Arguments, type OptionSyntax } from "../git/options.ts";
import { isKnown, type SimpleCommand, UNKNOWN } from "../shell/command.ts";
import { curlArguments } from "../shell/curl.ts";
import { matchesWildcard } from "./finding.ts";

const WGET_SYNTAX: OptionSyntax = {
  short: "OoaPtTwUeiBARDlQIX",
  long: ("output-document output-file directory-prefix header post-data post-file user-agent " +
    "timeout tries user password method body-data referer").split(" "),
};

/** Programs whose first operand is a host, and their short options that take a value. */
const HOST_FIRST = new Map(Object.entries({
  ssh: "BbcDEeFIiJLlmOoPpQRSWw",
  sftp: "BbcDFiJloPRS",
  nc: "iIpqswxX",
  ncat: "ipswx",
  telnet: "bl",
  ftp: "P",
  ping: "ciIstwW",
}));

/** Programs that fetch any argument that is a URL. */
const TAKE_URLS =
  /^(npm|npx|pnpm|yarn|bun|deno|pip3?|pipx|uv|cargo|gem|helm|kubectl|aria2c|https?|xh|lynx|w3m)$/;
const GIT_NETWORK = /^(clone|fetch|pull|push|ls-remote|submodule|archive)$/;
const URL_START = /^[a-z][a-z\d+.-]*:\/\//i;
/** `user@host:path`, as git, scp and rsync write it. */
const REMOTE_PATH = /^(?:[^@/\s:]+@)?([^@/\s:]+):/;

/** The hosts that a command's arguments name as somewhere to connect. One may be unknown. */
export function hostsOf({ name, args, git }: SimpleCommand): string[] {
  if (git) return GIT_NETWORK.test(git.command) ? gitHosts(git.command, git.args) : [];
  if (name === "curl" || name === "wget") {
    const { operands, options } = name === "curl"
      ? curlArguments(args)
      : new Arguments(args, WGET_SYNTAX);
    const more = options.filter(({ name: option }) =>
      name === "curl" && /^(--url|-x|--proxy)$/.test(option)
    );
    // A bare word with no dot is more likely the value of an option that is not known here.
    return [...operands, ...more.map(({ value }) => value ?? "")]
      .filter((word) => /[.:]/.test(word) || !isKnown(word) || operands.length === 1)
      .flatMap(hostOfUrl);
  }
  const short = HOST_FIRST.get(name);
  if (short !== undefined) {
    const parsed = new Arguments(args, { short, long: [] });
    const listens = name.startsWith("nc") && parsed.find("-l");
    return listens ? [] : parsed.operands.slice(0, 1).flatMap(hostOfUrl);
  }
  if (name === "scp" || name === "rsync") {
    return new Arguments(args, { short: "eioF", long: [] }).operands.flatMap(remoteHost);
  }
  if (!TAKE_URLS.test(name) || /^(config|run|test|pkg)$/.test(args[0] ?? "")) return [];
  return args.map((arg) => arg.replace(/^--[\w-]+=/, "")).filter((arg) => URL_START.test(arg))
    .flatMap(hostOfUrl);
}

/** The host in a URL, which may lack its scheme; none for a file. */
export function hostOfUrl(url: string): string[] {
  if (/^(file|data|about):/i.test(url) || url === "") return [];
  const authority = url.replace(URL_START, "").split(/[/?#]/, 1)[0]!;
  // Programs disagree on what a backslash here means.
  if (authority.includes("\\")) return [UNKNOWN];
  const host = authority.slice(authority.lastIndexOf("@") + 1).replace(/:[^\]]*$/, "");
  return [host.toLowerCase().replace(/\.$/, "") || UNKNOWN];
}

/** Whether a host is this machine, or one of `allowed`, where `*` stands for any part. */
export function isAllowedHost(host: string, allowed: string[]): boolean {
  if (/^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(host)) return true;
  return allowed.some((pattern) =>
    (isKnown(host) || pattern === "*") && matchesWildcard(hostOfUrl(pattern)[0] ?? "", host)
  );
}

function gitHosts(command: string, args: string[]): string[] {
  const { operands } = new Arguments(args, {
    short: "bocj",
    long: ["branch", "depth", "filter", "origin"],
  });
  // What follows the remote is a refspec, which has a colon too.
  return operands.slice(0, command === "submodule" ? 2 : 1).flatMap(remoteHost);
}

function remoteHost(word: string): string[] {
  if (URL_START.test(word)) return hostOfUrl(word);
  return REMOTE_PATH.exec(word)?.slice(1).flatMap(hostOfUrl) ?? [];
}
