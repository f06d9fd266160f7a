// A scratch machine: its own home, system config, session and artifacts, and nothing inherited.
import $, { type Path } from "dax";

export const PROJECT = $.path(import.meta.dirname!).join("../..").resolve();
export const EXECUTABLE = Deno.env.get("BYLINE_UNDER_TEST") ?? `${PROJECT}/dist/byline`;
export const SESSION = "2027-01-02T09:00:00Z-7f3a9c";

export interface RunOptions {
  /** Added to the sandbox's environment; undefined removes a variable. */
  env?: Record<string, string | undefined>;
  input?: string | Uint8Array;
}

/** A folder to run commands in. */
export class Place {
  constructor(readonly env: Record<string, string>, readonly path: Path) {}

  /** Runs a program to its end, whatever its exit code. */
  async run([program, ...args]: string[], { env, input }: RunOptions = {}) {
    const set = Object.entries({ ...this.env, ...env }).filter(([, value]) => value !== undefined);
    const child = new Deno.Command(program, {
      args,
      cwd: `${this.path}`,
      clearEnv: true,
      env: Object.fromEntries(set),
      stdin: input === undefined ? "null" : "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
    if (input !== undefined) new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
    const { code, stdout, stderr } = await child.output();
    const text = (bytes: Uint8Array) => new TextDecoder().decode(bytes);
    return { code, stdout: text(stdout), stderr: text(stderr), bytes: stdout };
  }

  /** Runs a program that must succeed, and gives its output without the last newline. */
  async must(command: string[], options?: RunOptions) {
    const { code, stdout, stderr } = await this.run(command, options);
    if (code !== 0) throw new Error(`${command.join(" ")}: exit code ${code}\n${stdout}${stderr}`);
    return stdout.replace(/\n$/, "");
  }

  git(...args: string[]) {
    return this.must(["git", ...args]);
  }

  sh(script: string, options?: RunOptions) {
    return this.must(["/bin/sh", "-ec", script], options);
  }

  /** Runs byline, whatever its exit code. */
  byline(...args: string[]) {
    return this.run([EXECUTABLE, ...args]);
  }

  /** The same folder, with more in the environment. */
  with(env: Record<string, string>): this {
    return Object.assign(Object.create(this), { env: { ...this.env, ...env } });
  }

  write(name: string, content: string | Uint8Array, mode?: number) {
    const file = this.path.join(name);
    file.parentOrThrow().ensureDirSync();
    file.writeSync(typeof content === "string" ? new TextEncoder().encode(content) : content);
    if (mode !== undefined) file.chmodSync(mode);
    return `${file}`;
  }

  read(name: string) {
    return this.path.join(name).readMaybeTextSync();
  }
}

let changes = 0;

export class Repo extends Place {
  /** Stages these files, or a new one of its own. */
  async stage(files: Record<string, string> = { [`file-${++changes}`]: `${changes}\n` }) {
    for (const [name, content] of Object.entries(files)) this.write(name, content);
    await this.git("add", "--", ...Object.keys(files));
  }

  /** Commits these files, or a new one of its own, and gives the commit's id. */
  async commit(message: string, files?: Record<string, string>) {
    await this.stage(files);
    await this.git("commit", "-q", "-m", message);
    return await this.rev("HEAD");
  }

  /** The same repository with byline's work off, for commits that get no tag. */
  get unhooked() {
    return this.with({ BYLINE_HOOKS: "0" });
  }

  rev(name: string) {
    return this.git("rev-parse", "--verify", name);
  }

  /** A commit's message, exactly. */
  async messageOf(rev = "HEAD") {
    const { stdout } = await this.run(["git", "cat-file", "commit", rev]);
    return stdout.slice(stdout.indexOf("\n\n") + 2);
  }

  /** The ids in a commit's trailers, as git's own parser reads them. */
  async sessionsOf(rev = "HEAD") {
    const format = "--format=%(trailers:key=Agent-Session,valueonly)";
    return (await this.git("log", "-1", format, rev)).split("\n").filter(Boolean);
  }

  /** Gives the repository a shell hook of its own. */
  hook(name: string, script: string) {
    const folder = this.path.join(".git").existsSync() ? ".git/hooks" : "hooks";
    return this.write(`${folder}/${name}`, `#!/bin/sh\n${script}\n`, 0o755);
  }
}

export class Sandbox extends Place {
  readonly artifacts = this.path.join("artifacts");
  readonly prefix = this.path.join("opt/byline");

  /** `TEST_GIT` names a folder with another git to test against. */
  constructor() {
    const path = $.path(Deno.realPathSync(Deno.makeTempDirSync({ prefix: "byline-test-" })));
    super({
      PATH: [Deno.env.get("TEST_GIT"), Deno.env.get("PATH")].filter(Boolean).join(":"),
      HOME: `${path}/home`,
      TMPDIR: `${path}/tmp`,
      LANG: "C",
      TZ: "UTC",
      GIT_CONFIG_SYSTEM: `${path}/gitconfig`,
      GIT_CEILING_DIRECTORIES: `${path.parent()}`,
      BYLINE_SESSION_FILE: `${path}/session`,
      BYLINE_ARTIFACTS: `${path}/artifacts`,
      BYLINE_POLICY_DIR: `${path}/etc/byline`,
    }, path);
    path.join("tmp").mkdirSync();
    this.write("gitconfig", "");
    this.write(
      "home/.gitconfig",
      "[user]\nname = Agent\nemail = agent@example.com\n[init]\ndefaultBranch = main\n" +
        "[maintenance]\nauto = false\n[gc]\nauto = 0\n",
    );
  }

  /** Whether the git under test is this version or a later one. */
  async hasGit(minor: number) {
    return Number((await this.git("version")).split(".")[1]) >= minor;
  }

  async install(...flags: string[]) {
    // Git 2.31 ignores GIT_CONFIG_SYSTEM, and would write to its real system config.
    if (!await this.hasGit(32)) flags.unshift("--scope", "global");
    return await this.must([EXECUTABLE, "install", "--prefix", `${this.prefix}`, ...flags]);
  }

  /**
   * Wires git to an installation that all tests share, and that none may change: a hundred
   * megabytes for each test would double the suite's time. `install` makes a private one.
   */
  async useSharedInstall(launcher = "sh") {
    const prefix = `${EXECUTABLE}-installed-${launcher}-${
      Deno.statSync(EXECUTABLE).mtime!.getTime()
    }`;
    using lock = await Deno.open(`${prefix}.lock`, { create: true, append: true });
    await lock.lock(true);
    const config = $.path(`${prefix}.gitconfig`);
    if (!config.existsSync()) {
      await using box = new Sandbox();
      box.write("home/.gitconfig", "");
      await box.install("--scope", "global", "--prefix", prefix, "--launcher", launcher);
      config.writeTextSync(box.read("home/.gitconfig")!);
    }
    const file = await this.hasGit(32) ? "gitconfig" : "home/.gitconfig";
    this.write(file, this.read(file) + config.readTextSync());
    return prefix;
  }

  /** Writes the session file as a launcher would, a minute ago. */
  startSession(id = SESSION) {
    const started = new Date(Date.now() - 60_000);
    Deno.utimeSync(this.write("session", `${id}\n`), started, started);
  }

  endSession() {
    this.path.join("session").removeSync();
  }

  /** An existing repository, worktree or submodule. */
  at(name: string) {
    return new Repo(this.env, this.path.join(name));
  }

  async init(name: string, ...flags: string[]) {
    await this.git("init", "-q", ...flags, name);
    return this.at(name);
  }

  async clone(source: Repo, name: string, ...flags: string[]) {
    await this.git("clone", "-q", ...flags, `file://${source.path}`, name);
    return this.at(name);
  }

  /** The records of a session's journal. */
  journal(id = SESSION) {
    const text = this.read(`artifacts/sessions/${id}.jsonl`) ?? "";
    return text.split("\n").filter(Boolean).map((line) => JSON.parse(line));
  }

  async [Symbol.asyncDispose]() {
    await $`chmod -R u+w ${this.path} && rm -rf ${this.path}`;
  }
}
