import { messageOf } from "../../base/errors.ts";
import { printJson, say } from "../../base/print.ts";
import { shortName } from "../../git/refs.ts";
import { type CaptureMetadata, capturesFolder, FILES } from "../../push/format.ts";
import { type Capture, captureNames, readCapture } from "../../push/stored.ts";
import { ARTIFACTS_OPTION, chosenArtifacts } from "../artifacts_option.ts";
import { type Command, JSON_OPTION } from "../command.ts";
import { printTable } from "../terminal.ts";

type Listed = Omit<Capture, "metadata"> & Omit<CaptureMetadata, "files">;

export const commands: Command[] = [{
  name: "captures",
  summary: "List the saved copies of attempted pushes, newest first",
  options: { "--session <id>": "Only this session's", ...ARTIFACTS_OPTION, ...JSON_OPTION },
  examples: ["byline captures", "byline captures --json"],
  async run(_, flags): Promise<number> {
    const [session, artifacts] = [flags.get("session"), chosenArtifacts(flags)];
    const listed: Listed[] = [];
    let code = 0;
    for (const name of captureNames(artifacts).reverse()) {
      try {
        const { metadata: { files: _, ...fields }, ...capture } = await readCapture(
          `${capturesFolder(artifacts)}/${name}`,
        );
        if (session === undefined || fields.session === session) {
          listed.push({ ...capture, ...fields });
        }
      } catch (error) {
        say(messageOf(error));
        code = 1;
      }
    }
    if (flags.has("json")) printJson(listed);
    else if (listed.length === 0) say(`no captures in ${capturesFolder(artifacts)}`);
    else {
      printTable(
        listed.map((
          c,
        ) => [
          c.name,
          c.kind,
          c.remote,
          shortName(c.remote_ref),
          c.commits,
          displacedOf(c),
          c.session ?? "-",
        ]),
        ["Attempted push", "Kind", "Remote", "Ref", "Commits", "Displaced", "Session"],
      );
    }
    return code;
  },
}];

function displacedOf({ displaced, omitted }: Listed): string {
  if (!displaced) return "-";
  if (!displaced.held) return "not held";
  return omitted?.[FILES.displaced] ? "not saved" : `${displaced.commits}`;
}
