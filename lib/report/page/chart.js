import { counted, el, number, part, when } from "./dom.js";

/** @typedef {import("./dom.js").Session} Session */
/** @typedef {{ from: number, to: number, label: string }} Period */

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const MOST_BARS = 62;
const FEWEST_BARS = 12;
/** The first Monday after the epoch, so that weeks start on one. */
const MONDAY = 4 * DAY;

const STEPS = Object.entries({
  hour: HOUR,
  "6 hours": 6 * HOUR,
  day: DAY,
  week: 7 * DAY,
  "4 weeks": 28 * DAY,
  "52 weeks": 364 * DAY,
});

/** A session is in the first series that fits it. @type {[string, string, (s: Session) => unknown][]} */
const SERIES = [
  ["denial", "Denied or flagged", ({ counts }) => counts.denial || counts.finding],
  ["gap", "Gap or damage", ({ counts }) => counts.gap || counts.damage],
  ["clear", "Clear", () => true],
];

/**
 * Draws how many sessions started in each period between `first` and `last`.
 * @param {Session[]} sessions
 * @param {[first: number, last: number]} span
 * @param {Period | undefined} chosen
 * @param {(period: Period | undefined) => void} choose
 * @returns {void}
 */
export function drawChart(sessions, [first, last], chosen, choose) {
  const years = Math.ceil((last - first) / MOST_BARS / (364 * DAY));
  const [unit, step] = STEPS.find(([, step]) => (last - first) / step < MOST_BARS) ??
    [`${years} years`, years * 364 * DAY];
  const slot = (/** @type {number} */ time) => Math.floor((time - MONDAY) / step);
  const length = Math.max(FEWEST_BARS, slot(last) - slot(first) + 1);
  const origin = slot(last) - length + 1;
  const bars = Array.from({ length }, () => SERIES.map(() => 0));
  for (const session of sessions) {
    if (!session.start) continue;
    bars[slot(session.start) - origin][SERIES.findIndex(([, , fits]) => fits(session))]++;
  }
  const top = roundUp(Math.max(...bars.map(total)));
  const name = step < DAY ? when.minute : step > 7 * DAY ? when.date : when.day;

  const columns = bars.map((counts, i) => {
    const from = (origin + i) * step + MONDAY;
    const period = { from, to: from + step, label: `${name(from)}, ${unit}` };
    const title = [
      `${name(from)}: ${counted(total(counts), "session")}`,
      ...SERIES.flatMap(([, label], s) => counts[s] ? `${label}: ${number(counts[s])}` : []),
    ].join("\n");
    const pieces = SERIES.flatMap(([kind], s) => {
      return counts[s] ? el(`i.${kind}`, { style: `height: ${100 * counts[s] / top}%` }) : [];
    });
    const picked = chosen?.from === from;
    const onclick = () => choose(picked ? undefined : period);
    const labelled = i % Math.ceil(length / (name === when.day ? 6 : 3)) === 1;
    return el(
      chosen && !picked ? "button.faded" : "button",
      { type: "button", title, ariaLabel: title, ariaPressed: `${picked}`, onclick },
      ...pieces,
      labelled && el("span", {}, name(from)),
    );
  });
  part("chart-title").textContent = `Sessions started per ${unit}`;
  part("legend").replaceChildren(
    ...SERIES.map(([kind, label]) => el("li", {}, el(`i.${kind}`, {}), label)).reverse(),
  );
  part("chart").replaceChildren(
    el("div.scale", {}, ...[top, top / 2, 0].map((value) => el("span", {}, number(value)))),
    el("div.bars", {}, ...columns),
  );
}

/** @type {(counts: number[]) => number} */
function total(counts) {
  return counts.reduce((sum, count) => sum + count, 0);
}

/** A round number whose half is round too. @type {(value: number) => number} */
function roundUp(value) {
  const unit = 2 * 10 ** Math.max(0, Math.floor(Math.log10(value / 2)));
  return Math.max(1, Math.ceil(value / unit)) * unit;
}
