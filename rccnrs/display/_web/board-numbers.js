// The decision board's arithmetic. A browser test compares it with Python's.
//
// A model lists its cut-offs from the highest down, with the true and false positives
// at each. Stop 0 is above every score, and flags nobody.

const total = ({ tp, fp, fn, tn }) => tp + fp + fn + tn;
const precision = ({ tp, fp }) => tp / (tp + fp);
const recall = ({ tp, fn }) => tp / (tp + fn);
const fpr = ({ fp, tn }) => fp / (fp + tn);
const specificity = ({ fp, tn }) => tn / (fp + tn);
const youden = (counts) => recall(counts) - fpr(counts);

function fBeta({ tp, fp, fn }, beta) {
  const gain = 1 + beta ** 2;
  return (gain * tp) / (gain * tp + beta ** 2 * fn + fp);
}

function kappa({ tp, fp, fn, tn }) {
  return (2 * (tp * tn - fp * fn)) / ((tp + fp) * (fp + tn) + (tp + fn) * (fn + tn));
}

function mcc({ tp, fp, fn, tn }) {
  const margins = (tp + fp) * (fn + tn) * (tp + fn) * (fp + tn);
  return (tp * tn - fp * fn) / Math.sqrt(margins);
}

const FORMULAS = {
  tp: (counts) => counts.tp,
  fp: (counts) => counts.fp,
  fn: (counts) => counts.fn,
  tn: (counts) => counts.tn,
  accuracy: (counts) => (counts.tp + counts.tn) / total(counts),
  flagged: (counts) => (counts.tp + counts.fp) / total(counts),
  precision,
  ppv: precision,
  npv: ({ fn, tn }) => tn / (fn + tn),
  recall,
  tpr: recall,
  sensitivity: recall,
  specificity,
  fpr,
  f1: (counts) => fBeta(counts, 1),
  kappa,
  youden,
  balanced_accuracy: (counts) => (1 + youden(counts)) / 2,
  mcc,
  positive_likelihood_ratio: (counts) => recall(counts) / fpr(counts),
  negative_likelihood_ratio: (counts) => (1 - recall(counts)) / specificity(counts),
  cost: (counts, costs) =>
    (costs.fp * counts.fp + costs.fn * counts.fn) / total(counts),
};
const BETTER_WHEN_LOWER = ["fp", "fn", "fpr", "negative_likelihood_ratio", "cost"];

export function measureOf(counts, { name, beta }, costs) {
  return beta ? fBeta(counts, beta) : FORMULAS[name](counts, costs);
}

export function prevalenceOf(model) {
  return model.tp.at(-1) / (model.tp.at(-1) + model.fp.at(-1));
}

// What a row of each class counts for, if the same number of rows had this prevalence.
export function weightsAt(model, prevalence) {
  const observed = prevalenceOf(model);
  if (prevalence === null) return { positive: 1, negative: 1 };
  return {
    positive: prevalence / observed,
    negative: (1 - prevalence) / (1 - observed),
  };
}

export function countsAtEveryStop(model, { positive, negative }) {
  return model.tp.map((tp, stop) => ({
    tp: positive * tp,
    fp: negative * model.fp[stop],
    fn: positive * (model.tp.at(-1) - tp),
    tn: negative * (model.fp.at(-1) - model.fp[stop]),
  }));
}

// As in Sweep.best_cutoff: a tie goes to the highest cut-off, unless a lower one finds
// more with no more false alarms. Flagging nobody wins only if it is strictly better.
export function bestStop(counts, measure, costs) {
  const sign = BETTER_WHEN_LOWER.includes(measure.name) ? -1 : 1;
  const merits = counts.map((each) => {
    const merit = sign * measureOf(each, measure, costs);
    return Number.isNaN(merit) ? -Infinity : merit;
  });
  const top = merits.reduce((a, b) => Math.max(a, b));
  const slack = Number.isFinite(top) ? 1e-12 * Math.abs(top) : 0;
  const isBest = (stop) => stop > 0 && merits[stop] >= top - slack;
  const first = counts.findIndex((_, stop) => isBest(stop));
  if (first < 0) return 0;
  return counts.findLastIndex(
    ({ fp }, stop) => isBest(stop) && fp === counts[first].fp,
  );
}

export function stopWithLeast(counts, amount) {
  const amounts = counts.map(amount);
  return amounts.reduce((best, each, stop) => (each < amounts[best] ? stop : best), 0);
}

// Precision equals recall where FP equals FN. Ties may allow only a near miss.
export function breakEvenStop(counts) {
  return stopWithLeast(counts, ({ fp, fn }, stop) =>
    stop ? Math.abs(fp - fn) : Infinity,
  );
}

// The cheapest cut-off, if the scores were true probabilities for the rows as given.
export function cutoffByFormula(costs, { positive, negative }) {
  return (costs.fp * negative) / (costs.fp * negative + costs.fn * positive);
}

// Between two cut-offs a coin toss moves the counts in a straight line, and precision
// along a curve. Long steps are cut up, so that the curve is drawn as it is.
export function precisionRecallPath(counts) {
  const path = [];
  for (let stop = 1; stop < counts.length; stop++) {
    const [from, to] = [counts[stop - 1], counts[stop]];
    const pieces = Math.max(1, Math.ceil(60 * (recall(to) - recall(from))));
    for (let piece = stop === 1 ? 0.001 : 0; piece < pieces; ) {
      const between = (name) => from[name] + ((to[name] - from[name]) * piece) / pieces;
      const point = { tp: between("tp"), fp: between("fp"), fn: between("fn") };
      path.push([recall(point), precision(point)]);
      piece = Math.floor(piece) + 1;
    }
  }
  return [...path, [1, precision(counts.at(-1))]];
}
