// Every command in the manual is run here, is run by the file that ELSEWHERE names, or ends in
// "# needs a network".
import { dirname } from "../../lib/base/paths.ts";
import { describe, EXECUTABLE, expect, test } from "../support/fixtures.ts";
import { readHelp } from "../support/help.ts";
import { anchorsOf, blocksOf, PAGES, proseOf } from "../support/manual.ts";
import { SCENES, type Stage } from "../support/manual_scenes.ts";
import { PROJECT } from "../support/sandbox.ts";

/** Commands that need root, Docker or a checkout: the file that runs each, and its words there. */
const ELSEWHERE: [command: RegExp, file: string, words: string][] = [
  [/^make (test|lint)\b/, ".ci/run", "make test"],
  [/^(sudo images\/engine.sh )?make matrix\b/, ".ci/run", "images/engine.sh make matrix"],
  [/^make agents\b/, ".github/workflows/ci.yml", "make agents"],
  [/^make demo$/, "test/matrix/package.test.ts", "make demo"],
  [/^make dist$/, "test/matrix/package.test.ts", "make dist"],
  [/^sha256sum --check /, "test/matrix/package.test.ts", "sha256sum --check"],
  [/^tar -xzf /, "test/matrix/package.test.ts", "tar -xvzf"],
  [/^sudo \S*byline install$/, "images/agent/Dockerfile", "byline install"],
  [/^make build && mkdir -p dist\/image /, "test/matrix/legs.ts", "images/agent/Dockerfile"],
  [/^docker run .* byline doctor$/, "test/matrix/scenarios.ts", '"doctor"'],
  [/^docker cp /, "test/matrix/story.test.ts", "docker cp"],
  [/^exec .* verify --pre-receive$/, "test/e2e/verify.test.ts", "--pre-receive"],
];

const runsHere = ({ command, remark }) =>
  !remark.endsWith("needs a network") && !ELSEWHERE.some(([pattern]) => pattern.test(command));

const COMMANDS = await readHelp();
const BLOCKS = PAGES.flatMap(blocksOf);

describe("the manual's commands work", () => {
  const blocks = BLOCKS.map((block) => ({ ...block, steps: block.steps.filter(runsHere) }));
  for (const { page, text, steps } of blocks.filter(({ steps }) => steps.length > 0)) {
    test(`${page}: ${steps[0].command}`, async ({ box, repo: plain, remote, skip }) => {
      const repo = plain.with({ PATH: `${dirname(EXECUTABLE)}:${plain.env.PATH}` });
      const scene = Object.entries(SCENES).find(([key]) => text.includes(key))?.[1];
      const { names = {}, finds, env }: Stage = await scene?.({ box, repo, remote, skip }) ?? {};
      for (const [at, step] of steps.entries()) {
        let { command } = step;
        for (const [name, real] of Object.entries(names)) {
          if (!command.includes(name)) continue;
          command = command.replace(name, typeof real === "string" ? real : await real());
        }
        const shell = ["bash", "-o", "pipefail", "-ec", command];
        const { code, stdout, stderr } = await repo.run(shell, { env });
        const said = `$ ${command}\n${stdout}${stderr}`;
        expect(code, said).toBe(finds && at === 0 ? 1 : 0);
        // Ids and counts differ from the page's, but the plain words of its first line do not.
        for (const word of step.shown[0]?.match(/\b[a-z]{3,}?(?=s?\b)/g) ?? []) {
          expect(stdout + stderr, said).toContain(word);
        }
      }
    });
  }
});

test.for(ELSEWHERE)("%s is run by %s", ([, file, words]) => {
  expect(PROJECT.join(file).readTextSync().includes(words)).toBe(true);
});

test("every scene is for some block", () => {
  const unused = (key) => !BLOCKS.some(({ text }) => text.includes(key));
  expect(Object.keys(SCENES).filter(unused)).toEqual([]);
});

describe.each(PAGES)("%s", (page) => {
  test("its text names only commands, options and make targets that exist", () => {
    const spans = proseOf(page).replaceAll("\n", " ").match(/`[^`]+`/g) ?? [];
    const exists = (span) => {
      const words = span.slice(1, -1).split(" -- ")[0].split(/ +/);
      const [program, first, second] = words[0] === "sudo" ? words.slice(1) : words;
      if (program === "make" && first) {
        return PROJECT.join("Makefile").readTextSync().includes(`\n${first}:`);
      }
      if (program !== "byline" || !/^(?!hook$|agent$)[a-z]+$/.test(first ?? "")) return true;
      const family = COMMANDS.filter(({ name }) => name.split(" ")[0] === first);
      const command = family.find(({ name }) => name === `${first} ${second}`) ??
        family.find(({ name }) => name === first);
      if (!command) return family.length > 0 && !/^[a-z]+$/.test(second ?? "");
      const options = ["--help", ...command.options.flatMap(({ short, long }) => [short, long])];
      return words.every((word) => !/^--?[a-zA-Z]/.test(word) || options.includes(word));
    };
    expect(spans.filter((span) => !exists(span))).toEqual([]);
  });

  test("its links lead somewhere", () => {
    const links = [...proseOf(page).replace(/`[^`]+`/g, "").matchAll(/\]\((?!https?:)([^)]+)\)/g)];
    const broken = links.map(([, link]) => link).filter((link) => {
      const [path, anchor] = link.split("#");
      const target = path ? `${dirname(`./${page}`)}/${path}` : page;
      return !PROJECT.join(target).existsSync() || (anchor && !anchorsOf(target).includes(anchor));
    });
    expect(broken).toEqual([]);
  });
});
