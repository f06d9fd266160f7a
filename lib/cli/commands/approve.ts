import { print, printable, printJson, say } from "../../base/print.ts";
import { needCommit } from "../../git/commits.ts";
import { currentRepository } from "../../git/repository.ts";
import { APPROVALS_REF, approve } from "../../guard/approvals.ts";
import { loadPolicy } from "../../policy/load.ts";
import { signingKey } from "../../policy/signing.ts";
import { type Command, JSON_OPTION } from "../command.ts";

export const commands: Command[] = [{
  name: "approve",
  operands: "<commit...>",
  summary: "Sign an approval of exactly these commits",
  options: { "--key <file>": "The SSH key to sign with, if not git's own", ...JSON_OPTION },
  examples: ["byline approve HEAD --key ~/.ssh/id_ed25519"],
  async run(revisions, flags) {
    const repository = currentRepository();
    const commits = new Set<string>();
    for (const revision of revisions) commits.add(await needCommit(revision));
    const key = await signingKey(flags.get("key"));
    const { signers } = (await loadPolicy(repository, undefined)).layers.at(-1)!;
    const approvals = [];
    for (const commit of commits) {
      approvals.push({ commit, signer: await approve(repository, commit, key, signers) });
    }
    const signer = approvals[0]!.signer;
    if (flags.has("json")) printJson({ v: 1, ref: APPROVALS_REF, approvals });
    else if (signer) {
      for (const { commit } of approvals) print(printable(`${signer} approved ${commit}`));
      print(`hint: share it with 'git push origin ${APPROVALS_REF}'`);
    }
    if (signer) return 0;
    say(
      "the approval is stored but does not count: the policy does not list this key",
      "add it to 'signers' on the default branch",
    );
    return 1;
  },
}];
