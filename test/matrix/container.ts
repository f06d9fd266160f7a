// Images and containers for the legs, and repositories inside them.
import $ from "dax";
import { GenericContainer, type StartedTestContainer, Wait } from "testcontainers";
import { EXECUTABLE, PROJECT, Repo, type RunOptions } from "../support/sandbox.ts";

const RUN = Deno.env.get("BYLINE_MATRIX_RUN");

/** Builds an image with no network. `files` names what the context holds beside `byline`. */
export async function build(
  dockerfile: string,
  args: Record<string, string>,
  files: Record<string, string> = {},
) {
  // Inside the checkout, so that large files can be linked rather than copied.
  const context = Deno.makeTempDirSync({ dir: `${PROJECT}/dist`, prefix: "context-" });
  try {
    for (const [name, source] of Object.entries({ byline: EXECUTABLE, ...files })) {
      await $`/bin/cp -al ${source} ${name} || /bin/cp -aT ${source} ${name}`.cwd(context).quiet();
    }
    // The label comes first, so that the layers of a build that fails have it too.
    const labelled = dockerfile.replace(/^FROM .*/m, `$&\nLABEL byline.matrix=${RUN}`);
    Deno.writeTextFileSync(`${context}/Dockerfile`, labelled);
    const flags = Object.entries(args).map(([name, value]) => `--build-arg=${name}=${value}`);
    const image = `byline-matrix:${crypto.randomUUID()}`;
    const { code, combined } =
      await $`docker build --network=none --force-rm --tag ${image} ${flags} ${context}`
        .captureCombined().quiet().noThrow();
    if (code !== 0) throw new Error(`cannot build the image:\n${combined}`);
    return new IdleContainer(image);
  } finally {
    Deno.removeSync(context, { recursive: true });
  }
}

/** A container with no network that waits for commands. */
export class IdleContainer extends GenericContainer {
  constructor(image: string) {
    super(image);
    this.hostConfig.Init = true;
    this.withNetworkMode("none").withLabels({ "byline.matrix": RUN! })
      .withCommand(["perl", "-le", "$| = 1; print 'ready'; sleep"])
      .withWaitStrategy(Wait.forLogMessage("ready"));
  }

  withReadOnlyRoot() {
    this.hostConfig.ReadonlyRootfs = true;
    return this;
  }
}

/** A folder in a container. Perl writes its files, because one leg has no shell. */
export class ContainerRepo extends Repo {
  constructor(readonly container: StartedTestContainer, env: Record<string, string>, path: string) {
    super(env, $.path(path));
  }

  override async run(command: string[], { env }: RunOptions = {}) {
    const options = { workingDir: `${this.path}`, env: { ...this.env, ...env } };
    const { exitCode: code, stdout, stderr } = await this.container.exec(command, options);
    return { code, stdout, stderr, bytes: new TextEncoder().encode(stdout) };
  }

  override byline(...args: string[]) {
    return this.run(["byline", ...args]);
  }

  override async stage(files: Record<string, string> = { [crypto.randomUUID()]: "text\n" }) {
    await this.put(files);
    await this.git("add", "--", ...Object.keys(files));
  }

  /** Writes files. One that starts with `#!` is executable. */
  async put(files: Record<string, string>) {
    const program = `while (($name, $text) = splice @ARGV, 0, 2) {
      mkdir $1 if $name =~ m{(.*)/};
      open F, ">", $name or die "$name: $!"; print F $text; close F;
      chmod 0755, $name if $text =~ /^#!/;
    }`;
    await this.must(["perl", "-e", program, "--", ...Object.entries(files).flat()]);
  }

  /** Another folder of the same container. */
  at(path: string) {
    return new ContainerRepo(this.container, this.env, `${this.path.resolve(path)}`);
  }
}
