// Wires the parts together: the heading, the filters, the selection and the keyboard.

class Page {
  constructor(run) {
    const byId = id => document.getElementById(id);
    this.run = run;
    this.entities = [...new Set(run.events.flatMap(event => event.entities))].sort(naturally);
    this.controls = {
      entity: byId("entity"), key: byId("key"), node: byId("node"), background: byId("background"), toScale: byId("to-scale"),
    };
    this.chart = new Chart(run, event => this.select(event));
    this.list = new EventList(run, event => this.select(event));
    this.inspector = new Inspector(run);
    this.selected = run.failure;
    this.#heading();
    this.#filters();
    this.applyFilters();
    this.toFailure();
    byId("to-failure").onclick = () => this.toFailure();
    byId("fit").onclick = () => this.chart.frame(0, run.end);
    byId("theme").onclick = () => this.#switchTheme();
    matchMedia("(prefers-color-scheme: dark)").onchange = () => this.#repaint();
    addEventListener("resize", () => this.#repaint());
    addEventListener("keydown", press => this.#press(press));
  }

  #heading() {
    const { run } = this;
    document.title = `${run.title} · Replicheck`;
    const headline = document.getElementById("headline");
    headline.textContent = headline.title = run.headline;
    document.getElementById("subtitle").textContent = [run.title, run.subtitle].filter(Boolean).join(" · ");
    Object.assign(document.getElementById("gaps"), { hidden: !run.gaps, textContent: run.gaps?.text });
    const steps = run.events.filter(event => event.kind === "step").slice(-50);
    document.getElementById("steps").append(...steps.map(step => {
      const button = element("button", "", element("time", "", seconds(step.time, 3)), step.text);
      button.onclick = () => this.select(step);
      return element("li", "", button);
    }));
  }

  #filters() {
    const { entity, node, background } = this.controls;
    for (const [select, names] of [[entity, this.entities], [node, this.run.lanes]]) {
      select.append(new Option("all", ""));
      names.forEach((name, index) => select.append(new Option(name, index)));
    }
    const keys = [...this.run.keys].slice(0, 1000).sort(naturally);
    document.getElementById("keys").append(...keys.map(key => new Option("", key)));
    entity.parentNode.hidden = this.controls.key.parentNode.hidden = this.entities.length === 0;
    background.parentNode.hidden = !this.run.hasBackground;
    for (const control of Object.values(this.controls)) control.oninput = control.onchange = () => this.applyFilters();
  }

  applyFilters() {
    const { entity, key, node, background, toScale } = this.controls;
    const filter = {
      entity: entity.value === "" ? null : this.entities[entity.value],
      key: key.value,
      lane: node.value === "" ? null : Number(node.value),
      background: background.checked,
      toScale: toScale.checked,
    };
    if (JSON.stringify(filter) === JSON.stringify(this.filter)) return;
    this.filter = filter;
    this.events = this.run.select(filter);
    document.getElementById("count").textContent = `${count(this.events.length)} of ${count(this.run.events.length)} events`;
    this.chart.show(this.events, filter);
    this.list.show(this.events);
    this.select(this.events[this.#position()] ?? this.run.failure);
  }

  #position() {
    return firstWhere(this.events, event => event.index >= this.selected.index);
  }

  select(event) {
    this.selected = event;
    this.chart.select(event);
    this.list.select(event);
    this.inspector.show(event, this.filter);
  }

  /** Selects the failure, and frames as much of what led to it as can be told apart. */
  toFailure() {
    const { failure } = this.run, [entity] = failure.entities;
    const bearsOnIt = event => entity === undefined || event.kind === "step" || event.entities.includes(entity);
    const lead = this.events.filter(event => event !== failure && bearsOnIt(event)).slice(-120);
    const firstStep = lead.find(event => event.kind === "step");
    const from = Math.min((firstStep ?? lead[0] ?? failure).time, lead.at(-20)?.time ?? Infinity);
    const until = Math.max(from, ...lead.map(event => event.end ?? event.time));
    const afterLongWait = this.filter.toScale && failure.time - until > Math.max(2 * (until - from), 1e9);
    this.select(failure);
    this.chart.frame(from, afterLongWait ? until + (until - from) / 5 : failure.time);
  }

  #step(by, sameLane) {
    const { events, selected } = this;
    let position = this.#position() + by;
    while (sameLane && events[position] && events[position].lane !== selected.lane) position += Math.sign(by);
    if (events[position] || !sameLane) this.select(events[clamp(position, 0, events.length - 1)]);
  }

  #clearFilters() {
    const { entity, key, node } = this.controls;
    entity.value = key.value = node.value = "";
    document.activeElement.blur();
    this.applyFilters();
  }

  #press(press) {
    if (press.ctrlKey || press.metaKey || press.altKey) return;
    const typing = press.target.matches("select, input[type=search]");
    const step = by => () => this.#step(by, press.shiftKey);
    const action = press.key === "Escape" ? () => this.#clearFilters() : typing ? null : {
      ArrowLeft: step(-1), ArrowUp: step(-1), ArrowRight: step(1), ArrowDown: step(1), PageUp: step(-20), PageDown: step(20),
      Home: () => this.select(this.events[0]),
      End: () => this.select(this.events.at(-1)),
      "+": () => this.chart.zoom(0.5),
      "=": () => this.chart.zoom(0.5),
      "-": () => this.chart.zoom(2),
      0: () => this.chart.frame(0, this.run.end),
      f: () => this.toFailure(),
      t: () => this.#switchTheme(),
      "/": () => this.controls.key.focus(),
    }[press.key];
    if (!action) return;
    press.preventDefault();
    action();
  }

  #switchTheme() {
    const { dataset } = document.documentElement;
    const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = dark ? "light" : "dark";
    this.#repaint();
  }

  #repaint() {
    this.chart.readColors();
    this.chart.draw();
    this.list.draw();
  }
}

const page = new Page(new Run(JSON.parse(document.getElementById("data").textContent)));
