// Runs a real client where it can reach nothing but the scripted model: in namespaces with only
// loopback, and with the sandbox's own `/etc`.
import { dirname } from "../../lib/base/paths.ts";
import { condaTool, npmTool } from "../../scripts/tools.ts";
import { EXECUTABLE, type Repo, type Sandbox } from "../support/sandbox.ts";
import { CLIENTS, PORT } from "./clients.ts";
import type { ToolCall } from "./model.ts";

type Name = keyof typeof CLIENTS;

const ENTER = `
  cp -RPp /etc/alternatives /etc/ld.so.cache "$0"
  cp -L /etc/ssl/certs/ca-certificates.crt "$0/ssl/certs"
  ip link set lo up
  mount --bind "$0" /etc
  exec "$@"`;

/** The command that serves the model and runs a client beside it. */
export const INSIDE = [
  Deno.execPath(),
  "run",
  "-qA",
  "--no-config",
  `${import.meta.dirname}/inside.ts`,
];

/** Installs a client and the Node that it needs, once. */
export async function installClient(name: Name) {
  const node = await condaTool("node", "nodejs=26");
  return { node, modules: `${await npmTool(name, CLIENTS[name].package)}/node_modules` };
}

/** Gives the sandbox a client's own settings. Call it before `byline agents install`. */
export function configure(name: Name, box: Sandbox, repo: Repo) {
  for (const [path, text] of Object.entries(CLIENTS[name].home?.(`${repo.path}`) ?? {})) {
    box.write(`home/${path}`, text);
  }
}

/** Has a client make these tool calls in `repo`, and gives the requests that the model got. */
export async function drive(name: Name, box: Sandbox, repo: Repo, script: ToolCall[]) {
  const { env, lingerMs, refusesRoot } = CLIENTS[name];
  const { node, modules } = await installClient(name);
  const asUser = refusesRoot ? ["unshare", "--user", "--map-user=1000", "--map-group=1000"] : [];
  const commands = CLIENTS[name].commands(modules).map((command) => [...asUser, ...command]);
  const home = `${box.env.HOME}:/bin/bash`;
  box.write("etc/passwd", `root:x:0:0::${home}\nagent:x:1000:1000::${home}\n`);
  box.write("etc/group", "root:x:0:\nagent:x:1000:\n");
  box.write("etc/hosts", "127.0.0.1 localhost\n");
  box.path.join("etc/ssl/certs").ensureDirSync();
  const isolate = ["--map-root-user", "--net", "--mount", "--pid", "--kill-child", "--mount-proc"];
  const path = [dirname(EXECUTABLE), `${node}/bin`, Deno.env.get("TEST_GIT"), "/usr/bin", "/bin"];
  const { code, output, requests } = JSON.parse(
    await repo.must(
      ["unshare", ...isolate, "sh", "-ec", ENTER, `${box.path}/etc`, ...INSIDE],
      {
        env: {
          ...env,
          PATH: [...path, "/usr/sbin", "/sbin"].filter(Boolean).join(":"),
          SHELL: "/bin/bash",
          DENO_NO_UPDATE_CHECK: "1",
        },
        input: JSON.stringify({ commands, script, port: PORT, lingerMs }),
      },
    ),
  );
  return { code: code as number, output: output as string, requests: requests as string[] };
}
