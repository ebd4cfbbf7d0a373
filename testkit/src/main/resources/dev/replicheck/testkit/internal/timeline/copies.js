// The copies of an entity at one moment, and how they compare. All keys are compared, whichever the page shows.

/** Whether a key is a field, or an entry of it. */
const belongsTo = (key, field) => key === field || key.startsWith(field + "[");

class Copies {
  /** The copies just after an event, or null if the recording lacks some of their changes up to then. */
  static at(run, entity, index) {
    return run.gapped.has(entity) && index < run.gaps.end ? null : new Copies(run, entity, index);
  }

  constructor(run, entity, index) {
    this.fields = run.fields.get(entity) ?? {};
    this.#replay(run, run.changes.get(entity).filter(event => event.index <= index));
    const keys = new Set(this.reference?.values.keys());
    for (const copy of this.all) for (const key of copy.values.keys()) keys.add(key);
    this.keys = [...keys].sort(naturally);
    this.differingKeys = new Set(this.keys.filter(key => this.all.some(copy => this.differs(copy, key))));
    this.differing = new Set(this.all.filter(copy => [...this.differingKeys].some(key => this.differs(copy, key))));
  }

  /** The reference is the copy that gained authority last or, while none has it, what the last to have it held. */
  #replay(run, changes) {
    const byLane = new Map();
    let lastAccepted = null;
    for (const { lane, index, copy: { role, version, hidden = NOTHING, changes: pairs } } of changes) {
      if (!byLane.has(lane)) byLane.set(lane, { lane, name: run.lanes[lane], values: new Map() });
      const copy = byLane.get(lane);
      if (role === "authority" && copy.role !== "authority") copy.gainedAt = index;
      if (role !== "authority" && copy.role === "authority") lastAccepted = new Map(copy.values);
      Object.assign(copy, { role, hidden, version: version ?? copy.version });
      for (const [key, value] of pairs) {
        if (value === null) copy.values.delete(key); else copy.values.set(key, value);
      }
      if (role === "gone") byLane.delete(lane);
    }
    this.all = [...byLane.values()].sort((a, b) => a.lane - b.lane);
    this.authorities = this.all.filter(copy => copy.role === "authority").sort((a, b) => b.gainedAt - a.gainedAt);
    this.reference = this.authorities[0] ?? (lastAccepted && { name: "last accepted", values: lastAccepted, hidden: NOTHING });
  }

  hides(copy, key) { return copy.hidden.some(field => belongsTo(key, field)); }

  differs(copy, key) {
    return this.reference !== null && !this.hides(copy, key) && copy.values.get(key) !== this.reference.values.get(key);
  }

  isLoose(key) { return (this.fields.loose ?? NOTHING).some(field => belongsTo(key, field)); }

  /** The maps that are empty on some copy, and would otherwise have nothing to show for it. */
  emptyMaps() {
    return (this.fields.maps ?? NOTHING).filter(map => this.all.some(copy => !this.hides(copy, map) && this.sizeOf(copy, map) === 0)
        || !this.keys.some(key => belongsTo(key, map)));
  }

  sizeOf(copy, map) { return [...copy.values.keys()].filter(key => belongsTo(key, map)).length; }

  /** What the comparison found, and no more. */
  verdict() {
    const { all, keys, reference, differing, differingKeys } = this, others = all.filter(copy => copy !== reference);
    if (!reference) return "not compared, since no copy has had authority";
    if (others.length === 0) return `not compared, since only ${reference.name} holds a copy`;
    if (differing.size > 0) {
      return `${count(differing.size)} of ${plural(all.length, "copy", "copies")} ${differing.size === 1 ? "differs" : "differ"}`
          + `, in ${count(differingKeys.size)} of ${plural(keys.length, "key")}`;
    }
    const everyCopy = all.length === 1 ? "the one copy" : all.length === 2 ? "both copies" : `all ${count(all.length)} copies`;
    if (keys.length === 0) return `${everyCopy} ${all.length === 1 ? "is" : "are"} empty`;
    if (others.every(copy => keys.every(key => this.hides(copy, key)))) return "not compared, since no other copy may see any key";
    return `${everyCopy} ${all.length === 1 ? "agrees" : "agree"}`
        + (this.authorities.length === 0 ? " with what was last accepted" : "")
        + (others.some(copy => keys.some(key => this.hides(copy, key))) ? " in what each may see" : "");
  }
}
