import { drawChart } from "./chart.js";
import { drawDetail } from "./detail.js";
import { counted, el, number, part, unpack, when } from "./dom.js";
import { drawList, markRow } from "./list.js";
import { drawRankings, drawTotals } from "./overview.js";

/** @typedef {import("./dom.js").Session} Session */

const FILTERS = /** @type {const} */ ([
  ["denial", "Denials"],
  ["finding", "Findings"],
  ["gap", "Gaps"],
  ["damage", "Damaged"],
]);

/** What each order puts first. @type {Record<string, (session: Session) => number>} */
const ORDERS = {
  "Newest first": ({ start = 0 }) => start,
  "Oldest first": ({ start = 0 }) => -start,
  "Most commits": ({ counts }) => counts.commit ?? 0,
  "Most denials": ({ counts }) => counts.denial ?? 0,
  "Longest first": ({ start = 0, end = 0 }) => end - start,
};

/** @type {Session[]} */
const everything = await unpack("index");
everything.forEach((session, index) => {
  const { id, agents, models, repositories, meta, terms } = session;
  const text = [id, ...agents, ...models, ...repositories, ...meta, terms].join("\n");
  Object.assign(session, { index, text: text.toLowerCase() });
});
const written = Number(document.documentElement.dataset.written);
const starts = Float64Array.from(everything.flatMap(({ start }) => start ?? [])).sort();
/** @type {[number, number]} */
const timeSpan = [starts[0] ?? written, starts.at(-1) ?? written];

/** @type {Set<import("../entries.ts").Entry["kind"]>} */
const required = new Set();
/** @type {import("./chart.js").Period | undefined} */
let chosenPeriod;
let current = linkedSession();

/** The session that the address names after its `#`. @returns {Session | undefined} */
function linkedSession() {
  return everything.find(({ id }) => `#${id}` === location.hash);
}

/** @type {(session: Session | undefined) => void} */
function openSession(session) {
  current = session;
  markRow(session);
  drawDetail(session);
}

/** @type {(period: typeof chosenPeriod) => void} */
function choosePeriod(period) {
  chosenPeriod = period;
  draw();
}

/** Draws everything for the sessions that the search and the filters leave. @returns {void} */
function draw() {
  const words = part("search").value.toLowerCase().split(/\s+/);
  const kinds = [...required];
  const found = everything.filter(({ text, counts }) =>
    kinds.every((kind) => counts[kind]) && words.every((word) => text.includes(word))
  );
  const { from = -Infinity, to = Infinity, label = "" } = chosenPeriod ?? {};
  const rank = ORDERS[part("order").value];
  const shown = found.filter(({ start = 0 }) => from <= start && start < to)
    .sort((a, b) => rank(b) - rank(a));

  drawTotals(shown);
  drawChart(found, timeSpan, chosenPeriod, choosePeriod);
  drawRankings(shown, (word) => {
    part("search").value = word;
    draw();
  });
  drawList(shown, (session) => {
    history.replaceState(null, "", `#${session.id}`);
    openSession(session);
    part("detail").scrollIntoView({ block: "nearest" });
  });
  openSession(current && shown.includes(current) ? current : shown[0]);
  periodChip.hidden = !chosenPeriod;
  periodChip.textContent = `${label} ×`;
  const share = shown.length < everything.length ? `${number(shown.length)} of ` : "";
  part("matches").value = `${share}${counted(everything.length, "session")}`;
}

const periodChip = el("button", { ariaPressed: "true", onclick: () => choosePeriod(undefined) });
const chips = FILTERS.map(([kind, label]) => {
  const chip = el("button", { type: "button", ariaPressed: "false" }, label);
  chip.onclick = () => {
    if (!required.delete(kind)) required.add(kind);
    chip.ariaPressed = `${required.has(kind)}`;
    draw();
  };
  return chip;
});
part("filters").append(...chips, periodChip);
part("order").append(...Object.keys(ORDERS).map((name) => el("option", {}, name)));
part("search").oninput = part("order").onchange = draw;
part("theme").onclick = () => {
  const { dataset } = document.documentElement;
  const dark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
};
addEventListener("hashchange", () => openSession(linkedSession() ?? current));

part("period").textContent = [...new Set(timeSpan.map((time) => when.date(time)))].join(" – ");
part("footer").textContent = `Written by byline on ${when.full(written)}. Times are UTC. ` +
  "An intact chain rules out accidents; only 'byline audit --seal' also rules out a rewrite.";
draw();
document.querySelector("main")?.removeAttribute("hidden");
