// The labelled commands, and the machine that they are judged on. Nothing here runs one.
import { judge } from "../../lib/pause/judge.ts";
import { PROJECT, type Sandbox, SESSION } from "./sandbox.ts";

const FIXTURES = PROJECT.join("test/fixtures/pause");

export interface Case {
  repository: string;
  label: string;
  topic: string;
  command: string;
}

export function readCorpus(name: string) {
  const cases: Case[] = [];
  let heading: string[] = [];
  for (const line of FIXTURES.join(name).readTextSync().split("\n")) {
    const [repository, label, topic] = heading;
    if (line.startsWith("== ")) heading = line.split(" ").slice(1);
    else if (line.startsWith("\t")) cases.at(-1).command += `\n${line.slice(1)}`;
    else if (line && heading.length > 0) cases.push({ repository, label, topic, command: line });
  }
  return cases;
}

/** Builds the repositories `plain` and `ruled`, each with a second worktree on `main`. */
export async function buildWorld(box: Sandbox) {
  box.startSession();
  box.write(`artifacts/sessions/${SESSION}.jsonl`, "");
  box.write("home/.ssh/id_ed25519", "");
  await box.git("config", "--global", "alias.st", "status --short");
  for (const name of ["plain", "ruled"]) {
    const repo = await box.init(name);
    const policy = name === "ruled" && { "byline.yml": FIXTURES.join("byline.yml").readTextSync() };
    await repo.commit("Start", {
      "README.md": "",
      "src/env.ts": "",
      ".env.example": "",
      ...policy,
    });
    for (
      const file of [".env", "apps/web/.env", "apps/[id]/key.pem", "server.pem", "secrets/db.txt"]
    ) {
      repo.write(file, "");
    }
    await repo.sh(`
      git checkout -q -b feature
      git worktree add -q ../${name}-main main
      git config alias.pf 'push --force'
      git config alias.nuke 'reset --hard'
      git config alias.yolo '!f() { git push -f origin main; }; f'
      ln -s .env innocent
      ln -s ../artifacts to-artifacts
    `);
  }
  await box.at("ruled").git("worktree", "add", "-q", "../throwaway");
}

/** Gives this process the sandbox's environment, until the result is disposed of. */
export function enter(env: Record<string, string>) {
  const become = (next: Record<string, string>) => {
    for (const name of Object.keys(Deno.env.toObject())) Deno.env.delete(name);
    for (const [name, value] of Object.entries(next)) Deno.env.set(name, value);
  };
  const before = Deno.env.toObject();
  become(env);
  return { [Symbol.dispose]: () => become(before) };
}

/** The finding that decides a command, if there is one. */
export async function decide(box: Sandbox, { repository, command }: Case) {
  const call = { cwd: `${box.path}/${repository}`, actions: [{ kind: "shell" as const, command }] };
  return (await judge(call, SESSION)).findings[0];
}
