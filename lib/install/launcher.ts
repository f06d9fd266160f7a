import template from "../../hooks/launcher.sh" with { type: "text" };
import { sessionVariables } from "../agents/environment.ts";
import { shellQuote } from "../base/text.ts";
import { FOLDERS, STOP_CODE } from "../hook/names.ts";
import { DEFAULT_SESSION_FILE } from "../session/environment.ts";

/** How a launcher is called; `hooks/launcher.sh` describes each. */
export type Role = keyof typeof FOLDERS;

/** The launcher for one hook. `previous` is a hooks folder that byline's has displaced. */
export function launcherScript(
  name: string,
  role: Role,
  prefix: string,
  previous?: string,
): string {
  const values: Record<string, string> = {
    NAME: name,
    ROLE: role,
    PREFIX: shellQuote(prefix),
    PREVIOUS: previous?.startsWith("~/")
      ? `\${HOME-}${shellQuote(previous.slice(1))}`
      : shellQuote(previous === "" ? "/dev/null" : previous ?? ""),
    AGENT_SESSIONS: sessionVariables().map((variable) => `\${${variable}-}`).join(""),
    SESSION_FILE: DEFAULT_SESSION_FILE,
    STOP_CODE: `${STOP_CODE}`,
  };
  // The shell reads this hundreds of times in a rebase, so its comments and indents stay behind.
  const script = template.replace(/^ *(#(?!!| Written).*)?\n|^ +/gm, "");
  return script.replace(/@(\w+)@/g, (_, key) => values[key]!);
}

/** `env.sh`: puts byline on `PATH` and, with `pin`, its hooks folder above any that a file sets. */
export function environmentScript(prefix: string, pin: boolean): string {
  const path = `# Written by \`byline install\`. Source it in the agent's shell.
byline_prefix=${shellQuote(prefix)}
case :$PATH: in *":$byline_prefix/bin:"*) ;; *) export PATH="$byline_prefix/bin:$PATH" ;; esac
`;
  const pinning = `
# A repository's own core.hooksPath would displace byline's. This pins it; byline chains to theirs.
byline_count=\${GIT_CONFIG_COUNT:-0} byline_last=
[ "$byline_count" = 0 ] || eval "byline_last=\\\${GIT_CONFIG_VALUE_$((byline_count - 1))-}"
if [ "$byline_last" != "$byline_prefix/${FOLDERS.chain}" ]; then
  export "GIT_CONFIG_KEY_$byline_count=core.hooksPath"
  export "GIT_CONFIG_VALUE_$byline_count=$byline_prefix/${FOLDERS.chain}"
  export GIT_CONFIG_COUNT=$((byline_count + 1))
fi
`;
  return `${path}${pin ? pinning : ""}unset byline_prefix byline_count byline_last\n`;
}
