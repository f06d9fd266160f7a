import type { Adapter, Scope } from "../adapters/adapter.ts";
import { ADAPTERS } from "../adapters/all.ts";
import { UserError } from "../base/errors.ts";
import { exists, readText } from "../base/files.ts";
import { inside } from "../base/paths.ts";
import { onPath } from "../base/programs.ts";
import type { Setup } from "./wiring.ts";

/** Every scope, narrowest first. */
export const SCOPES: Scope[] = ["project", "user", "system"];

/** Where the files of each scope are. */
export class Site {
  /** `project` is a repository's root; `root` stands for `/`, as when an image is being built. */
  constructor(readonly project?: string, readonly root = "") {}

  /** Whether there is a folder for a scope's files. */
  has(scope: Scope): boolean {
    return scope === "system" || Boolean(scope === "user" ? Deno.env.get("HOME") : this.project);
  }

  /**
   * The folder that a scope's files are below.
   *
   * @throws {UserError} when there is none
   */
  base(scope: Scope): string {
    if (scope === "system") return `${this.root}/etc`;
    if (this.has(scope)) return scope === "user" ? Deno.env.get("HOME")! : this.project!;
    throw scope === "user"
      ? new UserError("no home folder", "set HOME")
      : new UserError("not in a git repository", "run this inside one, or add '--scope user'");
  }

  /** The absolute path for one in an adapter's spelling. */
  locate(path: string): string {
    if (path.startsWith("/")) return this.root + path;
    return path.startsWith("~/")
      ? this.base("user") + path.slice(1)
      : `${this.base("project")}/${path}`;
  }

  /** An install by this executable. A project's files are shared, so they name no path. */
  setup(scope: Scope, optIns: string[] = []): Setup {
    const self = Deno.execPath();
    const inRoot = scope === "system" && inside(this.root, self);
    const absolute = inRoot ? `/${inRoot}` : self;
    const read = (path: string): string | undefined => readText(this.locate(path));
    return { scope, program: scope === "project" ? "byline" : absolute, optIns, read };
  }

  /** The agents whose program is on `PATH`, or whose files are in the project or the home folder. */
  detect(): Adapter[] {
    const isThere = (path: string): boolean =>
      this.has(path.startsWith("~") ? "user" : "project") && exists(this.locate(path));
    return ADAPTERS.filter(({ signs }) => signs.programs.some(onPath) || signs.paths.some(isThere));
  }
}
