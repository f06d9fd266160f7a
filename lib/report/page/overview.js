import { counted, el, number, part, repositoryNames } from "./dom.js";

/** @typedef {import("./dom.js").Session} Session */
/** @typedef {import("../entries.ts").Entry["kind"]} Kind */

/**
 * Draws the totals of some sessions.
 * @type {(sessions: Session[]) => void}
 */
export function drawTotals(sessions) {
  const sum = (/** @type {Kind} */ kind) => sessions.reduce((n, s) => n + (s.counts[kind] ?? 0), 0);
  const having = (/** @type {Kind} */ kind) => sessions.filter((s) => s.counts[kind]).length;
  const spread = (/** @type {Kind} */ kind) => `in ${counted(having(kind), "session")}`;
  const damaged = having("damage");
  /** @type {[label: string, value: number, note: string, tone?: Kind][]} */
  const tiles = [
    ["Sessions", sessions.length, counted(sessions.reduce((n, s) => n + s.events, 0), "event")],
    ["Commits", sum("commit"), `and ${number(sum("link"))} inferred`],
    ["Pushes", sum("push"), spread("push")],
    ["Denials", sum("denial"), spread("denial"), "denial"],
    ["Guard findings", sum("finding"), spread("finding"), "finding"],
    ["Recording gaps", sum("gap"), spread("gap"), "gap"],
    ["Damaged journals", damaged, `${number(sessions.length - damaged)} intact`, "damage"],
  ];
  part("totals").replaceChildren(...tiles.map(([label, value, note, tone]) =>
    el(
      tone && value > 0 ? `div.${tone}` : "div",
      {},
      el("dt", {}, label),
      el("dd.value", {}, number(value)),
      el("dd", {}, note),
    )
  ));
}

/**
 * Draws which agents and repositories had the most sessions. A click searches for one.
 * @type {(sessions: Session[], search: (word: string) => void) => void}
 */
export function drawRankings(sessions, search) {
  const rankings = {
    agents: sessions.flatMap(({ agents }) => agents),
    repositories: sessions.flatMap(repositoryNames),
  };
  for (const [id, names] of Object.entries(rankings)) {
    const counts = new Map();
    for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
    const ranked = [...counts].sort((a, b) => b[1] - a[1]);
    const rows = ranked.slice(0, 5).map(([name, count]) =>
      el(
        "button",
        { type: "button", onclick: () => search(name) },
        el("i", { style: `width: ${100 * count / ranked[0][1]}%` }),
        el("span", {}, name),
        el("b", {}, number(count)),
      )
    );
    part(id).replaceChildren(...rows.length > 0 ? rows : [el("p.empty", {}, "None recorded")]);
  }
}
