import { counted, el, number, paged, part, unpack, when } from "./dom.js";

/** @typedef {import("./dom.js").Session} Session */
/** @typedef {import("../entries.ts").Entry} Entry */
/** @typedef {{ count: number, fill: (panel: HTMLElement) => void }} Tab */

/** @type {Session | undefined} */
let opened;
let openTab = "Timeline";

/**
 * Shows one session beside the list, or none.
 * @type {(session: Session | undefined) => Promise<void>}
 */
export async function drawDetail(session) {
  if (session === opened) return;
  opened = session;
  if (!session) return part("detail").replaceChildren();
  /** @type {Entry[]} */
  const entries = await unpack(`timeline-${session.index}`);
  if (session !== opened) return;

  const panel = el("div.panel", { role: "tabpanel", tabIndex: 0 });
  const buttons = Object.entries(tabsOf(entries)).map(([name, { count, fill }]) => {
    const onclick = () => {
      openTab = name;
      for (const button of buttons) button.ariaSelected = `${button.id === `tab-${name}`}`;
      fill(panel);
    };
    const properties = { type: "button", role: "tab", id: `tab-${name}`, onclick };
    return el("button", properties, name, el("b", {}, number(count)));
  });
  const state = session.counts.damage
    ? el("span.badge.damage", {}, "journal damaged")
    : el("span.badge.pass", {}, "chain intact");
  part("detail").replaceChildren(
    el("div.title", {}, el("h2", {}, session.id), state),
    facts(session),
    el("div.tabs", { role: "tablist" }, ...buttons),
    panel,
  );
  part(`tab-${openTab}`).click();
}

/** @type {(session: Session) => HTMLElement} */
function facts({ start, end = 0, agents, models, repositories, meta, artifacts }) {
  const minutes = Math.round((end - (start ?? 0)) / 60_000);
  const length = minutes < 120 ? `${minutes} min` : `${number(Math.round(minutes / 60))} h`;
  const values = {
    Started: start ? `${when.full(start)}, for ${minutes < 1 ? "under a minute" : length}` : "",
    Agent: agents.join(", "),
    Model: models.join(", "),
    Repository: repositories.join(", "),
    Labels: meta.join(", "),
    Artifacts: artifacts,
  };
  const known = Object.entries(values).filter(([, value]) => value);
  const pairs = known.map(([name, value]) =>
    el("div", {}, el("dt", {}, name), el("dd", {}, value))
  );
  return el("dl.facts", {}, ...pairs);
}

/** @type {(entries: Entry[]) => Record<string, Tab>} */
function tabsOf(entries) {
  /** @type {<T>(items: T[], row: (item: T, i: number) => HTMLElement, empty: string) => Tab} */
  const tab = (items, row, empty) => ({
    count: items.length,
    fill: (panel) => paged(panel, items, row, empty),
  });
  /** @type {(items: Entry[], empty: string) => Tab} */
  const events = (items, empty) => tab(items, (entry, i) => eventRow(entry, items[i - 1]), empty);
  const only = (/** @type {Entry["kind"][]} */ ...kinds) =>
    entries.filter(({ kind }) => kinds.includes(kind));
  const writes = new Map();
  for (const { files = [] } of entries) {
    for (const file of files) writes.set(file, (writes.get(file) ?? 0) + 1);
  }
  return {
    Timeline: events(entries, "The journal is empty."),
    Files: tab([...writes].sort(([a], [b]) => a < b ? -1 : 1), fileRow, "No write was recorded."),
    Denials: events(only("denial"), "Nothing was denied."),
    Findings: events(only("finding"), "The guard found nothing."),
    Gaps: events(only("gap", "damage"), "No gap was recorded."),
    Restore: tab(entries.filter(({ restore }) => restore), restoreRow, "No push was captured."),
  };
}

/** @type {(entry: Entry, before: Entry | undefined) => HTMLElement} */
function eventRow({ time, kind, title, code, note, files = [] }, before) {
  const newDay = !!time && !!before?.time && when.date(time) !== when.date(before.time);
  const more = files.length > 5 ? ` and ${number(files.length - 5)} more` : "";
  return el(
    `div.event.${kind}`,
    {},
    el("time", {}, time ? `${newDay ? `${when.day(time)}\n` : ""}${when.clock(time)}` : ""),
    el("i", {}),
    el(
      "div",
      {},
      el("strong", {}, title),
      !!code && el("code", {}, code),
      files.length > 0 && el("code.paths", {}, `${files.slice(0, 5).join(", ")}${more}`),
      !!note && el("p", {}, note),
    ),
  );
}

/** @type {(file: [path: string, writes: number]) => HTMLElement} */
function fileRow([path, writes]) {
  return el("div.file", {}, el("code", {}, path), el("span", {}, counted(writes, "write")));
}

/** @type {(entry: Entry) => HTMLElement} */
function restoreRow({ time, title, restore = {} }) {
  const commands = Object.entries(restore).map(([label, command]) => {
    const code = el("code", {}, command);
    const copy = el("button", { type: "button" }, "Copy");
    copy.onclick = async () => {
      // Where the browser withholds its clipboard, the command is at least selected.
      getSelection()?.selectAllChildren(code);
      await navigator.clipboard.writeText(code.textContent ?? "");
      copy.textContent = "Copied";
    };
    return el("div.command", {}, el("span", {}, label), code, copy);
  });
  const heading = el("p", {}, el("strong", {}, title), !!time && el("time", {}, when.full(time)));
  return el("div.restore", {}, heading, ...commands);
}
