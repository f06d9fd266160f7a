import type { Browser, Page } from "playwright-core";
import { afterAll } from "vitest";
import { dirname } from "../../lib/base/paths.ts";
import { launchBrowser } from "../support/browser.ts";
import { chained, writeExampleFleet, writeJournal } from "../support/example_fleet.ts";
import { EXECUTABLE, expect, SESSION, test as base } from "../support/fixtures.ts";
import { need } from "../support/programs.ts";

let browser: Promise<Browser> | undefined;
afterAll(() => browser?.then((running) => running.close(), () => {}));

/** `open` writes the report of some folders and loads it. The page may log and request nothing. */
const test = base.extend<{ open: (folders: string[], hash?: string) => Promise<Page> }>({
  open: async ({ box, skip }, use) => {
    const page = await (await need({ skip }, "Chromium", () => browser ??= launchBrowser()))
      .newPage();
    const url = `file://${box.path}/report.html`;
    const noise: string[] = [];
    page.on("pageerror", (error) => noise.push(error.message));
    page.on("console", (message) => noise.push(message.text()));
    page.on("request", (request) => request.url().startsWith(url) || noise.push(request.url()));
    await use(async (folders, hash = "") => {
      await box.must([EXECUTABLE, "report", ...folders, "-o", "report.html"]);
      await page.goto(url + hash);
      await page.waitForSelector(".tabs");
      return page;
    });
    await page.close();
    expect(noise).toEqual([]);
  },
});

const texts = (page: Page, selector: string) => page.locator(selector).allTextContents();
const listed = (page: Page) => texts(page, "#sessions code");

async function tab(page: Page, name: string, selector: string) {
  await page.click(`#tab-${name}`);
  return await texts(page, `.panel ${selector}`);
}

const DAY = 86_400_000;
const MONDAY = [
  { event: "session.start", agent: "one", repository: "/srv/api", meta: { ticket: "OPS-7" } },
  { event: "tool", tool: "Edit", files: ["src/b.ts", "src/a.ts"] },
  { event: "tool", tool: "Edit", files: ["src/a.ts"] },
  { event: "decision", decision: "deny", rule: "agent.deny", command: "terraform destroy" },
  { event: "commit", "vcs.ref.head.revision": "c0ffee12", "vcs.ref.head.name": "fix" },
  { event: "guard", trigger: "stop", findings: [{ kind: "scope", path: "ci.yml", message: "no" }] },
  { event: "gap", reason: "hooks were off" },
];

test("the page sums up, searches and details sessions from several folders", async ({ box, open }) => {
  const monday = chained("monday", MONDAY, Date.UTC(2026, 11, 7));
  const friday = chained(
    "friday",
    [{ ...MONDAY[0], agent: "two" }, MONDAY[6]],
    Date.UTC(2026, 11, 7) + 4 * DAY,
  );
  writeJournal(`${box.path}/early-upload`, "monday", monday.slice(0, 2));
  writeJournal(`${box.path}/a`, "monday", monday);
  writeJournal(`${box.path}/b`, "friday", [friday[0], friday[1].replace("off", "on")]);
  const page = await open(["early-upload", "a", "b"], "#monday");

  expect(await texts(page, "#totals .value")).toEqual(["2", "1", "0", "1", "1", "2", "1"]);
  expect(await listed(page)).toEqual(["friday", "monday"]);
  expect(await texts(page, ".panel strong")).toEqual([
    "Session started",
    "Edit",
    "Edit",
    "Denied by agent.deny",
    "Commit on fix",
    "Guard at stop: scope",
    "Recording gap",
  ]);
  expect(await tab(page, "Files", ".file")).toEqual(["src/a.ts2 writes", "src/b.ts1 write"]);
  expect(await tab(page, "Denials", "code")).toEqual(["terraform destroy"]);
  expect(await tab(page, "Gaps", "p")).toEqual(["hooks were off"]);

  for (
    const [words, ids] of Object.entries({
      "C0FFEE": ["monday"],
      "src/a.ts terraform": ["monday"],
      "ops-7 two": ["friday"],
      "nothing": [],
      "": ["friday", "monday"],
    })
  ) {
    await page.fill("#search", words);
    expect(await listed(page), words).toEqual(ids);
  }
  await page.getByRole("button", { name: /^7 Dec.*1 session/ }).click();
  expect(await listed(page)).toEqual(["monday"]);
  await page.getByRole("button", { name: /×/ }).click();
  await page.getByRole("button", { name: "Damaged", exact: true }).click();
  await page.getByText("record 2 edited: the content does not match its hash").waitFor();
  expect(await listed(page)).toEqual(["friday"]);
});

