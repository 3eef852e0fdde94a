// The decision board's four charts. Each draws a view on a canvas, and returns `move`,
// which marks a stop at a cut-off, and `distance`, from the pointer to a stop.
import { cutoffByFormula, measureOf, precisionRecallPath } from "./board-numbers.js";
import { briefly, Plot, ticksUpTo } from "./board-plot.js";

const UNIT = { range: [0, 1], ticks: [0, 0.5, 1] };

const scoreAxis = ({ edges, ticks }, label) => ({ range: edges, ticks, label });

// A cut-off under the pointer flags the same rows as the next score up. Past the highest
// score, and past the end of the axis, that is nobody.
const gapUpTo = (plot, cutoffs) => (stop, pointer) => {
  const gap = stop ? plot.x(cutoffs[stop]) - pointer.x : Number.MAX_VALUE;
  return gap < 0 ? Infinity : gap;
};

// How many times taller to draw a class whose bars would otherwise be too low to see.
function magnification(own, other) {
  const ratio = Math.max(...other) / Math.max(...own);
  return ratio < 8 ? 1 : 10 ** Math.round(Math.log10(ratio) - 0.3);
}

const rate = (name) => (counts) => measureOf(counts, { name });

// Where the flagged rows begin, going down from the highest bar. A bar is shaded by the
// share of its rows that are flagged, which the cut-off's place would not give for ties.
function startOfShading(bars, edges, nFlagged) {
  let left = nFlagged;
  for (let bar = bars.length - 1; bar >= 0; bar--) {
    if (left <= bars[bar]) {
      const share = left > 0 ? left / bars[bar] : 0;
      return edges[bar + 1] - share * (edges[bar + 1] - edges[bar]);
    }
    left -= bars[bar];
  }
  return edges[0];
}

function scoresChart(canvas, { model, cutoffs, weights, classes }) {
  // In a saved report the bars have widths of their own, and their areas count rows.
  const { barEdges = model.edges, barWidths = [] } = model;
  const height = (weight) => (rows, bar) => (rows * weight) / (barWidths[bar] ?? 1);
  const positives = model.positives.map(height(weights.positive));
  const negatives = model.negatives.map(height(weights.negative));
  const up = magnification(positives, negatives);
  const down = magnification(negatives, positives);
  const above = positives.map((rows) => rows * up);
  const below = negatives.map((rows) => -rows * down);
  const tallest = Math.max(...above, ...below.map(Math.abs));
  const [, firstTick] = ticksUpTo(tallest);
  const high = Math.max(...above, firstTick);
  const low = Math.min(...below, -firstTick);
  const ticks = [...new Set(ticksUpTo(tallest).flatMap((tick) => [tick, -tick]))];
  const yAxis = {
    range: [low, high],
    ticks: ticks.filter((tick) => low <= tick && tick <= high),
    show: (tick) => briefly(tick > 0 ? tick / up : -tick / down),
  };
  const xAxis = scoreAxis(model, "Score (bars count rows)");
  const plot = new Plot(canvas, "", xAxis, yAxis, 16);

  function addBars(heights, style) {
    const corners = heights.flatMap((top, bar) => [
      [barEdges[bar], top],
      [barEdges[bar + 1], top],
    ]);
    const outline = [[model.edges[0], 0], ...corners, [model.edges.at(-1), 0]];
    plot.curve(outline, `bars pale ${style}`);
    return plot.curve(outline, `bars ${style}`);
  }

  const shaded = [
    [addBars(above, "positive"), model.positives, model.tp],
    [addBars(below, "negative"), model.negatives, model.fp],
  ];
  // The classes are named beyond the ends of the cut-off's line, wherever that goes.
  const taller = (times) => (times > 1 ? ` (drawn ${times} times taller)` : "");
  plot.text(`▲ ${classes[0]}${taller(up)}`, plot.right, 13, "end");
  plot.text(`▼ ${classes[1]}${taller(down)}`, plot.right, plot.bottom - 1, "end");
  const ends = { y1: plot.top - 4, y2: plot.y(low) + 2 };
  const line = plot.add("line", { ...ends, class: "cutoff" });
  const knob = plot.add("circle", { cy: plot.top - 11, r: 11, class: "dot" });
  const arrows = plot.text("↔", 0, plot.top - 6.5, "middle arrows");
  return {
    move(stop, cutoff) {
      const at = plot.x(cutoff);
      line.setAttribute("x1", at);
      line.setAttribute("x2", at);
      knob.setAttribute("cx", at);
      arrows.setAttribute("x", at);
      for (const [outline, bars, flagged] of shaded) {
        const from = plot.x(startOfShading(bars, barEdges, flagged[stop]));
        outline.style.clipPath = `inset(0 0 0 ${from - plot.left}px) fill-box`;
      }
    },
    distance: gapUpTo(plot, cutoffs),
  };
}

