import { describe, expect, SESSION, test } from "../support/fixtures.ts";
import type { Repo } from "../support/sandbox.ts";

const TAG = `Agent-Session: ${SESSION}`;
const SIGN_OFF = "Signed-off-by: Agent <agent@example.com>";

/** Runs git with a shell script as its editor; the script gets the message file as `$1`. */
function editing(repo: Repo, script: string, ...args: string[]) {
  const editor = repo.write("../editor", `#!/bin/sh\n${script}\n`, 0o755);
  return repo.run(["git", ...args], { env: { GIT_EDITOR: editor } });
}

const typeOnLineOne = (text: string) =>
  `{ printf '${text}'; cat "$1"; } >"$1.new"; mv "$1.new" "$1"`;

describe("commit -m", () => {
  test.for([
    ["a subject alone", "fix: x", `fix: x\n\n${TAG}\n`],
    ["a --- line", "Notes\n\nabove\n---\nbelow", `Notes\n\nabove\n---\nbelow\n\n${TAG}\n`],
    ["a C++ name", "S\n\nstd::vector is used", `S\n\nstd::vector is used\n${TAG}\n`],
    ["a tight trailer", "S\n\nFixes:#1", `S\n\nFixes:#1\n${TAG}\n`],
    ["a last URL", "S\n\nhttps://example.com/a", `S\n\nhttps://example.com/a\n\n${TAG}\n`],
    ["a last # paragraph", "S\n\n#123 is fixed", `S\n\n#123 is fixed\n\n${TAG}\n`],
    ["a # subject", "#12 fix", `#12 fix\n\n${TAG}\n`],
    [
      "prose like a tag",
      "S\n\nAgent-Session: <id>\nis it",
      `S\n\nAgent-Session: <id>\nis it\n\n${TAG}\n`,
    ],
    ["a subject like a tag", "Agent-Session: a", `Agent-Session: a\n\n${TAG}\n`],
    ["a buried tag", "S\n\nAgent-Session: a\n\nbody", `S\n\nbody\n\nAgent-Session: a\n${TAG}\n`],
    ["a repeated tag", `S\n\n${TAG}\nK: v\n${TAG}`, `S\n\nK: v\n${TAG}\n`],
    ["a folded value", "S\n\nAgent-Session: a\n b", `S\n\nAgent-Session: a\n b\n${TAG}\n`],
  ])("tags %s", async ([, message, expected], { repo }) => {
    await repo.commit(message);
    expect(await repo.messageOf()).toBe(expected);
    expect(await repo.sessionsOf()).toContain(SESSION);
  });

  test("puts the tag where git reads it when a scissors line is kept as text", async ({ repo }) => {
    const below = "# ------------------------ >8 ------------------------\nkept\n";
    await repo.commit(`S\n\n${below}`);
    expect(await repo.sessionsOf()).toEqual([SESSION]);
    expect(await repo.messageOf()).toContain(below);
  });

  test("holds under --no-verify, and is silent", async ({ repo }) => {
    const result = await repo.run(["git", "commit", "-qn", "--allow-empty", "-m", "S"]);
    expect(result).toMatchObject({ code: 0, stdout: "", stderr: "" });
    expect(await repo.sessionsOf()).toEqual([SESSION]);
  });

  test("touches nothing with no session, or with BYLINE_HOOKS=0", async ({ box, repo }) => {
    await repo.unhooked.commit("Off");
    expect(await repo.messageOf()).toBe("Off\n");
    box.endSession();
    await repo.commit("S\n\nAgent-Session: a\n\nbody");
    expect(await repo.messageOf()).toBe("S\n\nAgent-Session: a\n\nbody\n");
    expect(box.artifacts.existsSync()).toBe(false);
  });

  test("keeps CRLF and last blank lines under --cleanup=verbatim", async ({ repo }) => {
    const file = repo.write("../message", "S\r\n\r\nbody  \r\n\r\n\r\n");
    await repo.git("commit", "--allow-empty", "--cleanup=verbatim", "-F", file);
    expect(await repo.messageOf()).toBe(`S\r\n\r\nbody  \r\n\r\n${TAG}\r\n\r\n\r\n`);
  });

  test("keeps Latin-1 bytes", async ({ repo }) => {
    const file = repo.write("../message", new Uint8Array([0x63, 0xe9, 0x85, 0xa0, 10]));
    await repo.git("-c", "i18n.commitEncoding=latin1", "commit", "--allow-empty", "-F", file);
    const { bytes } = await repo.run(["git", "cat-file", "commit", "HEAD"]);
    expect(String.fromCharCode(...bytes)).toContain(`\n\nc\xe9\x85\xa0\n\n${TAG}\n`);
  });

  test("keeps a sign-off last, so that amending adds no second", async ({ repo }) => {
    await repo.git("commit", "--allow-empty", "-sm", "S");
    await repo.git("commit", "--allow-empty", "--amend", "-s", "--no-edit");
    expect(await repo.messageOf()).toBe(`S\n\n${TAG}\n${SIGN_OFF}\n`);
  });

  test("ignores trailer.* config", async ({ repo }) => {
    const config = ["separators==", "where=start", "agent-session-url.key=X", "x.command=echo y"];
    const flags = config.flatMap((setting) => ["-c", `trailer.${setting}`]);
    await repo.git(...flags, "commit", "--allow-empty", "-m", "S\n\nK: v");
    expect(await repo.messageOf()).toBe(`S\n\nK: v\n${TAG}\n`);
  });

  test("takes ids from session links, and removes a link that stands alone", async ({ repo }) => {
    await repo.git("config", "byline.sessionUrl", "https://runs.example/s/{id}");
    await repo.commit("S\n\nSee https://runs.example/s/one.\n\nhttps://runs.example/s/two");
    expect(await repo.messageOf()).toBe(
      `S\n\nSee https://runs.example/s/one.\n\nAgent-Session: one\nAgent-Session: two\n${TAG}\n`,
    );
  });

  test("takes comments as --cleanup=strip will", async ({ repo }) => {
    await repo.git("commit", "--allow-empty", "--cleanup", "strip", "-m", "S\n\nK: v\n\n# gone");
    expect(await repo.messageOf()).toBe(`S\n\nK: v\n${TAG}\n`);
    const empty = await repo.run([
      "git",
      "commit",
      "--allow-empty",
      "--cleanup=strip",
      "-m",
      "# x",
    ]);
    expect(empty.code).toBe(1);
  });

  test("puts back a tag that the repository's commit-msg hook buried", async ({ repo }) => {
    repo.hook("commit-msg", `printf '\\nchecked\\n' >>"$1"`);
    await repo.commit("S");
    expect(await repo.messageOf()).toBe(`S\n\nchecked\n\n${TAG}\n`);
  });
});

