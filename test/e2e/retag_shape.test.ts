import * as fc from "fast-check";
import { expect, SESSION, test } from "../support/fixtures.ts";
import { push } from "../support/push.ts";

/** Parents are picked among the earlier commits, so there are roots, merges and octopuses. */
const history = fc.array(
  fc.record({
    parents: fc.array(fc.nat(), { maxLength: 3 }),
    maker: fc.constantFrom("session", "session", "session", "person", "other session"),
    ref: fc.constantFrom(
      "none",
      "none",
      "none",
      "none",
      "pushed",
      "pushed",
      "heads",
      "tags",
      "remotes",
    ),
  }),
  { minLength: 6, maxLength: 24, size: "max" },
).map((commits) =>
  commits.map(({ parents, maker, ref }, i) => ({
    parents: i === 0 ? [] : [...new Set(parents.map((n) => i - 1 - n % Math.min(i, 6)))],
    maker,
    ref: i === commits.length - 1 ? "pushed" : ref,
  }))
);

const refOf = (kind: string, i: number) => `refs/${kind === "pushed" ? "heads" : kind}/c/${i}`;

test("re-tagging a random commit graph keeps its shape", async ({ box, repo: _ }) => {
  let run = 0, rewritten = 0;
  await fc.assert(
    fc.asyncProperty(history, async (commits) => {
      const [repo, remote] = [await box.init(`r${++run}`), await box.init(`r${run}.git`, "--bare")];
      const now = Math.floor(Date.now() / 1000);
      const input = commits.map(({ parents, maker, ref }, i) => {
        const message = `${i}\n${maker === "other session" ? "\nAgent-Session: other\n" : ""}`;
        return "reset refs/building\n" +
          `commit refs/building\nmark :${i + 1}\n` +
          `committer ${maker === "person" ? "Person" : "Agent"} <agent@example.com> ${
            now + i
          } +0100\n` +
          `data ${message.length}\n${message}` +
          parents.map((parent, n) => `${n ? "merge" : "from"} :${parent + 1}\n`).join("") +
          `M 644 inline f${i}\ndata 0\n\n` +
          (ref === "none" ? "" : `reset ${refOf(ref, i)}\nfrom :${i + 1}\n\n`);
      }).join("");
      await repo.must(["git", "fast-import", "--quiet"], { input });
      await repo.git("update-ref", "-d", "refs/building");
      const read = async () => {
        const format =
          "--format=%s;%H;%P;%T %an %ad %cn %cd;%D;%(trailers:valueonly,separator=%x2C)";
        const lines = await repo.git(
          "log",
          "--branches",
          "--tags",
          "--remotes",
          "--date=raw",
          format,
        );
        const rows = lines.split("\n").map((line) => line.split(";"));
        const numbers = new Map(rows.map(([number, id]) => [id, number]));
        return rows.map(([number, id, parents, fixed, refs, tags]) => {
          const shape = [number, parents.split(" ").map((id) => numbers.get(id)), fixed, refs];
          return { i: Number(number), id, shape, tags };
        }).sort((a, b) => a.i - b.i);
      };
      const before = await read();

      const reached = (...kinds: string[]) => {
        const found = new Set(commits.flatMap(({ ref }, i) => kinds.includes(ref) ? i : []));
        for (const i of found) commits[i].parents.forEach((parent) => found.add(parent));
        return found;
      };
      const [sent, fixed] = [reached("pushed"), reached("tags", "remotes")];
      const gains = (i: number) => commits[i].maker === "session" && sent.has(i) && !fixed.has(i);
      const changes: boolean[] = [];
      commits.forEach(({ parents }, i) =>
        changes.push(gains(i) || parents.some((p) => changes[p]))
      );

      const args = [
        `${remote.path}`,
        ...commits.flatMap(({ ref }, i) => ref === "pushed" ? `c/${i}` : []),
      ];
      expect((await push(repo, ...args)).code).toBe(changes.includes(true) ? 1 : 0);
      expect((await push(repo, ...args)).code).toBe(0);
      const after = await read();
      expect(after.map(({ shape }) => shape)).toEqual(before.map(({ shape }) => shape));
      expect(after.map(({ tags }) => tags)).toEqual(
        before.map(({ i, tags }) => gains(i) ? SESSION : tags),
      );
      expect(after.map(({ id }, n) => id !== before[n].id)).toEqual(
        before.map(({ i }) => changes[i]),
      );
      rewritten += changes.filter(Boolean).length;
    }),
    { seed: 20270102, numRuns: Number(Deno.env.get("SHAPE_RUNS") ?? 12) },
  );
  expect(rewritten).toBeGreaterThan(20);
});
