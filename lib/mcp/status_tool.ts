import { agentStatus } from "../agent_setup/status.ts";
import { checkWiring } from "../doctor/wiring.ts";
import { repositoryAt } from "../git/repository.ts";
import { DIRECTORY, folderOf, type Tool, tool } from "./tool.ts";

/** The tool that tells whether byline is being called. */
export const STATUS_TOOL: Tool = tool({
  name: "hook_status",
  description: "Get the session's id, whether git calls byline here, and which agents' hooks are " +
    "installed. If something is wrong, tell the person; do not mend it yourself.",
  input: DIRECTORY,
  readOnly: true,
  async run({ directory }, session) {
    const folder = folderOf(directory);
    const { checks } = await checkWiring(repositoryAt(folder));
    const active = checks.every(({ status }) => status !== "fail");
    return { session: session ?? null, git: { active, checks }, agents: agentStatus(folder) };
  },
});
