/** @typedef {import("../summary.ts").Summary & { index: number, text: string }} Session */
/** @typedef {Node | string | false | undefined} Child */

/**
 * Builds an element. Strings become text nodes: nothing on this page is ever parsed as markup.
 * @param {string} name a tag and its classes, as `span.badge.gap`
 * @param {object} properties
 * @param {Child[]} children
 * @returns {HTMLElement}
 */
export function el(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  for (const child of children) {
    if (child) element.append(child instanceof Node ? child : visible(String(child)));
  }
  return element;
}

/**
 * Spells out the characters that would hide or reorder text.
 * @type {(text: string) => string}
 */
function visible(text) {
  return text.replace(
    /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
}

/**
 * The element of the fixed markup that has this id.
 * @type {(id: string) => HTMLInputElement}
 */
export function part(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/**
 * The items of a list that the report packed under this name.
 * @template T
 * @param {string} name
 * @returns {Promise<T[]>}
 */
export async function unpack(name) {
  const parts = Array.from(document.getElementsByClassName(name), ({ textContent }) => {
    const binary = atob(textContent ?? "");
    const bytes = new Uint8Array(binary.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(stream).json();
  });
  return (await Promise.all(parts)).flat();
}

/**
 * Fills `parent` with a row for each item, a hundred at a time.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} items
 * @param {(item: T, position: number) => HTMLElement} row
 * @param {string} whenEmpty
 * @returns {void}
 */
export function paged(parent, items, row, whenEmpty) {
  let shown = 0;
  const more = el("button.more", { type: "button", onclick: showMore });
  function showMore() {
    more.before(...items.slice(shown, shown + 100).map((item) => row(item, shown++)));
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    if (shown === items.length) more.remove();
  }
  parent.replaceChildren(items.length > 0 ? more : el("p.empty", {}, whenEmpty));
  parent.scrollTop = 0;
  showMore();
}

/** A number with its thousands marked. */
export const number = new Intl.NumberFormat("en").format;

/**
 * A count with its noun.
 * @type {(count: number, noun: string, nouns?: string) => string}
 */
export function counted(count, noun, nouns = `${noun}s`) {
  return `${number(count)} ${count === 1 ? noun : nouns}`;
}

/** @type {(options: Intl.DateTimeFormatOptions) => (time: number) => string} */
function inUtc(options) {
  return new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", ...options }).format;
}

/** Ways to write a time. All are in UTC, as the journals are, so that readers agree. */
export const when = {
  date: inUtc({ dateStyle: "medium" }),
  day: inUtc({ day: "numeric", month: "short" }),
  minute: inUtc({ day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" }),
  full: inUtc({ dateStyle: "medium", timeStyle: "short" }),
  clock: inUtc({ timeStyle: "medium" }),
};

/**
 * The names that a session's repositories go by: their last component.
 * @type {(session: Session) => string[]}
 */
export function repositoryNames({ repositories }) {
  return [...new Set(repositories.map((path) => path.slice(path.lastIndexOf("/") + 1)))];
}
