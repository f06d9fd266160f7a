import * as fc from "fast-check";
import * as unbash from "unbash";
import { LIMITS } from "../../lib/base/limits.ts";
import { TooComplex, UNKNOWN } from "../../lib/shell/command.ts";
import { NotPlain, PLAIN_PARSER } from "../../lib/shell/plain.ts";
import { commandsIn, gitCommandsIn } from "../../lib/shell/read.ts";
import { Walk } from "../../lib/shell/walk.ts";
import { writtenFiles } from "../../lib/shell/writes.ts";
import { readCorpus } from "../support/corpus.ts";
import { describe, expect, test } from "../support/fixtures.ts";

describe("writtenFiles", () => {
  test.for([
    ["rm -rf a -- -b", "a -b"],
    ["mv a b", "a b"],
    ["cp -r a b", "b"],
    ["cp a b d", "d/a d/b"],
    ["cp -t d a", "d/a"],
    ["cp src/a d/", "d/a"],
    ["install -m 755 a b", "b"],
    ["ln -s ../x/a b; ln -s ../x/c", "b c"],
    ["touch -d yesterday a; truncate -s 0 b", "a b"],
    ["date | tee -a a b >/dev/null", "a b"],
    ["sed -i.bak -e s/x/y/ a b; sed -Ei s/x/y/ c; sed -i '' s/x/y/ d", "a b c d"],
    ["perl -pi -e s/x/y/ a; perl -0777 -i.bak -pe s/x/y/ b", "a b"],
    ["git mv a b; git -C d rm c", "a b d/c"],
    ["make > a 2>> b &> c 2>&1 >&2 < in", "a b c"],
    ["{ date; } >| a; cat > 'b' <<END\nrm c\nEND", "a b"],
    ["cd d && touch a; (cd e; touch b); touch ../c", "d/a d/e/b c"],
    ["cd d | cat; cd e & touch a", "a"],
    ["sudo sh -c 'cd d; rm a'; touch {b,c}.txt", "d/a b.txt c.txt"],
    ["cat a; sed s/x/y/ b; perl -ne print c; git rm -n d; echo rm e", ""],
    ['A=a; rm $A "$HOME/b" *.o c? $(echo d) `echo e`', ""],
    ['cd "$D" && touch a', ""],
    ["if test -d d; then cd d; fi; touch a", ""],
  ])("%s", async ([line, files]) => {
    const expected = files.split(" ").filter(Boolean).map((file) => `/nowhere/${file}`);
    expect(await writtenFiles(line, "/nowhere")).toEqual(expected);
  });

  test("tells a move into a folder from a renamed folder", async ({ box }) => {
    const line = "mv a into; mv old new";
    await box.sh(`mkdir into old; touch a; ${line}`);
    expect(await writtenFiles(line, `${box.path}`))
      .toEqual(["a", "into/a", "old", "new"].map((name) => `${box.path}/${name}`));
  });
});

test("gitCommandsIn sees through wrappers, global options and aliases", async () => {
  const line = `cd d && env git -C ../e -c alias.up='push -u' up origin "$(hostname)"`;
  expect(await gitCommandsIn(line, "/nowhere")).toMatchObject([
    { command: "push", args: ["-u", "origin", UNKNOWN], cwd: "/nowhere/e" },
  ]);
});

test("words come out as bash gives them to a program", async ({ box }) => {
  const words = [
    ...["a\\ b", `'a "b'`, `"a 'b \\" \\$x \\n"`, "$'a\\tb'", "''", "x{a,b}y", "$A", '"$A"'],
    ...["$E", '"$E"', "${A}z", "${E:-d e}", '"${L[@]}"', '"$(echo q  r)"', "$(printf '%s ' s t)"],
  ];
  for (const word of words) {
    const line = `A='1  2'; E=; L=(m 'n o'); printf '[%s]' start ${word}`;
    const { args } = (await commandsIn(line, "/nowhere")).at(-1);
    expect(args.slice(1).map((arg) => `[${arg}]`).join(""), word)
      .toBe(await box.must(["bash", "-c", line]));
  }
});

