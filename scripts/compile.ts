import $, { type Path } from "dax";
import { pack } from "./pack.ts";
import { installFromConda } from "./tools.ts";

/** The last Deno that is its own base for `deno compile`, and so needs no download. */
const OFFLINE_VERSION = "1.41.0";
const OFFLINE_FOLDER = $.path(".tools/offline").resolve();

/** Everything but the network and native libraries. */
export const PERMISSIONS: string[] = ["read", "write", "env", "run", "sys"].map((name) =>
  `--allow-${name}`
);

const V8_FLAGS = [
  // A large push would hold 30 MB of garbage in the young generation.
  "--max-semi-space-size=2",
  // A hook runs most of its code a few times, and would spend longer speeding it up.
  "--no-sparkplug",
  "--invocation-count-for-feedback-allocation=64",
  "--regexp-tier-up-ticks=20",
  "--no-regexp-peephole-optimization",
];

const COMPILE = [
  ..."compile --quiet --no-config --no-check --no-prompt".split(" "),
  `--v8-flags=${V8_FLAGS}`,
  ...PERMISSIONS,
];

/**
 * Compiles a bundle, which has its folder to itself, and says which compiler did it: the current
 * Deno where that can get its base, else the offline one. `COMPILER=current` or `offline` allows
 * only that one.
 */
export async function compile(entry: string, output: string, target?: string): Promise<string> {
  const only = target ? "current" : Deno.env.get("COMPILER");
  if (only !== "offline") {
    const forTarget = target ? ["--target", target] : [];
    const result = await $`${Deno.execPath()} ${COMPILE} ${forTarget} --output ${output} ${entry}`
      .timeout("5m").quiet().noThrow();
    if (result.code === 0) return finish(output, `the current Deno, ${Deno.version.deno}`);
    if (only) fail(`Deno ${Deno.version.deno} cannot compile:\n${result.stderr.trim()}`);
  }
  await compileOffline($.path(entry), output);
  return finish(output, `the offline compiler, Deno ${OFFLINE_VERSION}`);
}

function finish(output: string, compiler: string): string {
  // `deno compile` leaves its output writable by everyone.
  Deno.chmodSync(output, 0o755);
  return compiler;
}

async function offlineCompiler(): Promise<string> {
  const deno = Deno.env.get("OFFLINE_DENO") ?? `${OFFLINE_FOLDER}/bin/deno`;
  if ($.path(deno).existsSync()) return deno;
  if (!await $.commandExists("micromamba")) fail("no compiler can get its base");
  await installFromConda(`${OFFLINE_FOLDER}`, [`deno=${OFFLINE_VERSION}`]);
  return `${OFFLINE_FOLDER}/bin/deno`;
}

async function compileOffline(entry: Path, output: string): Promise<void> {
  const deno = await offlineCompiler();
  const folder = $.path(Deno.makeTempDirSync({ prefix: "byline-" }));
  try {
    const base = folder.join("base");
    await $`cp ${deno} ${base}`;
    if (Deno.build.os === "linux") {
      // Debug symbols are 40 MB of the base.
      if (await $.commandExists("strip")) await $`strip ${base}`;
      entry = folder.join("main.js").writeTextSync(await pack(entry, base));
    }
    await $`${deno} ${COMPILE} --unstable-fs --output ${output} ${entry}`
      .env({ DENORT_BIN: `${base}`, DENO_NO_UPDATE_CHECK: "1" });
  } finally {
    folder.removeSync({ recursive: true });
  }
}

function fail(problem: string): never {
  $.logError("cannot build:", problem);
  $.log(
    `hint: allow Deno to download its base, or set DENORT_BIN to a denort ${Deno.version.deno};\n` +
      `      or install micromamba, or set OFFLINE_DENO to a Deno ${OFFLINE_VERSION}`,
  );
  Deno.exit(2);
}
