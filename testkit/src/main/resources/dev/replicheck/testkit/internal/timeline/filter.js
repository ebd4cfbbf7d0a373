// Which events the user wants to see. A filter is a value, and knows nothing of the controls that set it.

class Filter {
  constructor(run, { entity = null, key = "", lane = null, text = "", hidden = [], background = false, toScale = false } = {}) {
    Object.assign(this, { run, entity, key, lane, text, hidden, background, toScale });
    this.words = text.toLowerCase().split(/\s+/).filter(Boolean);
    this.keyIsExact = run.keys.has(key);
    this.keyIsKnown = this.keyIsExact || key === "" || [...run.keys].some(it => this.showsKey(it));
  }

  get settings() {
    const { entity, key, lane, text, hidden, background, toScale } = this;
    return { entity, key, lane, text, hidden, background, toScale };
  }

  with(changes) { return new Filter(this.run, { ...this.settings, ...changes }); }

  /** The same, but for all that narrows. */
  cleared() { return new Filter(this.run, { background: this.background, toScale: this.toScale }); }

  equals(other) { return JSON.stringify(this.settings) === JSON.stringify(other?.settings); }

  /** A whole key stands for itself alone, and anything else for the keys that contain it. */
  showsKey(key) {
    return this.keyIsExact ? key === this.key : key.toLowerCase().includes(this.key.trim().toLowerCase());
  }

  events() { return this.run.events.filter(event => this.#shows(event)); }

  /** Faults, the steps of a short plan and warnings about no entity may bear on anything. */
  #shows(event) {
    if (event.kind === "failure") return true;
    if (this.hidden.includes(event.kind) || (event.background && !this.background)) return false;
    const isGeneral = event.kind === "fault" || (event.kind === "step" && this.run.steps.length <= FEW_STEPS);
    return (isGeneral || this.#isInScope(event)) && this.#hasWords(event);
  }

  #isInScope(event) {
    const { entity, key, lane } = this;
    if (lane !== null && event.kind !== "step" && event.lane !== lane && event.to !== lane) return false;
    if (isRemark(event) && event.entities.length === 0) return true;
    if (entity !== null && !event.entities.includes(entity)) return false;
    return key === "" || (event.kind === "authority" && this.keyIsKnown) || event.keys.some(it => this.showsKey(it));
  }

  #hasWords(event) {
    if (this.words.length === 0) return true;
    event.searchable ??= [
      this.run.lanes[event.lane], event.kind, badgeOf(event), this.run.describe(event), event.why, event.framing,
      event.detail, event.bytes && atob(event.bytes),
    ].join("\n").toLowerCase();
    return this.words.every(word => event.searchable.includes(word));
  }
}
