// The selected event in full, and every copy of its entity at that moment.

const MOST_KEYS = 200, MOST_COLUMNS = 12;

class Inspector {
  constructor(run) {
    this.run = run;
    this.pane = document.getElementById("inspector");
  }

  show(event, filter) {
    const entities = this.#entitiesFor(event, filter);
    const text = event.bytes ? hexDump(atob(event.bytes), event.size) : event.detail;
    const detail = text ? [element("pre", "", text)] : [];
    const state = entities.flatMap(entity => this.#state(entity, event, filter.key));
    const components = entities.filter(entity => this.run.components.has(entity) && event.kind !== "spawn")
        .flatMap(entity => [element("h3", "", `Components of ${entity}`), element("pre", "", this.run.components.get(entity))]);
    this.pane.replaceChildren(
        element("h2", "", element("span", "kind " + badgeOf(event), badgeOf(event)), event.text),
        element("p", "facts", this.#facts(event)),
        ...(event.kind === "failure" ? [...state, ...detail] : [...detail, ...state]),
        ...components);
    this.pane.scrollTop = 0;
  }

  /** The event's own entity, or else the filter's or the failure's, or else the first few. */
  #entitiesFor(event, filter) {
    const { histories, failure } = this.run;
    const named = [event.entities, filter.entity === null ? [] : [filter.entity], failure.entities].find(list => list.length);
    return (named ?? [...histories.keys()]).filter(entity => histories.has(entity)).slice(0, 3);
  }

  #facts(event) {
    const { lanes } = this.run, at = seconds(event.time, 6);
    if (event.kind === "fault") {
      return event.end === event.time ? `At ${at}.`
          : `From ${at} ${event.end === undefined ? "to the end" : "for " + span(event.end - event.time)}.`;
    }
    if (event.kind !== "message") return event.lane === 0 ? `At ${at}.` : `On ${lanes[event.lane]} at ${at}.`;
    const outcome = event.fate === "lost" ? "Never arrived"
        : event.fate === "in flight" ? "Still on its way at the end" : `Arrived after ${span(event.end - event.time)}`;
    return `From ${lanes[event.lane]} to ${lanes[event.to]} at ${at}. ${outcome}${event.why ? ": " + event.why : ""}.`;
  }

  #state(entity, event, wantedKey) {
    const state = this.run.stateAt(entity, event.index);
    if (!state) return [element("h3", "", `The state of ${entity} was not kept before ${seconds(this.run.gaps.endTime, 3)}`)];
    const { copies, accepted } = state;
    if (copies.length === 0) return [element("h3", "", `No node holds ${entity} at this moment`)];
    const hides = (copy, key) => copy.hidden.some(field => key === field || key.startsWith(field + "["));
    const differs = (copy, key) => accepted !== null && !hides(copy, key) && copy.values.get(key) !== accepted.get(key);
    const all = new Set(accepted?.keys());
    for (const copy of copies) for (const key of copy.values.keys()) all.add(key);
    const sorted = [...all].filter(key => key.includes(wantedKey)).sort(naturally);
    const disputed = new Set(sorted.filter(key => copies.some(copy => differs(copy, key))));
    const keys = [...disputed, ...sorted.filter(key => !disputed.has(key))].slice(0, MOST_KEYS);
    const behind = copies.filter(copy => keys.some(key => differs(copy, key))).length;
    const columns = this.#columns(copies, accepted, keys);

    const cell = (copy, key) => {
      if (hides(copy, key)) return element("td", "absent", "not sent");
      const value = copy.values.get(key);
      return element("td", (value === undefined ? "absent " : "") + (differs(copy, key) ? "differs" : ""), value ?? "absent");
    };
    const table = element("table", "",
        element("thead", "", element("tr", "", element("th", "", "Key"), ...columns.map(column =>
            element("th", column.role === "authority" ? "authority" : "", column.name, element("small", "", column.caption))))),
        element("tbody", "", ...keys.map(key => element("tr", event.keys.includes(key) ? "touched" : "",
            element("th", "", key), ...columns.map(column => cell(column, key))))));
    const verdict = behind === 0 ? "all copies agree" : `${behind} of ${copies.length} copies ${behind === 1 ? "differs" : "differ"}`;
    const rest = sorted.length - keys.length;
    return [
      element("h3", "", `${entity} at this moment: ${verdict}`),
      element("div", "scroller", table),
      ...(rest > 0 ? [element("p", "facts", `${count(rest)} more keys. Filter by key to see them.`)] : []),
    ];
  }

  /** The authority comes first. When copies are many, those that are alike share a column. */
  #columns(copies, accepted, keys) {
    const groups = new Map();
    for (const copy of copies) {
      const likeness = copies.length <= MOST_COLUMNS ? copy.lane
          : JSON.stringify([copy.role, copy.hidden, keys.map(key => copy.values.get(key))]);
      if (!groups.has(likeness)) groups.set(likeness, []);
      groups.get(likeness).push(copy);
    }
    const columns = [...groups.values()].map(([copy, ...others]) => ({
      ...copy,
      name: this.run.lanes[copy.lane] + (others.length ? ` and ${others.length} more` : ""),
      caption: [copy.role === "authority" && "authority", !others.length && copy.version].filter(Boolean).join(" "),
    })).sort((a, b) => (b.role === "authority") - (a.role === "authority"));
    if (accepted && columns[0].role !== "authority") {
      columns.unshift({ name: "last accepted", caption: "no authority now", values: accepted, hidden: [] });
    }
    return columns;
  }
}

/** The first bytes of a message that nothing decodes, in hex and as text. */
function hexDump(bytes, size) {
  const rows = bytes.match(/[^]{1,16}/g).map(row => {
    const hex = [...row].map(byte => byte.charCodeAt(0).toString(16).padStart(2, "0")).join(" ");
    return hex.padEnd(49) + row.replace(/[^ -~]/g, ".");
  });
  return rows.join("\n") + (size > bytes.length ? `\nand ${count(size - bytes.length)} more bytes` : "");
}
