// Text on the chart: wrapped rather than cut, inside the plot, and never on top of other text.

const LINE_HEIGHT = 13, WIDEST_LABEL = 330, MOST_LABEL_LINES = 3, MOST_LABELS = 200;

/** Breaks a text into lines of a width in the context's font: after a space or a dash where it can, or else anywhere. */
function wrap(context, text, width) {
  const lines = [""], fits = line => context.measureText(line.trimEnd()).width <= width;
  for (const word of text.replace(/\s+/g, " ").split(/(?<=[ -])/)) {
    for (const piece of fits(word) ? [word] : word) {
      if (lines.at(-1) && !fits(lines.at(-1) + piece)) lines.push("");
      lines[lines.length - 1] += piece;
    }
  }
  return lines.map(line => line.trimEnd());
}

class Labels {
  constructor(chart, context) {
    Object.assign(this, { chart, context, wanted: [] });
  }

  /** Asks for a label at the first free one of some places, each [x, y] or [x, y, "left"]. A low rank goes first. */
  add(text, color, rank, places) {
    this.wanted.push({ text, color, rank, places });
  }

  /** Paints those that find room, and returns their boxes. */
  paint() {
    const { chart, context } = this, placed = [];
    context.font = `500 11px ${chart.colors.sans}`;
    Object.assign(context, { textAlign: "left", strokeStyle: chart.colors.page, lineWidth: 3, lineJoin: "round" });
    for (const label of this.wanted.sort((a, b) => a.rank - b.rank).slice(0, MOST_LABELS)) {
      const box = this.#boxes(label).find(it => !placed.some(other => overlap(it, other)));
      if (!box) continue;
      placed.push(box);
      context.fillStyle = chart.colors[label.color];
      box.lines.forEach((line, row) => {
        context.strokeText(line, box.left, box.top + (row + 0.5) * LINE_HEIGHT);
        context.fillText(line, box.left, box.top + (row + 0.5) * LINE_HEIGHT);
      });
    }
    return placed;
  }

  /** Where a label could go: first as asked, and then pushed inside the plot. One that is too long is left to the list. */
  #boxes({ text, places }) {
    const { chart, context } = this, [least, most] = [chart.gutter + 2, chart.width - 2];
    const lines = wrap(context, text, Math.min(WIDEST_LABEL, most - least));
    if (lines.length > MOST_LABEL_LINES) return NOTHING;
    const width = Math.max(...lines.map(line => context.measureText(line).width)), height = lines.length * LINE_HEIGHT;
    const boxAt = (left, top) => ({ text, lines, left, top, right: left + width, bottom: top + height });
    const asked = places.filter(([x, y]) => x >= least - 12 && x <= most + 12 && y >= AXIS && y <= chart.height)
        .map(([x, y, side]) => boxAt(side === "left" ? x - width : x, clamp(y - LINE_HEIGHT / 2, AXIS, chart.height - height)));
    const pushedInside = asked.map(box => boxAt(clamp(box.left, least, most - width), box.top));
    return [...asked.filter(box => box.left >= least && box.right <= most), ...pushedInside];
  }
}

const overlap = (a, b) => a.left < b.right + 6 && b.left < a.right + 6 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
