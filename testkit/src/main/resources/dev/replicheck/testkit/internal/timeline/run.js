// The recorded run: its events, the filters over them, and each copy's state at any of them.

/** Makes an element. Children that are strings become text nodes, so a run's data is never parsed as markup. */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const NOTHING = Object.freeze([]);
const seconds = (nanos, digits = 4) => (Math.floor(nanos / 10 ** (9 - digits)) / 10 ** digits).toFixed(digits) + "s";
const span = nanos => nanos >= 1e9 ? seconds(nanos, 2) : +(nanos / 1e6).toPrecision(3) + " ms";
const count = number => number.toLocaleString("en-US");
const naturally = new Intl.Collator("en", { numeric: true }).compare;
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const badgeOf = event => event.fate === "lost" || event.fate === "delayed" ? event.fate : event.kind;

/** The first index in a sorted list at which a condition holds, or the list's length. */
function firstWhere(list, holds) {
  let low = 0, high = list.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(list[middle])) high = middle; else low = middle + 1;
  }
  return low;
}

class Run {
  constructor(data) {
    Object.assign(this, data);
    this.histories = new Map();
    this.tenures = new Map();
    this.components = new Map();
    this.keys = new Set();
    this.end = Math.max(1e6, this.events.at(-1)?.time ?? 0);
    this.gapped = new Map(Object.entries(this.gaps?.states ?? {}));
    this.events.forEach((event, index) => {
      if (index === this.gaps?.end) this.#resume();
      this.#index(event, index);
    });
    this.failure = this.events.findLast(event => event.kind === "failure") ?? this.events.at(-1);
    this.hasBackground = this.events.some(event => event.background);
  }

  /** Where the gaps end, an entity that lacks changes starts again from what its copies held then. */
  #resume() {
    const { end, endTime } = this.gaps;
    for (const [entity, copies] of this.gapped) {
      this.histories.set(entity, []);
      if (!this.tenures.has(entity)) this.tenures.set(entity, []);
      for (const copy of copies) {
        this.#index({ ...copy, time: endTime }, end - 1);
        // The test's own lane stands for an authority that is no more.
        if (copy.lane === 0) this.#index({ ...copy, time: endTime, copy: { role: "gone", changes: [] } }, end - 1);
      }
    }
  }

  #index(event, index) {
    event.index = index;
    event.entities ??= NOTHING;
    event.keys ??= event.copy?.changes.map(([key]) => key) ?? NOTHING;
    for (const key of event.keys) this.keys.add(key);
    const entity = event.entities[0];
    if (event.kind === "spawn" && event.detail) this.components.set(entity, event.detail);
    if (!event.copy) return;
    if (!this.histories.has(entity)) {
      this.histories.set(entity, []);
      this.tenures.set(entity, []);
    }
    this.histories.get(entity).push(event);
    const tenures = this.tenures.get(entity);
    const open = tenures.findLast(tenure => tenure.lane === event.lane && tenure.until === Infinity);
    if (event.copy.role === "authority") {
      if (!open) tenures.push({ entity, lane: event.lane, from: event.time, until: Infinity });
    } else if (open) {
      open.until = event.time;
    }
  }

  /** The events that pass a filter. Steps, faults and the failure always do, since they explain the rest. */
  select({ entity, key, lane, background }) {
    const exact = this.keys.has(key);
    const matches = text => exact ? text === key : text.includes(key);
    return this.events.filter(event => {
      if (event.kind === "step" || event.kind === "fault" || event.kind === "failure") return true;
      if (event.background && !background) return false;
      if (lane !== null && event.lane !== lane && event.to !== lane) return false;
      if (entity !== null && !event.entities.includes(entity)) return false;
      return key === "" || event.kind === "authority" || event.keys.some(matches);
    });
  }

  /** Every copy of an entity just after an event, and the last accepted values to compare them with. Null if unknown. */
  stateAt(entity, index) {
    if (this.gapped.has(entity) && index < this.gaps.end) return null;
    const copies = new Map();
    let accepted = null;
    for (const event of this.histories.get(entity) ?? []) {
      if (event.index > index) break;
      if (event.copy.role === "gone") {
        copies.delete(event.lane);
        continue;
      }
      if (!copies.has(event.lane)) copies.set(event.lane, { lane: event.lane, values: new Map(), hidden: [] });
      const copy = copies.get(event.lane);
      if (event.copy.role !== "authority" && accepted === copy.values) accepted = new Map(accepted);
      copy.role = event.copy.role;
      copy.version = event.copy.version ?? copy.version;
      copy.hidden = event.copy.hidden ?? NOTHING;
      for (const [key, value] of event.copy.changes) {
        if (value === null) copy.values.delete(key); else copy.values.set(key, value);
      }
      if (copy.role === "authority") accepted = copy.values;
    }
    return { copies: [...copies.values()].sort((a, b) => a.lane - b.lane), accepted };
  }

  describe(event) {
    return event.kind === "message" ? `${event.text} → ${this.lanes[event.to]}` : event.text;
  }
}
