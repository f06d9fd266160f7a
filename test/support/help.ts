// The commands, as the executable's own help gives them.
import { EXECUTABLE, Sandbox } from "./sandbox.ts";

/** Each command's name, its operands, and its options with their values' names. */
export async function readHelp() {
  await using box = new Sandbox();
  const [overview] = (await box.must([EXECUTABLE, "--help"])).split("Called by");
  const commands = [];
  for (const name of overview.match(/(?<=^ {2})[a-z]+( [a-z]+)?(?= {2})/gm)!) {
    const help = await box.must([EXECUTABLE, ...name.split(" "), "--help"]);
    const operands = /^Usage: .*/m.exec(help)![0].match(/<.*?>|\[(?!options).*?\]/g) ?? [];
    const options = [...help.matchAll(/^ +(?:(-\w), )?(--[\w-]+)(?: <(.+?)>)?/gm)]
      .map(([, short, long, value]) => ({ short, long, value }));
    commands.push({ name, operands, options });
  }
  return commands;
}
