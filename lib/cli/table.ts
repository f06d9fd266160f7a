import type { Command } from "./command.ts";

type Loader = () => Promise<{ commands: Command[] }>;

/** Every command's first word, under its heading in the help. A file is loaded only when used. */
export const COMMAND_TABLE: Record<string, Record<string, Loader>> = {
  "Set up": {
    install: () => import("./commands/install.ts"),
    uninstall: () => import("./commands/uninstall.ts"),
    doctor: () => import("./commands/doctor.ts"),
    status: () => import("./commands/status.ts"),
    agents: () => import("./commands/agents.ts"),
    exec: () => import("./commands/exec.ts"),
    session: () => import("./commands/session.ts"),
    provenance: () => import("./commands/provenance.ts"),
    completions: () => import("./commands/completions.ts"),
  },
  "Ask": {
    log: () => import("./commands/log.ts"),
    show: () => import("./commands/show.ts"),
    blame: () => import("./commands/blame.ts"),
    stats: () => import("./commands/stats.ts"),
    report: () => import("./commands/report.ts"),
    export: () => import("./commands/export.ts"),
  },
  "Commits and pushes": {
    tag: () => import("./commands/tag.ts"),
    captures: () => import("./commands/captures.ts"),
    restore: () => import("./commands/restore.ts"),
    link: () => import("./commands/link.ts"),
    relink: () => import("./commands/relink.ts"),
    notes: () => import("./commands/notes.ts"),
  },
  "Policy": {
    policy: () => import("./commands/policy.ts"),
    guard: () => import("./commands/guard.ts"),
    verify: () => import("./commands/verify.ts"),
    approve: () => import("./commands/approve.ts"),
    approvals: () => import("./commands/approvals.ts"),
    mark: () => import("./commands/mark.ts"),
  },
  "Evidence": {
    seal: () => import("./commands/seal.ts"),
    audit: () => import("./commands/audit.ts"),
    gc: () => import("./commands/gc.ts"),
  },
  "Memory": {
    memory: () => import("./commands/memory.ts"),
    recall: () => import("./commands/recall.ts"),
    mcp: () => import("./commands/mcp.ts"),
  },
};

/** The loader of each first word. */
export const LOADERS = new Map(Object.values(COMMAND_TABLE).flatMap(Object.entries<Loader>));

/** The commands of some loaders, by default all. */
export async function loadCommands(
  loaders: Iterable<Loader> = LOADERS.values(),
): Promise<Command[]> {
  const modules = await Promise.all(Array.from(loaders, (load) => load()));
  return modules.flatMap((module) => module.commands);
}
