// The lanes and the overview strip below them: what is in view, zooming, panning and pointing.

const NARROWEST_VIEW = 0.01;

class Chart {
  constructor(run, onSelect) {
    Object.assign(this, { run, onSelect, scale: new EvenScale(), left: 0, right: run.end / 1e6, scroll: 0, targets: [], selected: null });
    this.canvas = document.getElementById("chart");
    this.overview = document.getElementById("overview");
    this.tooltip = document.getElementById("tooltip");
    this.#listen();
    this.readColors();
  }

  /** A canvas cannot use CSS variables, so they are resolved through an element. */
  readColors() {
    const probe = document.body.appendChild(element("span"));
    this.colors = { sans: getComputedStyle(probe).fontFamily };
    for (const name of ["page", "panel", "rule", "text", "muted", "message", "write", "authority", "step", "fault", "failure"]) {
      probe.style.color = `var(--${name})`;
      this.colors[name] = getComputedStyle(probe).color;
    }
    probe.remove();
  }

  show(events, filter) {
    Object.assign(this, { events, filter, bands: events.filter(event => event.kind === "fault") });
    const { from, until } = this;
    this.scale = filter.toScale ? new EvenScale() : new SqueezedScale(events, this.run.end);
    this.length = this.scale.positionOf(this.run.end);
    const used = new Set();
    let latest = 0;
    // reach[i] is the latest end among the first i events, which finds arrows that began left of the view.
    this.reach = events.map(event => {
      used.add(event.lane).add(event.to);
      event.lanes?.forEach(lane => used.add(lane));
      return latest = Math.max(latest, event.kind === "message" ? event.end ?? Infinity : event.time);
    });
    this.lanes = [...this.run.lanes.keys()].filter(lane => used.has(lane));
    this.rows = new Map(this.lanes.map((lane, row) => [lane, row]));
    this.#view(...[from, until].map(time => this.scale.positionOf(clamp(time, 0, this.run.end))));
  }

  get from() { return this.scale.timeAt(this.left); }
  get until() { return this.scale.timeAt(this.right); }
  get #plotWidth() { return this.width - GUTTER - RIGHT_MARGIN; }

  x(time) { return GUTTER + (this.scale.positionOf(time) - this.left) / (this.right - this.left) * this.#plotWidth; }
  y(lane) { return AXIS + (this.rows.get(lane) + 0.5) * this.laneHeight - this.scroll; }
  #positionAt(x) { return this.left + (x - GUTTER) / this.#plotWidth * (this.right - this.left); }

  visibleEvents() {
    const { from, until } = this;
    return this.events
        .slice(firstWhere(this.reach, end => end >= from), firstWhere(this.events, event => event.time > until))
        .filter(event => (event.kind === "message" ? event.end ?? Infinity : event.time) >= from);
  }

  /** The entities whose authority is drawn. */
  entitiesInFocus() {
    if (this.filter.entity !== null) return [this.filter.entity];
    if (this.run.tenures.size <= 3) return [...this.run.tenures.keys()];
    return (this.selected?.entities.length ? this.selected : this.run.failure).entities.slice(0, 1);
  }

  frame(from, until) {
    const left = this.scale.positionOf(from), right = this.scale.positionOf(until);
    const margin = right > left ? (right - left) * 0.03 : 1;
    this.#view(left - margin, right + margin);
  }

  zoom(factor, around = clamp(this.scale.positionOf(this.selected.time), this.left, this.right)) {
    const shown = this.right - this.left;
    factor = clamp(shown * factor, NARROWEST_VIEW, this.length * 1.2) / shown;
    this.#view(around - (around - this.left) * factor, around + (this.right - around) * factor);
  }

  #view(left, right) {
    const shown = Math.max(right - left, NARROWEST_VIEW);
    this.left = clamp(left, -shown / 2, this.length - shown / 2);
    this.right = this.left + shown;
    this.draw();
  }