// A chart whose dot runs along a curve in the unit square.
function dotOnCurve(plot, points) {
  const moveDot = plot.dot();
  return {
    move: (stop) => moveDot(points[stop]),
    distance(stop, pointer) {
      const [x, y] = points[stop];
      const gap = Math.hypot(plot.x(x) - pointer.x, plot.y(y) - pointer.y);
      return Number.isNaN(gap) ? Infinity : gap;
    },
  };
}

function rocChart(canvas, { counts, others }) {
  const xAxis = { ...UNIT, label: "False positive rate" };
  const plot = new Plot(canvas, "ROC: true positive rate", xAxis, UNIT);
  const point = (each) => [rate("fpr")(each), rate("recall")(each)];
  plot.line([0, 0], [1, 1], "guide");
  plot.text("guessing", plot.x(0.45), plot.y(0.3), "small");
  for (const other of others) plot.curve(other.counts.map(point), "other");
  plot.curve(counts.map(point), "chosen");
  return dotOnCurve(plot, counts.map(point));
}

function prChart(canvas, { counts, others, controls }) {
  const plot = new Plot(canvas, "P-R: precision", { ...UNIT, label: "Recall" }, UNIT);
  const point = (each) => [rate("recall")(each), rate("precision")(each)];
  const prevalence = rate("precision")(counts.at(-1));
  plot.line([0, prevalence], [1, prevalence], "guide");
  const beside = plot.y(prevalence) + (prevalence < 0.15 ? -4 : 12);
  plot.text("guessing", plot.left + 3, beside, "small");
  if (controls.includes("break_even")) {
    plot.line([0, 0], [1, 1], "guide");
    plot.text("P = R", plot.x(0.84), plot.y(0.9), "small end");
  }
  for (const other of others) plot.curve(precisionRecallPath(other.counts), "other");
  plot.curve(precisionRecallPath(counts), "chosen");
  return dotOnCurve(plot, counts.map(point));
}

function costChart(canvas, { model, cutoffs, counts, others, costs, weights }) {
  const costsOf = (all) => all.map((each) => measureOf(each, { name: "cost" }, costs));
  const values = costsOf(counts);
  const ticks = ticksUpTo(values.reduce((a, b) => Math.max(a, b)));
  const yAxis = { range: [0, ticks.at(-1)], ticks };
  const plot = new Plot(canvas, "Cost per row", scoreAxis(model, "Cut-off"), yAxis);
  const byFormula = cutoffByFormula(costs, weights);
  if (model.areProbabilities && !Number.isNaN(byFormula)) {
    plot.line([byFormula, 0], [byFormula, ticks.at(-1)], "guide");
    const isLeft = plot.x(byFormula) < (plot.left + plot.right) / 2;
    const [side, shift] = isLeft ? ["", 4] : ["end", -4];
    const name = weights.positive === 1 ? "formula" : "adjusted";
    const words = `${name}: ${byFormula.toPrecision(3)}`;
    plot.text(words, plot.x(byFormula) + shift, plot.top + 12, `small ${side}`);
  }
  // A stop's counts hold from its own score down to the next.
  const steps = (cutoffs, values) =>
    values.flatMap((value, stop) => [
      [cutoffs[stop], value],
      [cutoffs[stop + 1] ?? -Infinity, value],
    ]);
  // Other scores than probabilities need not share an axis.
  for (const other of model.areProbabilities ? others : []) {
    if (!other.model.areProbabilities) continue;
    plot.curve(steps(other.model.cutoffs.map(Number), costsOf(other.counts)), "other");
  }
  plot.curve(steps(cutoffs, values), "chosen");
  const moveDot = plot.dot();
  return {
    move: (stop, cutoff) => moveDot([cutoff, values[stop]]),
    distance: gapUpTo(plot, cutoffs),
  };
}

export const CHARTS = {
  scores: { draw: scoresChart, about: "Cut-off, on the histograms of the scores" },
  roc: { draw: rocChart, about: "The ROC curve, with a dot at the cut-off" },
  pr: { draw: prChart, about: "The P-R curve, with a dot at the cut-off" },
  cost: { draw: costChart, about: "The cost at every cut-off, with a dot at this one" },
};
