import manifest from "../../deno.json" with { type: "json" };

/** byline's version. */
export const VERSION: string = manifest.version;
