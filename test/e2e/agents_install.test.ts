import { recorded } from "../support/agent_events.ts";
import { EXECUTABLE, expect, test } from "../support/fixtures.ts";

/** Every file below a folder, with its mode and digest. */
const snapshot = (place) =>
  place.sh(
    `find . -name .git -prune -o -name artifacts -prune -o -name tmp -prune -o -print | sort |
    while read -r f; do ls -ld "$f" | cut -c1-10; echo "$f"; [ ! -f "$f" ] || cksum <"$f"; done`,
  );

/** A repository in which `byline` is on `PATH`, and no agent is. */
async function project(box) {
  box.write("bin/byline", `#!/bin/sh\nexec '${EXECUTABLE}' "$@"\n`, 0o755);
  await box.sh(
    `for tool in git sh find sort ls cut cksum cat; do ln -s "$(command -v $tool)" bin; done`,
  );
  const repo = await box.init("repo");
  await repo.commit("Start");
  return repo.with({ PATH: `${box.path}/bin` });
}

const agents = (repo, box, ...args) => repo.byline("agents", ...args, "--root", `${box.path}`);
const status = async (repo, box) =>
  JSON.parse((await agents(repo, box, "status", "--json")).stdout);

test.for([["project", 11], ["user", 11], ["system", 7]])(
  "at %s scope, twice is the same as once and remove restores every file",
  async ([scope, count], { box }) => {
    const repo = await project(box);
    box.write("etc/codex/config.toml", '\ufeffmodel = "x"\r\n');
    box.write("home/.gemini/settings.json", '// mine\r\n{\r\n\t"hooks": {}\r\n}', 0o600);
    repo.write(".claude/settings.json", "");
    const before = await snapshot(box);

    expect((await agents(repo, box, "install", "--all", "--scope", scope)).code).toBe(0);
    const installed = await snapshot(box);
    const again = await agents(repo, box, "install", "--all", "--scope", scope);
    expect(again.stdout).toMatch(/^(\w+\tunchanged\t.*\n)+$/);
    expect(await snapshot(box)).toBe(installed);
    expect(await status(repo, box)).toMatchObject(Array(count).fill({ scope, state: "installed" }));

    expect((await agents(repo, box, "remove", "--scope", scope)).code).toBe(0);
    expect(await snapshot(box)).toBe(before);
    expect(await status(repo, box)).toEqual([]);
  },
);

test("outside a repository, only the project scope is refused", async ({ box }) => {
  expect((await agents(box, box, "install", "--all", "--scope", "system")).code).toBe(0);
  expect(await status(box, box)).toHaveLength(7);
  expect(await agents(box, box, "install", "--all"))
    .toMatchObject({ code: 2, stderr: expect.stringContaining("not in a git repository") });
});

test("with no agent named, it installs for those it finds", async ({ box }) => {
  const repo = await project(box);
  expect(await repo.byline("agents", "install"))
    .toMatchObject({ code: 2, stderr: expect.stringContaining("found no coding agent") });
  repo.write("CLAUDE.md", "");
  box.write("bin/codex", "", 0o755);
  await repo.byline("agents", "install");
  expect((await status(repo, box)).map(({ agent }) => agent)).toEqual(["codex", "claude"]);
});

test("a file that cannot be read is left alone with the cause, and the rest are done", async ({ box }) => {
  const repo = await project(box);
  repo.write(".claude/settings.json", '{\n  "a": tru\n}');
  repo.write(".mcp.json", new Uint8Array([0xff, 0xfe, 0x7b, 0, 0x7d, 0]));
  const { code, stderr } = await repo.byline("agents", "install", "--claude", "--cursor");
  expect(code).toBe(2);
  expect(stderr).toContain("left '.claude/settings.json' alone: invalid symbol on line 2");
  expect(stderr).toContain("left '.mcp.json' alone: it is not UTF-8 text");
  expect(repo.read(".claude/settings.json")).toBe('{\n  "a": tru\n}');
  expect(await status(repo, box)).toMatchObject([{ agent: "cursor" }]);
});

test("a user's link is written through, and a repository's cannot lead outside it", async ({ box }) => {
  const repo = await project(box);
  const target = box.write("dotfiles/gemini.json", "{}\n");
  await box.sh(
    `for at in repo home; do mkdir $at/.gemini; ln -s ${target} $at/.gemini/settings.json; done`,
  );
  expect((await repo.byline("agents", "install", "--gemini")).stderr).toContain(
    "outside the repository",
  );
  expect(box.read("dotfiles/gemini.json")).toBe("{}\n");
  await repo.byline("agents", "install", "--gemini", "--scope", "user");
  expect(box.read("dotfiles/gemini.json")).toContain("agent gemini BeforeTool");
});

