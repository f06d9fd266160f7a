import { adapterOfShell } from "../../adapters/all.ts";
import {
  checkHeader,
  checkTrailer,
  describeFault,
  markHeader,
  readMark,
} from "../../attribution/mark.ts";
import { UserError } from "../../base/errors.ts";
import { ifPresent, readAll } from "../../base/files.ts";
import { LIMITS } from "../../base/limits.ts";
import { print, printable, printJson, say } from "../../base/print.ts";
import { decode } from "../../base/text.ts";
import { resolveSession } from "../../hook/session.ts";
import { setting } from "../../session/settings.ts";
import { TAG_KEY } from "../../trailer/tag.ts";
import { type Command, JSON_OPTION } from "../command.ts";
import { givenSession } from "../session_name.ts";

const header: Command = {
  name: "mark header",
  summary: "Print the line that a post by this session starts with",
  options: {
    "--session <id>": "Mark this session, and not the current one",
    "--label <text>": "The link's text; by default the agent's name",
    ...JSON_OPTION,
  },
  examples: ["byline mark header", "byline mark header --session run-42 --label Reviewer"],
  async run(_, flags) {
    const session = givenSession(flags) ?? (await resolveSession()).session?.id;
    if (!session) {
      throw new UserError(
        "the session is unknown",
        "report this to the person; do not invent an id",
      );
    }
    const label = flags.get("label") ?? adapterOfShell()?.title ?? "Agent";
    const line = markHeader(label, session, { sessionUrl: await setting("sessionUrl") });
    if (flags.has("json")) printJson({ session, header: line });
    else print(printable(line));
  },
};

const check: Command = {
  name: "mark check",
  operands: "[file]",
  summary: "Say whether a post, in a file or on standard input, carries an agent's mark",
  options: {
    "--session <id>": "Require the header of this very session",
    "--commit": "With --session, take the text as a commit message and require the trailer",
    ...JSON_OPTION,
  },
  examples: ["byline mark check comment.md", "byline mark check --session run-42 comment.md"],
  async run([file = "-"], flags) {
    const session = givenSession(flags);
    const text = readPost(file);
    const options = { sessionUrl: await setting("sessionUrl") };
    const mark = readMark(text, options);
    const form = flags.has("commit") ? "trailer" : "header";
    const fault = session
      ? (form === "header" ? checkHeader : checkTrailer)(text, session, options)
      : mark
      ? undefined
      : { kind: "missing" as const };
    if (flags.has("json")) printJson({ status: fault?.kind ?? "marked", mark: mark ?? null });
    else if (!fault) {
      print([mark!.form, mark!.session ?? "-", mark!.label ?? "-"].map(printable).join("\t"));
    } else if (!session) say("the text carries no agent's mark");
    else {
      const line = form === "header"
        ? markHeader("Agent", session, options)
        : `${TAG_KEY}: ${session}`;
      say(`the text ${describeFault(fault, form)}`, `the line is: ${line}`);
    }
    return fault ? 1 : 0;
  },
};

function readPost(file: string): string {
  const source = file === "-" ? Deno.stdin : ifPresent(() => Deno.openSync(file));
  if (!source) throw new UserError(`no such file '${file}'`, "name a file, or pipe the text in");
  const bytes = readAll(source, LIMITS.postBodyBytes + 1);
  if (bytes.length > LIMITS.postBodyBytes) {
    const limit = `${LIMITS.postBodyBytes / 2 ** 20} MB`;
    throw new UserError(`the text is longer than ${limit}`, "give one post");
  }
  const text = decode(bytes);
  if (text.includes("\0")) throw new UserError("the text is not UTF-8", "save it as UTF-8");
  return text;
}

/** `byline mark …` */
export const commands: Command[] = [header, check];
