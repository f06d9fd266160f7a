import type { Adapter, ConfigFile, Scope, Wiring } from "../adapters/adapter.ts";
import { RUNTIME_HAZARDS } from "../adapters/dialect.ts";
import { shellQuote } from "../base/text.ts";

/** What a person can opt into when installing. Each is an option of the hook's command. */
export const OPT_INS = ["--prompts", "--restore-git-hooks"];

/** What an install is made with. */
export interface Setup {
  scope: Scope;
  program: string;
  optIns: string[];
  read: Wiring["read"];
}

/** The files that wire byline into an agent. */
export function filesOf(adapter: Adapter, { scope, program, optIns, read }: Setup): ConfigFile[] {
  const { protocol } = adapter;
  const applies = (option: string): boolean => option === "--prompts" || !!protocol?.gitHooksOff;
  const options = ["--scope", scope, ...optIns.filter(applies)];
  const byline = shellQuote(program);
  const command = (event: string): string => {
    // Some agents block the tool when a hook fails, as when the runtime cannot start.
    const reply = protocol?.reply({ kind: "deny", reason: "" }, event);
    const ending = reply && "refusal" in reply ? "" : " || true";
    return `command -v ${byline} >/dev/null || exit 0; unset ${RUNTIME_HAZARDS.join(" ")}; ` +
      `${byline} agent ${adapter.name} ${event} ${options.join(" ")}${ending}`;
  };
  return adapter.files(scope, { program, options, command, read });
}

/** The program and the opt-ins of the install that left this text. */
export function setupIn(text: string): Pick<Setup, "program" | "optIns"> | undefined {
  const call = /command -v '?([^"\n]+?)'? >\/dev\/null \|\| exit 0; unset |execFile\("(.+?)", args/;
  const [, command, plugin] = call.exec(text) ?? [];
  const program = command?.replace(/'\\+''/g, "'") ?? plugin;
  return program ? { program, optIns: OPT_INS.filter((name) => text.includes(name)) } : undefined;
}
