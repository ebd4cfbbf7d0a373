// Draws one frame of the chart. Marks that would land on the same pixels are drawn once.

const GUTTER = 112, AXIS = 24, RIGHT_MARGIN = 16;

/** A message's first word, or all of it if it is a length or a short text. */
function labelOf(name) {
  const text = name.replace(/^"|"$/g, "");
  return /^\d+ bytes$/.test(name) || (text !== name && text.length <= 16) ? text : text.split(" ")[0];
}

class Painter {
  constructor(chart, context, colors) {
    Object.assign(this, { chart, context, colors, run: chart.run });
    this.targets = [];
    this.labels = [];
  }

  /** Paints, and returns what can be clicked. */
  paint() {
    const { chart, context } = this;
    context.textBaseline = "middle";
    this.#lanes();
    this.#axis();
    context.save();
    context.beginPath();
    context.rect(GUTTER, AXIS, chart.width - GUTTER, chart.height - AXIS);
    context.clip();
    const visible = chart.visibleEvents();
    this.#gaps();
    this.#bands();
    this.#tenures();
    this.#messages(visible.filter(event => event.kind === "message"));
    this.#marks(visible.filter(event => event.kind !== "message"));
    this.#selection();
    this.#laterFailure();
    this.#placeLabels();
    context.restore();
    return this.targets;
  }

