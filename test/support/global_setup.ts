import $ from "dax";
import { PERMISSIONS } from "../../scripts/compile.ts";

const dist = $.path(import.meta.dirname!).join("../../dist").resolve();

/** Writes a script that stands in for the executable, running the bundle on the current Deno. */
function writeBundleRunner() {
  const folder = dist.join("on-current-deno");
  folder.ensureDirSync();
  folder.join("main.js").writeTextSync(`
    const [self, ...args] = Deno.args;
    Object.defineProperty(Deno, "args", { value: args });
    Deno.execPath = () => Deno.realPathSync(self);
    await import("../bundle/main.js");
  `);
  const flags = ["--quiet", "--no-config", "--no-prompt", "--no-code-cache", ...PERMISSIONS];
  folder.join("byline").writeTextSync(
    `#!/bin/sh\nDENO_DIR='${folder}/cache' DENO_NO_UPDATE_CHECK=1 ` +
      `exec '${Deno.execPath()}' run ${flags.join(" ")} '${folder}/main.js' "$0" "$@"\n`,
    { mode: 0o755 },
  );
}

export default function setUp() {
  writeBundleRunner();
  const isShared = "-maxdepth 2 -name 'byline-installed-*' -prune";
  return () => $`sh -c ${`find . ${isShared} -exec chmod -R u+w {} + -exec rm -r {} +`}`.cwd(dist);
}
