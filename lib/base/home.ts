/** A path with a leading `~` read as the home folder, as a shell and git's config read it. */
export function expandHome(path: string): string {
  return path.replace(/^~(?=\/|$)/, () => Deno.env.get("HOME") ?? "~");
}