  #centerOn(position) {
    const half = (this.right - this.left) / 2;
    this.#view(position - half, position + half);
  }

  #pan(pixels) {
    this.#centerOn(this.#positionAt(GUTTER + this.#plotWidth / 2 + pixels));
  }

  select(event) {
    this.selected = event;
    const y = this.y(event.lane);
    if (y < AXIS || y > this.height) this.scroll += y - this.height / 2;
    if (event.time < this.from || event.time > this.until) this.#centerOn(this.scale.positionOf(event.time));
    else this.draw();
  }

  /** Lays the lanes out now, and paints them once however often this is called in one turn. */
  draw() {
    const room = Math.max(200, innerHeight * 0.42);
    this.laneHeight = clamp(Math.floor(room / this.lanes.length), 28, 60);
    this.width = this.canvas.clientWidth;
    this.height = AXIS + Math.min(Math.floor(room), this.lanes.length * this.laneHeight);
    this.scroll = clamp(this.scroll, 0, AXIS + this.lanes.length * this.laneHeight - this.height);
    this.canvas.style.height = this.height + "px";
    if (this.paintIsDue) return;
    this.paintIsDue = true;
    queueMicrotask(() => {
      this.paintIsDue = false;
      this.targets = new Painter(this, this.#blank(this.canvas, this.height), this.colors).paint();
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
    const context = this.#blank(this.overview, 28), { run, colors } = this;
    const width = this.#plotWidth;
    const x = time => GUTTER + clamp(this.scale.positionOf(time) / this.length, 0, 1) * width;
    const fill = (color, alpha, ...box) => Object.assign(context, { fillStyle: colors[color], globalAlpha: alpha }).fillRect(...box);
    const bins = new Array(Math.ceil(Math.max(0, width) / 3) + 1).fill(0);
    for (const event of this.events) bins[Math.floor((x(event.time) - GUTTER) / 3)]++;
    const most = Math.max(...bins);
    fill("write", 0.12, x(this.from), 3, Math.max(2, x(this.until) - x(this.from)), 22);
    bins.forEach((n, bin) => fill("message", 0.7, GUTTER + bin * 3, 24, 2, -Math.sqrt(n / most) * 16));
    for (const band of this.bands) fill("fault", 0.8, x(band.time), 3, Math.max(2, x(band.end ?? run.end) - x(band.time)), 2);
    for (const edge of [this.from, this.until]) fill("write", 0.8, x(edge), 3, 1, 22);
    fill("failure", 1, x(run.failure.time) - 1, 3, 2, 22);
    Object.assign(context, { fillStyle: colors.muted, font: `11px ${colors.sans}` }).fillText(`all ${span(run.end)}`, 16, 18);
  }

  /** The event under the pointer: a mark before an arrow before a band. */
  #eventAt(x, y) {
    let best = null, nearest = 7;
    for (const { event, line, box } of this.targets) {
      const inBox = box && x >= box[0] - 2 && x <= box[0] + box[2] + 2 && y >= box[1] && y <= box[1] + box[3];
      const distance = line ? distanceToLine(x, y, line) - (event.kind === "message" ? 0 : 4) : inBox ? 6.9 : Infinity;
      if (distance <= nearest) [best, nearest] = [event, distance];
    }
    return best;
  }

  #hover(x, y) {
    const event = this.#eventAt(x, y);
    this.canvas.style.cursor = event ? "pointer" : "grab";
    this.tooltip.hidden = !event;
    if (!event) return;
    this.tooltip.textContent = `${seconds(event.time)}  ${this.run.describe(event)}`;
    this.tooltip.style.left = clamp(x + 12, 0, this.width - this.tooltip.offsetWidth - 4) + "px";
    this.tooltip.style.top = y + 16 + "px";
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
      const event = drag && !drag.moved && this.#eventAt(pointer.offsetX, pointer.offsetY);
      drag = null;
      if (event) this.onSelect(event);
    };
    canvas.onpointercancel = () => { drag = null; };
    canvas.onpointerleave = () => { this.tooltip.hidden = true; };
    canvas.addEventListener("wheel", wheel => {
      wheel.preventDefault();
      if (wheel.offsetX < GUTTER) {
        this.scroll += wheel.deltaY;
        this.draw();
      } else if (Math.abs(wheel.deltaX) > Math.abs(wheel.deltaY)) {
        this.#pan(wheel.deltaX);
      } else {
        this.zoom(Math.exp(clamp(wheel.deltaY, -150, 150) / 300), this.#positionAt(wheel.offsetX));
      }
    }, { passive: false });
    overview.onpointerdown = overview.onpointermove = pointer => {
      if (pointer.buttons) this.#centerOn((pointer.offsetX - GUTTER) / this.#plotWidth * this.length);
    };
  }
}

function distanceToLine(x, y, [x1, y1, x2, y2]) {
  const along = clamp(((x - x1) * (x2 - x1) + (y - y1) * (y2 - y1)) / ((x2 - x1) ** 2 + (y2 - y1) ** 2 || 1), 0, 1);
  return Math.hypot(x - x1 - along * (x2 - x1), y - y1 - along * (y2 - y1));
}
