// A program from the offline compiler reads and hashes all its modules at every start, used or not,
// and is slow to link those that it does use. So each chunk becomes the body of a function, kept at
// the end of the base, and the program's one module reads a chunk when it is first imported.
// A chunk gives its exports as they are when it ends, which is right while none has an `export let`.
import type { Path } from "dax";
import { init, parse } from "es-module-lexer";

/** Reads through `/proc`, which still has the running program when an upgrade has replaced its file. */
const LOADER = `
const file = Deno.openSync("/proc/self/exe"), decoder = new TextDecoder(), loaded = [], system = {};
function need(chunk) {
  if (loaded[chunk]) return loaded[chunk];
  const bytes = new Uint8Array(ENDS[chunk + 1] - ENDS[chunk]);
  file.seekSync(ENDS[chunk], Deno.SeekMode.Start);
  for (let done = 0; done < bytes.length;) done += file.readSync(bytes.subarray(done));
  return loaded[chunk] = new Function("$$need,$$load,$$system", decoder.decode(bytes))(need, load, system);
}
async function load(chunk, ...names) {
  for (const name of names) system[name] ??= await import(name);
  return chunk === null ? system[names[0]] : need(chunk);
}
await need(0);
`;

/** Appends a bundle's chunks to `base`, and gives the module that runs them from there. */
export async function pack(entry: Path, base: Path): Promise<string> {
  await init;
  const bundle = new Bundle(entry);
  const ends = [base.statSync()!.size];
  for (const name of bundle.names) {
    const body = bundle.bodyOf(name);
    // A chunk that only a module can hold fails the build here, and not a user's command.
    new Function(body);
    base.appendSync(body);
    ends.push(base.statSync()!.size);
  }
  return `const ENDS = ${JSON.stringify(ends)};${LOADER}`;
}

class Bundle {
  /** The chunks, as they import each other. The entry is first. */
  readonly names: string[];
  private readonly texts = new Map<string, string>();

  constructor(entry: Path) {
    for (const { path } of [{ path: entry }, ...entry.parentOrThrow().readDirSync()]) {
      this.texts.set(`./${path.basename()}`, path.readTextSync());
    }
    this.names = [...this.texts.keys()];
  }

  /** A chunk as the body of a function that returns its exports. Only the entry may `await`. */
  bodyOf(name: string): string {
    const text = this.texts.get(name)!;
    const [imports, exports] = parse(text);
    let [head, code, at] = ["", "", 0];
    for (const { n: from = "", ss: start, se: end, d: dynamic } of imports) {
      code += text.slice(at, start);
      at = end;
      if (dynamic >= 0) code += this.dynamicImport(from);
      else head += this.staticImport(from, text.slice(start, end));
    }
    code += text.slice(at);
    if (name === this.names[0]) return `"use strict";${head}return(async()=>{${code}})()`;
    const list = exports.map(({ n, ln }) => `${n}:${ln}`).join();
    return `"use strict";${head}${
      code.replace(/export\{[\w$, ]*\};(?=\s*(\/\*|$))/, "")
    };return{${list}}`;
  }

  private staticImport(from: string, statement: string): string {
    const value = this.texts.has(from)
      ? `$$need(${this.names.indexOf(from)})`
      : `$$system["${from}"]`;
    const [, single, list] = /^import(?: ([\w$]+) |\{(.*)\})from"/.exec(statement) ?? [];
    if (single) return `const ${single}=${value}.default;`;
    if (list) return `const{${list.replaceAll(" as ", ":")}}=${value};`;
    if (statement.startsWith('import"')) return `${value};`;
    throw new Error(`cannot pack '${statement}'`);
  }

  /** The runtime's own modules load only asynchronously, so they are fetched ahead of the chunk. */
  private dynamicImport(from: string): string {
    const chunk = this.texts.has(from) ? this.names.indexOf(from) : null;
    const reached = new Set([from]);
    for (const name of reached) {
      const [imports] = parse(this.texts.get(name) ?? "");
      for (const { n, d } of imports) if (d < 0) reached.add(n!);
    }
    const system = [...reached].filter((name) => !this.texts.has(name));
    return `$$load(${[chunk, ...system].map((item) => JSON.stringify(item))})`;
  }
}
