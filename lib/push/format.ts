// What a capture is on disk.
import { artifactsFolder } from "../session/environment.ts";

/** The version of a capture's format. */
export const CAPTURE_VERSION = 1;

/** The files of a capture. */
export const FILES = {
  metadata: "metadata.json",
  bundle: "bundle.bundle",
  pack: "pack.pack",
  patches: "patches",
  merges: "merges.txt",
  provenance: "provenance.log",
  displaced: "displaced.bundle",
} as const;

/** What an update does to the remote's ref, judged by ancestry. */
export type PushKind = "create" | "update" | "force" | "delete";

/** The history that one bundle holds. */
export interface Contents {
  commits: number;
  /** The commits that a clone must have for the bundle to be whole. */
  prerequisites: string[];
}

/** A capture's `metadata.json`. Its own `Contents` are those of what was pushed. */
export interface CaptureMetadata extends Contents {
  v: number;
  /** A capture is made before the remote answers, which may still refuse the push. */
  status: "attempted";
  time: string;
  session?: string;
  repository: string;
  remote: string;
  url: string;
  kind: PushKind;
  local_ref: string;
  remote_ref: string;
  /** What the remote had; none for a new ref. */
  old?: string;
  /** What was pushed; none for a deletion. */
  new?: string;
  /** In a push of many refs, the capture whose bundle and patches hold this one's commits too. */
  within?: string;
  /** What a forced push or a deletion destroys. `held` is false when this clone never had it. */
  displaced?: Contents & { held: boolean };
  /** Each file or folder that could not be saved, with the reason. */
  omitted?: Record<string, string>;
  /** The size of the other files together. */
  bytes: number;
  /** The SHA-256 of each other file. */
  files: Record<string, string>;
}

/** The folder that holds one folder for each capture. */
export function capturesFolder(artifacts = artifactsFolder()): string {
  return `${artifacts}/pushes`;
}
