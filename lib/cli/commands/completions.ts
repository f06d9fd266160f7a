import { UserError } from "../../base/errors.ts";
import { print } from "../../base/print.ts";
import type { Command } from "../command.ts";
import { completionScript } from "../completion_scripts.ts";

export const commands: Command[] = [{
  name: "completions",
  operands: "<bash|zsh>",
  summary: "Print the completion script for a shell",
  examples: ['eval "$(byline completions bash)"', 'eval "$(byline completions zsh)"'],
  async run([shell], _, allCommands): Promise<void> {
    if (shell !== "bash" && shell !== "zsh") {
      throw new UserError(`no completions for '${shell}'`, "the shells are bash and zsh");
    }
    print(completionScript(shell, await allCommands()));
  },
}];
