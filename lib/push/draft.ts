// A capture while it is being written. It lies outside `pushes/` until it is whole.
import { fileDigest } from "../base/digest.ts";
import { UserError } from "../base/errors.ts";
import { listFolder, makeFolder, remove, stat, writeAll } from "../base/files.ts";
import { inParallel } from "../base/parallel.ts";
import { hex, sha256 } from "../base/text.ts";
import { shortName } from "../git/refs.ts";
import { artifactsFolder } from "../session/environment.ts";
import { type CaptureMetadata, capturesFolder, FILES } from "./format.ts";

/** One file of a draft, open for writing. */
export interface DraftFile {
  write(data: string | Uint8Array): void;
  close(): void;
}

const DAY_MS = 24 * 60 * 60 * 1000;

function draftsFolder(): string {
  return `${artifactsFolder()}/partial`;
}

/** Removes the drafts that killed pushes left a day ago or more. */
export function sweepDrafts(): void {
  for (const name of listFolder(draftsFolder())) {
    const path = `${draftsFolder()}/${name}`;
    if (Date.now() - (stat(path)?.mtime?.getTime() ?? Date.now()) > DAY_MS) remove(path);
  }
}

/** A private folder of files that together stay within a size. */
export class Draft {
  readonly time: string = new Date().toISOString();
  /** Sorts by time, and is unique and short whatever the ref is called. */
  readonly name: string;
  private readonly path: string;
  private readonly sizes = new Map<string, number>();
  private bytes = 0;

  constructor(ref: string, private readonly maxSize: number) {
    const label = shortName(ref).replace(/[^\w.]+/g, "-").slice(0, 60);
    const unique = hex(crypto.getRandomValues(new Uint8Array(4)));
    this.name = `${this.time.replace(/[-:]/g, "")}-${label}-${unique}`;
    this.path = `${draftsFolder()}/${this.name}`;
    makeFolder(this.path);
  }

  /** Adds an empty folder. */
  folder(name: string): void {
    Deno.mkdirSync(`${this.path}/${name}`, { mode: 0o700 });
  }

  /** Adds a file, whose `write` throws rather than pass the size. */
  open(name: string): DraftFile {
    const file = Deno.openSync(`${this.path}/${name}`, {
      write: true,
      createNew: true,
      mode: 0o600,
    });
    this.sizes.set(name, 0);
    return {
      write: (data) => {
        if (this.bytes + data.length > this.maxSize) {
          throw new UserError(
            `it is larger than the limit of ${this.maxSize} bytes`,
            "raise byline.capture.maxSize",
          );
        }
        this.bytes += data.length;
        this.sizes.set(name, this.sizes.get(name)! + data.length);
        writeAll(file, data);
      },
      close: () => file.close(),
    };
  }

  /** Adds a whole file. */
  write(name: string, text: string): void {
    const file = this.open(name);
    try {
      file.write(text);
    } finally {
      file.close();
    }
  }

  /** Takes a file or folder out again. */
  drop(name: string): void {
    remove(`${this.path}/${name}`);
    for (const [file, size] of this.sizes) {
      if (file !== name && !file.startsWith(`${name}/`)) continue;
      this.sizes.delete(file);
      this.bytes -= size;
    }
  }

  /** Writes the metadata and moves the capture into place. Gives the metadata's digest. */
  async finish(fields: Omit<CaptureMetadata, "bytes" | "files">): Promise<string> {
    const files = await inParallel(
      [...this.sizes.keys()].sort(),
      async (name) => [name, await fileDigest(`${this.path}/${name}`)],
    );
    const metadata = { ...fields, bytes: this.bytes, files: Object.fromEntries(files) };
    const text = `${JSON.stringify(metadata, null, 2)}\n`;
    const digest = await sha256(text);
    Deno.writeTextFileSync(`${this.path}/${FILES.metadata}`, text, { mode: 0o600 });
    makeFolder(capturesFolder());
    Deno.renameSync(this.path, `${capturesFolder()}/${this.name}`);
    return digest;
  }

  /** Removes a draft that was not finished. Work that still runs on it can then only fail. */
  discard(): void {
    remove(this.path);
  }
}
