// Packs the executable, its manual and its notices into `dist`. `TARGET` names another platform.
import $ from "dax";
import { sha256 } from "../lib/base/text.ts";
import { VERSION } from "../lib/base/version.ts";
import { compile } from "./compile.ts";
import { notices } from "./notices.ts";

const PROJECT = $.path(import.meta.dirname!).parentOrThrow();
const MANUAL = ["README.md", "CHANGELOG.md", "LICENSE", "docs"];
const TARGETS = ["x86_64", "aarch64"].flatMap((processor) => [
  `${processor}-unknown-linux-gnu`,
  `${processor}-apple-darwin`,
]);

/** Writes the tarball and its checksum into `folder`, and gives the tarball's path. */
export async function makePackage(folder: string, target = Deno.build.target): Promise<string> {
  const name = `byline-${VERSION}-${target}`;
  const tarball = $.path(folder).resolve(`${name}.tar.gz`);
  const stage = PROJECT.join("dist/package");
  const content = stage.emptyDirSync().join(name).ensureDirSync();

  if (target === Deno.build.target) await $`cp dist/byline ${content}`.cwd(PROJECT);
  else await compile(`${PROJECT}/dist/bundle/main.js`, `${content}/byline`, target);
  const manual = MANUAL.filter((file) => PROJECT.join(file).existsSync());
  if (manual.length > 0) await $`cp -r ${manual} ${content}`.cwd(PROJECT);
  content.join("NOTICES.txt").writeTextSync(await notices(PROJECT));

  await $`chmod -R u=rwX,go=rX ${content}`;
  // Without COPYFILE_DISABLE, the tar of macOS adds a `._` file beside each one.
  await $`tar -czf ${tarball} --owner=0 --group=0 --numeric-owner -C ${stage} ${name}`
    .env("COPYFILE_DISABLE", "1");
  const digest = await sha256(Deno.readFileSync(`${tarball}`));
  Deno.writeTextFileSync(`${tarball}.sha256`, `${digest}  ${tarball.basename()}\n`);
  stage.removeSync({ recursive: true });
  return `${tarball}`;
}

if (import.meta.main) {
  const target = Deno.env.get("TARGET") || undefined;
  if (target && !TARGETS.includes(target)) {
    $.log(`cannot build for '${target}'\nhint: set TARGET to one of ${TARGETS.join(", ")}`);
    Deno.exit(2);
  }
  $.log(`packed ${await makePackage(`${PROJECT}/dist`, target)}`);
}
