// Runs actionlint on the project's workflows, and on the examples in the manual.
import $ from "dax";
import { condaTool } from "./tools.ts";

const tool = await condaTool("actionlint", "actionlint=1.7");
const workflows = await $`git ls-files '.github/workflows/*.yml' 'docs/*.yml'`.lines();
const isWorkflow = (file: string): boolean => /^jobs:/m.test(Deno.readTextFileSync(file));
Deno.exit(await $`${tool}/bin/actionlint ${workflows.filter(isWorkflow)}`.noThrow().code());
