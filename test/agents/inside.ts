// The first process in the namespaces: serves the model, runs the client, and
// prints what happened as JSON. When it ends, so does everything that the client left running.
import { print } from "../../lib/base/print.ts";
import { decode } from "../../lib/base/text.ts";
import { serveModel } from "./model.ts";

const { commands, script, port, lingerMs } = await new Response(Deno.stdin.readable).json();
const { requests } = serveModel(script, port);

let result = { code: 0, output: "" };
for (const command of commands) {
  const options = { args: ["200", ...command], stdin: "null" } as const;
  const { code, stdout, stderr } = await new Deno.Command("timeout", options).output();
  result = { code, output: decode(stdout) + decode(stderr) };
  if (code !== 0) break;
}
await new Promise((resolve) => setTimeout(resolve, lingerMs));
print(JSON.stringify({ ...result, requests }));
Deno.exit(0);
