import type { Command } from "../command.ts";

export const commands: Command[] = [{
  name: "mcp",
  summary: "Offer the guard, memory and policy to an agent, over MCP on stdin and stdout",
  examples: ["byline mcp"],
  async run() {
    // The SDK is slow to load, and the help loads every command.
    await (await import("../../mcp/server.ts")).serve();
  },
}];
