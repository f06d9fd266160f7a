import { withCredit } from "../../lib/attribution/co_author.ts";
import { checkHeader, markHeader, readMark } from "../../lib/attribution/mark.ts";
import { judgePosts } from "../../lib/pause/posts.ts";
import { commandsIn } from "../../lib/shell/read.ts";
import { enter } from "../support/corpus.ts";
import { describe, expect, test } from "../support/fixtures.ts";

const OPTIONS = { sessionUrl: "https://runs.example.com/{id}" };
const HEADER = "🤖 [Claude Code](https://runs.example.com/s1)";
const OTHER = "🤖 [Claude Code](https://runs.example.com/s12)";
const API = "https://api.github.com/repos/o/r";

describe("the mark", () => {
  test.for([OPTIONS, {}])("is read back as it was built, with %j", (options) => {
    const post = `${markHeader("My [bot]\n", "2027:a.b", options)}\r\n\r\nText`;
    expect(readMark(post, options)).toMatchObject({ label: "My bot", session: "2027:a.b" });
    expect(checkHeader(post, "2027:a.b", options)).toBeUndefined();
  });

  test.for([
    ["Fix\n\nAgent-Session: s1\n", { form: "trailer", session: "s1" }],
    ["Text\n\nCo-Authored-By: Claude <noreply@anthropic.com>\r\n\nMore", { form: "footer" }],
    ["Text\n\n🤖 Generated with [Claude Code](https://example.com)", { form: "footer" }],
    ["Text\n\nClaude-Session: https://claude.ai/code/session_01", { session: "session_01" }],
  ])("is found in its older form: %j", ([text, mark]) => {
    expect(readMark(text, OPTIONS)).toMatchObject(mark);
  });

  test.for([
    "See https://runs.example.com/s1",
    `They wrote:\n> ${HEADER}`,
    "Text\n\nCo-Authored-By: A Person <person@example.com>",
  ])("is not found in %j", (text) => {
    expect(readMark(text, OPTIONS)).toBeUndefined();
  });
});

