// Programs that builds, tests and benchmarks need, installed on first use under `.tools`.
import $ from "dax";

const TOOLS = $.path(import.meta.url).parentOrThrow().parentOrThrow().join(".tools");

/** Installs conda-forge packages into `prefix`. */
export async function installFromConda(prefix: string, packages: string[]): Promise<void> {
  const source = ["--override-channels", "--channel", "conda-forge"];
  await $`micromamba create --quiet --yes --prefix ${prefix} ${source} ${packages}`;
}

/** The folder `.tools/<name>`, holding these conda-forge packages. Their programs are in `bin`. */
export function condaTool(name: string, ...packages: string[]): Promise<string> {
  return once(name, packages, (folder) => installFromConda(folder, packages));
}

/** The folder `.tools/<name>`, holding these npm packages. Their programs are in `node_modules/.bin`. */
export function npmTool(name: string, ...packages: string[]): Promise<string> {
  return once(name, packages, async (folder) => {
    await $`npm install --silent --ignore-scripts --no-package-lock --prefix ${folder} ${packages}`;
  });
}

async function once(
  name: string,
  packages: string[],
  install: (folder: string) => Promise<void>,
): Promise<string> {
  const folder = TOOLS.join(name);
  const stamp = TOOLS.join(`${name}.installed`);
  // Test files run side by side, and two may ask for the same tool.
  using lock = await Deno.open(`${stamp}`, { create: true, append: true });
  await lock.lock(true);
  if (stamp.readTextSync() !== packages.join(" ")) {
    await folder.ensureRemove({ recursive: true });
    await install(`${folder}`);
    stamp.writeTextSync(packages.join(" "));
  }
  return `${folder}`;
}
