// SSH signatures, made and checked by `ssh-keygen -Y` as git does.
import { feed, spawn } from "../base/budget.ts";
import { UserError } from "../base/errors.ts";

import { expandHome } from "../base/home.ts";
import { decode, records } from "../base/text.ts";
import { gitConfig } from "../git/config.ts";
import { withScratchFolder } from "../session/scratch.ts";

/** What is being signed. A signature for one purpose is worthless for another. */
export type Purpose = "policy" | "approval" | "seal";

const PUBLIC_KEY = /(?:^|\s)((?:ssh|ecdsa|sk)-[\w@.-]+\s+AAAA[\w+/=]+)(?:\s+(\S+))?/;

/** A line of ssh-keygen's allowed signers, from such a line or from a `.pub` file's. */
export function allowedSigner(line: string): string | undefined {
  const match = PUBLIC_KEY.exec(line);
  if (!match) return undefined;
  return match.index > 0 ? line : `${match[2] ?? "unnamed"} ${match[1]}`;
}

/**
 * The key file to sign with: the one given, else git's `user.signingKey` where git signs with SSH.
 *
 * @throws {UserError} when there is neither
 */
export async function signingKey(given: string | undefined): Promise<string> {
  if (given) return given;
  const config = await gitConfig();
  const key = config.get("gpg.format") === "ssh" && config.get("user.signingKey");
  if (key) return expandHome(key);
  throw new UserError("no key to sign with", "pass --key with an SSH private key file");
}

/**
 * Signs `data` and gives the armoured signature.
 *
 * @throws {UserError} when the key cannot be used
 */
export function sign(data: string, keyFile: string, purpose: Purpose): Promise<string> {
  return withScratchFolder({ data }, async (folder) => {
    const args = ["sign", "-n", `byline-${purpose}`, "-f", keyFile, `${folder}/data`];
    const { success, stderr } = await sshKeygen(args);
    if (success) return Deno.readTextFileSync(`${folder}/data.sig`);
    const reason = records(decode(stderr).replaceAll("\r", "")).at(-1);
    throw new UserError(`cannot sign with '${keyFile}': ${reason}`, "name an SSH private key file");
  });
}

/**
 * The name of whichever of `signers` signed exactly `data`, or undefined when none did.
 *
 * @throws {UserError} when ssh-keygen is not installed
 */
export function signerOf(
  data: string,
  signature: string,
  purpose: Purpose,
  signers: string[],
): Promise<string | undefined> {
  const lines = signers.filter((line) => !line.startsWith("#"));
  const allowed = lines.flatMap((line) => allowedSigner(line.trim()) ?? []).join("\n") + "\n";
  return withScratchFolder({ data, signature, allowed }, async (folder) => {
    const files = ["-f", `${folder}/allowed`, "-s", `${folder}/signature`];
    const { stdout } = await sshKeygen(["find-principals", ...files]);
    for (const name of records(decode(stdout))) {
      const args = ["verify", "-n", `byline-${purpose}`, "-I", name, ...files];
      if ((await sshKeygen(args, data)).success) return name;
    }
  });
}

async function sshKeygen(args: string[], input = ""): Promise<Deno.CommandOutput> {
  try {
    const piped = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
    const child = spawn("ssh-keygen", { args: ["-Y", ...args], ...piped });
    feed(child, input);
    return await child.output();
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    throw new UserError("signatures need ssh-keygen, which is not installed", "install OpenSSH");
  }
}
