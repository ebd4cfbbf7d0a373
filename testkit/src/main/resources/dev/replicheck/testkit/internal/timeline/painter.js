// Draws one frame of the chart. In a crowd, marks that would land on the same pixels are drawn once, and the chart says so.

const AXIS = 24, CROWD = 1200, MOST_STEP_LINES = 20;

/** The colour and radius of each kind's mark, and the rank of its label if it has one. */
const MARKS = {
  failure: { color: "failure", radius: 6, rank: 0 },
  step: { color: "step", radius: 6, rank: 1 },
  write: { color: "write", radius: 4.5, rank: 4 },
  warning: { color: "fault", radius: 4.5, rank: 4 },
  remark: { color: "fault", radius: 4.5, rank: 4 },
  disk: { color: "fault", radius: 4.5, rank: 2 },
  switch: { color: "step", radius: 4, rank: 3 },
  exit: { color: "text", radius: 4, rank: 5 },
  output: { color: "authority", radius: 3.5, rank: 5 },
  apply: { color: "page", radius: 3.5 },
  authority: { color: "authority", radius: 8 },
  other: { color: "muted", radius: 2 },
};

class Painter {
  constructor(chart, context) {
    Object.assign(this, { chart, context, colors: chart.colors, run: chart.run, targets: [], labels: new Labels(chart, context) });
    this.arrows = new Arrows(chart, context, this.labels);
  }

  /** Paints, and returns what can be clicked and where the labels went. */
  paint() {
    const { chart, context } = this;
    context.textBaseline = "middle";
    this.#lanes();
    this.#axis();
    context.beginPath();
    context.rect(chart.gutter, AXIS, chart.width - chart.gutter, chart.height - AXIS);
    context.clip();
    const visible = chart.visibleEvents(), isCrowded = visible.length > CROWD;
    const ofKind = kind => visible.filter(event => event.kind === kind);
    this.#gaps();
    this.#bands();
    this.#tenures();
    this.#operations(ofKind("operation"));
    this.targets.push(...this.arrows.paint(ofKind("message"), isCrowded));
    this.#marks(visible.filter(event => !["message", "fault", "operation"].includes(event.kind)), isCrowded);
    this.#selection();
    this.#laterFailure();
    if (isCrowded) {
      this.labels.add(`${count(visible.length)} events in view: zoom in to see each`, "muted", 0, [[chart.gutter + 6, chart.height - 8]]);
    }
    return { targets: this.targets, labels: this.labels.paint() };
  }

