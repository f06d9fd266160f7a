// Every command meets the usual mistakes. It may refuse, but only in its own words and with a hint.
import { EXECUTABLE, expect, test } from "../support/fixtures.ts";
import { readHelp } from "../support/help.ts";

/** These two would write to the machine's own `/opt`. They have tests of their own. */
const COMMANDS = (await readHelp()).filter(({ name }) => !/^(un)?install$/.test(name));

const RAW =
  /os error|\w+Error\b|undefined|\bNaN\b|\[object|Uncaught|^\s+at |fatal:|git \S+ failed/m;
const MISSING = "no/such";

/** The command with something that does not exist for each operand that it needs. */
function plainly({ name, operands }) {
  return [...name.split(" "), ...operands.filter((o) => o.startsWith("<")).map(() => MISSING)];
}

/** What the command lines said that a user should not have to read. */
async function rudeAnswers(place, lines: string[][], script = '"$0" "$@"') {
  const answers = [];
  for (const words of lines) {
    const { code, stderr } = await place.run(["bash", "-c", script, EXECUTABLE, ...words]);
    const refusedWell = code === 2 && /^hint: /m.test(stderr);
    if (RAW.test(stderr) || !([0, 1, 141].includes(code) || refusedWell)) {
      answers.push(`byline ${words.join(" ")} -> ${code} ${stderr}`);
    }
  }
  return answers;
}

test("outside a repository", async ({ box }) => {
  expect(await rudeAnswers(box, COMMANDS.map(plainly))).toEqual([]);
});

test("in a repository with no commit", async ({ box }) => {
  expect(await rudeAnswers(await box.init("empty"), COMMANDS.map(plainly))).toEqual([]);
});

test("in a bare repository", async ({ remote }) => {
  expect(await rudeAnswers(remote, COMMANDS.map(plainly))).toEqual([]);
});

test("with an unknown ref, file or id as an operand", async ({ repo }) => {
  const lines = COMMANDS.filter(({ operands }) => operands.length > 0)
    .map(({ name }) => [...name.split(" "), MISSING]);
  expect(await rudeAnswers(repo, lines)).toEqual([]);
});

test("with one as an option's value", async ({ repo }) => {
  const lines = COMMANDS.flatMap((command) => {
    const words = plainly(command).map((word) => word === MISSING ? "HEAD" : word);
    return command.options.filter(({ value }) => value && !value.includes("|"))
      .map(({ long }) => [...words, long, MISSING]);
  });
  expect(await rudeAnswers(repo, lines)).toEqual([]);
});

test("when the reader of its output has gone", async ({ repo }) => {
  const script = 'exec > >(:); wait $!; exec "$0" "$@"';
  expect(await rudeAnswers(repo, COMMANDS.map(plainly), script)).toEqual([]);
});
