// Draws messages. Those that would lie on top of each other fan out as curves, so that each can be seen and clicked.

const MOST_IN_A_FAN = 12, MOST_LABELLED = 60, CURVE_POINTS = 12;

/** A message's first word, or all of it if it is a length or a short text. */
function labelOf({ text: name, framing }) {
  const text = name.replace(/^"|"$/g, ""), isShort = /^\d+ bytes$/.test(name) || (text !== name && text.length <= 16);
  return (isShort ? text : text.split(" ")[0]) + (framing?.includes("split") ? " (split)" : "");
}

function colorOf({ fate, why }) {
  if (fate === "lost") return "failure";
  return fate === "delayed" || (fate === "in flight" && why) ? "fault" : "message";
}

class Arrows {
  constructor(chart, context, labels) {
    Object.assign(this, { chart, context, labels, bows: new Map() });
  }

  /** Paints, and returns what can be clicked. In a crowd, one arrow stands for those that start within a few pixels. */
  paint(messages, isCrowded) {
    const { chart } = this, fans = new Map(), targets = [];
    const pixel = time => Math.round(clamp(chart.x(time), -1e4, 1e4) / (isCrowded ? 6 : 3));
    for (const message of messages) {
      const { lane, to, fate, time } = message;
      addTo(fans, [lane, to, pixel(time), isCrowded ? fate : pixel(this.#landing(message))].join(), message);
    }
    const alpha = isCrowded ? clamp(300 / fans.size, 0.03, 0.4) : 0.9;
    for (const fan of fans.values()) {
      const drawn = fan.slice(0, isCrowded ? 1 : MOST_IN_A_FAN);
      const spacing = Math.min(16, (messages.length > MOST_LABELLED ? 30 : 70) / drawn.length);
      drawn.forEach((message, index) => {
        this.bows.set(message, (index - (drawn.length - 1) / 2) * spacing);
        const color = colorOf(message), isPlain = color === "message";
        const path = this.#arrow(message, color, isPlain ? 1 : 1.4, (isPlain ? alpha : 0.9) * (message.background ? 0.35 : 1));
        targets.push({ event: message, path });
        const rest = index === drawn.length - 1 && !isCrowded ? fan.length - drawn.length : 0;
        if (rest > 0) this.#label(message, path, plural(rest, "more message"), 3);
        else if (messages.length <= MOST_LABELLED && !message.background) this.#label(message, path, labelOf(message), 5);
      });
    }
    return targets;
  }

  highlight(message) {
    this.#arrow(message, colorOf(message) === "message" ? "text" : colorOf(message), 2.5, 1);
  }

  #landing(message) { return message.arrival ?? message.end ?? this.chart.run.end; }

  /** A label goes between two lanes, where it covers no mark, starting from the receiver's end. */
  #label(message, path, text, rank) {
    const lanesCrossed = Math.max(1, Math.abs(path[CURVE_POINTS][1] - path[0][1]) / this.chart.laneHeight);
    const places = [1 - 0.5 / lanesCrossed, 0.5 / lanesCrossed, 0.3, 0.7].flatMap(part => {
      const [x, y] = path[Math.round(part * CURVE_POINTS)];
      return [[x + 7, y], [x - 7, y, "left"]];
    });
    this.labels.add(text, colorOf(message) === "message" ? "muted" : colorOf(message), rank, places);
  }

  /** An arrow to where a message arrived, and a bar along the receiver's lane for as long as it lay unread. */
  #arrow(message, color, lineWidth, globalAlpha) {
    const { chart, context } = this, { arrival, fate } = message;
    const x1 = chart.x(message.time), y1 = chart.y(message.lane);
    const x2 = chart.x(this.#landing(message)), y2 = y1 + (chart.y(message.to) - y1) * (arrival === undefined ? 0.6 : 1);
    const last = Math.min(chart.x(message.end ?? chart.run.end), chart.width + 10);
    // Dashes cost by their number, so a line that runs far off screen is cut first.
    const cut = (x, y) => x >= 0 && x <= chart.width ? [x, y]
        : [clamp(x, 0, chart.width), y1 + (y2 - y1) * clamp((clamp(x, 0, chart.width) - x1) / (x2 - x1 || 1), 0, 1)];
    const path = curve(cut(x1, y1), cut(x2, y2), (this.bows.get(message) ?? 0) + (message.lane === message.to ? -12 : 0));
    Object.assign(context, { strokeStyle: chart.colors[color], lineWidth, globalAlpha });
    this.#stroke(path, { lost: [2, 3], delayed: [6, 3], "in flight": [1, 3] }[fate] ?? NOTHING);
    if (arrival !== undefined) {
      const [beforeX, beforeY] = path.at(-2), angle = Math.atan2(y2 - beforeY, x2 - beforeX);
      const barb = turn => [x2 + Math.cos(angle + turn) * 9, y2 + Math.sin(angle + turn) * 9];
      this.#stroke([barb(2.7), [x2, y2], barb(-2.7)], NOTHING);
    }
    if (fate === "lost") {
      for (const slope of [4, -4]) this.#stroke([[last - 4, y2 - slope], [last + 4, y2 + slope]], NOTHING);
    }
    if (arrival !== undefined && last > x2) {
      const wait = [[Math.max(0, x2), y2], [last, y2]];
      context.lineWidth = lineWidth + 1.5;
      this.#stroke(wait, NOTHING);
      path.push(...wait);
    }
    context.globalAlpha = 1;
    return path;
  }

  #stroke(points, dashes) {
    const { context } = this;
    context.setLineDash(dashes);
    context.beginPath();
    for (const point of points) context.lineTo(...point);
    context.stroke();
    context.setLineDash(NOTHING);
  }
}

/** Points along a parabola between two points, whose middle lies `bow` pixels to the side of the straight line. */
function curve([x1, y1], [x2, y2], bow) {
  const length = Math.hypot(x2 - x1, y2 - y1) || 1;
  return Array.from({ length: CURVE_POINTS + 1 }, (unused, index) => {
    const along = index / CURVE_POINTS, aside = 4 * along * (1 - along) * bow / length;
    return [x1 + (x2 - x1) * along - (y2 - y1) * aside, y1 + (y2 - y1) * along + (x2 - x1) * aside];
  });
}
