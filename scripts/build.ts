// Bundles the source into `dist/bundle` and compiles that into `dist/byline`.
import $ from "dax";
import { compile } from "./compile.ts";

// For any other platform the bundler makes every hook import `node:module`, which is slow to load.
const FLAGS = "--code-splitting --minify --platform browser --external node:*".split(" ");

await $`rm -rf dist/bundle`;
await $`${Deno.execPath()} bundle --quiet ${FLAGS} --outdir dist/bundle hooks/main.ts`;
const compiler = await compile("dist/bundle/main.js", "dist/byline.new");
await $`mv dist/byline.new dist/byline`;
$.log(`built dist/byline with ${compiler}`);
