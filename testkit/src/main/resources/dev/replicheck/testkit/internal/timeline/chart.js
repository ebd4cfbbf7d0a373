// The lanes and the overview strip below them: what is in view, zooming, panning and pointing.

class Chart {
  constructor(run, onSelect) {
    Object.assign(this, { run, onSelect, from: 0, until: run.end, scroll: 0, targets: [], selected: null });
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
    this.draw();
  }

  x(time) { return GUTTER + (time - this.from) / (this.until - this.from) * (this.width - GUTTER - RIGHT_MARGIN); }
  y(lane) { return AXIS + (this.rows.get(lane) + 0.5) * this.laneHeight - this.scroll; }
  #timeAt(x) { return this.from + (x - GUTTER) / (this.width - GUTTER - RIGHT_MARGIN) * (this.until - this.from); }

  visibleEvents() {
    return this.events
        .slice(firstWhere(this.reach, end => end >= this.from), firstWhere(this.events, event => event.time > this.until))
        .filter(event => (event.kind === "message" ? event.end ?? Infinity : event.time) >= this.from);
  }

  /** The entities whose authority is drawn. */
  entitiesInFocus() {
    if (this.filter.entity !== null) return [this.filter.entity];
    if (this.run.tenures.size <= 3) return [...this.run.tenures.keys()];
    return (this.selected?.entities.length ? this.selected : this.run.failure).entities.slice(0, 1);
  }

  frame(from, until) {
    const margin = Math.max(until - from, 1e6) * 0.04;
    this.#view(from - margin, Math.max(until, from + 1e6) + margin);
  }

  zoom(factor, around = clamp(this.selected.time, this.from, this.until)) {
    const length = this.until - this.from;
    factor = clamp(length * factor, 1e3, this.run.end * 1.2) / length;
    this.#view(around - (around - this.from) * factor, around + (this.until - around) * factor);
  }

  #view(from, until) {
    const length = until - from;
    this.from = clamp(from, -length * 0.5, this.run.end - length * 0.5);
    this.until = this.from + length;
    this.draw();
  }

  select(event) {
    this.selected = event;
    const y = this.y(event.lane), length = this.until - this.from;
    if (y < AXIS || y > this.height) this.scroll += y - this.height / 2;
    if (event.time < this.from || event.time > this.until) this.#view(event.time - length / 2, event.time + length / 2);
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
    const width = this.width - GUTTER - RIGHT_MARGIN;
    const x = time => GUTTER + clamp(time / run.end, 0, 1) * width;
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
      const shift = this.#timeAt(drag.x) - this.#timeAt(x);
      this.scroll += drag.y - y;
      drag = { x, y, moved: true };
      this.tooltip.hidden = true;
      this.#view(this.from + shift, this.until + shift);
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
        this.#view(this.#timeAt(GUTTER + wheel.deltaX), this.#timeAt(this.width - RIGHT_MARGIN + wheel.deltaX));
      } else {
        this.zoom(Math.exp(clamp(wheel.deltaY, -150, 150) / 300), this.#timeAt(wheel.offsetX));
      }
    }, { passive: false });
    overview.onpointerdown = overview.onpointermove = pointer => {
      if (!pointer.buttons) return;
      const share = (pointer.offsetX - GUTTER) / (this.width - GUTTER - RIGHT_MARGIN);
      const middle = share * this.run.end, half = (this.until - this.from) / 2;
      this.#view(middle - half, middle + half);
    };
  }
}

function distanceToLine(x, y, [x1, y1, x2, y2]) {
  const along = clamp(((x - x1) * (x2 - x1) + (y - y1) * (y2 - y1)) / ((x2 - x1) ** 2 + (y2 - y1) ** 2 || 1), 0, 1);
  return Math.hypot(x - x1 - along * (x2 - x1), y - y1 - along * (y2 - y1));
}
