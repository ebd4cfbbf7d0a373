// The list of events. Only the rows in view exist, so its cost does not depend on the length of the run.

const ROW_HEIGHT = 24;

class EventList {
  constructor(run, onSelect) {
    Object.assign(this, { run, onSelect, events: [], selected: null });
    this.pane = document.getElementById("list");
    this.rows = document.getElementById("rows");
    this.pane.onscroll = () => { if (this.pane.scrollTop !== this.drawnAt) this.draw(); };
  }

  show(events) {
    this.events = events;
    this.rows.style.height = events.length * ROW_HEIGHT + "px";
  }

  select(event) {
    this.selected = event;
    const { pane } = this, top = firstWhere(this.events, other => other.index >= event.index) * ROW_HEIGHT;
    pane.scrollTop = clamp(pane.scrollTop, top + 2 * ROW_HEIGHT - pane.clientHeight, top - ROW_HEIGHT);
    pane.setAttribute("aria-activedescendant", "event-" + event.index);
    this.draw();
  }

  draw() {
    this.drawnAt = this.pane.scrollTop;
    const first = Math.max(0, Math.floor(this.drawnAt / ROW_HEIGHT) - 4);
    const inView = this.events.slice(first, first + Math.ceil(this.pane.clientHeight / ROW_HEIGHT) + 8);
    this.rows.replaceChildren(...inView.map((event, offset) => this.#row(event, first + offset)));
  }

  #row(event, position) {
    const row = element("div", "row",
        element("time", "", seconds(event.time)),
        element("span", "", this.run.lanes[event.lane]),
        element("span", "kind " + badgeOf(event), badgeOf(event)),
        element("span", "", this.run.describe(event)));
    Object.assign(row, { id: "event-" + event.index, role: "option", ariaSelected: String(event === this.selected) });
    row.style.top = position * ROW_HEIGHT + "px";
    row.onclick = () => this.onSelect(event);
    return row;
  }
}
