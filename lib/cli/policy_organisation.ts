import { UserError } from "../base/errors.ts";
import { readText } from "../base/files.ts";
import { print, printJson, printToStderr, say } from "../base/print.ts";
import { decode, records } from "../base/text.ts";
import { gitConfig } from "../git/config.ts";
import { checkFile } from "../policy/files.ts";
import { organisationFile, readOrganisation, versions } from "../policy/organisation.ts";
import {
  diffOfVersion,
  diffTexts,
  policyHistory,
  saveVersion,
  signVersion,
} from "../policy/versions.ts";
import { type Command, JSON_OPTION } from "./command.ts";
import { paint, printTable } from "./terminal.ts";

/** The commands for the organisation's policy. */
export const organisationCommands: Command[] = [{
  name: "policy set",
  operands: "<file>",
  summary: "Save a new version of the organisation's policy",
  options: {
    "-m, --message <text>": "Why it changes; required",
    "--key <file>": "Sign the version with this SSH key",
    "-y, --yes": "Do not ask",
  },
  examples: ['byline policy set company.yml --message "Keep agents off production"'],
  async run([file = ""], flags) {
    const message = flags.need("message");
    const { text, problems } = checkFile(file, "organisation");
    for (const { message, hint } of problems) say(message, hint);
    if (problems.length > 0) return 2;
    const signature = await signVersion(text, flags.get("key"));
    const diff = await diffTexts(readText(organisationFile()) ?? "", text);
    const last = versions().at(-1);
    const isSaved = last?.text === text && last.signature === signature;
    if (!diff && isSaved && !(await readOrganisation()).problem) {
      return print(`version ${last.number} already says this`);
    }
    printDiff(diff);
    if (!flags.has("yes") && !confirmed("Save this as the organisation's policy?")) {
      say("nothing was saved");
      return 1;
    }
    const author = (await gitConfig()).get("user.email") ?? Deno.env.get("USER") ?? "unknown";
    const { number } = saveVersion({ author, message, text, signature });
    print(`saved version ${number}${signature ? ", signed" : ""}`);
  },
}, {
  name: "policy history",
  summary: "List the versions of the organisation's policy",
  options: JSON_OPTION,
  examples: ["byline policy history"],
  async run(_, flags) {
    const history = await policyHistory();
    if (flags.has("json")) return printJson({ v: 1, versions: history });
    if (history.length === 0) say("no version is saved", "save one with 'byline policy set'");
    printTable(
      history.map(({ number, time, author, signer, current, message }) => {
        return [number, time, author, signer ?? "unsigned", current ? "current" : "-", message];
      }),
      ["VERSION", "TIME", "AUTHOR", "SIGNER", "STATE", "MESSAGE"],
    );
  },
}, {
  name: "policy diff",
  operands: "<version>",
  summary: "Show what one version of the organisation's policy changed",
  options: JSON_OPTION,
  examples: ["byline policy diff 2"],
  async run([version = ""], flags) {
    const diff = await diffOfVersion(version);
    if (flags.has("json")) printJson({ v: 1, version: Number(version), diff });
    else printDiff(diff);
  },
}];

function printDiff(diff: string): void {
  const styles = { "+": "green", "-": "red", "@": "cyan" } as const;
  for (const line of records(diff.replaceAll("\r\n", "\n"))) {
    print(paint(styles[line[0] as keyof typeof styles], line));
  }
}

function confirmed(question: string): boolean {
  if (!Deno.stdin.isTerminal()) {
    throw new UserError("nothing was saved: there is no terminal to ask on", "pass --yes");
  }
  printToStderr(`${question} [y/N] `);
  const answer = new Uint8Array(64);
  return /^y(es)?$/i.test(decode(answer.subarray(0, Deno.stdin.readSync(answer) ?? 0)).trim());
}
