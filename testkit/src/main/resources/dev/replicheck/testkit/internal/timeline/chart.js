// The lanes and the overview strip below them: what is in view, zooming, panning and pointing.

const NARROWEST_VIEW = 0.01, VIEW_MARGIN = 0.03, NAME_MARGIN = 12, RIGHT_MARGIN = 16;

/** Whether the page is longer than the window, as on a narrow screen. The wheel and some keys are then the page's. */
const pageScrolls = () => document.documentElement.scrollHeight > innerHeight + 1;

/** Until when an event takes room in the chart. */
function lastMomentOf({ kind, time, end }) {
  if (kind === "message") return end ?? Infinity;
  return kind === "operation" ? end ?? time : time;
}

class Chart {
  constructor(run, suspects, onSelect) {
    Object.assign(this, { run, suspects, onSelect, selected: run.failure, wanted: [0, run.end], scroll: 0, targets: NOTHING });
    Object.assign(this, { canvas: byId("chart"), overview: byId("overview"), tooltip: byId("tooltip") });
    for (const entry of byId("legend").querySelectorAll("[data-kind]")) entry.hidden = !run.byKind.has(entry.dataset.kind);
    this.#readColors();
    this.#listen();
  }

  restyle() {
    this.#readColors();
    this.#draw();
  }

