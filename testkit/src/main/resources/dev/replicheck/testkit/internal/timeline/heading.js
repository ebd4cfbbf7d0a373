// The heading: the failure, what the recording left out, and the steps, with runs of like ones folded.

const MOST_FOLDS = 12, FOLDS_OF_A_LONG_RUN = 4, LONGEST_ROUND = 3;

function showHeading(run, { onSelect, onAllSteps }) {
  document.title = `${run.title} · Replicheck`;
  byId("headline").textContent = run.headline;
  byId("subtitle").textContent = [run.title, run.subtitle].filter(Boolean).join(" · ");
  const { detail } = run.failure, rest = detail.startsWith(run.headline) ? detail.slice(run.headline.length).replace(/^:?\n?/, "") : detail;
  Object.assign(byId("assertion"), { hidden: !rest, textContent: rest });
  Object.assign(byId("gaps"), { hidden: !run.gaps, textContent: run.gaps?.text });

  const folds = foldSteps(run.steps), shown = folds.length <= MOST_FOLDS ? folds : folds.slice(-FOLDS_OF_A_LONG_RUN);
  const earlier = run.steps.length - shown.reduce((sum, fold) => sum + fold.steps.length, 0);
  const chips = shown.map(({ steps: [first], text }) => button("", () => onSelect(first), element("time", "", seconds(first.time, 3)), text));
  if (earlier > 0) {
    chips.unshift(button("earlier", onAllSteps, `${run.gaps?.lacksSteps ? "over " : ""}${plural(earlier, "earlier step")}: list them`));
  }
  byId("steps").append(...chips.map(chip => element("li", "", chip)));
}

/** Folds each run of like steps, or of like rounds of two or three, into one. A few that differ say more unfolded. */
function foldSteps(steps) {
  const folds = [];
  for (let at = 0; at < steps.length; at += folds.at(-1).steps.length) {
    let best = { steps: [steps[at]], text: steps[at].text };
    for (let round = 1; round <= LONGEST_ROUND; round++) {
      let end = Math.min(at + round, steps.length);
      while (end < steps.length && steps[end].source === steps[end - round].source) end++;
      const times = Math.floor((end - at) / round), run = steps.slice(at, at + times * round);
      const isSame = run.every((step, index) => step.text === run[index % round].text);
      if (times < (isSame ? 3 : 5) || run.length <= best.steps.length + round - 1) continue;
      const names = run.slice(0, round).map(step => isSame ? step.text : step.source).join(", then ");
      best = { steps: run, text: `${count(times)} × ${names}${isSame ? "" : `, ending with ${run.at(-1).text}`}` };
    }
    folds.push(best);
  }
  return folds;
}