describe("a commit that would abort still aborts", () => {
  test.for(
    [
      ["-m ''", ":", ["-m", ""]],
      ["quitting", ":", []],
      ["quitting with -s -v", ":", ["-s", "-v"]],
      ["quitting with --no-verify", ":", ["-n"]],
      ["blanking", `: >"$1"`, ["-e", "-m", "S"]],
      ["deleting all but the tag", `grep Agent-S "$1" >"$1.new"; mv "$1.new" "$1"`, ["-esm", "S"]],
      ["an untouched template", ":", ["-t", "../template"]],
      ["an untouched template with -s", ":", ["-s", "--template=../template"]],
    ] as const,
  )("%s", async ([, editor, flags], { repo }) => {
    repo.write("../template", "Subject\n\n# why?\nBody\n");
    const before = await repo.rev("HEAD");
    await repo.stage();
    expect((await editing(repo, editor, "commit", ...flags)).code).toBe(1);
    expect(await repo.rev("HEAD")).toBe(before);
  });

  test("commit.template, until it is filled in", async ({ box, repo }) => {
    box.write("home/template", "Subject\n");
    await repo.git("config", "commit.template", "~/template");
    await repo.stage();
    expect((await editing(repo, ":", "commit")).code).toBe(1);
    expect((await editing(repo, typeOnLineOne("My "), "commit")).code).toBe(0);
    expect(await repo.messageOf()).toBe(`My Subject\n\n${TAG}\n`);
  });

  test("a merge whose subject is deleted", async ({ repo }) => {
    await repo.sh("git checkout -qb side; git commit -qm S --allow-empty; git checkout -q main");
    const editor = `grep -v ^Merge "$1" >"$1.new"; mv "$1.new" "$1"`;
    expect((await editing(repo, editor, "merge", "--no-ff", "-e", "side")).code).toBe(1);
  });
});