test("a committed hook records where byline is, and is silent where it is missing or crashes", async ({ box }) => {
  const repo = await project(box);
  await repo.byline("agents", "install", "--copilot");
  const [{ bash }] = JSON.parse(repo.read(".github/hooks/byline.json")).hooks.postToolUse;
  const payload = recorded("copilot/postToolUse.create", `${repo.path}`);
  const env = { NODE_OPTIONS: "--require /missing.js", NODE_CHANNEL_FD: "99" };
  const hook = () => repo.run(["/bin/sh", "-c", bash], { input: JSON.stringify(payload), env });
  const silent = { code: 0, stdout: "", stderr: "" };
  expect(await hook()).toMatchObject(silent);
  expect(box.journal(payload.sessionId).at(-1).files).toEqual(["hello.txt"]);

  box.write("bin/byline", "#!/bin/sh\nexit 1\n");
  expect(await hook()).toMatchObject(silent);
  box.path.join("bin/byline").removeSync();
  expect(await hook()).toMatchObject(silent);
  expect(await agents(repo, box, "status"))
    .toMatchObject({ code: 1, stdout: expect.stringContaining("'byline' is not on PATH") });
});

test("status tells an install that has lost an entry", async ({ box }) => {
  const repo = await project(box);
  await repo.byline("agents", "install", "--claude", "--prompts");
  repo.path.join(".mcp.json").removeSync();
  expect(await status(repo, box)).toMatchObject([{ state: "outdated", options: ["--prompts"] }]);
});

test("Amp's plugin passes a denial on, and allows when byline is missing", async ({ box }) => {
  const repo = await project(box);
  await repo.commit("Add rules", { "byline.yml": "agent:\n  deny: [make clean]\n" });
  await repo.byline("agents", "install", "--amp");
  const host = repo.write(
    "host.js",
    `
    import plugin from "./.amp/plugins/byline.ts";
    const handlers = {};
    plugin({ on: (name, handler) => handlers[name] = handler });
    const call = { thread: { id: "T-1" }, tool: "Bash", input: { cmd: "make clean" } };
    console.log((await handlers["tool.call"](call)).action);`,
  );
  const answer = () => repo.must([Deno.execPath(), "run", "--quiet", "--allow-all", host]);
  expect(await answer()).toBe("reject-and-continue");
  box.path.join("bin/byline").removeSync();
  expect(await answer()).toBe("allow");
});

test("pr commits on a branch without touching the work tree, once", async ({ box }) => {
  const repo = await project(box);
  await repo.commit("Add settings", { ".claude/settings.json": '{\n  "model": "x"\n}\n' });
  await repo.git("switch", "-q", "-c", "topic");
  await repo.stage({ ".claude/settings.json": "staged" });
  const before = [await snapshot(repo), await repo.git("status", "--porcelain", "--branch")];

  const pr = async () =>
    JSON.parse(await repo.must([EXECUTABLE, "agents", "pr", "--all", "--json"]));
  const { commit, branch, url } = await pr();
  expect(url).toBeUndefined();
  expect([await snapshot(repo), await repo.git("status", "--porcelain", "--branch")]).toEqual(
    before,
  );
  expect(await repo.rev(`${branch}^`)).toBe(await repo.rev("main"));
  expect(JSON.parse(await repo.git("show", `${branch}:.claude/settings.json`)))
    .toMatchObject({ model: "x", hooks: { Stop: [{}] } });
  expect(await repo.git("ls-tree", branch, ".clinerules/hooks/PreToolUse")).toMatch(/^100755/);
  expect((await pr()).commit).toBe(commit);

  await repo.git("branch", "-M", branch, "main");
  expect((await repo.byline("agents", "pr", "--all")).stdout).toBe(
    "'main' has these hooks already\n",
  );
  expect(await repo.git("branch", "--list", branch)).toBe("");
});

test("pr pushes and opens one pull request through gh", async ({ box }) => {
  const repo = await project(box);
  const remote = await box.clone(repo, "remote.git", "--bare");
  await repo.git("remote", "add", "-f", "origin", `${remote.path}`);
  box.write(
    "bin/gh",
    `#!/bin/sh
    [ "$2" = create ] && echo "$3 $4" >>${box.path}/created
    [ ! -e ${box.path}/created ] || echo https://forge.example/pull/1`,
    0o755,
  );
  for (let round = 0; round < 2; round++) {
    expect((await repo.byline("agents", "pr", "--codex")).stdout).toBe(
      "https://forge.example/pull/1\n",
    );
  }
  expect(box.read("created")).toBe("--base=main --head=byline/agent-hooks\n");
  expect(await remote.git("diff", "--name-only", "main", "byline/agent-hooks"))
    .toBe(".codex/config.toml\n.codex/hooks.json");
});
