import type { Adapter } from "./adapter.ts";

const GIT_HOOKS = "it has no hooks: 'byline install' and a session tag its commits through git's";

/** Aider. It commits with `--no-verify`, which tagging survives. */
export const aider: Adapter = {
  name: "aider",
  title: "Aider",
  emails: ["aider@aider.chat", "noreply@aider.chat"],
  signs: { programs: ["aider"], paths: [".aider.conf.yml", "~/.aider.conf.yml", "~/.aider"] },
  files: () => [],
  advice: { project: GIT_HOOKS, user: GIT_HOOKS, system: GIT_HOOKS },
};
