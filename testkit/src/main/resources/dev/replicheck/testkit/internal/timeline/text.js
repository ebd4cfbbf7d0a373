// Elements, words and numbers, for all the other scripts.

/** Makes an element. Children that are strings become text nodes, so a run's data is never parsed as markup. */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

function button(className, onclick, ...children) {
  return Object.assign(element("button", className, ...children), { onclick });
}

/** A box that the keyboard can reach and scroll. */
function scroller(ariaLabel, content) {
  return Object.assign(element("div", "scroller", content), { tabIndex: 0, role: "group", ariaLabel });
}

const byId = id => document.getElementById(id);
const NOTHING = Object.freeze([]);

const seconds = (nanos, digits = 4) => (Math.floor(nanos / 10 ** (9 - digits)) / 10 ** digits).toFixed(digits) + "s";
const span = nanos => nanos >= 1e9 ? seconds(nanos, 2) : +(nanos / 1e6).toPrecision(3) + " ms";
const count = number => number.toLocaleString("en-US");
const plural = (number, one, many = one + "s") => `${count(number)} ${number === 1 ? one : many}`;
const naturally = new Intl.Collator("en", { numeric: true }).compare;
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** Such as "a, b, c and 9 more". */
function someOf(names, most = 3) {
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${count(names.length - most)} more` : "");
}

/** The first index in a sorted list at which a condition holds, or the list's length. */
function firstWhere(list, holds) {
  let low = 0, high = list.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(list[middle])) high = middle; else low = middle + 1;
  }
  return low;
}

/** Adds to the list that a map holds under a key, and returns that list. */
function addTo(map, key, item) {
  if (!map.has(key)) map.set(key, []);
  map.get(key).push(item);
  return map.get(key);
}