  #fill(color, alpha, x, y, width, height) {
    Object.assign(this.context, { fillStyle: this.colors[color], globalAlpha: alpha });
    this.context.fillRect(x, y, width, height);
    this.context.globalAlpha = 1;
  }

  #font(size, weight = 400) {
    this.context.font = `${weight} ${size}px ${this.colors.sans}`;
  }

  #lanes() {
    const { chart, context } = this;
    this.#font(12, 600);
    context.textAlign = "left";
    chart.lanes.forEach((lane, row) => {
      const y = chart.y(lane);
      if (y < 0 || y > chart.height + chart.laneHeight) return;
      if (row % 2 === 0) this.#fill("panel", 1, 0, y - chart.laneHeight / 2, chart.width, chart.laneHeight);
      this.#fill("rule", 1, GUTTER, Math.round(y), chart.width, 1);
      context.fillStyle = this.colors[lane === chart.selected?.lane ? "write" : "text"];
      context.fillText(shorten(this.run.lanes[lane], 14), 16, y, GUTTER - 22);
    });
    const share = (chart.height - AXIS) / (chart.lanes.length * chart.laneHeight);
    if (share < 0.999) this.#fill("muted", 0.6, 3, AXIS + chart.scroll * share, 4, Math.max(8, (chart.height - AXIS) * share));
  }

  #axis() {
    const { chart, context } = this;
    this.#fill("page", 1, 0, 0, chart.width, AXIS);
    this.#font(11);
    context.textAlign = "center";
    for (const { time, label } of chart.scale.ticks(chart.left, chart.right, Math.max(1, (chart.width - GUTTER) / 100))) {
      const x = Math.round(chart.x(time));
      this.#fill("rule", 0.55, x, AXIS - 4, 1, chart.height);
      context.fillStyle = this.colors.muted;
      context.fillText(label, x, 12);
    }
  }

  /** The part of a stretch of time that is on screen, as [left, width], or null. */
  #stretch(from, until) {
    const { chart } = this;
    if (until < chart.from || from > chart.until) return null;
    const left = Math.max(GUTTER, chart.x(from));
    return [left, Math.max(2, chart.x(Math.min(until, chart.until, this.run.end)) - left)];
  }

  #gaps() {
    const stretch = this.run.gaps && this.#stretch(0, this.run.gaps.endTime);
    if (!stretch) return;
    this.#fill("muted", 0.12, stretch[0], AXIS, stretch[1], this.chart.height);
    this.labels.push({ text: "events are left out here", color: "muted", rank: 1, places: [[stretch[0] + 6, AXIS + 8]] });
  }

  #bands() {
    const { chart } = this;
    for (const band of chart.bands) {
      const stretch = this.#stretch(band.time, band.end ?? Infinity);
      if (!stretch) continue;
      const [left, width] = stretch;
      const lanes = band.lanes ? band.lanes.filter(lane => chart.rows.has(lane)) : chart.lanes;
      for (const lane of lanes) {
        const top = chart.y(lane) - chart.laneHeight / 2;
        this.#fill("fault", band.lanes ? 0.12 : 0.06, left, top, width, chart.laneHeight);
        if (band.time >= chart.from) this.#fill("fault", 0.8, left, top, 1.5, chart.laneHeight);
        this.targets.push({ event: band, box: [left, top, width, chart.laneHeight] });
      }
      const places = lanes.slice(0, 4).map(lane => [left + 5, chart.y(lane) - chart.laneHeight / 2 + 8]);
      this.labels.push({ text: band.text, color: "fault", rank: 2, places });
    }
  }

  #tenures() {
    const { chart } = this;
    const entities = chart.entitiesInFocus();
    const height = entities.length > 1 ? 4 : 12;
    entities.forEach((entity, row) => {
      for (const tenure of this.run.tenures.get(entity) ?? []) {
        const stretch = chart.rows.has(tenure.lane) && this.#stretch(tenure.from, tenure.until);
        if (!stretch) continue;
        const y = chart.y(tenure.lane);
        this.#fill("authority", 0.35, stretch[0], y + (row - entities.length / 2) * (height + 1) + 1, stretch[1], height);
        const places = [0, 130, 260].filter(shift => shift + 90 < stretch[1]).map(shift => [stretch[0] + 4 + shift, y + 14]);
        this.labels.push({ text: `authority: ${entity}`, color: "authority", rank: 3, places });
      }
    });
  }

  #messages(messages) {
    const lastDrawn = new Map();
    const gap = messages.length > 2000 ? 6 : 1;
    for (const message of messages) {
      const route = `${message.lane} ${message.to} ${message.fate}`;
      const x = this.chart.x(message.time);
      if (x - (lastDrawn.get(route) ?? -Infinity) < gap && x > GUTTER) continue;
      lastDrawn.set(route, x);
      const plain = badgeOf(message) === "message";
      const line = this.#arrow(message, plain ? 1 : 1.4, message.background ? 0.3 : messages.length > 400 ? 0.4 : 0.9);
      this.targets.push({ event: message, line });
      if (messages.length > 60 || message.background) continue;
      // A label goes between two lanes, where it covers no mark, starting from the receiver's end.
      const lanesCrossed = Math.max(1, Math.abs(line[3] - line[1]) / this.chart.laneHeight);
      const places = [1 - 0.5 / lanesCrossed, 0.5 / lanesCrossed].flatMap(part => {
        const x = line[0] + (line[2] - line[0]) * part, y = line[1] + (line[3] - line[1]) * part;
        return [[x + 8, y], [x - 6, y, "right"]];
      });
      this.labels.push({ text: labelOf(message.text), color: plain ? "muted" : this.#colorOf(message), rank: 5, places });
    }
  }

  #colorOf(message) {
    return { lost: "failure", delayed: "fault" }[message.fate] ?? "message";
  }

  #arrow(message, width, alpha, color = this.#colorOf(message)) {
    const { chart, context } = this;
    const arrived = message.fate === "delivered" || message.fate === "delayed";
    const x1 = chart.x(message.time), y1 = chart.y(message.lane);
    const x2 = chart.x(message.end ?? this.run.end), y2 = y1 + (chart.y(message.to) - y1) * (arrived ? 1 : 0.6);
    Object.assign(context, { strokeStyle: this.colors[color], lineWidth: width, globalAlpha: alpha });
    // Dashes cost by their number, so a line that runs far off screen is cut first.
    const at = x => y1 + (y2 - y1) * (x - x1) / (x2 - x1);
    const line = [...(x1 < 0 ? [0, at(0)] : [x1, y1]), ...(x2 > chart.width ? [chart.width, at(chart.width)] : [x2, y2])];
    context.setLineDash({ lost: [2, 3], delayed: [6, 3], "in flight": [1, 3] }[message.fate] ?? []);
    context.beginPath();
    context.moveTo(line[0], line[1]);
    context.lineTo(line[2], line[3]);
    context.stroke();
    context.setLineDash([]);
    context.beginPath();
    const angle = Math.atan2(y2 - y1, x2 - x1);
    const spokes = arrived ? [angle + 2.7, angle - 2.7] : message.fate === "lost" ? [1, 3, 5, 7].map(n => n * Math.PI / 4) : [];
    for (const spoke of spokes) {
      context.moveTo(x2, y2);
      context.lineTo(x2 + Math.cos(spoke) * (arrived ? 9 : 6), y2 + Math.sin(spoke) * (arrived ? 9 : 6));
    }
    context.stroke();
    context.globalAlpha = 1;
    return line;
  }

  #marks(events) {
    const { chart } = this;
    const lastDrawn = new Map();
    for (const event of events) {
      if (event.kind === "fault") continue;
      const x = chart.x(event.time), y = chart.y(event.lane), slot = event.lane + event.kind;
      if (x - (lastDrawn.get(slot) ?? -Infinity) < 3 && event.kind !== "step") continue;
      lastDrawn.set(slot, x);
      this.#mark(event, x, y, events.length > 1500 ? 0.6 : 1);
      this.targets.push({ event, line: [x, y, x, y] });
      const rank = { failure: 0, step: 1, write: 4, warning: 4, remark: 4 }[event.kind];
      if (rank === undefined || (rank === 4 && events.length > 150)) continue;
      const color = event.kind === "warning" || event.kind === "remark" ? "fault" : event.kind;
      const places = [[x + 8, y - 11], [x + 8, y + 12], [x - 8, y - 11, "right"], [x - 8, y + 12, "right"]];
      this.labels.push({ text: event.kind === "failure" ? "the test fails" : event.text, color, rank, places });
    }
  }

  #mark(event, x, y, scale) {
    const { context, colors } = this;
    const color = { write: "write", apply: "write", authority: "authority", step: "step", warning: "fault", remark: "fault", failure: "failure" }[event.kind];
    if (event.kind === "step" || event.kind === "failure") {
      this.#fill(color, event.kind === "step" ? 0.3 : 0.9, x - 0.5, AXIS, 1, this.chart.height);
    }
    Object.assign(context, { fillStyle: colors[event.kind === "apply" ? "page" : color ?? "muted"], strokeStyle: colors.write, lineWidth: 1.5 });
    context.beginPath();
    if (event.kind === "step") {
      for (const [dx, dy] of [[0, -6], [6, 0], [0, 6], [-6, 0]]) context.lineTo(x + dx, y + dy);
    } else if (event.kind === "authority") {
      context.rect(x - 1.5, y - 8, 3, 16);
    } else {
      context.arc(x, y, ({ failure: 6, write: 4.5, warning: 4.5, remark: 4.5, apply: 3.5 }[event.kind] ?? 2) * scale, 0, 2 * Math.PI);
    }
    context.fill();
    if (event.kind === "apply") context.stroke();
  }

  #selection() {
    const { chart, context } = this, event = chart.selected;
    if (!event) return;
    if (event.kind === "message") this.#arrow(event, 2.5, 1, badgeOf(event) === "message" ? "text" : undefined);
    if (event.kind !== "failure") this.#fill("text", 0.35, chart.x(event.time) - 0.5, AXIS, 1, chart.height);
    Object.assign(context, { strokeStyle: this.colors[event.kind === "failure" ? "failure" : "text"], lineWidth: 1.5 });
    context.beginPath();
    context.arc(chart.x(event.time), chart.y(event.lane), 9.5, 0, 2 * Math.PI);
    context.stroke();
  }

  /** A failure that only a long wait revealed lies far to the right, so a label points there. */
  #laterFailure() {
    const { chart } = this, { failure } = this.run;
    if (failure.time <= chart.until || !chart.rows.has(failure.lane)) return;
    const places = [[chart.width - 4, chart.y(failure.lane) - 11, "right"]];
    this.labels.push({ text: `fails at ${seconds(failure.time, 3)} →`, color: "failure", rank: 0, places });
  }

  /** Gives each label, the most important first, the first of its places that is free. */
  #placeLabels() {
    const { context } = this, taken = [];
    this.#font(11, 500);
    Object.assign(context, { textAlign: "left", strokeStyle: this.colors.page, lineWidth: 3, lineJoin: "round" });
    for (const label of this.labels.sort((a, b) => a.rank - b.rank).slice(0, 200)) {
      const text = shorten(label.text, 52), width = context.measureText(text).width;
      const [[firstX, firstY] = []] = label.places;
      if (taken.some(other => other.text === text && Math.abs(other.y - firstY) < 12 && Math.abs(other.left - firstX) < 50)) continue;
      const place = label.places
          .map(([x, y, side]) => [side === "right" ? x - width - 3 : x, y])
          .find(([x, y]) => x >= GUTTER && x + width < this.chart.width
              && !taken.some(other => Math.abs(other.y - y) < 12 && x < other.right + 6 && x + width > other.left - 6));
      if (!place) continue;
      taken.push({ text, left: place[0], right: place[0] + width, y: place[1] });
      context.fillStyle = this.colors[label.color];
      context.strokeText(text, ...place);
      context.fillText(text, ...place);
    }
  }
}

const shorten = (text, length) => text.length > length ? text.slice(0, length - 1) + "…" : text;
