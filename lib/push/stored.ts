// Reading and checking the captures in an artifacts folder.
import * as v from "valibot";
import { fileDigest } from "../base/digest.ts";
import { messageOf, UserError } from "../base/errors.ts";
import { ifPresent, listFolder, stat } from "../base/files.ts";
import { basename } from "../base/paths.ts";
import { decode, sha256 } from "../base/text.ts";
import { CAPTURE_VERSION, type CaptureMetadata, capturesFolder, FILES } from "./format.ts";

/** A capture on disk. */
export interface Capture {
  name: string;
  path: string;
  /** The SHA-256 of its `metadata.json`, as the journal's `push` event has it. */
  digest: string;
  metadata: CaptureMetadata;
}

const Id = v.pipe(v.string(), v.regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/));
const FileName = v.pipe(v.string(), v.regex(/^(patches\/)?\w[\w.-]*$/));
const contents = { commits: v.number(), prerequisites: v.array(Id) };
const Metadata: v.GenericSchema<CaptureMetadata> = v.object({
  v: v.literal(CAPTURE_VERSION),
  status: v.literal("attempted"),
  time: v.string(),
  session: v.optional(v.string()),
  repository: v.string(),
  remote: v.string(),
  url: v.string(),
  kind: v.picklist(["create", "update", "force", "delete"]),
  local_ref: v.string(),
  remote_ref: v.string(),
  old: v.optional(Id),
  new: v.optional(Id),
  ...contents,
  within: v.optional(v.pipe(v.string(), v.regex(/^\w[\w.-]*$/))),
  displaced: v.optional(v.object({ held: v.boolean(), ...contents })),
  omitted: v.optional(v.record(v.string(), v.string())),
  bytes: v.number(),
  files: v.record(FileName, v.string()),
});

/** The names of the captures, oldest first. */
export function captureNames(artifacts?: string): string[] {
  const folder = capturesFolder(artifacts);
  return listFolder(folder).filter((name) => stat(`${folder}/${name}`)?.isDirectory);
}

/**
 * The capture in the folder `path`. Its files are not checked: see {@link captureFaults}.
 *
 * @throws {UserError} when its metadata is missing, damaged or of another version
 */
export async function readCapture(path: string): Promise<Capture> {
  const name = basename(path);
  const bytes = ifPresent(() => Deno.readFileSync(`${path}/${FILES.metadata}`));
  if (!bytes) throw new UserError(`capture '${name}' has no ${FILES.metadata}`);
  try {
    const metadata = v.parse(Metadata, JSON.parse(decode(bytes)));
    return { name, path, digest: await sha256(bytes), metadata };
  } catch (error) {
    const field = v.isValiError(error) && v.getDotPath(error.issues[0]);
    throw new UserError(
      `cannot read ${FILES.metadata} of capture '${name}': ` +
        (field ? `bad field '${field}'` : messageOf(error)),
      field === "v" ? "use the version of byline that wrote it" : undefined,
    );
  }
}

/** What is wrong with a capture's files, such as `pack.pack is missing`; nothing when it is whole. */
export async function captureFaults({ path, metadata }: Capture): Promise<string[]> {
  const faults: string[] = [];
  for (const [file, digest] of Object.entries(metadata.files)) {
    if (!stat(`${path}/${file}`)?.isFile) faults.push(`${file} is missing`);
    else if (await fileDigest(`${path}/${file}`) !== digest) faults.push(`${file} was changed`);
  }
  const patches = listFolder(`${path}/${FILES.patches}`).map((file) => `${FILES.patches}/${file}`);
  const added = listFolder(path).concat(patches).filter((file) =>
    file !== FILES.metadata && file !== FILES.patches && !Object.hasOwn(metadata.files, file)
  );
  return faults.concat(added.map((file) => `${file} was added`));
}

/**
 * The capture that `given` stands for: its name, its path, or a part that only its name has.
 *
 * @throws {UserError} when there is none, or several
 */
export function findCapture(given: string, artifacts: string): Promise<Capture> {
  if (given.includes("/") && stat(given)?.isDirectory) return readCapture(Deno.realPathSync(given));
  const all = captureNames(artifacts);
  const names = all.includes(given) ? [given] : all.filter((name) => name.includes(given));
  if (names.length === 1) return readCapture(`${capturesFolder(artifacts)}/${names[0]}`);
  throw new UserError(
    names.length > 0 ? `'${given}' matches ${names.length} captures` : `no capture '${given}'`,
    "run 'byline captures' to list them",
  );
}
