import { LIMITS } from "../base/limits.ts";
import { pathRule } from "../policy/glob.ts";
import type { LoadedPolicy } from "../policy/types.ts";
import type { Addition, Allowance } from "./diff.ts";
import { type Finding, strictest, writtenLayers } from "./finding.ts";

/** A secret's kind, and where it starts in the text. The secret itself is never kept. */
interface Hit {
  name: string;
  index: number;
}

type Scanner = (path: string, text: string) => Promise<Hit[]>;

/** The secrets in added lines, and a finding if there were too many lines to read. */
export async function findSecrets(
  policy: LoadedPolicy,
  additions: Addition[],
  allowance: Allowance,
): Promise<Finding[]> {
  const layers = writtenLayers(policy);
  const size = `${LIMITS.guardDiffBytes / 2 ** 20} MiB`;
  const message = `cannot check the whole change: it adds more than ${size} of text`;
  const findings = allowance.isSpent
    ? strictest(layers, () => ({ kind: "too-large", message }))
    : [];
  for (const { path, commit, text, numbers } of additions) {
    const watching = layers.filter((layer) => !pathRule(layer["secrets.ignore"], path));
    if (!text || watching.length === 0) continue;
    let [row, lineEnd] = [0, text.indexOf("\n")];
    for (const { name, index } of await (await loadScanner())(path, text)) {
      for (; lineEnd >= 0 && lineEnd < index; row++) lineEnd = text.indexOf("\n", lineEnd + 1);
      const place = { path, line: numbers?.[row] ?? row + 1, commit };
      const message = `looks like a secret (${name})`;
      findings.push(...strictest(watching, () => ({ kind: "secret", message, ...place })));
    }
  }
  return findings;
}

let scanner: Promise<Scanner> | undefined;

/** Starts loading the rules, which can be done while git works. */
export function loadScanner(): Promise<Scanner> {
  return scanner ??= makeScanner();
}

/**
 * secretlint's recommended rules, called as its engine calls them. The engine itself would add only
 * a profiler that keeps a mark for every rule and file, and comments that switch rules off.
 */
async function makeScanner(): Promise<Scanner> {
  const { rules } = await import("@secretlint/secretlint-rule-preset-recommend");
  let hits: Hit[] = [];
  const handlers = rules.filter(({ meta }) => !meta.id.endsWith("filter-comments")).map((rule) => {
    const service = rule.meta.id.replace("@secretlint/secretlint-rule-", "");
    const context = {
      createTranslator: () => (id: string) => id,
      report: ({ message, range }: { message: string; range: [number] }) => {
        hits.push({ name: `${service}: ${message}`, index: range[0] });
      },
    };
    return rule.create(context as never, { enableIDScanRule: true });
  });
  return async (filePath, content) => {
    hits = [];
    // Of the rules that go by extension, the one for `.p12` would read the disk.
    const source = { filePath, content, ext: filePath.endsWith(".json") ? ".json" : "" };
    for (const handler of handlers) await handler.file?.(source as never);
    // With access keys the rule also reports the ids of accounts and roles, which are no secret.
    return hits.filter(({ name, index }) =>
      !/AWSAcc(ount|essKey)ID/.test(name) || /^A[KS]IA/.test(content.slice(index, index + 4))
    ).sort((a, b) => a.index - b.index);
  };
}