test("recorded text stays text, whatever its type", async ({ box, open }) => {
  const text = `</script><img src=x onerror="console.log(1)"><!-- &amp; ü`;
  writeJournal(
    `${box.artifacts}`,
    "s",
    chained("s", [
      { event: "tool", tool: text, command: `${text}\u202e`, agent: text, files: [text] },
      { event: "tool", tool: {}, files: 7, agent: [], time: "never" },
      { event: "guard", findings: [null, 1] },
      { event: "from-a-later-version" },
    ]),
  );
  const page = await open([]);
  expect(await texts(page, ".panel code")).toEqual([`${text}\\x202e`, text]);
  expect(await texts(page, "#agents span")).toEqual([text]);
  expect(await page.locator("img").count()).toBe(0);
});

test("the page follows the colour scheme, and fits a phone", async ({ box, open }) => {
  writeExampleFleet(`${box.artifacts}`, 150);
  const page = await open([]);
  const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await background()).not.toBe(light);
  await page.click("#theme");
  expect(await background()).toBe(light);

  await page.setViewportSize({ width: 360, height: 700 });
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
  expect(await listed(page)).toHaveLength(100);
  await page.click("#sessions .more");
  expect(new Set(await listed(page)).size).toBe(150);
});

test("a long timeline is whole", async ({ box, open }) => {
  writeExampleFleet(`${box.artifacts}`, 1, 9000);
  expect(await texts(await open([]), "#tab-Timeline b")).toEqual(["9,000"]);
});

test("the restore commands run as shown", async ({ box, repo, remote, open }) => {
  const displaced = await repo.commit("First try");
  await repo.git("push", "-q", "origin", "HEAD:refs/heads/work");
  await repo.git("reset", "-q", "--hard", "HEAD~");
  const pushed = await repo.commit("Second try");
  await repo.git("push", "-q", "--force", "origin", "HEAD:refs/heads/work");
  await box.sh(`mv artifacts "it's uploaded"`);
  box.endSession();
  const page = await open(["it's uploaded"], `#${SESSION}`);
  expect(await texts(page, "#sessions .badge")).toEqual(["2 commits", "2 pushes"]);
  const commands = await tab(page, "Restore", "code");
  expect(commands).toHaveLength(3);

  const clone = (await box.clone(remote, "clone", "--single-branch"))
    .with({ PATH: `${dirname(EXECUTABLE)}:${box.env.PATH}` });
  await clone.sh(`${commands[1]} --branch pushed; ${commands[2]} --branch displaced`);
  expect([await clone.rev("pushed"), await clone.rev("displaced")]).toEqual([pushed, displaced]);
});

base("a folder without journals is refused before anything is written", async ({ box }) => {
  box.write("report.html", "the last report");
  for (
    const [folder, problem] of [["nowhere", "nothing is recorded in 'nowhere'"], [
      "tmp",
      "no journal in 'tmp'",
    ]]
  ) {
    expect(await box.byline("report", folder, "-o", "report.html"))
      .toMatchObject({ code: 2, stderr: expect.stringContaining(problem) });
  }
  expect(box.read("report.html")).toBe("the last report");
});
