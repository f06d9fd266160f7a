import type { Adapter } from "./adapter.ts";
import { aider } from "./aider.ts";
import { amp } from "./amp.ts";
import { claude } from "./claude.ts";
import { cline } from "./cline.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { cursor } from "./cursor.ts";
import { devin } from "./devin.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";
import { openhands } from "./openhands.ts";
import { windsurf } from "./windsurf.ts";

/** Every agent. Where the variables of several are set, the earliest wins: some imitate the last. */
export const ADAPTERS: Adapter[] = [
  aider,
  amp,
  cline,
  codex,
  copilot,
  cursor,
  devin,
  gemini,
  opencode,
  openhands,
  windsurf,
  claude,
];

/** The agent with this name, in byline's spelling or another tool's. */
export function adapterNamed(name: string): Adapter | undefined {
  const wanted = name.toLowerCase();
  return ADAPTERS.find(({ name, aliases }) => name === wanted || aliases?.includes(wanted));
}

/** The agent that commits or co-authors under this address. */
export function adapterWithEmail(email: string): Adapter | undefined {
  return ADAPTERS.find(({ emails }) => emails?.includes(email.toLowerCase()));
}

/** The agent whose shell this process runs in. */
export function adapterOfShell(): Adapter | undefined {
  const isSet = (marker: string): boolean => {
    const [name = "", value] = marker.split("=");
    return value === undefined ? Boolean(Deno.env.get(name)) : Deno.env.get(name) === value;
  };
  return ADAPTERS.find(({ markers = [], sessionVariables = [] }) =>
    [...markers, ...sessionVariables].some(isSet)
  );
}
