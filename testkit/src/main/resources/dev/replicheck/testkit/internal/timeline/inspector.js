// The selected event in full, and every copy of its entities at that moment.

const MOST_TABLES = 3, MOST_SUGGESTIONS = 12, MOST_RIVALS = 12, MOST_REMARKS = 4, MOST_LINES = 14;

class Inspector {
  constructor(run, opening, { onSelect, onEntity }) {
    Object.assign(this, { run, opening, onSelect, onEntity, pane: byId("inspector") });
  }

  show(event, filter, isFilteredOut) {
    const entities = this.#entitiesFor(event, filter), shown = entities.slice(0, MOST_TABLES);
    const isFailure = event.kind === "failure", operation = isFailure ? this.run.culprit : event.history && event;
    this.pane.replaceChildren(...[
      element("h2", "", element("span", "kind " + badgeOf(event), badgeOf(event)), !isFailure && this.run.describe(event)),
      element("p", "facts", this.#facts(event)),
      isFilteredOut && element("p", "notice", "The filters hide this event."),
      event.detail && this.#detail(event.detail),
      event.bytes && scroller("The bytes of the message", element("pre", "dump", hexDump(atob(event.bytes), event.size))),
      ...(operation?.culprit ? this.#culprit(operation) : NOTHING),
      isFailure && shown.every(it => this.opening.entities.includes(it)) && this.opening.reason && element("p", "facts", this.opening.reason),
      ...shown.flatMap(entity => new StateTable(this.run, entity, event, filter).elements()),
      ...this.#suggestions(event, entities),
      ...(isFailure ? this.#remarks(filter) : NOTHING),
      event.story && element("pre", "", event.story),
      ...shown.filter(entity => this.run.components.has(entity) && event.kind !== "spawn").flatMap(entity =>
          [element("h3", "", `Components of ${entity}`), element("pre", "", this.run.components.get(entity))]),
    ].filter(Boolean));
    if (event !== this.event) this.pane.scrollTop = 0;
    this.event = event;
  }

  /** A long text scrolls by itself, so that the state stays in view below it. */
  #detail(text) {
    const block = element("pre", "", text);
    return text.split("\n").length > MOST_LINES ? scroller("The whole text", block) : block;
  }

  /** The filter's entity, and the event's own. An event that has none is seen against those that the page opened on. */
  #entitiesFor(event, filter) {
    const suspects = filter.entity === null || this.opening.entities.includes(filter.entity) ? this.opening.entities : NOTHING;
    return [...new Set([filter.entity, ...(event.entities.length ? event.entities : suspects)])].filter(it => this.run.changes.has(it));
  }

  /** Ways to the entities that got no table. */
  #suggestions(event, entities) {
    const { changes } = this.run;
    const offer = (words, names) => [
      element("p", "facts", words),
      element("p", "choices", ...names.slice(0, MOST_SUGGESTIONS).map(name => button("", () => this.onEntity(name), name)),
          names.length > MOST_SUGGESTIONS && `and ${count(names.length - MOST_SUGGESTIONS)} more under Entity`),
    ];
    if (entities.length > MOST_TABLES) return offer("Not shown or compared here:", entities.slice(MOST_TABLES));
    if (entities.length > 0 || changes.size === 0) return NOTHING;
    const lastChange = events => events[firstWhere(events, it => it.index > event.index) - 1]?.index ?? -1;
    const latestFirst = [...changes].map(([name, events]) => [name, lastChange(events)]).sort((a, b) => b[1] - a[1]);
    return offer(`This names no entity, so none of the ${count(changes.size)} is compared here. Choose one; the last to change come first:`,
        latestFirst.map(([name]) => name));
  }

  /** The last remarks and warnings, which often say what a failed assertion cannot. */
  #remarks(filter) {
    const isInScope = event => filter.entity === null || event.entities.every(it => it === filter.entity);
    const remarks = this.run.events.filter(event => isRemark(event) && isInScope(event));
    if (remarks.length === 0) return NOTHING;
    const scope = remarks.length > MOST_REMARKS ? `: the last ${MOST_REMARKS} of ${count(remarks.length)}` : "";
    const links = remarks.slice(-MOST_REMARKS).map(it => this.#link(it));
    return [element("h3", "", "Remarks and warnings" + scope), element("p", "choices", ...links)];
  }

  #link(event) {
    const text = `${this.run.lanes[event.lane]}: ${this.run.describe(event)}`;
    return button("", () => this.onSelect(event), element("time", "", seconds(event.time, 3)), text);
  }

  /** The answer that no order explains, and the operations that could have come on either side of it. */
  #culprit(culprit) {
    const rivals = operationsLike(culprit).filter(it => it !== culprit && it.outcome !== "no effect"
        && it.called < culprit.returned && (it.returned ?? Infinity) > culprit.called);
    return [
      element("h3", "differs", "No order explains this answer"),
      element("p", "choices", this.#link(culprit)),
      culprit.history.allowed && element("pre", "", `The model allowed: ${culprit.history.allowed}`),
      rivals.length > 0 && element("h3", "", `${plural(rivals.length, "operation")} may have come before or after it`),
      element("p", "choices", ...rivals.slice(-MOST_RIVALS).map(it => this.#link(it)),
          rivals.length > MOST_RIVALS && `and ${count(rivals.length - MOST_RIVALS)} earlier`),
    ];
  }

  #facts(event) {
    const { kind, time, end, waited } = event, node = this.run.lanes[event.lane], at = seconds(time, 6);
    if (kind === "message") {
      return `From ${node} to ${this.run.lanes[event.to]} at ${at}. ${fateOf(event)}` + (event.framing ? ` It was ${event.framing}.` : "");
    }
    if (kind === "fault") return end === time ? `At ${at}.` : `From ${at} ${end === undefined ? "to the end" : "for " + span(end - time)}.`;
    if (kind === "operation") {
      return `Called by ${node} at ${at}. ` + (end === undefined ? "Its outcome is unknown: it may take effect at any later time, or never."
          : `${event.outcome === "no effect" ? "Refused" : "Answered"} at ${seconds(end, 6)}, after ${span(end - time)}.`);
    }
    return (event.lane === TEST_LANE ? `At ${at}` : `On ${node} at ${at}`) + (waited ? `, after ${span(waited)} of waiting for it to pass.` : ".");
  }
}

function fateOf({ fate, time, arrival, end, why }) {
  const because = why ? `: ${why}.` : ".";
  if (arrival === undefined) return (fate === "lost" ? `Lost at ${seconds(end, 6)}` : "Still on its way at the end") + because;
  const arrived = `Arrived at ${seconds(arrival, 6)}, after ${span(arrival - time)}`;
  if (fate === "lost") return `${arrived}, but was lost unread at ${seconds(end, 6)}${because}`;
  if (fate === "in flight") return `${arrived}, and was still unread at the end${because}`;
  return arrived + (end > arrival ? `, and lay unread until ${seconds(end, 6)}` : "") + because;
}

/** The first bytes of a message that nothing decodes, in hex and as text. */
function hexDump(bytes, size) {
  const hex = (number, digits) => number.toString(16).padStart(digits, "0");
  const rows = bytes.match(/[^]{1,16}/g).map((row, index) =>
      `${hex(16 * index, 2)}: ${[...row].map(byte => hex(byte.charCodeAt(0), 2)).join(" ").padEnd(49)}${row.replace(/[^ -~]/g, ".")}`);
  return rows.join("\n") + (size > bytes.length ? `\nand ${plural(size - bytes.length, "more byte")}` : "");
}
