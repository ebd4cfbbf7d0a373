// The controls that set the filter, and the page's address, which keeps filter and selection for Back, reload and links.

class Controls {
  constructor(run, onChange) {
    Object.assign(this, { run, entity: byId("entity"), key: byId("key"), node: byId("node"), text: byId("search") });
    for (const [select, names] of [[this.entity, run.entities], [this.node, run.lanes]]) {
      select.append(new Option("all", ""));
      names.forEach((name, index) => select.append(new Option(name, index)));
    }
    byId("keys").append(...[...run.keys].slice(0, 1000).sort(naturally).map(key => new Option("", key)));
    this.kinds = [...run.byKind.keys()].filter(kind => kind !== "failure").sort().map(kind => {
      const box = Object.assign(element("input"), { type: "checkbox", value: kind });
      byId("kind-list").append(element("label", "", box, kind, element("small", "", count(run.byKind.get(kind).length))));
      return box;
    });
    this.entity.parentNode.hidden = run.entities.length === 0;
    this.key.parentNode.hidden = run.keys.size === 0;
    byId("background").parentNode.hidden = !run.hasBackground;
    byId("filters").oninput = byId("filters").onchange = () => onChange(this.#read());
    addEventListener("pointerdown", pointer => { if (!byId("kinds").contains(pointer.target)) this.closeKinds(); });
  }

  #read() {
    const { run, entity, key, node, text } = this;
    return new Filter(run, {
      entity: entity.value === "" ? null : run.entities[entity.value],
      key: key.value,
      lane: node.value === "" ? null : Number(node.value),
      text: text.value,
      hidden: this.kinds.filter(box => !box.checked).map(box => box.value),
      background: byId("background").checked,
      toScale: byId("to-scale").checked,
    });
  }

  show(filter, events) {
    const { run } = this;
    this.entity.value = filter.entity === null ? "" : run.entities.indexOf(filter.entity);
    this.node.value = filter.lane ?? "";
    // A field that is being typed in is left alone.
    if (this.key.value !== filter.key) this.key.value = filter.key;
    if (this.text.value !== filter.text) this.text.value = filter.text;
    for (const box of this.kinds) box.checked = !filter.hidden.includes(box.value);
    byId("background").checked = filter.background;
    byId("to-scale").checked = filter.toScale;
    byId("hidden-kinds").textContent = filter.hidden.length ? ` (${filter.hidden.length} hidden)` : "";
    byId("clear").hidden = filter.equals(filter.cleared());
    // The failure is always shown, so one event is no match.
    const problem = !filter.keyIsKnown ? `No key matches “${filter.key}”`
        : events.length === 1 && run.events.length > 1 && `Nothing${run.gaps ? " that was kept" : ""} matches`;
    byId("count").textContent = problem || `${count(events.length)} of ${plural(run.events.length, "event")}`;
    byId("count").className = problem ? "notice" : "";
  }

  /** Whether the list of kinds was open. */
  closeKinds() {
    const wasOpen = byId("kinds").open;
    byId("kinds").open = false;
    return wasOpen;
  }
}

class Address {
  constructor(run) {
    // The next failure overwrites the file, and a reload must then open on that one.
    Object.assign(this, { run, id: `${run.events.length}-${run.end}` });
    addEventListener("beforeunload", () => this.#flush());
  }

  /** The filter and the selection that the address holds, if it holds any for this run. */
  read() {
    const { run } = this, fields = new URLSearchParams(location.hash.slice(1));
    if (fields.get("run") !== this.id) return null;
    const filter = new Filter(run, {
      entity: run.entities.includes(fields.get("entity")) ? fields.get("entity") : null,
      key: fields.get("key") ?? "",
      lane: run.lanes.includes(fields.get("node")) ? run.lanes.indexOf(fields.get("node")) : null,
      text: fields.get("search") ?? "",
      hidden: fields.getAll("hide").filter(kind => run.byKind.has(kind)),
      background: fields.has("background"),
      toScale: fields.has("scale"),
    });
    return { filter, event: run.events[Number.parseInt(fields.get("event"))] ?? run.failure };
  }

  /** Written after a pause, since browsers limit how often an address may change. */
  write({ entity, key, lane, text, hidden, background, toScale }, event) {
    const fields = Object.entries({ run: this.id, entity, key, node: this.run.lanes[lane], search: text, background, scale: toScale });
    this.due = new URLSearchParams([...fields.filter(([, value]) => value), ...hidden.map(kind => ["hide", kind]), ["event", event.index]]);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.#flush(), 300);
  }

  #flush() {
    if (this.due) history.replaceState(null, "", "#" + this.due);
    this.due = null;
  }
}