  #fill(color, alpha, x, y, width, height) {
    Object.assign(this.context, { fillStyle: this.colors[color], globalAlpha: alpha });
    this.context.fillRect(x, y, width, height);
    this.context.globalAlpha = 1;
  }

  #lanes() {
    const { chart, context } = this;
    context.font = chart.laneFont;
    chart.lanes.forEach((lane, row) => {
      const y = chart.y(lane), lines = chart.laneNames[row];
      if (y < 0 || y > chart.height + chart.laneHeight) return;
      if (row % 2 === 0) this.#fill("panel", 1, 0, y - chart.laneHeight / 2, chart.width, chart.laneHeight);
      this.#fill("rule", 1, chart.gutter, Math.round(y), chart.width, 1);
      context.fillStyle = this.colors[lane === chart.selected.lane ? "write" : "text"];
      lines.forEach((line, index) => context.fillText(line, NAME_MARGIN, y + (index - (lines.length - 1) / 2) * LINE_HEIGHT));
    });
    const share = (chart.height - AXIS) / (chart.lanes.length * chart.laneHeight);
    if (share < 0.999) this.#fill("muted", 0.6, 3, AXIS + chart.scroll * share, 4, Math.max(8, (chart.height - AXIS) * share));
  }

  #axis() {
    const { chart, context } = this;
    this.#fill("page", 1, 0, 0, chart.width, AXIS);
    context.font = `11px ${this.colors.sans}`;
    let free = 0;
    for (const { time, label } of chart.scale.ticks(chart.left, chart.right, Math.max(2, chart.plotWidth / 100))) {
      const x = Math.round(chart.x(time)), { width } = context.measureText(label), left = Math.min(x - width / 2, chart.width - width - 2);
      if (left < free) continue;
      free = left + width + 6;
      this.#fill("rule", 0.55, x, AXIS - 4, 1, chart.height);
      context.fillStyle = this.colors.muted;
      context.fillText(label, left, 12);
    }
  }

  /** The part of a stretch of time that is on screen, as [left, width], or null. */
  #stretch(from, until) {
    const { chart } = this;
    if (until < chart.from || from > chart.until) return null;
    const left = Math.max(chart.gutter, chart.x(from));
    return [left, Math.max(2, chart.x(Math.min(until, chart.until, this.run.end)) - left)];
  }

  #gaps() {
    const stretch = this.run.gaps && this.#stretch(0, this.run.gaps.endTime);
    if (!stretch) return;
    this.#fill("muted", 0.12, stretch[0], AXIS, stretch[1], this.chart.height);
    this.labels.add("events are left out here", "muted", 0, [[stretch[0] + 6, AXIS + 8]]);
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
      this.labels.add(band.text, "fault", 2, lanes.slice(0, 4).map(lane => [left + 5, chart.y(lane) - chart.laneHeight / 2 + 8]));
    }
  }

  #tenures() {
    const { chart } = this;
    const entities = chart.entitiesInFocus();
    const height = entities.length > 1 ? 4 : 12;
    entities.forEach((entity, row) => {
      for (const tenure of this.run.tenures.get(entity) ?? NOTHING) {
        const stretch = chart.rows.has(tenure.lane) && this.#stretch(tenure.from, tenure.until);
        if (!stretch) continue;
        const y = chart.y(tenure.lane);
        this.#fill("authority", 0.35, stretch[0], y + (row - entities.length / 2) * (height + 1) + 1, stretch[1], height);
        const places = [0, 130, 260].filter(shift => shift + 90 < stretch[1]).map(shift => [stretch[0] + 4 + shift, y + 14]);
        this.labels.add(`authority: ${entity}`, "authority", 3, places);
      }
    });
  }

  /** Each from its call to its answer, beside the messages and faults of that time. One without an answer is a stub. */
  #operations(operations) {
    const { chart } = this;
    for (const operation of operations) {
      const [left, width] = this.#stretch(operation.time, operation.end ?? operation.time), y = chart.y(operation.lane);
      const box = [left, y - 6, Math.max(width, operation.end === undefined ? 14 : 4), 12];
      const color = operation.culprit ? "failure" : operation.end === undefined ? "fault" : "write";
      this.#fill(color, operation.culprit ? 0.6 : 0.3, ...box);
      this.targets.push({ event: operation, box, path: [[left, y], [left + box[2], y]] });
      if (operation.culprit || operations.length <= MOST_LABELLED) {
        this.labels.add(this.run.describe(operation), color, operation.culprit ? 0 : 3, [[left + 2, y + 14], [left + 2, y - 14]]);
      }
    }
  }

  #marks(events, isCrowded) {
    const { chart } = this, lastDrawn = new Map();
    const stepsAreFew = events.filter(event => event.kind === "step").length <= MOST_STEP_LINES;
    for (const event of events) {
      const { kind, lane } = event, { color, rank } = MARKS[kind] ?? MARKS.other;
      const x = chart.x(event.time), y = chart.y(lane), isMajor = kind === "failure" || (kind === "step" && stepsAreFew);
      if (isCrowded && !isMajor && x - lastDrawn.get(lane + kind) < 3) continue;
      lastDrawn.set(lane + kind, x);
      if (isMajor) this.#fill(color, kind === "step" ? 0.3 : 0.9, x - 0.5, AXIS, 1, chart.height);
      this.#mark(kind, x, y, isCrowded && !isMajor ? 0.6 : 1);
      this.targets.push({ event, path: [[x, y], [x, y]] });
      if (isMajor || (rank !== undefined && kind !== "step" && events.length <= 150)) {
        const places = [[x + 8, y - 11], [x + 8, y + 12], [x - 11, y - 11, "left"], [x - 11, y + 12, "left"]];
        this.labels.add(kind === "failure" ? "the test fails" : event.text, color, rank, places);
      }
    }
  }

  #mark(kind, x, y, scale) {
    const { context, colors } = this, { color, radius } = MARKS[kind] ?? MARKS.other, size = radius * scale;
    Object.assign(context, { fillStyle: colors[color], strokeStyle: colors.write, lineWidth: 1.5 });
    context.beginPath();
    if (kind === "step") {
      for (const [dx, dy] of [[0, -size], [size, 0], [0, size], [-size, 0]]) context.lineTo(x + dx, y + dy);
    } else if (kind === "authority") {
      context.rect(x - 1.5, y - size, 3, 2 * size);
    } else {
      context.arc(x, y, size, 0, 2 * Math.PI);
    }
    context.fill();
    if (kind === "apply") context.stroke();
  }

  #selection() {
    const { chart, context } = this, event = chart.selected;
    if (event.kind !== "failure") this.#fill("text", 0.35, chart.x(event.time) - 0.5, AXIS, 1, chart.height);
    if (!chart.rows.has(event.lane)) return;
    if (event.kind === "message" && chart.rows.has(event.to)) this.arrows.highlight(event);
    Object.assign(context, { strokeStyle: this.colors[event.kind === "failure" ? "failure" : "text"], lineWidth: 1.5 });
    context.beginPath();
    context.arc(chart.x(event.time), chart.y(event.lane), 9.5, 0, 2 * Math.PI);
    context.stroke();
  }

  /** A failure that only a long wait revealed lies far to the right, so a label points there. */
  #laterFailure() {
    const { chart } = this, { failure } = this.run;
    if (failure.time <= chart.until) return;
    this.labels.add(`fails at ${seconds(failure.time, 3)} →`, "failure", 0, [[chart.width - 4, chart.y(failure.lane) - 11, "left"]]);
  }
}
