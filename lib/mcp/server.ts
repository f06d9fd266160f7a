// @ts-types="@modelcontextprotocol/sdk/server/mcp"
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
// @ts-types="@modelcontextprotocol/sdk/server/stdio"
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { Buffer } from "node:buffer";
import process from "node:process";
import { messageOf, UserError } from "../base/errors.ts";
import { say } from "../base/print.ts";
import { redact } from "../base/redact.ts";
import { VERSION } from "../base/version.ts";
import { resolveSession } from "../hook/session.ts";
import { MEMORY_TOOLS } from "./memory_tools.ts";
import { POLICY_TOOLS } from "./policy_tools.ts";
import { STATUS_TOOL } from "./status_tool.ts";
import type { Tool } from "./tool.ts";

/** Answers one client on stdin and stdout, until it closes stdin. */
export async function serve(): Promise<void> {
  // The SDK counts on Node's global, which Deno 1 lacks.
  Object.assign(globalThis, { Buffer });
  const server = new McpServer({ name: "byline", version: VERSION });
  // Calls take turns, since two may write the same files.
  let turn: Promise<unknown> = Promise.resolve();
  for (const tool of [...POLICY_TOOLS, ...MEMORY_TOOLS, STATUS_TOOL]) {
    const { name, description, input: inputSchema, readOnly: readOnlyHint } = tool;
    const annotations = { readOnlyHint, destructiveHint: name === "forget", openWorldHint: false };
    server.registerTool(name, { description, inputSchema, annotations }, (input) => {
      const result = turn.then(() => call(tool, input));
      turn = result;
      return result;
    });
  }
  server.server.onerror = (error) => say(`cannot read a message: ${messageOf(error)}`);
  const closed = new Promise<void>((resolve) => {
    process.stdin.on("end", resolve);
    server.server.onclose = resolve;
  });
  await server.connect(new StdioServerTransport());
  await closed;
  // A script that pipes requests in closes stdin before they are answered.
  await tick();
  await turn;
  await tick();
}

async function call(tool: Tool, input: Record<string, unknown>): Promise<CallToolResult> {
  try {
    // A server can outlive a session, so each call asks afresh.
    const answer = await tool.run(input, (await resolveSession()).session?.id);
    const text = typeof answer === "string" ? answer : JSON.stringify(answer);
    return { content: [{ type: "text", text }] };
  } catch (error) {
    const hint = error instanceof UserError && error.hint ? `\nhint: ${error.hint}` : "";
    return { content: [{ type: "text", text: redact(messageOf(error) + hint) }], isError: true };
  }
}

function tick(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}
