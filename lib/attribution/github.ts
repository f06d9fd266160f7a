// The text that a command or an MCP call would publish on GitHub.
import { Arguments, type Option } from "../git/options.ts";
import type { Action } from "../session/activity.ts";
import { isKnown, type SimpleCommand, UNKNOWN } from "../shell/command.ts";
import { curlArguments } from "../shell/curl.ts";
import { fileText } from "../shell/output.ts";

/** One text on its way to GitHub. Parts of it, or all, may be unknown. */
export interface Post {
  /** An issue, a pull request, a comment, a review or a release; or the message of a commit. */
  kind: "body" | "commit";
  text: string;
}

type Field = [name: string, value: unknown];

const GH_LONG = ("repo title body body-file comment notes notes-file subject label assignee " +
  "reviewer base head milestone project template reason").split(" ");
const API_SYNTAX = {
  short: "XfFHqtp",
  long: "method field raw-field header input jq template preview hostname cache".split(" "),
};

const COMMIT_ENDPOINT = /\/(contents\/.+|git\/commits|merges|pulls\/[^/]+\/merge)$/;
const BODY_ENDPOINT =
  /(^|\/)(graphql|(issues|pulls|comments|reviews|replies|releases|discussions|events)(\/[\d\uffff]+)?)$/;
const GITHUB_API =
  /^(https?:\/\/)?([^/]*@)?(api\.github\.com(:\d+)?\/|[^/]+\/api\/(v3\/|graphql))/i;

/** What a `gh` or `curl` command would publish. */
export function postsBy(command: SimpleCommand): Post[] {
  if (command.args.includes("--help")) return [];
  if (command.name === "curl") return curlPosts(command);
  return command.args[0] === "api" ? apiPosts(command) : ghPosts(command);
}

/** What a call to one of GitHub's MCP tools would publish. */
export function postsByTool({ server = "", tool, input }: Action & { kind: "mcp" }): Post[] {
  const fields = Object(typeof input === "string" ? parsed(input) : input);
  const name = `${server} ${tool}`;
  // A server's name is whatever the user chose, so the shape of the input counts too.
  const looksLikeIt = fields.owner && fields.repo && !/gitlab|gitea|forgejo/i.test(name);
  if (!/github/i.test(name) && !looksLikeIt) return [];
  return postsIn(fieldsOf(fields), /file|commit|merge/i.test(tool) && !/comment/i.test(tool));
}

function ghPosts(command: SimpleCommand): Post[] {
  const words = new Arguments(command.args, { short: "R", long: ["repo"] }).operands;
  const action = words.slice(0, 2).join(" ");
  if (
    !/^(issue|pr|release|discussion) (create|new|edit|comment|review|close|reopen|merge|revert)$/
      .test(action)
  ) {
    return [];
  }
  // One letter means different things to different commands: `review -c` takes no value.
  const [short, text, file] = /close|reopen/.test(action)
    ? ["Rcr", /^(-c|--comment)$/, undefined]
    : action.startsWith("release")
    ? ["RtnF", /^(-n|--notes)$/, /^(-F|--notes-file)$/]
    : [
      /review|merge/.test(action) ? "RbFtA" : "RbFtlarBHmpT",
      /^(-b|--body)$/,
      /^(-F|--body-file)$/,
    ];
  const long = GH_LONG.filter((name) => name !== "comment" || !action.endsWith("review"));
  const { options } = new Arguments(command.args, { short, long });
  const given = options.findLast(({ name }) => text.test(name) || file?.test(name));
  if (!given) {
    const composed = options.some(({ name }) => /^(-[feT]|--(fill.*|editor|template))$/.test(name));
    return composed ? [{ kind: "body", text: UNKNOWN }] : [];
  }
  // `gh` takes `-b=text` for `-b text`.
  const value = (given.value ?? "").replace(/^=/, "");
  const body = text.test(given.name) ? value : fileText(command, value);
  return action === "pr merge"
    ? postsIn([["commit_message", body]], true)
    : postsIn([["body", body]], false);
}

