import { adapterOfShell } from "../../adapters/all.ts";
import { UserError } from "../../base/errors.ts";
import { print, printable, printJson } from "../../base/print.ts";
import { answerRequest, waitingRequests } from "../../pause/approvals.ts";
import { type Command, type Flags, JSON_OPTION } from "../command.ts";
import { printTable } from "../terminal.ts";

const MESSAGE_OPTION = { "-m, --message <text>": "A note for the agent and the journal" };

const list: Command = {
  name: "approvals list",
  summary: "List the tool calls that wait for a person's answer",
  options: JSON_OPTION,
  examples: ["byline approvals list"],
  run(_, flags) {
    const requests = waitingRequests();
    if (flags.has("json")) return printJson(requests);
    const rows = requests.map(({ id, expires, session, rules, cwd, action }) => {
      const left = `${Math.ceil((Date.parse(expires) - Date.now()) / 1000)} s`;
      return [id, left, session ?? "-", rules.join("; "), cwd, action];
    });
    printTable(rows, ["ID", "LEFT", "SESSION", "RULE", "FOLDER", "ACTION"]);
  },
};

const approve: Command = {
  name: "approvals approve",
  operands: "<id>",
  summary: "Let one waiting tool call run",
  options: {
    ...MESSAGE_OPTION,
    "--key <file>": "The SSH key to sign with, where the policy lists signers",
  },
  examples: ["byline approvals approve 5f2c9a01d4"],
  run: ([id], flags) => answer(id!, true, flags),
};

const deny: Command = {
  name: "approvals deny",
  operands: "<id>",
  summary: "Refuse one waiting tool call",
  options: MESSAGE_OPTION,
  examples: ["byline approvals deny 5f2c9a01d4 --message 'Wait for the review'"],
  run: ([id], flags) => answer(id!, false, flags),
};

async function answer(id: string, approved: boolean, flags: Flags): Promise<void> {
  const agent = adapterOfShell();
  if (agent) {
    const hint = "a person answers, from a shell of their own";
    throw new UserError(`cannot answer a request from the shell of ${agent.title}`, hint);
  }
  const given = { approved, message: flags.get("message"), key: flags.get("key") };
  const { action } = await answerRequest(id, given);
  print(`${approved ? "approved" : "denied"} ${id}: ${printable(action)}`);
}

/** `byline approvals …` */
export const commands: Command[] = [list, approve, deny];
