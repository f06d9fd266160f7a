import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { EXECUTABLE, type Place } from "./sandbox.ts";

/** Starts `byline mcp` in a folder, and connects the SDK's own client to it. */
export async function connect({ env, path }: Place) {
  const client = new Client({ name: "test", version: "1" });
  const server = { command: EXECUTABLE, args: ["mcp"], env, cwd: `${path}` };
  await client.connect(new StdioClientTransport(server));

  /** A tool's text; a tool that fails throws it. */
  async function text(name: string, input: Record<string, unknown> = {}): Promise<string> {
    const { content, isError } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(content[0].text);
    return content[0].text;
  }
  return {
    client,
    text,
    json: async (name: string, input?: Record<string, unknown>) =>
      JSON.parse(await text(name, input)),
    [Symbol.asyncDispose]: () => client.close(),
  };
}
