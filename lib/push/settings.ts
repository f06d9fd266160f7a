import { booleanSetting, numberSetting } from "../session/settings.ts";

/** How captures are made. */
export interface CaptureSettings {
  enabled: boolean;
  /** Whether a bundle holds the whole history, so that it clones with no other repository. */
  standalone: boolean;
  /** The most that one capture may take on disk, in bytes. */
  maxSize: number;
}

/** The `byline.capture.*` settings. */
export async function captureSettings(cwd?: string): Promise<CaptureSettings> {
  return {
    enabled: await booleanSetting("capture.enabled", true, cwd),
    standalone: await booleanSetting("capture.standalone", false, cwd),
    maxSize: await numberSetting("capture.maxSize", 1 << 30, cwd),
  };
}

/** The milliseconds that each stage of a push may take: reading it, the re-tag and the capture. */
export function pushBudget(cwd?: string): Promise<number> {
  return numberSetting("capture.budget", 30_000, cwd);
}
