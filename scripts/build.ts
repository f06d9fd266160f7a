// Bundles the source into `dist/bundle` and compiles that into `dist/byline`.
import $ from "dax";
import { compile } from "./compile.ts";

await $`rm -rf dist/bundle`;
await $`${Deno.execPath()} bundle --quiet --code-splitting --minify --outdir dist/bundle hooks/main.ts`;
const compiler = await compile("dist/bundle/main.js", "dist/byline.new");
await $`mv dist/byline.new dist/byline`;
$.log(`built dist/byline with ${compiler}`);
