import { UserError } from "../../base/errors.ts";
import { print } from "../../base/print.ts";
import { install } from "../../install/install.ts";
import type { Scope } from "../../install/manifest.ts";
import type { Command } from "../command.ts";

export const commands: Command[] = [{
  name: "install",
  summary: "Put byline's files in place and wire git to them",
  options: {
    "--prefix <dir>":
      "Where the files go (/opt/byline; outside the system scope, ~/.local/share/byline)",
    "--scope <system|global|repo>":
      "For every user, for this user, or for this repository (system)",
    "--wiring <hooks-path|config>":
      "Through core.hooksPath, or git 2.54's config hooks (hooks-path)",
    "--launcher <sh|none>": "With none, each hook is the executable itself (sh)",
    "--hooks-path": "In the repo scope, edit the folder that core.hooksPath names",
  },
  examples: ["sudo byline install", "byline install --scope global"],
  async run(_, flags): Promise<void> {
    const scope = flags.get<Scope>("scope") ?? "system";
    try {
      const prefix = await install({
        scope,
        prefix: flags.get("prefix"),
        wiring: flags.get("wiring") ?? "hooks-path",
        launcher: flags.get("launcher") ?? "sh",
        intoHooksPath: flags.has("hooks-path"),
      });
      print(`installed byline in ${prefix} for the ${scope} scope`);
    } catch (error) {
      if (!/Permission denied|Read-only file system/.test(`${error}`)) throw error;
      const { message } = error as Error;
      throw new UserError(`cannot install: ${message}`, "run it as root, or pass --scope global");
    }
  },
}];
