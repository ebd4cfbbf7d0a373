// Two ways to place times on the axis. Each maps a time to a position and back, and says which times to label.

/** Equal times take equal room. A position is a millisecond. */
class EvenScale {
  positionOf(time) { return time / 1e6; }
  timeAt(position) { return position * 1e6; }

  ticks(left, right, most) {
    const rough = this.timeAt(right - left) / most, power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find(factor => factor * power >= rough);
    const digits = clamp(9 - Math.floor(Math.log10(step) + 1e-9), 0, 9), ticks = [];
    for (let tick = Math.max(0, Math.ceil(this.timeAt(left) / step)); tick * step <= this.timeAt(right); tick++) {
      ticks.push({ time: tick * step, label: seconds(tick * step, digits) });
    }
    return ticks;
  }
}

/** A gap between two events takes room by its logarithm, so a handover of a millisecond shows beside a wait of minutes. */
class SqueezedScale {
  constructor(events, end) {
    const instants = new Set([0, end]);
    for (const event of events) instants.add(event.time).add(event.arrival ?? event.time).add(event.end ?? event.time);
    this.times = Float64Array.from(instants).sort();
    this.positions = new Float64Array(this.times.length);
    for (let i = 1; i < this.times.length; i++) {
      this.positions[i] = this.positions[i - 1] + Math.log10(1.5 + (this.times[i] - this.times[i - 1]) / 2e4);
    }
  }

  positionOf(time) { return SqueezedScale.#interpolate(time, this.times, this.positions); }
  timeAt(position) { return SqueezedScale.#interpolate(position, this.positions, this.times); }

  ticks(left, right, most) {
    const ticks = [];
    for (let next = left; ; ) {
      const i = firstWhere(this.positions, position => position >= next);
      if (i === this.positions.length || this.positions[i] > right) return ticks;
      ticks.push({ time: this.times[i], label: seconds(this.times[i]) });
      next = this.positions[i] + (right - left) / most * 0.8;
    }
  }

  static #interpolate(value, from, to) {
    const i = clamp(firstWhere(from, known => known > value), 1, from.length - 1);
    return to[i - 1] + (to[i] - to[i - 1]) * (value - from[i - 1]) / (from[i] - from[i - 1]);
  }
}
