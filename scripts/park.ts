// A program from the offline compiler reads and hashes all its modules at every start, used or
// not, at 3 ms a megabyte. So the code of all but the small chunks goes at the end of the base
// instead, and a stub reads it from there when it is imported. The stub exports each value as it is
// then, which is right while no module has an `export let`.
import type { Path } from "dax";

const LARGE_BYTES = 2500;

// The statements by which a minified chunk imports and exports.
const IMPORT = /(?<=^|[;}])import[\w$ ,*{}]*"(?:\.\/|node:)[^"]+";/g;
const EXPORT = /export\{([^}]*)\};(?=\s*(\/\*|$))/;

/** It opens the running program, which is still there when an upgrade has replaced its file. */
const READER = `export default function (start, size) {
  const file = Deno.openSync("/proc/self/exe");
  const bytes = new Uint8Array(size);
  file.seekSync(start, Deno.SeekMode.Start);
  for (let done = 0; done < size;) done += file.readSync(bytes.subarray(done));
  file.close();
  return new TextDecoder().decode(bytes);
}`;

/** Moves the code of the large chunks in `bundle` to the end of `base`, changing both. */
export function parkLargeChunks(bundle: Path, base: Path): void {
  bundle.join("parked.js").writeTextSync(READER);
  for (const { path } of [...bundle.readDirSync()]) {
    const chunk = path.readTextSync();
    const list = EXPORT.exec(chunk)?.[1];
    if (chunk.length < LARGE_BYTES || !list) continue;
    const code = chunk.replace(IMPORT, "").replace(EXPORT, "");
    // A chunk that only a module can hold fails the build here, and not a user's command.
    new Function(code);
    const exported = list.split(",").map((item) => item.split(" as "));
    const bytes = new TextEncoder().encode(`${code}\n;[${exported.map(([local]) => local)}]`);
    const start = base.statSync()!.size;
    base.appendSync(bytes);
    path.writeTextSync([
      ...chunk.match(IMPORT) ?? [],
      'import $$read from "./parked.js";',
      // The compiler includes only the chunks that it sees imported.
      `() => [${code.match(/import\("[^"]+"\)/g) ?? ""}];`,
      `const [${exported.map((_, i) => `$$${i}`)}] = eval($$read(${start}, ${bytes.length}));`,
      `export { ${exported.map((names, i) => `$$${i} as ${names.at(-1)}`)} };`,
    ].join("\n"));
  }
}
