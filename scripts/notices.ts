// The licences of everything that the executable holds besides byline's own code.
import $, { type Path } from "dax";
import { npmTool } from "./tools.ts";

const RUNTIME = `Deno (MIT), https://github.com/denoland/deno

The executable holds the Deno runtime whose version 'byline --version' prints. Deno is itself built
from V8 (BSD-3-Clause) and from Rust crates under their own licences, which its source lists.`;

/** The text of `NOTICES.txt`. */
export async function notices(project: Path): Promise<string> {
  const libraries = (await bundledPackages(project)).map((folder) => {
    const { name, version, license } = folder.join("package.json")
      .readJsonSync<Record<string, string>>();
    const text = licenceIn(folder);
    if (!text) throw new Error(`cannot write the notices: ${name} has no licence file`);
    return `${name} ${version} (${license})\n\n${text}`;
  });
  const runtime = `${RUNTIME}\n\n${licenceIn(project.join(".tools/deno/node_modules/deno"))}`;
  const parts = ["byline includes the following software.", runtime.trim(), ...libraries];
  return `${parts.join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}

/** The folders of the packages that have code in the bundle. */
async function bundledPackages(project: Path): Promise<Path[]> {
  const bundle = project.join("dist/package/mapped.js");
  await $`${Deno.execPath()} bundle --quiet --sourcemap=external --output ${bundle} hooks/main.ts`
    .cwd(project);
  const direct = matches(bundle.readTextSync(), /^\/\/ (.*node_modules\/(?:@[^/]+\/)?[^/]+)/gm);

  // A library that was bundled before it was published holds others, but not their licences.
  const { sources } = $.path(`${bundle}.map`).readJsonSync<{ sources: string[] }>();
  const embedded = matches(sources.join("\n"), /\/\.pnpm\/(@?[^@/]+@[\d.]+)/g)
    .map((name) => name.replace("+", "/"));
  const copies = embedded.length > 0 && await npmTool("embedded", ...embedded);
  return [
    ...direct.map((folder) => project.resolve(folder)),
    ...embedded.map((name) => $.path(`${copies}/node_modules/${name.replace(/@[\d.]+$/, "")}`)),
  ];
}

function matches(text: string, pattern: RegExp): string[] {
  return [...new Set(Array.from(text.matchAll(pattern), (match) => match[1]!))].sort();
}

function licenceIn(folder: Path): string {
  if (!folder.existsSync()) return "";
  return [...folder.readDirSync()].filter(({ name }) => /^(licen[cs]e|notice|copying)/i.test(name))
    .map(({ path }) => path.readTextSync().trim()).join("\n\n");
}
