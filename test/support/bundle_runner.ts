import { PERMISSIONS } from "../../scripts/compile.ts";
import { PROJECT } from "./sandbox.ts";

/**
 * Writes a script that stands in for the executable, running the bundle on the current Deno, and
 * one that runs an empty program the same way.
 */
export default function writeBundleRunner() {
  const folder = PROJECT.join("dist/on-current-deno").ensureDirSync();
  const flags = ["--quiet", "--no-config", "--no-prompt", ...PERMISSIONS].join(" ");
  const runner = (name: string, program: string) => {
    folder.join(`${name}.js`).writeTextSync(program);
    const script = `#!/bin/sh\nDENO_DIR='${folder}/cache' DENO_NO_UPDATE_CHECK=1 ` +
      `exec '${Deno.execPath()}' run ${flags} '${folder}/${name}.js' "$0" "$@"\n`;
    return `${folder.join(name).writeTextSync(script, { mode: 0o755 })}`;
  };
  const byline = runner(
    "byline",
    `const [self, ...args] = Deno.args;
    Object.defineProperty(Deno, "args", { value: args });
    Deno.execPath = () => Deno.realPathSync(self);
    await import("../bundle/main.js");`,
  );
  // `deno run` reads every chunk before it starts, which a compiled program does not.
  const empty = runner("empty", `Deno.exit(0); await import("../bundle/main.js");`);
  return { byline, empty };
}
