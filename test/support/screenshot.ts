// Retakes docs/report.png from made-up sessions: `make build && deno run -A test/support/screenshot.ts`.
// `pngquant --nofs` then makes the file much smaller.
import $ from "dax";
import { launchBrowser } from "./browser.ts";
import { writeExampleFleet } from "./example_fleet.ts";

const folder = Deno.realPathSync(Deno.makeTempDirSync());
try {
  writeExampleFleet(folder, 1240);
  await $`dist/byline report ${folder} -o ${folder}/report.html`;
  await using browser = await launchBrowser("--disable-lcd-text");
  const page = await browser.newPage({ viewport: { width: 1270, height: 950 } });
  await page.goto(`file://${folder}/report.html`);
  await page.selectOption("#order", "Most denials");
  await page.locator("#sessions button").first().dispatchEvent("click");
  await page.waitForSelector(".event.denial");
  // The scratch folder's name would differ in every picture.
  await page.evaluate(`scrollTo(0, 0);
    document.querySelector(".facts div:last-child dd").textContent = "/uploads/sandbox-42"`);
  await page.screenshot({ path: "docs/report.png" });
} finally {
  Deno.removeSync(folder, { recursive: true });
}