  /** A canvas cannot use CSS variables, so they are resolved through an element. */
  #readColors() {
    const probe = document.body.appendChild(element("span"));
    this.colors = { sans: getComputedStyle(probe).fontFamily };
    for (const name of ["page", "panel", "rule", "text", "muted", "message", "write", "authority", "step", "fault", "failure"]) {
      probe.style.color = `var(--${name})`;
      this.colors[name] = getComputedStyle(probe).color;
    }
    probe.remove();
    this.laneFont = `600 12px ${this.colors.sans}`;
  }

  /** Shows other events over the same stretch of time, so that undoing a filter brings the view back. */
  show(events, filter) {
    Object.assign(this, { events, filter, bands: filter.hidden.includes("fault") ? NOTHING : this.run.faults });
    this.scale = filter.toScale ? new EvenScale() : new SqueezedScale(events, this.run.end);
    this.length = this.scale.positionOf(this.run.end);
    const used = new Set();
    let latest = 0;
    // reach[i] is the latest end among the first i events, which finds arrows that began left of the view.
    this.reach = events.map(event => {
      used.add(event.lane).add(event.to);
      event.lanes?.forEach(lane => used.add(lane));
      return latest = Math.max(latest, lastMomentOf(event));
    });
    this.lanes = [...this.run.lanes.keys()].filter(lane => used.has(lane));
    this.rows = new Map(this.lanes.map((lane, row) => [lane, row]));
    this.#layOut();
    this.#place();
    this.#revealLane();
  }

  get from() { return this.scale.timeAt(this.left); }
  get until() { return this.scale.timeAt(this.right); }
  get plotWidth() { return this.width - this.gutter - RIGHT_MARGIN; }

  /** About how many events can be told apart across it. */
  get room() { return Math.round(clamp(this.plotWidth / 7, 40, 120)); }

  x(time) { return this.gutter + (this.scale.positionOf(time) - this.left) / (this.right - this.left) * this.plotWidth; }
  y(lane) { return AXIS + (this.rows.get(lane) + 0.5) * this.laneHeight - this.scroll; }
  #positionAt(x) { return this.left + (x - this.gutter) / this.plotWidth * (this.right - this.left); }

  visibleEvents() {
    const { from, until } = this;
    return this.events
        .slice(firstWhere(this.reach, end => end >= from), firstWhere(this.events, event => event.time > until))
        .filter(event => lastMomentOf(event) >= from);
  }

  /** The entities whose authority is drawn. */
  entitiesInFocus() {
    if (this.filter.entity !== null) return [this.filter.entity];
    if (this.run.tenures.size <= 3) return [...this.run.tenures.keys()];
    return (this.selected.entities.length ? this.selected.entities : this.suspects).slice(0, 3);
  }

  frame(from, until) {
    this.wanted = [from, until];
    this.#place();
  }

  /** Shows the wanted stretch of time, with a margin. */
  #place() {
    const [left, right] = this.wanted.map(time => this.scale.positionOf(time));
    const margin = right > left ? (right - left) * VIEW_MARGIN : 1;
    [this.left, this.right] = [left - margin, right + margin];
    this.#draw();
  }

  /** Shows what lies between two positions, and notes that as the stretch to keep when the scale changes. */
  #view(left, right) {
    const shown = Math.max(right - left, NARROWEST_VIEW);
    this.left = clamp(left, -shown / 2, this.length - shown / 2);
    this.right = this.left + shown;
    const margin = shown * VIEW_MARGIN / (1 + 2 * VIEW_MARGIN);
    this.wanted = [this.left + margin, this.right - margin].map(position => clamp(this.scale.timeAt(position), 0, this.run.end));
    this.#draw();
  }

  zoom(factor, around = clamp(this.scale.positionOf(this.selected.time), this.left, this.right)) {
    const shown = this.right - this.left;
    factor = clamp(shown * factor, NARROWEST_VIEW, this.length * 1.2) / shown;
    this.#view(around - (around - this.left) * factor, around + (this.right - around) * factor);
  }

  #centerOn(position) {
    const half = (this.right - this.left) / 2;
    this.#view(position - half, position + half);
  }

  #pan(pixels) {
    this.#centerOn(this.#positionAt(this.gutter + this.plotWidth / 2 + pixels));
  }

  select(event) {
    this.selected = event;
    this.#revealLane();
    if (event.time < this.from || event.time > this.until) this.#centerOn(this.scale.positionOf(event.time));
  }

  #revealLane() {
    const y = this.y(this.selected.lane);
    if (y < AXIS + 8 || y > this.height - 8) this.scroll += y - this.height / 2;
    this.#draw();
  }

  /** Gives the lanes' names the width that they need, up to a third of the chart, and wraps what is longer. */
  #layOut() {
    const context = Object.assign(this.canvas.getContext("2d"), { font: this.laneFont });
    const names = this.lanes.map(lane => this.run.lanes[lane]);
    const widest = this.run.lanes.reduce((most, name) => Math.max(most, context.measureText(name).width), 60);
    this.width = this.canvas.clientWidth;
    this.gutter = Math.ceil(Math.min(widest + NAME_MARGIN + 8, this.width / 3));
    this.laneNames = names.map(name => wrap(context, name, this.gutter - NAME_MARGIN - 4));
    const least = this.laneNames.reduce((most, lines) => Math.max(most, lines.length * LINE_HEIGHT + 4), 30);
    const room = Math.floor(Math.max(240, innerHeight * (this.run.culprit ? 0.28 : 0.42)));
    this.laneHeight = Math.max(least, Math.min(Math.floor(room / names.length), 60));
    this.height = AXIS + Math.min(room, names.length * this.laneHeight);
    this.canvas.style.height = this.height + "px";
    this.canvas.style.touchAction = names.length * this.laneHeight > room ? "none" : "pan-y";
  }

  /** Paints once, however often this is called in one turn. */
  #draw() {
    this.scroll = clamp(this.scroll, 0, AXIS + this.lanes.length * this.laneHeight - this.height);
    if (this.paintIsDue) return;
    this.paintIsDue = true;
    queueMicrotask(() => {
      this.paintIsDue = false;
      Object.assign(this, new Painter(this, this.#blank(this.canvas, this.height)).paint());
      this.#drawOverview();
    });
  }

  #blank(canvas, height) {
    canvas.width = this.width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    return context;
  }

  #drawOverview() {
    const context = this.#blank(this.overview, 28), { run, colors, gutter, plotWidth } = this;
    const x = time => gutter + clamp(this.scale.positionOf(time) / this.length, 0, 1) * plotWidth;
    const fill = (color, alpha, ...box) => Object.assign(context, { fillStyle: colors[color], globalAlpha: alpha }).fillRect(...box);
    const bins = new Array(Math.ceil(Math.max(0, plotWidth) / 3) + 1).fill(0);
    for (const event of this.events) bins[Math.floor((x(event.time) - gutter) / 3)]++;
    const most = Math.max(...bins);
    fill("write", 0.12, x(this.from), 3, Math.max(2, x(this.until) - x(this.from)), 22);
    bins.forEach((n, bin) => fill("message", 0.7, gutter + bin * 3, 24, 2, -Math.sqrt(n / most) * 16));
    for (const band of this.bands) fill("fault", 0.8, x(band.time), 3, Math.max(2, x(band.end ?? run.end) - x(band.time)), 2);
    for (const edge of [this.from, this.until]) fill("write", 0.8, x(edge), 3, 1, 22);
    fill("failure", 1, x(run.failure.time) - 1, 3, 2, 22);
    Object.assign(context, { fillStyle: colors.muted, font: `11px ${colors.sans}` });
    context.fillText(`all ${span(run.end)}`, NAME_MARGIN, 18, gutter - NAME_MARGIN - 4);
  }

  /** The events under the pointer, several if they lie on one spot: marks before arrows before bands. */
  #eventsAt(x, y) {
    const distances = this.targets.map(({ event, path, box }) => {
      const inBox = box && x >= box[0] - 2 && x <= box[0] + box[2] + 2 && y >= box[1] && y <= box[1] + box[3];
      const isMark = !box && event.kind !== "message";
      return Math.min(path ? distanceToPath(x, y, path) - (isMark ? 4 : 0) : Infinity, inBox ? 6.9 : Infinity);
    });
    const nearest = distances.reduce((least, distance) => Math.min(least, distance), 7);
    return [...new Set(this.targets.filter((target, index) => distances[index] <= nearest + 0.01).map(target => target.event))];
  }

  #hover(x, y) {
    const [event, ...others] = this.#eventsAt(x, y), { tooltip } = this;
    this.canvas.style.cursor = event ? "pointer" : "grab";
    tooltip.hidden = !event;
    if (!event) return;
    const more = others.length > 0 && `${count(others.length)} more here: click again for each`;
    tooltip.textContent = [`${seconds(event.time)}  ${this.run.describe(event)}`, endingOf(event), more].filter(Boolean).join("\n");
    tooltip.style.left = clamp(x + 12, 0, this.width - tooltip.offsetWidth - 4) + "px";
    tooltip.style.top = y + 16 + "px";
  }

  #listen() {
    const { canvas, overview } = this;
    let drag = null;
    canvas.onpointerdown = pointer => {
      canvas.setPointerCapture(pointer.pointerId);
      drag = { x: pointer.offsetX, y: pointer.offsetY, moved: false };
    };
    canvas.onpointermove = ({ offsetX: x, offsetY: y }) => {
      if (!drag) return this.#hover(x, y);
      if (!drag.moved && Math.hypot(x - drag.x, y - drag.y) < 4) return;
      const shift = drag.x - x;
      this.scroll += drag.y - y;
      drag = { x, y, moved: true };
      this.tooltip.hidden = true;
      this.#pan(shift);
    };
    canvas.onpointerup = pointer => {
      const events = drag && !drag.moved ? this.#eventsAt(pointer.offsetX, pointer.offsetY) : NOTHING;
      drag = null;
      if (events.length > 0) this.onSelect(events[(events.indexOf(this.selected) + 1) % events.length]);
    };
    canvas.onpointercancel = () => { drag = null; };
    canvas.onpointerleave = () => { this.tooltip.hidden = true; };
    canvas.addEventListener("wheel", wheel => this.#wheel(wheel), { passive: false });
    overview.onpointerdown = overview.onpointermove = pointer => {
      if (pointer.buttons) this.#centerOn((pointer.offsetX - this.gutter) / this.plotWidth * this.length);
    };
    const resize = () => {
      this.#layOut();
      this.#draw();
    };
    // The strip is as wide as the chart, and its height never changes.
    new ResizeObserver(() => { if (canvas.clientWidth !== this.width) requestAnimationFrame(resize); }).observe(overview);
    addEventListener("resize", resize);
  }

  #wheel(wheel) {
    const { offsetX, deltaX, deltaY } = wheel;
    if (Math.abs(deltaX) > Math.abs(deltaY)) {
      this.#pan(deltaX);
    } else if (offsetX < this.gutter && this.lanes.length * this.laneHeight > this.height - AXIS) {
      this.scroll += deltaY;
      this.#draw();
    } else if (wheel.ctrlKey || !pageScrolls()) {
      this.zoom(Math.exp(clamp(deltaY, -150, 150) / 300), this.#positionAt(offsetX));
    } else {
      return;
    }
    wheel.preventDefault();
  }
}

function distanceToPath(x, y, path) {
  return Math.min(...path.slice(1).map(([x2, y2], index) => {
    const [x1, y1] = path[index];
    const along = clamp(((x - x1) * (x2 - x1) + (y - y1) * (y2 - y1)) / ((x2 - x1) ** 2 + (y2 - y1) ** 2 || 1), 0, 1);
    return Math.hypot(x - x1 - along * (x2 - x1), y - y1 - along * (y2 - y1));
  }));
}