function apiPosts(command: SimpleCommand): Post[] {
  const { options, operands: [, endpoint = ""] } = new Arguments(command.args, API_SYNTAX);
  if (/^GET$/i.test(last(options, "-X", "--method") ?? "")) return [];
  const fields = options.flatMap(({ name, value = "" }): Field[] => {
    const [, key = "", text = ""] = /^([^=]*)=?(.*)$/s.exec(value)!;
    const typed = name === "-F" || name === "--field";
    if (!typed && name !== "-f" && name !== "--raw-field") return [];
    const leaf = /(\w*)\]?$/.exec(key.slice(-100))![1]!;
    return [[leaf, typed && text.startsWith("@") ? fileText(command, text.slice(1)) : text]];
  });
  const input = last(options, "--input");
  return requestPosts(endpoint, fields, input === undefined ? undefined : fileText(command, input));
}

function curlPosts(command: SimpleCommand): Post[] {
  const { options, operands } = curlArguments(command.args);
  const url = [...operands, last(options, "--url") ?? ""].find((word) => GITHUB_API.test(word));
  if (!url || options.some(({ name }) => name === "-G" || name === "--get")) return [];
  const data = options.flatMap(({ name, value = "" }) => {
    if (name === "-T" || name === "--upload-file") return fileText(command, value);
    if (!/^(-d|--data.*|--json)$/.test(name)) return [];
    return value.startsWith("@") && name !== "--data-raw"
      ? fileText(command, value.slice(1))
      : value;
  });
  return data.length > 0 ? requestPosts(url, [], data.join("")) : [];
}

function requestPosts(endpoint: string, given: Field[], json: string | undefined): Post[] {
  const path = endpoint.split("?")[0]!.replace(/\/$/, "");
  const isCommit = COMMIT_ENDPOINT.test(path);
  const document = json?.trim() ? parsed(json) : {};
  const fields = [...given, ...fieldsOf(document)];
  if (
    document === undefined && (isCommit || BODY_ENDPOINT.test(path) || !isKnown(path.slice(-1)))
  ) {
    return [{ kind: isCommit ? "commit" : "body", text: UNKNOWN }];
  }
  return path.endsWith("graphql") ? graphqlPosts(fields) : postsIn(fields, isCommit);
}

function graphqlPosts(fields: Field[]): Post[] {
  const valueOf = (name: string): unknown => fields.find(([key]) => key === name)?.[1];
  const query = `${valueOf("query") ?? ""}`;
  if (query === UNKNOWN) return [{ kind: "body", text: UNKNOWN }];
  if (!/\bmutation\b/.test(query)) return [];
  const argument =
    /(?<!\$)\b(?:body|commitBody)\s*:\s*(?:\$(\w+)|"""([^]*?)"""|("(?:[^"\\]|\\.)*"))/g;
  const inline = Array.from(
    query.matchAll(argument),
    ([, variable, block, literal]) =>
      (variable ? valueOf(variable) : block?.trim() ?? parsed(literal!)) ?? UNKNOWN,
  );
  const texts = inline.length > 0
    ? inline
    : fields.flatMap(([key, v]) => /^(body|commitBody)$/.test(key) ? [v] : []);
  const commits = /\bcreateCommitOnBranch\b/.test(query);
  const merges = /\bmergePullRequest\b/.test(query);
  if (commits && texts.length === 0) return [{ kind: "commit", text: "(only a headline)" }];
  return postsIn(
    texts.map((text) => [commits || merges ? "commit_message" : "body", text]),
    commits || merges,
  );
}

function postsIn(fields: Field[], isCommit: boolean): Post[] {
  return fields.flatMap(([name, text]): Post[] => {
    if (typeof text !== "string" || text.trim() === "") return [];
    if (name === "body") return [{ kind: "body", text }];
    if (!isCommit || !/^(commit_)?message$/.test(name)) return [];
    // A merge's message is what follows a subject that is given apart.
    return [{ kind: "commit", text: name === "message" ? text : `Subject\n\n${text}` }];
  });
}

/** The fields of a JSON value, with those of the few levels below, such as a review's comments. */
function fieldsOf(value: unknown, depth = 0): Field[] {
  if (typeof value !== "object" || value === null || depth > 4) return [];
  return Object.entries(value).flatMap((field) => [field, ...fieldsOf(field[1], depth + 1)]);
}

function last(options: Option[], ...names: string[]): string | undefined {
  return options.findLast(({ name }) => names.includes(name))?.value;
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
