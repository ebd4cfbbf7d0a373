// The recorded run: its events, and what can be looked up about them.

/** The lane of the test's own steps. */
const TEST_LANE = 0;

/** Up to this many steps are a plan, to be read whole. */
const FEW_STEPS = 12;

/** Whether an event is something allowed but easily missed, or a warning in the log. */
const isRemark = event => event.kind === "remark" || event.kind === "warning";

const badgeOf = event => event.culprit ? "impossible" : event.fate === "lost" || event.fate === "delayed" ? event.fate : event.kind;

class Run {
  constructor(data) {
    Object.assign(this, data);
    this.fields = new Map(Object.entries(data.fields));
    this.gapped = new Map(Object.entries(this.gaps?.states ?? {}));
    /** For each entity: the events that changed a copy, who had authority when, and its components. */
    this.changes = new Map();
    this.tenures = new Map();
    this.components = new Map();
    this.keys = new Set();
    this.byKind = new Map();
    this.failure = this.events.at(-1);
    this.end = Math.max(1e6, this.failure.time);
    this.#mergeOperations();
    this.events.forEach((event, index) => {
      if (index === this.gaps?.end) this.#resume();
      this.#index(event, index);
      addTo(this.byKind, event.kind, event);
    });
    this.entities = [...new Set(this.events.flatMap(event => event.entities))].sort(naturally);
    this.steps = this.byKind.get("step") ?? NOTHING;
    this.faults = this.byKind.get("fault") ?? NOTHING;
    this.culprit = this.byKind.get("operation")?.find(operation => operation.culprit);
    this.hasBackground = this.events.some(event => event.background);
    this.#attributeSteps();
  }

  /** Puts each operation among the events at the time of its call: after the steps of that instant, or else first. */
  #mergeOperations() {
    const operations = this.histories.flatMap(history => history.operations.map(it => Object.assign(it, { history })));
    if (operations.length === 0) return;
    const firstWhole = this.gaps && this.events[this.gaps.end];
    const places = new Map(this.events.map((event, index) => [event, index]));
    const afterSteps = new Map(this.events.flatMap((event, index) => event.kind === "step" ? [[event.time, index + 0.5]] : NOTHING));
    const placeOf = event => places.get(event) ?? afterSteps.get(event.time) ?? -1;
    this.events = [...this.events, ...operations].sort((a, b) => a.time - b.time || placeOf(a) - placeOf(b));
    if (firstWhole) this.gaps.end = this.events.indexOf(firstWhole);
  }

  /** Where the gaps end, an entity that lacks changes starts again from what its copies held then. */
  #resume() {
    const { end, endTime } = this.gaps;
    for (const [entity, copies] of this.gapped) {
      this.changes.set(entity, []);
      this.tenures.set(entity, []);
      for (const copy of copies) {
        this.#index({ ...copy, time: endTime }, end - 1);
        // The test's own lane stands for an authority that is no more.
        if (copy.lane === TEST_LANE) this.#index({ ...copy, time: endTime, copy: { role: "gone", changes: [] } }, end - 1);
      }
    }
  }

  #index(event, index) {
    event.index = index;
    event.entities ??= NOTHING;
    event.keys ??= event.copy?.changes.map(([key]) => key) ?? NOTHING;
    for (const key of event.keys) this.keys.add(key);
    const entity = event.entities[0];
    if (event.kind === "spawn" && event.detail) this.components.set(entity, event.detail);
    if (!event.copy) return;
    addTo(this.changes, entity, event);
    const open = this.tenures.get(entity)?.findLast(tenure => tenure.lane === event.lane && tenure.until === Infinity);
    if (event.copy.role === "authority") {
      if (!open) addTo(this.tenures, entity, { lane: event.lane, from: event.time, until: Infinity });
    } else if (open) {
      open.until = event.time;
    }
  }

  /** A step is taken to concern what is written or called at its instant, and the entities that it names. */
  #attributeSteps() {
    const effects = new Map(this.steps.map(step => [step.time, []]));
    for (const event of this.events) {
      if (["write", "rpc", "spawn", "operation"].includes(event.kind)) effects.get(event.time)?.push(event);
    }
    const concerns = new Map([...effects].map(([time, events]) => [time, {
      entities: [...new Set(events.flatMap(event => event.entities))],
      keys: [...new Set(events.flatMap(event => event.keys))],
    }]));
    const named = this.#nameFinder();
    for (const step of this.steps) {
      const { entities, keys } = concerns.get(step.time), names = named(step.text);
      step.entities = names.length ? names : entities;
      step.keys = keys;
    }
    this.namedInFailure = named(this.failure.detail.replace(/^at \S+$/gm, ""));
  }

  /** Finds entities' names as whole words. The longest name wins, so "vault 1" is not found in "vault 12". */
  #nameFinder() {
    if (this.entities.length === 0) return () => NOTHING;
    const names = this.entities.toSorted((a, b) => b.length - a.length).map(name => name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
    const pattern = new RegExp(`(?<![\\p{L}\\p{N}_])(?:${names.join("|")})(?![\\p{L}\\p{N}_])`, "gu");
    return text => [...new Set(text.match(pattern))];
  }

  /** An event in one line. */
  describe(event) {
    if (event.kind === "operation") return event.text + answerOf(event);
    return event.kind === "message" ? `${event.text} → ${this.lanes[event.to]}` : event.text;
  }
}

/** What follows an operation's call, such as " → 5". */
function answerOf({ outcome, answer }) {
  return { unknown: " → unknown", "no effect": " → no effect" }[outcome] ?? (answer === undefined ? "" : " → " + answer);
}

/** When a message, an operation or a fault ended, in a few words. */
function endingOf({ kind, fate, time, arrival, end, framing, keys }) {
  if (kind === "output" && keys.length > 0) return `by "${keys[0]}"`;
  if (kind === "fault" && end !== time) return end === undefined ? "to the end" : `until ${seconds(end)}`;
  if (kind === "operation" && end !== undefined) return `returned ${seconds(end)}`;
  if (kind !== "message") return "";
  if (arrival === undefined) return fate === "lost" ? `lost ${seconds(end)}` : "still on its way";
  const read = fate === "lost" || fate === "in flight" ? ", never read" : end > arrival ? `, read ${seconds(end)}` : "";
  return `arrived ${seconds(arrival)}${read}${framing ? ", " + framing : ""}`;
}
