import { counted, el, paged, part, repositoryNames, when } from "./dom.js";

/** @typedef {import("./dom.js").Session} Session */

const BADGES = /** @type {const} */ ([
  ["commit", "commit"],
  ["push", "push", "pushes"],
  ["denial", "denial"],
  ["finding", "finding"],
  ["gap", "gap"],
]);

/**
 * Draws the list of sessions.
 * @type {(sessions: Session[], open: (session: Session) => void) => void}
 */
export function drawList(sessions, open) {
  paged(part("sessions"), sessions, (session) => {
    const { id, index, start, agents, counts } = session;
    const badges = BADGES.map(([kind, noun, nouns]) => {
      const count = counts[kind];
      return count ? el(`span.badge.${kind}`, {}, counted(count, noun, nouns)) : undefined;
    });
    return el(
      "button.session",
      { type: "button", id: `row-${index}`, onclick: () => open(session) },
      el("code", {}, id),
      el("time", {}, start ? when.minute(start) : "no time"),
      el("span.about", {}, [...agents, ...repositoryNames(session)].join(" · ")),
      el("span.badges", {}, ...badges, !!counts.damage && el("span.badge.damage", {}, "damaged")),
    );
  }, "No session matches.");
}

/**
 * Marks the row of the session that is open.
 * @type {(session: Session | undefined) => void}
 */
export function markRow(session) {
  part("sessions").querySelector("[aria-current]")?.removeAttribute("aria-current");
  part(`row-${session?.index}`)?.setAttribute("aria-current", "true");
}
