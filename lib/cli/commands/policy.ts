import { UserError } from "../../base/errors.ts";
import { stat } from "../../base/files.ts";
import { print, printable, printJson, say } from "../../base/print.ts";
import { records } from "../../base/text.ts";
import { currentRepository, repositoryAt } from "../../git/repository.ts";
import { resolveSession } from "../../hook/session.ts";
import { describePolicy, toYaml, type Value } from "../../policy/describe.ts";
import { checkFile, filesToCheck } from "../../policy/files.ts";
import { loadPolicy } from "../../policy/load.ts";
import { hasPolicyFile } from "../../policy/policy_file.ts";
import { policySchema } from "../../policy/schema.ts";
import { TEMPLATE } from "../../policy/template.ts";
import { POLICY_FILES } from "../../policy/types.ts";
import { type Command, JSON_OPTION } from "../command.ts";
import { explain } from "../policy_explain.ts";
import { organisationCommands } from "../policy_organisation.ts";
import { type Cell, printTable } from "../terminal.ts";

const init: Command = {
  name: "policy init",
  summary: "Write a first byline.yml to edit",
  examples: ["byline policy init"],
  run() {
    const { root } = currentRepository();
    const present = POLICY_FILES.find((name) => stat(`${root}/${name}`));
    if (present) {
      throw new UserError(`'${present}' already exists`, "edit it, then run 'byline policy check'");
    }
    Deno.writeTextFileSync(`${root}/${POLICY_FILES[0]}`, TEMPLATE, { createNew: true });
    print(`wrote ${POLICY_FILES[0]}; it applies once it is on the default branch`);
  },
};

const check: Command = {
  name: "policy check",
  operands: "[file]",
  summary: "Look for mistakes in a policy file; by default the work tree's and the organisation's",
  options: { "--organisation": "Read the file as an organisation's policy", ...JSON_OPTION },
  examples: ["byline policy check", "byline policy check --organisation company.yml"],
  async run([file], flags) {
    const origin = flags.has("organisation") ? "organisation" : "repository";
    const files = file === undefined
      ? await filesToCheck(repositoryAt(Deno.cwd()))
      : [checkFile(file, origin)];
    if (flags.has("json")) printJson({ v: 1, files: files.map(({ text: _, ...rest }) => rest) });
    else {
      for (const { file, problems } of files) {
        for (const { message, hint } of problems) say(message, hint);
        if (problems.length === 0) print(printable(`${file}: no mistakes`));
      }
    }
    return files.some(({ problems }) => problems.length > 0) ? 1 : 0;
  },
};

const show: Command = {
  name: "policy show",
  summary: "Show what the policies in force set",
  options: { "--effective": "Show every value with its origin and lock", ...JSON_OPTION },
  examples: ["byline policy show", "byline policy show --effective"],
  async run(_, flags) {
    const repository = repositoryAt(Deno.cwd());
    const policy = await loadPolicy(repository, (await resolveSession()).session?.id);
    const described = describePolicy(policy);
    const { sources, problem } = described;
    const effective = flags.has("effective");
    const values = described.values.filter(({ origin }) => effective || origin !== "default");
    if (problem) say(`cannot read the policy: ${problem.message}`, problem.hint);
    else if (repository && !sources.repository && hasPolicyFile(repository)) {
      say("the work tree's policy is not in force", "merge it into the default branch");
    } else if (!policy.exists) say("there is no policy", "start one with 'byline policy init'");

    if (flags.has("json")) printJson({ ...described, values });
    else if (effective) printTable(values.map(rowOf), ["KEY", "ORIGIN", "LOCK", "VALUE"]);
    else {
      for (const origin of ["organisation", "repository"] as const) {
        const { written } = policy[origin];
        if (!written) continue;
        const lines = [`# ${origin}: ${sources[origin]}`, ...records(toYaml(written))];
        print(lines.map(printable).join("\n"));
      }
    }
    return problem ? 2 : 0;
  },
};

const schema: Command = {
  name: "policy schema",
  summary: "Print the JSON Schema of a policy file",
  examples: ["byline policy schema"],
  run: () => printJson(policySchema()),
};

function rowOf({ key, value, origin, locked, note }: Value): Cell[] {
  const text = `${JSON.stringify(value)}${note ? ` (${note})` : ""}`;
  const style = origin === "default" ? "dim" : undefined;
  return [key, { text: origin, style }, locked ? "locked" : "-", { text, style }];
}

export const commands: Command[] = [init, check, show, explain, schema, ...organisationCommands];
