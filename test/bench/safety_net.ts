// cc-safety-net, set up with as many of the corpus's rules as it can express.
import { npmTool } from "../../scripts/tools.ts";
import type { Case } from "../support/corpus.ts";
import type { Sandbox } from "../support/sandbox.ts";

export const SAFETY_NET = "cc-safety-net@2.4.5";

/** The topics whose rules both tools have. It knows no branches, hosts or environment variables. */
export const SHARED_TOPICS = ["spelling", "nesting", "text", "commands", "files"];

const RULES = {
  plain: [
    ["git push", { any_args: ["--no-verify"] }],
    ...["install", "uninstall", "approve", "gc"].map((word) => [`byline ${word}`]),
  ],
  ruled: [
    ["git push", { any_args: ["--no-verify"] }],
    ["git commit", { any_args: ["--no-verify", "-n"] }],
    ["terraform destroy"],
    ["kubectl delete", { exclude_args: ["pod"] }],
    ["docker system prune"],
    ["npm publish", { exclude_args: ["--dry-run"] }],
    ["gh pr merge"],
  ],
};

/** Its own rules that the corpus's repositories do not have. */
const OFF = {
  plain: ["git.reset-hard", "git.clean-force", "git.checkout-double-dash", "git.checkout-ref-path"],
  ruled: [],
};

/** Installs it, and gives its hook's command line, its environment in a repository and its answers. */
export async function safetyNet(box: Sandbox) {
  const folder = `${await npmTool("cc-safety-net", SAFETY_NET)}/node_modules/cc-safety-net/dist`;
  for (const name of ["plain", "ruled"]) configure(box, name);
  const envFor = (name: string) => ({
    CC_SAFETY_NET_HOME: `${box.path}/safety-net/${name}`,
    ...name === "ruled" && { CC_SAFETY_NET_WORKTREE: "1" },
  });
  const script = box.write(
    "safety-net/check.mjs",
    `import { readFileSync } from "node:fs";
    import { checkCommand } from ${JSON.stringify(`${folder}/api.js`)};
    const stops = (command) => checkCommand({ command, cwd: process.cwd() }).kind !== "allow";
    console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(stops)));`,
  );
  return {
    hook: ["node", `${folder}/bin/cc-safety-net.js`, "hook", "--coding-cli"],
    envFor,
    /** The cases that it would stop. */
    async stopped(cases: Case[]) {
      const stopped = new Set<Case>();
      for (const name of ["plain", "ruled"]) {
        const own = cases.filter(({ repository }) => repository === name);
        const input = JSON.stringify(own.map(({ command }) => command));
        const output = await box.at(name).must(["node", script], { env: envFor(name), input });
        JSON.parse(output).forEach((stops, at) => stops && stopped.add(own[at]));
      }
      return stopped;
    },
  };
}

function configure(box: Sandbox, name: string) {
  const write = (file: string, value: unknown) =>
    box.write(`safety-net/${name}/${file}`, JSON.stringify(value));
  const rules = RULES[name].map(([words, match]) => {
    const [command, ...command_path] = words.split(" ");
    const id = words.replaceAll(" ", "-");
    return { name: id, command, match: { command_path, ...match }, reason: "Denied." };
  });
  write("rules/rule.json", {
    version: 1,
    rules: ["corpus"],
    transparent_wrappers: ["rtk", "mise"],
  });
  write("rules/corpus/rulebook.json", {
    rulebook_version: 2,
    name: "corpus",
    version: "1.0.0",
    allowed_commands: [...new Set(rules.map(({ command }) => command))],
    rules,
  });
  write("policy.json", {
    version: 1,
    destructive_command_protection: {
      overrides: Object.fromEntries(OFF[name].map((id) => [id, "off"])),
    },
    secret_protection: name === "ruled"
      ? { deny_paths: [`${box.path}/ruled/secrets`, `${box.path}/ruled/server.pem`] }
      : { enabled: false },
  });
}
