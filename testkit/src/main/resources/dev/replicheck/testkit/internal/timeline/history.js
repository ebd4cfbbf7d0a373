// A history as bars, one row for each client. Many calls can share an instant, so the axis is their order, not their time.

/** The operations that the model judges together with this one. */
const operationsLike = ({ history, keys }) => history.operations.filter(operation => operation.keys[0] === keys[0]);

class HistoryPane {
  constructor(run, onSelect) {
    Object.assign(this, { run, onSelect, pane: byId("history"), bars: new Map() });
    const first = run.culprit ?? run.byKind.get("operation")?.[0];
    this.pane.hidden = !first;
    this.pane.open = Boolean(run.culprit);
    new ResizeObserver(() => this.#reveal()).observe(this.pane);
    if (first) this.#draw(first);
  }

  /** Follows the selection to another key or history. The failure stands for its culprit. */
  select(event) {
    const operation = event.kind === "failure" ? this.run.culprit : event.history && event;
    if (operation && !this.bars.has(operation)) this.#draw(operation);
    this.current?.removeAttribute("aria-current");
    this.current = this.bars.get(operation);
    this.current?.setAttribute("aria-current", "true");
    this.#reveal();
  }

  /** Scrolls the bars, and never the page, so that the selected one shows with as much as fits of what came before. */
  #reveal() {
    const bar = this.current, box = this.pane.querySelector(".scroller");
    if (!box || !this.pane.open) return;
    const names = box.querySelector(".client").offsetWidth;
    box.style.setProperty("--names", names + "px");
    if (!bar) return;
    const atRight = bar.offsetLeft + bar.offsetWidth + 24 - box.clientWidth, atLeft = bar.offsetLeft - names;
    if (box.scrollLeft < atRight || box.scrollLeft > atLeft) box.scrollLeft = atRight;
    box.scrollTop = clamp(box.scrollTop, bar.offsetTop + bar.offsetHeight + 4 - box.clientHeight, bar.offsetTop);
  }

  #draw(sample) {
    const { history, keys: [key] } = sample, operations = operationsLike(sample);
    const points = operations.flatMap(it => [it.called, it.returned ?? it.called]).sort((a, b) => a - b);
    // The first column holds the names, and each call and return gets one more.
    const columns = new Map([...new Set(points)].map((point, index) => [point, index + 2]));
    const grid = element("div", "bars");
    grid.style.gridTemplateColumns = `max-content repeat(${columns.size + 1}, minmax(8px, auto))`;
    const byClient = new Map();
    for (const operation of operations) addTo(byClient, operation.lane, operation);
    this.bars.clear();
    let top = 1;
    for (const [lane, own] of [...byClient].sort((a, b) => naturally(this.run.lanes[a[0]], this.run.lanes[b[0]]))) {
      const rowEnds = [];
      const bars = own.map((operation, index) => {
        // One with an unknown outcome is left open, and makes way for the client's next.
        const from = columns.get(operation.called), next = columns.get(own[index + 1]?.called) ?? columns.size + 3;
        const until = operation.returned === undefined ? next : columns.get(operation.returned) + 1;
        const row = [...rowEnds, 0].findIndex(end => end <= from);
        rowEnds[row] = until;
        return place(this.#bar(operation), top + row, 1, `${from} / ${until}`);
      });
      grid.append(place(element("span", "track"), top, rowEnds.length, "1 / -1"),
          place(element("span", "client", this.run.lanes[lane]), top, rowEnds.length, "1"), ...bars);
      top += rowEnds.length;
    }
    const others = history.operations.length - operations.length;
    const scope = [
      plural(operations.length, "operation") + (key === undefined ? "" : ` on ${key}`) + ", in the order of calls and answers",
      others > 0 && `${count(others)} more on other keys`,
      history.leftOut > 0 && `${count(history.leftOut)} more not kept`,
    ];
    this.pane.replaceChildren(
        element("summary", "", element("strong", "", `History of ${history.name}: `), scope.filter(Boolean).join("; ")),
        scroller(`The operations of ${history.name}`, grid));
  }

  #bar(operation) {
    const { culprit, history, outcome } = operation;
    const bar = button(`operation ${culprit ? "culprit" : outcome.replace(" ", "-")}`, () => this.onSelect(operation),
        element("span", "", this.run.describe(operation),
            culprit && element("small", "", "No order explains this."),
            culprit && history.allowed && element("small", "", `The model allowed: ${history.allowed}`)));
    // The list of events leads to each of them, and Tab need not stop at thousands.
    bar.tabIndex = culprit ? 0 : -1;
    this.bars.set(operation, bar);
    return bar;
  }
}

function place(node, row, rows, columns) {
  Object.assign(node.style, { gridRow: `${row} / span ${rows}`, gridColumn: columns });
  return node;
}
