import $ from "dax";
import { expect, test } from "vitest";
import { PROJECT } from "../support/sandbox.ts";

/** The folders of `lib/`, lowest first. Each may import only those before it. */
const LAYERS =
  ("base git session adapters journal trailer shell links push policy guard attribution pause " +
    "memory history audit report agents agent_setup hook install doctor mcp cli").split(" ");

/** What hooks are called and given is known to every layer. */
const SHARED = ["lib/hook/call.ts", "lib/hook/names.ts"];

const files = await $`find lib hooks -name '*.ts'`.cwd(PROJECT).lines();

function importsOf(file: string, { types }: { types: boolean }) {
  const text = PROJECT.join(file).readTextSync();
  const source = types ? text : text.replace(/^(import|export) type [^;]*;/gm, "");
  return [...source.matchAll(/(?:from |import\()"(\.[^"]*\.ts)"/g)]
    .map(([, path]) => PROJECT.relative(PROJECT.join(file, "..", path).resolve()));
}

function rank(file: string) {
  const layer = file.startsWith("hooks/") ? LAYERS.length : LAYERS.indexOf(file.split("/")[1]);
  expect(layer, `${file} is in no layer`).not.toBe(-1);
  return layer;
}

test("imports point one way between folders", () => {
  const upward = files.flatMap((file) =>
    importsOf(file, { types: true })
      .filter((target) => !SHARED.includes(target) && rank(target) > rank(file))
      .map((target) => `${file} -> ${target}`)
  );
  expect(upward).toEqual([]);
});

test("no file imports itself, however indirectly", () => {
  const clear = new Set<string>();
  const visit = (file: string, trail: string[]) => {
    expect(trail, "a cycle").not.toContain(file);
    if (clear.has(file)) return;
    for (const target of importsOf(file, { types: false })) visit(target, [...trail, file]);
    clear.add(file);
  };
  for (const file of files) visit(file, []);
  expect(clear.size).toBe(files.length);
});

test("every source file is used", () => {
  const used = new Set(["mod.ts", ...files].flatMap((file) => importsOf(file, { types: true })));
  expect(files.filter((file) => !used.has(file))).toEqual(["hooks/main.ts"]);
});

test("no export changes once its file is loaded, as scripts/pack.ts needs", () => {
  expect(files.filter((file) => /^export (let|var) /m.test(PROJECT.join(file).readTextSync())))
    .toEqual([]);
});
