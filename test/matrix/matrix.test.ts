import { describe, test } from "vitest";
import { claims } from "./claims.ts";
import { useContainer } from "./fixtures.ts";
import { LEGS } from "./legs.ts";
import { scenarios } from "./scenarios.ts";

const wanted = Deno.env.get("LEG");

for (const leg of LEGS.filter(({ name }) => !wanted || name === wanted)) {
  const obstacle = await leg.obstacle?.();
  describe(leg.name, () => {
    if (obstacle) {
      test("runs", ({ task, skip }) => {
        Object.assign(task.meta, { notRun: obstacle });
        if (Deno.env.get("STRICT") === "1") throw new Error(`not run: ${obstacle}`);
        skip(`not run: ${obstacle}`);
      });
    } else {
      const inside = useContainer(leg);
      claims(inside, leg);
      scenarios(inside, leg);
    }
  });
}
