import { test as base } from "./fixtures.ts";
import type { Place, Repo, Sandbox } from "./sandbox.ts";

/** A token in GitHub's format, put together here so that no scanner flags this file. */
export const TOKEN = ["ghp", "a1B2".repeat(9)].join("_");

export const SCOPE = `
scope:
  allow: ["src/**", "test/**"]
  deny: [".github/**", "src/vendor/**"]
  approval: ["migrations/**"]
`;

/** A clone on the branch `work`, whose bare `origin` has `policy` on `main`. Nothing is installed. */
export async function governed(box: Sandbox, policy?: string, files: Record<string, string> = {}) {
  const repo = await box.init("repo");
  const own = policy === undefined ? {} : { "byline.yml": policy };
  await repo.commit("Start", { "README.md": "start\n", "src/app.js": "one\n", ...own, ...files });
  await repo.sh(`
    git clone -q --bare . ../remote.git
    git remote add origin ../remote.git
    git fetch -q
    git remote set-head origin main
    git switch -q -c work
  `);
  return repo;
}

/** Makes an SSH key, and gives its file and its line for a list of signers. */
export async function makeKey(box: Sandbox, name: string) {
  const file = `${box.path}/${name}.key`;
  await box.must(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", file]);
  return { file, signer: `${name}@example.com ${box.read(`${name}.key.pub`)!.trim()}` };
}

/** Runs a command with `--json`, and gives its exit code with the result's fields. */
export async function report(place: Place, ...args: string[]) {
  const { code, stdout, stderr } = await place.byline(...args, "--json");
  if (!stdout) throw new Error(`no result, and exit code ${code}: ${stderr}`);
  return { code, stderr, ...JSON.parse(stdout) };
}

/** Findings as sorted `<kind> <path>` strings. */
export function brief(findings: { kind: string; path?: string }[]) {
  return findings.map(({ kind, path }) => [kind, path].filter(Boolean).join(" ")).sort();
}

/** Adds `work`: a repository from {@link governed} with the usual scope. */
export const test = base.extend<{ work: Repo }>({
  work: async ({ box }, use) => {
    await use(await governed(box, SCOPE, { ".github/ci.yml": "on: push\n" }));
  },
});