describe("an editor", () => {
  test.for(
    [
      ["types on line 1", typeOnLineOne("S"), [], "S"],
      ["types on line 1, above a diff", typeOnLineOne("S"), ["-v"], "S"],
      [
        "types above scissors",
        typeOnLineOne("S\\n\\n# kept"),
        ["--cleanup=scissors"],
        "S\n\n# kept",
      ],
      ["adds a last paragraph", `printf '\\nmore\\n' >>"$1"`, ["-em", "S"], "S\n\nmore"],
      ["replaces the file", `printf S >"$1"`, ["-em", "old"], "S"],
      ["glues the tag to the subject", `printf 'S\\n${TAG}\\n' >"$1"`, [], "S"],
      ["keeps a message under --no-verify", ":", ["-nem", "S"], "S"],
      ["types on line 1 under --no-verify", typeOnLineOne("S"), ["--no-verify"], "S"],
      ["replaces the file under --no-verify", `printf S >"$1"`, ["-nem", "old"], "S"],
    ] as const,
  )("%s", async ([, editor, flags, text], { repo }) => {
    await repo.git("config", "byline.sessionUrl", "https://runs.example/s/{id}");
    await repo.stage({ notes: "https://runs.example/s/in-the-diff\n" });
    expect((await editing(repo, editor, "commit", ...flags)).code).toBe(0);
    expect(await repo.messageOf()).toBe(`${text}\n\n${TAG}\n`);
  });

  test("that aborts under --no-verify does not tag a person's next commit", async ({ box, repo }) => {
    await repo.stage();
    expect((await editing(repo, ":", "commit", "-n")).code).toBe(1);
    box.endSession();
    await repo.commit("Mine");
    expect(await repo.messageOf()).toBe("Mine\n");
    expect(repo.read(".git/BYLINE_UNCHECKED")).toBeUndefined();
  });

  test("that replaces an amended message under --no-verify keeps sessions and notes", async ({ repo }) => {
    await repo.with({ BYLINE_SESSION: "a" }).commit("Old");
    await repo.sh("git notes add -m kept; git config notes.rewriteRef refs/notes/commits");
    const { stderr } = await editing(repo, `echo New >"$1"`, "commit", "-n", "--amend");
    expect(stderr).toMatch(/^byline: tagged commit \w+, which is now \w+\n$/);
    expect(await repo.messageOf()).toBe(`New\n\nAgent-Session: a\n${TAG}\n`);
    expect(await repo.git("notes", "show")).toBe("kept");
  });

  test("that replaces a squash's message in a rebase keeps every session", async ({ repo }) => {
    for (const id of ["a", "b", "c"]) await repo.with({ BYLINE_SESSION: id }).commit(`By ${id}`);
    const squash = repo.with({ GIT_SEQUENCE_EDITOR: "sed -i.old 2s/pick/squash/" });
    expect((await editing(squash, `echo New >"$1"`, "rebase", "-i", "HEAD~3")).code).toBe(0);
    expect(await repo.git("log", "--format=%s")).toBe("By c\nNew\nStart");
    expect(await repo.sessionsOf("main~")).toEqual(["a", "b", SESSION]);
    expect(await repo.sessionsOf("main")).toEqual(["c"]);
  });

  test("with another comment marker keeps a Markdown heading", async ({ repo }) => {
    await repo.git("config", "core.commentChar", ";");
    await repo.stage();
    await editing(repo, typeOnLineOne("S\\n\\n# Heading\\n"), "commit", "-v");
    expect(await repo.messageOf()).toBe(`S\n\n# Heading\n\n${TAG}\n`);
  });

  test.for([["auto", "#12 fix"], ["A", "Fix"]])(
    "with core.commentChar=%s keeps the tag",
    async ([marker, subject], { repo }) => {
      await repo.stage();
      await editing(repo, ":", "-c", `core.commentChar=${marker}`, "commit", "-vem", subject);
      expect((await repo.messageOf()).toLowerCase()).toBe(`${subject}\n\n${TAG}\n`.toLowerCase());
      expect(await repo.sessionsOf()).toEqual([SESSION]);
    },
  );

  test("that is ':' still has its comments stripped", async ({ repo }) => {
    await repo.unhooked.commit("S\n\nK: v");
    await repo.with({ GIT_EDITOR: ":" }).git("commit", "--amend");
    expect(await repo.messageOf()).toBe(`S\n\nK: v\n${TAG}\n`);
  });
});

test.for([
  ["the repository's file", `git config byline.sessionUrl "$URL"`],
  [
    "an included file",
    `git config -f .git/more byline.sessionUrl "$URL"; git config include.path more`,
  ],
  [
    "the environment",
    `export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=Byline.SessionUrl GIT_CONFIG_VALUE_0="$URL"`,
  ],
  [
    "git -c",
    `git config byline.sessionUrl x; git() { command git -c byline.sessionUrl="$URL" "$@"; }`,
  ],
])("a setting is read from %s", async ([, setUp], { repo }) => {
  const env = { URL: "https://runs.example/#;{id}" };
  await repo.sh(`${setUp}; git commit --allow-empty -m S -m 'https://runs.example/#;a'`, { env });
  expect(await repo.sessionsOf()).toEqual(["a", SESSION]);
});
