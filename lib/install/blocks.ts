// The `repo` scope: a marked block at the top of each of the repository's own hooks.
import { UserError } from "../base/errors.ts";
import { makeFolder, readByteString, remove, replaceFile, stat } from "../base/files.ts";
import { encode, fromByteString, shellQuote, toByteString } from "../base/text.ts";
import { FOLDERS, WORKING_HOOKS } from "../hook/names.ts";

const BLOCK = /^# >>> byline >>>\n.*\n# <<< byline <<<\n/m;
/** The first line of a hook that byline made, which a hook of the user's would not have. */
const OWN_HEADER = "#!/bin/sh\n# Made by `byline install`.\n";
const SHELL = /^#![ \t]*(\S*\/env +(-S +)?|\S*\/)(ba|da|a|k)?sh\b.*\n/;

/** The line by which a hook that byline cannot edit calls it. */
export function lineToAdd(prefix: string, name: string): string {
  return `${shellQuote(`${prefix}/${FOLDERS.beside}/${name}`)} "$@"`;
}

/** Refuses, with the line to add by hand, unless every hook in `folder` can take a block. */
export function checkEditable(folder: string, prefix: string): void {
  for (const name of WORKING_HOOKS) {
    const path = `${folder}/${name}`;
    const text = readByteString(path);
    if (text === undefined || text.includes(`/${FOLDERS.beside}/${name}`)) continue;
    const problem = Deno.lstatSync(path).isSymlink
      ? "is a link to a file that others may share"
      : (text.startsWith("#!") ? !SHELL.test(text) : text.includes("\0"))
      ? "is not a shell script"
      : !(stat(path)!.mode! & 0o111) && "is switched off, as it is not executable";
    if (!problem) continue;
    throw new UserError(
      `cannot edit '${path}': it ${problem}`,
      `have it run this with its own input, then install again: ${lineToAdd(prefix, name)}`,
    );
  }
}

/** Adds the block to each hook in `folder`, making the hooks that are missing. */
export function addBlocks(folder: string, prefix: string): void {
  makeFolder(folder, 0o755);
  for (const name of WORKING_HOOKS) {
    const path = `${folder}/${name}`;
    const text = readByteString(path)?.replace(BLOCK, "") ?? OWN_HEADER;
    if (text.includes(`/${FOLDERS.beside}/${name}`)) continue;
    const launcher = toByteString(encode(shellQuote(`${prefix}/${FOLDERS.block}/${name}`)));
    const block =
      `# >>> byline >>>\nif [ -r ${launcher} ]; then . ${launcher}; fi\n# <<< byline <<<\n`;
    const head = text.startsWith(OWN_HEADER) ? OWN_HEADER : SHELL.exec(text)?.[0] ?? "";
    writeHook(path, head + block + text.slice(head.length));
  }
}

/** Takes the blocks out, leaving each hook's bytes as they were. */
export function removeBlocks(folder: string): void {
  for (const name of WORKING_HOOKS) {
    const path = `${folder}/${name}`;
    const text = readByteString(path);
    if (text === undefined || !BLOCK.test(text)) continue;
    const rest = text.replace(BLOCK, "");
    if (rest === OWN_HEADER) remove(path);
    else writeHook(path, rest);
  }
}

function writeHook(path: string, text: string): void {
  replaceFile(path, fromByteString(text), (stat(path)?.mode ?? 0o755) & 0o777);
}
