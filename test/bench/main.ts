// Runs each `<name>.bench.ts` beside this file, or those named, and prints a Markdown table of each.
import { listFolder } from "../../lib/base/files.ts";
import { print } from "../../lib/base/print.ts";
import type { Row } from "./measure.ts";

const suites = listFolder(import.meta.dirname!).flatMap((name) =>
  /(.+)\.bench\.ts$/.exec(name)?.[1] ?? []
);

for (const name of Deno.args.length > 0 ? Deno.args : suites) {
  const rows: () => AsyncIterable<Row> = (await import(`./${name}.bench.ts`)).default;
  print(`\n### ${name}\n\n| Work | Measured | Figure | Target |\n| --- | --- | --- | --- |`);
  for await (const { work, measured, figure, limit } of rows()) {
    const target = limit === undefined ? "" : `${limit}${figure! <= limit ? "" : " (missed)"}`;
    print(`| ${work} | ${measured} | ${figure?.toFixed(2) ?? ""} | ${target} |`);
  }
}