test("the parser for plain lines agrees with the full one, or declines", async () => {
  const read = (parser, line) =>
    new Walk(parser, "/nowhere", {}).read(line).map((c) => ({
      ...c,
      input: c.input?.(),
      written: 0,
    }));
  let accepted = 0;
  const compare = (line) => {
    try {
      expect(read(PLAIN_PARSER, line), line).toEqual(read(unbash, line));
      accepted++;
    } catch (error) {
      if (!(error instanceof NotPlain)) throw error;
    }
  };
  for (const { command } of readCorpus("corpus.txt")) compare(command);
  const piece = fc.oneof(
    {
      weight: 5,
      arbitrary: fc.constantFrom("a", "echo ", "cd ", "export ", " ", " b", "'c d'", '"e"', "''"),
    },
    {
      weight: 2,
      arbitrary: fc.constantFrom(";", "&&", "||", "|", "\n", ">", ">>", "<", " 2>&1", "2"),
    },
    fc.constantFrom(..."&#~=!$*(){}\\'\"\t\r-1", "if ", "time ", "sh -c "),
  );
  const lines = fc.array(piece, { maxLength: 10 }).map((pieces) => `x ${pieces.join("")}`);
  await fc.assert(fc.property(lines, compare), { seed: 1, numRuns: 10_000 });
  expect(accepted).toBeGreaterThan(2000);

  accepted = 0;
  const text = fc.array(fc.constantFrom(..."\n\n\n )\"'$`\\*\ta", "END", "$(rm x)"), {
    maxLength: 6,
  });
  const quotations = fc.tuple(
    fc.array(piece, { maxLength: 2 }),
    text,
    fc.array(piece, { maxLength: 2 }),
  )
    .map((parts) => parts.map((pieces) => pieces.join("")))
    .map(([before, body, after]) => `x ${before} "$(cat <<'END'\n${body}\nEND\n)"${after}`);
  await fc.assert(fc.property(quotations, compare), { seed: 1, numRuns: 5000 });
  expect(accepted).toBeGreaterThan(1000);
});

describe("limits", () => {
  const nest = (open, close, levels) => `${open.repeat(levels)}true${close.repeat(levels)}`;

  test.for([
    ["echo $(", ")"],
    ["( ", " )"],
    ["if true; then ", "; fi"],
    ["env ", ""],
    ["eval ", ""],
    ["echo ${A:-", "}"],
  ])("%s nests to the limit and no further", async ([open, close]) => {
    expect(await commandsIn(nest(open, close, LIMITS.commandDepth), "/")).not.toEqual([]);
    for (const levels of [LIMITS.commandDepth + 1, 5000]) {
      await expect(commandsIn(nest(open, close, levels), "/")).rejects.toThrow(TooComplex);
    }
  });

  test("a chain of function calls is no nesting, and its end is seen", async () => {
    const chain = Array.from({ length: 100 }, (_, n) => `f${n + 1}() { if true; then f${n}; fi; }`);
    const commands = await commandsIn(`f0() { f0; make; }; ${chain.join("; ")}; f100`, "/");
    expect(commands.at(-1).name).toBe("make");
  });

  test.for([
    ["size in bytes", `echo ${"é".repeat(LIMITS.commandBytes / 2)}`],
    ["a doubling variable", `a=x; ${"a=$a$a; ".repeat(60)}`],
    ["braces", `echo ${"{a,b}".repeat(60)}`],
    ["loops", nest("for a in 1 2 3 4 5 6 7 8 9; do ", "; done", 15)],
    ["open substitutions", "$(".repeat(400_000)],
    ["open here-documents", "cat <<A ".repeat(100_000)],
  ])("%s is refused", async ([, line]) => {
    await expect(commandsIn(line, "/")).rejects.toThrow(TooComplex);
  });
});
