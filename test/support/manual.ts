// Reads the manual: its pages, their commands and their links.
import { PROJECT } from "./sandbox.ts";

export const PAGES = [
  "README.md",
  ...[...PROJECT.join("docs").readDirSync()].map(({ name }) => `docs/${name}`)
    .filter((page) => page.endsWith(".md")).sort(),
];

const FENCED = /^```(\w*)\n([^]*?)^```$/gm;
const read = (page: string) => PROJECT.join(page).readTextSync();

/** A page without its code blocks. */
export const proseOf = (page: string) => read(page).replace(FENCED, "");

/** A page's blocks of commands. Where a block has `$` prompts, its other lines are output. */
export function blocksOf(page: string) {
  const blocks = [...read(page).matchAll(FENCED)].filter(([, kind]) => /sh$|console/.test(kind));
  return blocks.map(([, , text]) => {
    const steps = (text.startsWith("$ ") ? text.split(/^\$ /m) : text.split("\n"))
      .filter((step) => step && !step.startsWith("#")).map((step) => {
        const [line, ...shown] = step.trimEnd().split("\n");
        const [command, remark = ""] = line.split(/ +# /);
        return { command, remark, shown };
      });
    return { page, text, steps };
  });
}

/** The anchors that GitHub gives a page's headings. */
export function anchorsOf(page: string) {
  return [...proseOf(page).matchAll(/^#+ (.*)/gm)]
    .map(([, title]) => title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"));
}
