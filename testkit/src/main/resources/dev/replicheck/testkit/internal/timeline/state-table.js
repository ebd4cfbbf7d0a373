// One entity's copies as a table, with what differs first, so that it is in view on a narrow screen too.

const MOST_KEYS = 200, MOST_COLUMNS = 12;

class StateTable {
  constructor(run, entity, event, filter) {
    Object.assign(this, { run, entity, event, filter, copies: Copies.at(run, entity, event.index) });
    const isDisputed = event.kind === "failure" && event.entities.includes(entity);
    this.dispute = { keys: isDisputed ? event.keys : NOTHING, lanes: isDisputed ? event.lanes ?? NOTHING : NOTHING };
  }

  elements() {
    const { run, entity, copies, filter, dispute } = this;
    if (!copies) return [element("h3", "", `The state of ${entity} was not kept before ${seconds(run.gaps.endTime, 3)}`)];
    if (copies.all.length === 0) return [element("h3", "", `No node holds ${entity} at this moment`)];
    const disputed = new Set(dispute.keys), urgency = key => disputed.has(key) ? 0 : copies.differingKeys.has(key) ? 1 : 2;
    const keys = copies.keys.filter(key => filter.showsKey(key)).sort((a, b) => urgency(a) - urgency(b)).slice(0, MOST_KEYS);
    const columns = this.#columns();
    const rows = [
      ...keys.map(key => this.#keyRow(key, columns)),
      ...copies.emptyMaps().filter(map => filter.showsKey(map) || belongsTo(filter.key, map)).map(map => this.#mapRow(map, columns)),
    ];
    if (rows.length === 0 && copies.keys.length === 0) {
      rows.push(element("tr", "", element("th", "absent", "no keys"), ...columns.map(() => element("td", "absent", "empty"))));
    }
    const table = element("table", "",
        element("thead", "", element("tr", "", element("th", "", "Key"), ...columns.map(column => this.#head(column)))),
        element("tbody", "", ...rows));
    // A value that was changed in place, or two that print alike, can fail a check and still look right here.
    const looksRight = dispute.keys.length > 0 && copies.differing.size === 0;
    const verdict = looksRight ? `the check disputes ${someOf(dispute.keys)}, though no recorded value differs` : copies.verdict();
    return [
      element("h3", copies.differing.size > 0 || looksRight ? "differs" : "", `${entity} at this moment: ${verdict}`),
      rows.length > 0 && scroller(`The copies of ${entity}`, table),
      element("p", "facts", this.#remarks(keys, columns).filter(Boolean).join(" ")),
    ].filter(Boolean);
  }

  /** What the table leaves out, and what its marks do not mean. */
  #remarks(keys, columns) {
    const { copies, filter } = this;
    const unseen = [...copies.differingKeys].filter(key => !keys.includes(key)).sort(naturally);
    const loose = keys.filter(key => copies.differingKeys.has(key) && copies.isLoose(key));
    const showing = keys.length === 0 ? `No key here matches “${filter.key}”.`
        : `Showing ${count(keys.length)} of ${plural(copies.keys.length, "key")}${filter.key ? "" : "; filter by key for the rest"}.`;
    return [
      keys.length < copies.keys.length && showing,
      unseen.length > 0 && `Not shown, and different: ${someOf(unseen)}.`,
      copies.authorities.length > 1 && `${someOf(copies.authorities.map(copy => copy.name))} each claim authority; the first is compared with.`,
      loose.length > 0 && `Sent unreliably or past a threshold, so allowed to lag: ${someOf(loose)}.`,
      keys.some(key => columns.some(copy => copies.hides(copy, key))) && "A hidden field is not compared.",
      ...columns.filter(column => column.names.length > 1).map(column => `Alike in every key: ${someOf(column.names, 30)}.`),
    ];
  }

  /** The reference, those in dispute or that differ, and the rest. When copies are many, those that are alike share one. */
  #columns() {
    const { copies, dispute } = this, { all, keys, reference } = copies;
    const urgency = copy => copy === reference ? 0 : dispute.lanes.includes(copy.lane) ? 1 : copies.differing.has(copy) ? 2 : 3;
    const groups = new Map();
    for (const copy of [...new Set([reference, ...all])].filter(Boolean).sort((a, b) => urgency(a) - urgency(b))) {
      const standsAlone = all.length <= MOST_COLUMNS || copy === reference;
      addTo(groups, standsAlone ? copy : JSON.stringify([copy.role, copy.hidden, keys.map(key => copy.values.get(key))]), copy);
    }
    return [...groups.values()].map(group => ({
      ...group[0],
      names: group.map(copy => copy.name),
      versions: [...new Set(group.map(copy => copy.version))].filter(Boolean).sort(naturally),
    }));
  }

  #head({ role, names, versions }) {
    const version = versions.length > 1 ? `${versions[0]} to ${versions.at(-1)}` : versions[0];
    const caption = role ? [role === "authority" && "authority", version].filter(Boolean).join(" ") : "no authority now";
    return element("th", role === "authority" ? "authority" : "", element("div", "", someOf(names, 1)), element("small", "", caption));
  }

  #keyRow(key, columns) {
    const { copies } = this;
    const cell = copy => {
      const value = copy.values.get(key);
      if (copies.hides(copy, key)) return element("td", "absent", value === undefined ? "hidden" : `hidden, holds ${value}`);
      return element("td", (value === undefined ? "absent " : "") + (copies.differs(copy, key) ? "differs" : ""), value ?? "absent");
    };
    return element("tr", this.event.keys.includes(key) ? "touched" : "", element("th", "", key), ...columns.map(cell));
  }

  #mapRow(map, columns) {
    const cell = copy => {
      const size = this.copies.sizeOf(copy, map);
      return element("td", "absent", size > 0 ? plural(size, "entry", "entries") : this.copies.hides(copy, map) ? "hidden" : "empty");
    };
    return element("tr", "", element("th", "", map), ...columns.map(cell));
  }
}
