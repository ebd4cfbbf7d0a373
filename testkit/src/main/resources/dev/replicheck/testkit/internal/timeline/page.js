// Wires the parts together: the filter, the selection, the buttons and the keyboard.

class Page {
  constructor(run) {
    const onSelect = event => this.select(event);
    Object.assign(this, { run, selected: run.failure, opening: new Opening(run), address: new Address(run) });
    showHeading(run, { onSelect, onAllSteps: () => this.#listSteps() });
    this.controls = new Controls(run, filter => this.show(filter));
    this.history = new HistoryPane(run, onSelect);
    this.chart = new Chart(run, this.opening.entities, onSelect);
    this.list = new EventList(run, onSelect);
    this.inspector = new Inspector(run, this.opening, { onSelect, onEntity: entity => this.show(this.filter.with({ entity })) });
    this.#listen();
    this.#open();
  }

  #open() {
    const { filter, event } = this.address.read() ?? { filter: this.opening.filter(), event: this.run.failure };
    this.show(filter);
    this.toFailure();
    this.select(event);
  }

  /** Applies a filter. The selection stays, even if the filter hides it. */
  show(filter) {
    if (filter.equals(this.filter)) return;
    this.filter = filter;
    this.events = filter.events();
    this.controls.show(filter, this.events);
    this.chart.show(this.events, filter);
    this.list.show(this.events);
    this.#showSelection();
  }

  select(event) {
    this.selected = event;
    this.history.select(event);
    this.chart.select(event);
    this.#showSelection();
  }

  #showSelection() {
    this.list.select(this.selected);
    this.inspector.show(this.selected, this.filter, this.events[this.#position()] !== this.selected);
    this.address.write(this.filter, this.selected);
  }

  /** Where the selected event is among those shown, or else the one after it. */
  #position() {
    return firstWhere(this.events, event => event.index >= this.selected.index);
  }

  /** Selects the failure, and frames as much of what led to it as can be told apart. */
  toFailure() {
    const { failure } = this.run, from = this.opening.start(this.events, this.chart.room);
    const until = Math.max(from, this.events.at(-2)?.time ?? 0);
    const afterLongWait = this.filter.toScale && failure.time - until > Math.max(2 * (until - from), 1e9);
    this.select(failure);
    this.chart.frame(from, afterLongWait ? until + (until - from) / 5 : failure.time);
  }

  #step(by, sameLane) {
    const { events, selected } = this, here = this.#position();
    let position = here + by - (by > 0 && events[here] !== selected ? 1 : 0);
    while (sameLane && events[position] && events[position].lane !== selected.lane) position += Math.sign(by);
    if (events[position] || !sameLane) this.select(events[clamp(position, 0, events.length - 1)]);
  }

  /** Selects the next or the previous of some events, going round at the ends. */
  #jump(events, by) {
    const position = firstWhere(events, event => event.index >= this.selected.index + (by > 0 ? 1 : 0)) - (by > 0 ? 0 : 1);
    if (events.length > 0) this.select(events.at(position % events.length));
  }

  #listSteps() {
    this.show(this.filter.cleared().with({ hidden: [...this.run.byKind.keys()].filter(kind => kind !== "step" && kind !== "failure").sort() }));
    this.list.pane.focus();
  }

  #escape() {
    if (this.controls.closeKinds()) return byId("kinds").firstElementChild.focus();
    if (document.activeElement.closest("#filters")) document.activeElement.blur();
    this.show(this.filter.cleared());
  }

  #listen() {
    const buttons = {
      "to-failure": () => this.toFailure(),
      "previous-fault": () => this.#jump(this.run.faults, -1),
      "next-fault": () => this.#jump(this.run.faults, 1),
      "zoom-in": () => this.chart.zoom(0.5),
      "zoom-out": () => this.chart.zoom(2),
      fit: () => this.chart.frame(0, this.run.end),
      theme: () => this.#switchTheme(),
      clear: () => this.show(this.filter.cleared()),
    };
    for (const [id, action] of Object.entries(buttons)) byId(id).onclick = action;
    byId("previous-fault").hidden = byId("next-fault").hidden = this.run.faults.length === 0;
    this.shortcuts = {
      f: buttons["to-failure"], p: buttons["previous-fault"], n: buttons["next-fault"], t: buttons.theme,
      "+": buttons["zoom-in"], "=": buttons["zoom-in"], "-": buttons["zoom-out"], 0: buttons.fit,
      "/": () => this.controls.text.select(),
      k: () => this.controls.key.select(),
    };
    matchMedia("(prefers-color-scheme: dark)").onchange = () => this.chart.restyle();
    addEventListener("hashchange", () => this.#open());
    addEventListener("keydown", press => {
      const action = !press.ctrlKey && !press.metaKey && !press.altKey && this.#actionOf(press);
      if (!action) return;
      press.preventDefault();
      action();
    });
  }

  /** A key that moves is left to whatever has the focus and can scroll, and to the page if that can. */
  #actionOf({ key, shiftKey, target }) {
    if (key === "Escape") return () => this.#escape();
    if (key === "Enter" && target === this.controls.text) return () => this.#jump(this.events.slice(0, -1), shiftKey ? -1 : 1);
    if (target.matches("select, input[type=search]")) return null;
    const step = by => () => this.#step(by, shiftKey);
    const sideways = { ArrowLeft: step(-1), ArrowRight: step(1) };
    const upAndDown = {
      ArrowUp: step(-1), ArrowDown: step(1), PageUp: step(-20), PageDown: step(20),
      Home: () => this.select(this.events[0]), End: () => this.select(this.events.at(-1)),
    };
    const scrollsItself = target.closest(".scroller, #inspector, #assertion, #kinds");
    const leftToPage = pageScrolls() && target !== this.list.pane;
    return this.shortcuts[key] ?? (scrollsItself ? null : sideways[key] ?? (leftToPage ? null : upAndDown[key]));
  }

  #switchTheme() {
    const { dataset } = document.documentElement;
    const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = dark ? "light" : "dark";
    this.chart.restyle();
  }
}

const page = new Page(new Run(JSON.parse(byId("data").textContent)));
