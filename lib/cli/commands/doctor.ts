import { print, printable, printJson } from "../../base/print.ts";
import { redact } from "../../base/redact.ts";
import type { Check } from "../../doctor/check.ts";
import { examine } from "../../doctor/doctor.ts";
import { type Command, JSON_OPTION } from "../command.ts";
import { paint } from "../terminal.ts";

export const commands: Command[] = [{
  name: "doctor",
  summary: "Check the installation, and prove it with a trial commit and push",
  options: JSON_OPTION,
  examples: ["byline doctor", "byline doctor --json"],
  async run(_, flags): Promise<number> {
    const checks: Check[] = [];
    for await (const found of examine()) {
      const check = { ...found, message: redact(found.message) };
      checks.push(check);
      if (!flags.has("json")) printCheck(check);
    }
    const healthy = checks.every(({ status }) => status !== "fail");
    if (flags.has("json")) printJson({ v: 1, healthy, checks });
    return healthy ? 0 : 1;
  },
}];

function printCheck({ name, status, message, fix }: Check): void {
  const mark = {
    ok: paint("green", "ok  "),
    warn: paint("yellow", "warn"),
    fail: paint("red", "FAIL"),
  }[status];
  print(`${mark}  ${name.padEnd(9)}  ${printable(message)}`);
  if (fix) print(`${"fix:".padStart(21)} ${printable(fix)}`);
}
