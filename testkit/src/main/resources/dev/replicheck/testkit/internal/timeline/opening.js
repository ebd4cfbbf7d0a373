// What the page opens on: the entities that the failure is about, and the stretch of time that led to it.

/** Up to this many events can be told apart in the chart. */
const FEW_EVENTS = 150;

class Opening {
  constructor(run) {
    this.run = run;
    const { failure, steps } = run;
    const touched = events => [...new Set(events.flatMap(event => event.entities))].reverse();
    const writes = run.byKind.get("write") ?? NOTHING;
    // From the surest evidence to the weakest. With none, the page picks no entity rather than an unrelated one.
    const candidates = [
      [failure.entities],
      [run.namedInFailure],
      [run.entities.length <= 3 ? run.entities : NOTHING],
      [touched(writes.filter(write => write.time === failure.time)), "The failure names no entity. This is what was written at its instant."],
      [steps.length <= FEW_STEPS ? touched(steps) : NOTHING, "The failure names no entity. This is what the steps touched."],
    ];
    [this.entities, this.reason] = candidates.find(([entities]) => entities.length) ?? [NOTHING];
  }

  /** No filter at all, unless what led to the failure would drown in other entities' events, or in other keys'. */
  filter() {
    const all = new Filter(this.run), { keys } = this.run.failure;
    if (this.entities.length === 0) return all;
    const narrower = [all];
    if (this.run.entities.length > 1) narrower.push(all.with({ entity: this.entities[0] }));
    if (keys.length > 0) narrower.push(narrower.at(-1).with({ key: keys[0] }));
    const isClear = events => {
      const from = this.start(events, 120);
      return events.length - firstWhere(events, event => event.time >= from) <= FEW_EVENTS;
    };
    return narrower.find(filter => isClear(filter.events())) ?? narrower.at(-1);
  }

  /** The time from which to show some events, where the chart has room for about so many. */
  start(events, room) {
    const { failure, steps, culprit } = this.run;
    const since = time => events.length - firstWhere(events, event => event.time >= time);
    // What programs did before the first step is half of the story.
    if (this.run.byKind.has("thread") && events.length <= room) return events[0].time;
    if (steps.length > 0 && steps.length <= FEW_STEPS && since(steps[0].time) <= 3 * room) {
      return Math.min(steps[0].time, this.#lastWrite()?.time ?? Infinity);
    }
    if (culprit) return operationsLike(culprit).filter(it => it.called <= culprit.called).slice(-6)[0].time;
    const bearsOnIt = event => this.entities.length === 0 || event.entities.some(entity => this.entities.includes(entity));
    const lead = events.filter(bearsOnIt).slice(-room);
    const write = this.#lastWrite();
    return write ? Math.min(write.time, lead.at(-20)?.time ?? lead[0].time) : (lead[0] ?? failure).time;
  }

  /** The last write of the first key in dispute, with which its story begins. */
  #lastWrite() {
    const { entities: [entity], keys: [key] } = this.run.failure;
    return this.run.byKind.get("write")?.findLast(write => write.entities[0] === entity && write.keys.includes(key));
  }
}
