// Runs before and after the matrix: there is an engine, and nothing of this run is left in it.
import $ from "dax";
import { LEGS } from "./legs.ts";

export default async function setUp() {
  const names = LEGS.map(({ name }) => name);
  const wanted = Deno.env.get("LEG");
  if (wanted && !names.includes(wanted)) {
    fail(`there is no leg '${wanted}'`, `set LEG to one of ${names.join(", ")}`);
  }
  if (Deno.build.os !== "linux") {
    fail("the legs need a Linux build of byline", "run 'make matrix' on Linux");
  }
  if (await $`docker version`.quiet().noThrow().code() !== 0) {
    fail(
      "no Docker engine answers",
      "start Docker, or install Debian's docker.io and run 'sudo images/engine.sh make matrix'",
    );
  }
  // The reaper of testcontainers is an image that would have to be pulled.
  Deno.env.set("TESTCONTAINERS_RYUK_DISABLED", "true");
  Deno.env.set("TESTCONTAINERS_HOST_OVERRIDE", "127.0.0.1");
  const run = crypto.randomUUID();
  Deno.env.set("BYLINE_MATRIX_RUN", run);

  // An interrupted vitest skips its teardown, so this waits for the process to end in any way.
  const filter = `label=byline.matrix=${run}`;
  const sweep = `trap '' INT TERM HUP; cat
    docker ps --all --quiet --filter ${filter} | xargs -r docker rm --force --volumes
    docker image prune --all --force --filter ${filter}`;
  const reaper = new Deno.Command("sh", { args: ["-c", sweep], stdin: "piped", stdout: "null" })
    .spawn();
  return async () => {
    await reaper.stdin.close();
    await reaper.status;
  };
}

function fail(problem: string, hint: string): never {
  $.log(`cannot run the matrix: ${problem}\nhint: ${hint}`);
  Deno.exit(2);
}
