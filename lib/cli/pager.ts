import { print } from "../base/print.ts";
import { encode } from "../base/text.ts";
import { git } from "../git/run.ts";
import { IS_TERMINAL } from "./terminal.ts";

/** Prints some lines of a long result. */
export type Output = (lines: string[]) => void | Promise<void>;

/** Runs `work` with an output that goes through git's pager on a terminal, from the first line on. */
export async function paged(work: (output: Output) => void | Promise<void>): Promise<void> {
  const command = IS_TERMINAL ? await git(["var", "GIT_PAGER"]).text() : "cat";
  if (command === "cat") {
    return await work((lines) => lines.length ? print(lines.join("\n")) : void 0);
  }
  let pager: Deno.ChildProcess | undefined;
  let input: WritableStreamDefaultWriter<Uint8Array> | undefined;
  try {
    await work(async (lines) => {
      if (lines.length === 0) return;
      pager ??= start(command);
      input ??= pager.stdin.getWriter();
      await input.write(encode(`${lines.join("\n")}\n`));
    });
  } finally {
    await input?.close().catch(() => {});
    await pager?.status;
  }
}

function start(command: string): Deno.ChildProcess {
  // Control-C is the pager's to handle; leaving before it would hand the shell a broken terminal.
  Deno.addSignalListener("SIGINT", () => {});
  // Small images have no pager.
  const script = `${command}\n[ $? != 127 ] || cat`;
  const env = { LESS: Deno.env.get("LESS") ?? "FRX" };
  return new Deno.Command("/bin/sh", { args: ["-c", script], env, stdin: "piped" }).spawn();
}