describe("a post", () => {
  async function outcome(box, { line = "", call }) {
    box.write("good.md", `\ufeff${HEADER}\r\n\r\nText`);
    box.write("bare.md", "Text");
    const cwd = `${box.path}`;
    using _ = enter({ ...box.env, BYLINE_SESSION_URL: OPTIONS.sessionUrl });
    const commands = (await commandsIn(line, cwd, { readFiles: true }))
      .filter(({ name }) => name === "gh" || name === "curl");
    const calls = call ? [{ kind: "mcp", ...call }] : [];
    const [finding] = await judgePosts(commands, calls, { sessionId: "s1", agent: "claude", cwd });
    return finding
      ? /missing|malformed|mismatched|cannot be read/.exec(finding.problem)[0]
      : "passes";
  }

  test.for([
    ["passes", `gh pr create -t Title -b '${HEADER}\n\nText'`],
    ["passes", `gh pr create --body "$(cat <<'END'\n${HEADER}\n\nIt's (nearly) done\nEND\n)"`],
    ["passes", `gh issue comment 1 --body "${HEADER}\n\n$(npm test)"`],
    ["passes", `gh issue comment 1 --body "$(byline mark header)\n\nText"`],
    ["passes", `gh issue comment 1 -F - <<END\n${HEADER}\nEND`],
    ["passes", `gh pr edit 1 --body-file good.md`],
    ["passes", `gh pr edit 1 --body "$(cat good.md)"`],
    ["passes", `echo '${HEADER}' > bare.md; echo Text >> bare.md; gh pr comment -F bare.md`],
    ["passes", `gh api repos/o/r/issues/1/comments -F body=@good.md`],
    ["passes", `curl ${API}/issues -d '{"title":"T","body":"${HEADER}\\n\\nText"}'`],
    ["passes", `gh api -X PUT repos/o/r/contents/a -f message=$'Fix\\n\\nAgent-Session: s1'`],
    ["passes", `gh pr merge 1 --squash --body 'Agent-Session: s1'`],
    ["passes", "gh pr edit 1 --add-label bug; gh pr review 1 --approve; gh pr merge 1 -s"],
    ["passes", "gh issue close 1; gh pr view 1 --json body -c; gh pr create --help"],
    ["passes", "gh api -X GET search/issues -f body=x; gh api repos/o/r/issues -q '.[].body'"],
    ["passes", "gh api graphql -f query='{ viewer { issues { nodes { body } } } }'"],
    ["passes", `make-labels | gh api repos/o/r/issues/1/labels --input -`],
    ["passes", `curl https://example.com/issues -d '{"body":"Text"}'; curl ${API}/issues`],
    ["missing", "gh issue create --title T --body=Text"],
    ["missing", "gh -R o/r pr review 1 -c -b Text"],
    ["missing", "gh pr close 1 --comment Text"],
    ["missing", "gh release create v1 --notes-file bare.md"],
    ["missing", "echo Text > good.md && gh pr comment 1 --body-file=good.md"],
    ["missing", "gh api repos/o/r/issues -f title=T -f body=Text"],
    ["missing", `gh api repos/o/r/pulls/1/reviews -f 'comments[][body]=Text'`],
    ["missing", `echo '{"body":"Text"}' | gh api repos/o/r/issues/1/comments --input -`],
    ["missing", `gh api graphql -f query='mutation { addComment(input: {body: "Text"}) { id } }'`],
    [
      "missing",
      `gh api graphql -f t=Text -f query='mutation($t: String!) { a(input: {body: $t}) }'`,
    ],
    [
      "missing",
      `curl -X PATCH --json '{"body":"Text"}' https://git.example.com/api/v3/repos/o/r/issues/1`,
    ],
    ["missing", `curl -X PUT ${API}/contents/a -d '{"message":"Fix"}'`],
    ["malformed", `gh pr comment -b 'Text\n\n${HEADER}'`],
    ["malformed", "gh pr comment -b '🤖 Claude: Text'"],
    [
      "malformed",
      `gh api repos/o/r/git/commits -f message=$'Fix\\n\\nAgent-Session: s1\\n\\nMore'`,
    ],
    ["mismatched", `gh pr comment -b '${OTHER}\n\nNot https://runs.example.com/s1'`],
    ["mismatched", `gh api repos/o/r/git/commits -f message=$'Fix\\n\\nAgent-Session: s12'`],
    ["cannot be read", `gh pr comment -b "$(make-report)"`],
    ["cannot be read", "gh pr comment -F absent.md"],
    ["cannot be read", "make-report > good.md; gh pr comment -F good.md"],
    ["cannot be read", "gh pr create --fill"],
    ["cannot be read", `jq -n '{body: "x"}' | curl -d @- ${API}/issues/1/comments`],
  ])("%s: %j", async ([expected, line], { box }) => {
    expect(await outcome(box, { line })).toBe(expected);
  });

  test.for([
    ["passes", "github", "add_issue_comment", { body: `${HEADER}\nText` }],
    ["passes", "github", "update_issue", { labels: ["bug"] }],
    ["passes", "github", "push_files", { message: "Fix\n\nAgent-Session: s1" }],
    ["passes", "mail", "send", { body: "Text" }],
    ["missing", "github", "create_pull_request", { body: "Text" }],
    ["missing", undefined, "create_issue", { owner: "o", repo: "r", body: "Text" }],
    ["missing", "github", "create_review", { body: HEADER, comments: [{ body: "Text" }] }],
    ["missing", "github", "create_or_update_file", { message: "Fix" }],
  ])("%s: %s %s", async ([expected, server, tool, input], { box }) => {
    expect(await outcome(box, { call: { server, tool, input } })).toBe(expected);
  });
});

describe("withCredit", () => {
  const author = { name: "claude-opus-4-5-20270102", email: "noreply@anthropic.com", model: true };
  const credit = { session: "s1", link: "https://runs.example.com/s1", author };
  const AUTHOR = `Co-Authored-By: ${author.name} <${author.email}>\n`;
  const LINK = `Agent-Session-Link: ${credit.link}\n`;
  const PERSON = "Co-authored-by: Claude <person@example.com>\n";
  const WRONG = "Co-Authored-By: Claude Haiku <noreply@anthropic.com>\n";
  const SPELLED = "Co-authored-by: Claude Opus 4.5 (1M context) <noreply@anthropic.com>\n";

  test.for([
    ["adds both", "", AUTHOR + LINK],
    ["keeps a person's", PERSON, PERSON + AUTHOR + LINK],
    ["repairs both", `${WRONG}Agent-Session-Link: https://runs.example.com/s2\n`, AUTHOR + LINK],
    ["keeps another spelling of the model", SPELLED, SPELLED + LINK],
    [
      "keeps another session's",
      `${WRONG}Agent-Session: s0\n`,
      `${WRONG}Agent-Session: s0\n${AUTHOR}${LINK}`,
    ],
  ])("%s", ([, before, after]) => {
    const result = withCredit(`Fix\n${before && "\n"}${before}`, credit);
    expect(result).toBe(`Fix\n\n${after}`);
    expect(withCredit(result, credit)).toBe(result);
  });

  test("leaves an empty message empty", () => {
    expect(withCredit("\n# comment\n", credit, { strip: true })).toBe("\n# comment\n");
  });
});
