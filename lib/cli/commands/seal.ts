import { makeSeal } from "../../audit/seal.ts";
import { printJson } from "../../base/print.ts";
import { ARTIFACTS_OPTION, chosenArtifacts } from "../artifacts_option.ts";
import type { Command } from "../command.ts";

export const commands: Command[] = [{
  name: "seal",
  operands: "[session...]",
  summary: "Print the head of each journal's hash chain, to keep outside the sandbox",
  options: {
    "--key <file>": "Sign the seal with this SSH private key",
    ...ARTIFACTS_OPTION,
    "--json": "Changes nothing: a seal is JSON",
  },
  examples: ["byline seal > seal.json", "byline seal --key launcher_key > seal.json"],
  async run(sessions, flags) {
    printJson(await makeSeal(chosenArtifacts(flags), sessions, flags.get("key")));
  },
}];
