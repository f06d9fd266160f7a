import { print } from "../../base/print.ts";
import { uninstall } from "../../install/install.ts";
import type { Scope } from "../../install/manifest.ts";
import type { Command } from "../command.ts";

export const commands: Command[] = [{
  name: "uninstall",
  summary: "Unwire git, put back what was there, and remove byline's files",
  options: {
    "--prefix <dir>": "Where the files are (as git's config says)",
    "--scope <system|global|repo>": "The scope that was installed (system)",
  },
  examples: ["byline uninstall --scope global"],
  async run(_, flags): Promise<void> {
    const scope = flags.get<Scope>("scope") ?? "system";
    const prefix = await uninstall(scope, flags.get("prefix"));
    if (!prefix) return print("byline is not installed");
    print(`uninstalled byline from the ${scope} scope; the artifacts are kept`);
    if (Deno.env.has("GIT_CONFIG_COUNT")) {
      print(`start a new shell if this one read ${prefix}/env.sh`);
    }
  },
}];
