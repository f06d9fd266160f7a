import { chromium } from "playwright-core";
import { onPath } from "./programs.ts";

/** Keeps Chromium from calling home. */
const QUIET = ("--disable-gpu --disable-quic --no-first-run --disable-background-networking " +
  "--disable-component-update --disable-sync").split(" ");

/** Starts the machine's own Chromium, headless. */
export async function launchBrowser(...flags: string[]) {
  const executablePath = await onPath("chromium", "chromium-browser", "google-chrome");
  return await chromium.launch({ executablePath, args: [...QUIET, ...flags] });
}
