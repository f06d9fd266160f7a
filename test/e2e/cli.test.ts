import { expect, test } from "../support/fixtures.ts";
import { need } from "../support/programs.ts";

test("--version names the compiler", async ({ box }) => {
  const { stdout } = await box.byline("--version");
  expect(stdout).toMatch(/^byline \d+\.\d+\.\d+ \(built by the (offline compiler|current Deno), /);
});

test("a mistyped command gets a suggestion", async ({ box }) => {
  expect(await box.byline("instal")).toMatchObject({
    code: 2,
    stderr: "byline: unknown command 'instal'\nhint: did you mean 'byline install'?\n",
  });
});

test("every command's help has an example of it", async ({ box }) => {
  const overview = (await box.byline("--help")).stdout.split("Called by")[0];
  const names = overview.match(/(?<=^ {2})[a-z]+( [a-z]+)?(?= {2})/gm)!;
  expect(names).toEqual(expect.arrayContaining(["install", "session start", "policy check"]));
  for (const name of [...names, "hook", "agent"]) {
    const { code, stdout } = await box.byline(...name.split(" "), "--help");
    expect([code, stdout.split("Examples:")[1]]).toEqual([
      0,
      expect.stringContaining(`byline ${name}`),
    ]);
  }
});

test.for([
  ["install --scop x", "unknown option '--scop'\nhint: did you mean '--scope'?"],
  ["install --scope all", "option '--scope' is one of system, global, repo, not 'all'"],
  ["install --prefix --scope global", "option '--prefix' needs a value"],
  ["session --json=1", "option '--json' takes no value"],
  ["session strat", "unknown command 'session strat'\nhint: did you mean 'byline session start'?"],
  ["session start a b", "unexpected argument 'b'"],
  ["agent", "'agent' needs <agent> <event>"],
  ["completions", "missing <bash|zsh>"],
  ["hook pre-psh", "unknown hook 'pre-psh'\nhint: did you mean 'pre-push'?"],
])("byline %s is a usage error", async ([line, message], { box }) => {
  const { code, stderr } = await box.byline(...line.split(" "));
  expect([code, stderr]).toEqual([2, expect.stringContaining(`byline: ${message}\n`)]);
});

test.for([
  ["byline unin", "uninstall"],
  ["byline session st", "start"],
  ["byline policy ch", "check"],
  ["byline install --wiring c", "config"],
  ["byline session start x --m", "--meta"],
])("bash completes %j", async ([line, offer], { box }) => {
  const script = `${(await box.byline("completions", "bash")).stdout}
    COMP_WORDS=(${line}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _byline; echo "\${COMPREPLY[*]}"`;
  expect(await box.must(["bash", "-c", script])).toBe(offer);
});

test("zsh completes a command and an option's value at the prompt", async ({ box, skip }) => {
  box.write("completions", (await box.byline("completions", "zsh")).stdout);
  const script = `zmodload zsh/zpty; zpty shell zsh -f
    zpty -w shell 'autoload -Uz compinit; compinit -u; . ./completions; byline() { echo "$@" >typed; exit }'
    zpty -w shell $'byline inst\\t--wiring c\\t'
    zpty -r shell >/dev/null; cat typed`;
  expect(await box.must([await need({ skip }, "zsh"), "-fc", script])).toBe(
    "install --wiring config",
  );
});
