import $ from "dax";
import writeBundleRunner from "./bundle_runner.ts";
import { PROJECT } from "./sandbox.ts";

export default function setUp() {
  writeBundleRunner();
  return async function removeSharedInstalls() {
    const shared = "-maxdepth 2 -name 'byline-installed-*' -prune";
    await $`sh -c ${`find dist ${shared} -exec chmod -R u+w {} + -exec rm -r {} +`}`.cwd(PROJECT);
  };
}
