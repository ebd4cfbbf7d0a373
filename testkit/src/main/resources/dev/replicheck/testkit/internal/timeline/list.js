// The list of events. Only the rows in view exist, so its cost does not depend on the length of the run.
//
// Rows wrap, so their heights are not known beforehand. The scroll bar therefore counts rows, at ROW_PITCH pixels each,
// and the rows themselves lie in a window that sticks to the pane.

const ROW_PITCH = 24;

class EventList {
  constructor(run, onSelect) {
    Object.assign(this, { run, onSelect, events: NOTHING, pane: byId("list"), rows: byId("rows") });
    this.pane.onscroll = () => { if (this.pane.scrollTop !== this.drawnAt) this.#draw(); };
    new ResizeObserver(() => {
      this.show(this.events);
      this.select(this.selected);
    }).observe(this.pane);
  }

  show(events) {
    this.events = events;
    const height = this.pane.clientHeight;
    byId("list-window").style.height = height + "px";
    byId("list-length").style.height = height + this.#scrollEndingWith(events.length - 1) + "px";
  }

  /** Scrolls no further than it takes to show an event, with a row on either side if there is room. */
  select(event) {
    this.selected = event;
    const { pane, events } = this, position = firstWhere(events, other => other.index >= event.index);
    const least = this.#scrollEndingWith(Math.min(position + 1, events.length - 1));
    pane.scrollTop = Math.min(position * ROW_PITCH, clamp(pane.scrollTop, least, (position - 1) * ROW_PITCH));
    if (events[position] === event) pane.setAttribute("aria-activedescendant", "event-" + event.index);
    else pane.removeAttribute("aria-activedescendant");
    this.#draw();
  }

  get #mostRows() { return Math.ceil(this.pane.clientHeight / ROW_PITCH) + 1; }

  /** The scroll position at which a row is the last in view. It measures the rows before it. */
  #scrollEndingWith(position) {
    const rows = this.#fill(Math.max(0, position + 1 - this.#mostRows), position + 1);
    let room = this.pane.clientHeight;
    for (const [back, row] of rows.reverse().entries()) {
      const { height } = row.getBoundingClientRect();
      if (height > room) return Math.ceil((position - back + 1 - room / height) * ROW_PITCH);
      room -= height;
    }
    return 0;
  }

  #draw() {
    this.drawnAt = this.pane.scrollTop;
    const place = Math.max(0, this.drawnAt / ROW_PITCH), first = Math.floor(place);
    const [top] = this.#fill(first, first + this.#mostRows);
    this.rows.style.translate = `0 ${(first - place) * (top?.getBoundingClientRect().height ?? 0)}px`;
  }

  #fill(from, until) {
    const rows = this.events.slice(from, until).map((event, offset) => this.#row(event, from + offset));
    this.rows.replaceChildren(...rows);
    return rows;
  }

  #row(event, position) {
    const ending = endingOf(event);
    const row = element("div", "row",
        element("time", "", seconds(event.time)),
        element("span", "", this.run.lanes[event.lane]),
        element("span", "kind " + badgeOf(event), badgeOf(event)),
        element("span", "what", this.run.describe(event), ending && " ", ending && element("small", "", ending)));
    return Object.assign(row, {
      id: "event-" + event.index,
      role: "option",
      ariaSelected: String(event === this.selected),
      ariaPosInSet: position + 1,
      ariaSetSize: this.events.length,
      onclick: () => this.onSelect(event),
    });
  }
}
