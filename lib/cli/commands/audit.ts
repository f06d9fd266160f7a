import { type Audit, audit } from "../../audit/audit.ts";
import { describeDamage, type Head } from "../../audit/chain.ts";
import { readSeal, sealSigner } from "../../audit/seal.ts";
import { UserError } from "../../base/errors.ts";
import { print, printJson } from "../../base/print.ts";
import { plural } from "../../base/text.ts";
import { ARTIFACTS_OPTION, chosenArtifacts } from "../artifacts_option.ts";
import { type Command, type Flags, JSON_OPTION } from "../command.ts";
import { paint, printTable, Progress } from "../terminal.ts";

/** What is known of the seal that an audit went by. */
interface SealReport {
  time: string;
  signature: "none" | "unchecked" | "valid" | "invalid";
  signer?: string;
}

export const commands: Command[] = [{
  name: "audit",
  operands: "[session...]",
  summary: "Name every record or capture that was changed, and list recording gaps",
  options: {
    "--seal <file>": "Also hold the journals to this output of 'byline seal'",
    "--signers <file>": "Require the seal to be signed by one of these SSH public keys",
    ...ARTIFACTS_OPTION,
    ...JSON_OPTION,
  },
  examples: ["byline audit", "byline audit --seal seal.json --signers launcher_key.pub"],
  async run(sessions, flags) {
    const { seal, sealed } = await openSeal(flags);
    const progress = new Progress("Checking sessions");
    const onProgress = progress.update.bind(progress);
    const result = await audit({ artifacts: chosenArtifacts(flags), sessions, sealed, onProgress });
    progress.clear();
    const intact = result.damage.length === 0 && seal?.signature !== "invalid";
    if (flags.has("json")) printJson({ intact, ...result, seal });
    else printAudit(result, seal, intact);
    return intact ? 0 : 1;
  },
}];

async function openSeal(
  flags: Flags,
): Promise<{ seal?: SealReport; sealed?: Map<string, Head> }> {
  const [path, signers] = [flags.get("seal"), flags.get("signers")];
  if (path === undefined) {
    if (signers === undefined) return {};
    throw new UserError("option '--signers' needs a seal to check", "add --seal <file>");
  }
  const seal = readSeal(path);
  const signer = signers === undefined ? undefined : await sealSigner(seal, signers);
  const unchecked = seal.signature ? "unchecked" : "none";
  const signature = signers === undefined ? unchecked : signer ? "valid" : "invalid";
  const sealed = new Map(seal.heads.map((head) => [head.session, head]));
  return { seal: { time: seal.time, signature, signer }, sealed };
}

function printAudit(result: Audit, seal: SealReport | undefined, intact: boolean): void {
  const { damage, gaps, sessions, records, captures, unsealed } = result;
  printTable([
    ...damage.map((found) => {
      return [
        { text: "damage", style: "red" as const },
        found.session ?? "-",
        describeDamage(found),
      ];
    }),
    ...gaps.map(({ session = "-", record, reason }) => {
      const text = record ? `record ${record}: ${reason}` : reason;
      return [{ text: "gap", style: "yellow" as const }, session, text];
    }),
  ]);
  const counts = { session: sessions, record: records, capture: captures, gap: gaps.length };
  const checked = Object.entries(counts).map(([noun, count]) => plural(count, noun)).join(", ");
  print(`${intact ? paint("green", "intact") : paint("red", "not intact")}: ${checked}`);
  if (!seal) return print("no seal: the chain alone shows accidents, not intent");
  const signature = {
    none: "not signed",
    unchecked: "signature not checked (no --signers)",
    valid: `signed by ${seal.signer}`,
    invalid: "no valid signature from any of the signers",
  }[seal.signature];
  const later = unsealed ? `; it does not cover ${plural(unsealed, "record")}` : "";
  const style = seal.signature === "invalid" ? "red" : undefined;
  print(paint(style, `seal of ${seal.time}: ${signature}${later}`));
}
