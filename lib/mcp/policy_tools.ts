import * as z from "zod";
import { LIMITS } from "../base/limits.ts";
import { repositoryAt } from "../git/repository.ts";
import { KINDS } from "../guard/finding.ts";
import { guardWork } from "../guard/guard.ts";
import { describePolicy } from "../policy/describe.ts";
import { loadPolicy } from "../policy/load.ts";
import { diffOfVersion, policyHistory } from "../policy/versions.ts";
import { propose } from "./proposal.ts";
import { DIRECTORY, folderOf, repositoryOf, type Tool, tool } from "./tool.ts";

/** The tools that apply and show the policy. None of them changes it. */
export const POLICY_TOOLS: Tool[] = [
  tool({
    name: "guard",
    description:
      "Check the work so far, committed or not, against the policy: scope, secrets and " +
      "its checks. Call it before you finish or push, and fix what it finds.",
    input: {
      base: z.string().optional().describe(
        "The ref to compare with; by default the default branch",
      ),
      ...DIRECTORY,
    },
    // It runs the policy's checks and keeps the fix tasks.
    readOnly: false,
    async run({ base, directory }, sessionId) {
      const result = await guardWork(repositoryOf(directory), {
        trigger: "manual",
        sessionId,
        base,
      });
      const all = [...result.findings, ...result.needsApproval];
      const findings = result.findings.slice(0, LIMITS.reportedFindings);
      const needsApproval = result.needsApproval.slice(0, LIMITS.reportedFindings);
      return {
        ...result,
        findings,
        needsApproval,
        notListed: all.length - findings.length - needsApproval.length || undefined,
        nextSteps: Object.fromEntries(all.map(({ kind }) => [kind, KINDS[kind][1]])),
      };
    },
  }),
  tool({
    name: "policy_show",
    description:
      "Get the policy in force: each value, where it comes from, and whether it is locked.",
    input: DIRECTORY,
    readOnly: true,
    run: async ({ directory }, sessionId) =>
      describePolicy(await loadPolicy(repositoryAt(folderOf(directory)), sessionId)),
  }),
  tool({
    name: "policy_history",
    description: "List the saved versions of the organisation's policy, newest first.",
    input: {},
    readOnly: true,
    run: policyHistory,
  }),
  tool({
    name: "policy_diff",
    description: "Get what one version of the organisation's policy changed.",
    input: { version: z.number().int().describe("A number from policy_history") },
    readOnly: true,
    run: async ({ version }) => await diffOfVersion(version) || "That version changed nothing.",
  }),
  tool({
    name: "policy_propose",
    description:
      "Propose a policy for a person to decide on. It is checked and saved, and changes " +
      "nothing that is in force. Tell the person the answer's next step; do not take it yourself.",
    input: {
      text: z.string().describe("The whole policy file, in YAML"),
      reason: z.string().min(1).describe("Why, in one line"),
      owner: z.enum(["repository", "organisation"]).default("repository"),
      ...DIRECTORY,
    },
    readOnly: false,
    run: ({ text, reason, owner, directory }, session) =>
      propose(
        { text, reason, session },
        owner === "repository" ? repositoryOf(directory) : undefined,
      ),
  }),
];
