// The decision board: its state, its controls, and keeping every panel up to date.
import { CHARTS } from "./board-charts.js";
import {
  bestStop,
  breakEvenStop,
  countsAtEveryStop,
  prevalenceOf,
  stopWithLeast,
  weightsAt,
} from "./board-numbers.js";
import {
  confusionMatrix,
  costField,
  measureTiles,
  percentField,
  verdictTable,
} from "./board-parts.js";
import { button, cover, html, svg } from "./dom.js";
import { onDrag } from "./dragging.js";

// How many stops a key moves. A higher stop is a lower cut-off.
const KEYS = {
  ArrowLeft: 1,
  ArrowDown: 1,
  ArrowRight: -1,
  ArrowUp: -1,
  PageDown: 20,
  PageUp: -20,
  Home: Infinity,
  End: -Infinity,
};

class Board {
  constructor(data) {
    this.data = data;
    this.matrix = confusionMatrix(data.classes);
    this.tiles = measureTiles(data.measures);
    this.verdict = data.verdict && verdictTable(data.verdict);
    this.readout = html("output", { "aria-live": "off" });
    this.remark = html("p", { class: "note remark" });
    this.fields = this.makeFields();
    this.menu = this.makeMenu();
    this.targets = this.makeTargets();
    const drawn = Object.keys(CHARTS).filter((name) => data.panels.includes(name));
    this.canvases = new Map(drawn.map((name) => [name, this.makeCanvas(name)]));
    this.slider = this.canvases.get("scores");
    this.slider.setAttribute("role", "slider");
    this.slider.setAttribute("tabindex", 0);
    this.slider.addEventListener("keydown", (event) => {
      if (!(event.key in KEYS)) return;
      event.preventDefault();
      this.moveTo(this.stop + KEYS[event.key]);
    });
    this.element = this.layOut();
  }

  offers(control) {
    return this.data.controls.includes(control);
  }

  makeCanvas(name) {
    const about = { class: name, role: "img", "aria-label": CHARTS[name].about };
    const canvas = svg("svg", about);
    const follow = (event) => {
      const { left, top } = canvas.getBoundingClientRect();
      const pointer = { x: event.clientX - left, y: event.clientY - top };
      const { distance } = this.charts.get(name);
      this.moveTo(stopWithLeast(this.counts, (_, stop) => distance(stop, pointer)));
    };
    const finish = () =>
      this.slider.focus({ preventScroll: true, focusVisible: false });
    onDrag(canvas, follow, finish, () => this.slider.matches(":focus"));
    return canvas;
  }

  makeMenu() {
    const options = this.data.models.map(({ name }) => html("option", {}, name));
    const menu = html("select", { "aria-label": "Model" }, ...options);
    menu.addEventListener("change", () => this.useModel(menu.selectedIndex));
    return menu;
  }

  // A pressed button keeps its aim as the costs, the prevalence or the model change.
  makeTargets() {
    const { best } = this.data;
    const bestLabel = best.name === "cost" ? "Cheapest cut-off" : `Best ${best.label}`;
    const targets = [
      ["break_even", "Break-even point", () => breakEvenStop(this.counts)],
      ["best", bestLabel, () => bestStop(this.counts, best, this.costs)],
    ];
    return targets
      .filter(([control]) => this.offers(control))
      .map(([, label, aim]) => ({
        aim,
        element: button(label, () => this.moveTo(aim(), aim)),
      }));
  }

  makeFields() {
    const { fp, fn } = this.data.costs;
    const usual = Math.min(fp, fn) || Math.max(fp, fn) || 1;
    const setCost = (mistake) => (cost) => {
      this.costs[mistake] = cost;
      this.draw();
    };
    return {
      fn: costField("Cost of a miss", usual, setCost("fn")),
      fp: costField("Cost of a false alarm", usual, setCost("fp")),
      prevalence: percentField("Prevalence, %", (percent) => {
        this.prevalence = percent / 100;
        this.draw();
      }),
    };
  }

  layOut() {
    const { models, panels } = this.data;
    const { fn, fp, prevalence } = this.fields;
    const when = (isWanted, ...parts) => (isWanted ? parts : []);
    const step = (sign, stops, label) =>
      button(sign, () => this.moveTo(this.stop + stops), { "aria-label": label });
    const [scores, ...curves] = this.canvases.values();
    return html(
      "div",
      { class: "board" },
      ...when(this.verdict, this.verdict?.element),
      html(
        "div",
        { class: "row" },
        ...when(this.offers("model") && models.length > 1, this.menu),
        ...this.targets.map(({ element }) => element),
        button("Reset", () => this.reset()),
      ),
      html(
        "div",
        { class: "row" },
        step("◀", 1, "Lower the cut-off by one score"),
        step("▶", -1, "Raise the cut-off by one score"),
        this.readout,
      ),
      html(
        "div",
        { class: "top" },
        scores,
        ...when(panels.includes("matrix"), this.matrix.element),
      ),
      this.tiles.element,
      ...when(this.offers("costs"), fn.element, fp.element),
      ...when(this.offers("prevalence"), prevalence.element),
      html("div", { class: "curves" }, ...curves),
      this.remark,
    );
  }

  reset() {
    const { costs, models, first } = this.data;
    this.costs = { ...costs };
    this.prevalence = null;
    this.aim = null;
    this.fields.fn.set(costs.fn);
    this.fields.fp.set(costs.fp);
    this.menu.selectedIndex = first;
    this.useModel(first);
    this.fields.prevalence.set(100 * prevalenceOf(models[first]));
  }

  // Each model opens at a cut-off of its own, since their scores need not compare.
  useModel(index) {
    this.model = this.data.models[index];
    this.stop = this.model.start;
    this.label = this.model.startLabel;
    this.draw();
  }

  draw() {
    const { data, model } = this;
    const countsOf = (each) =>
      countsAtEveryStop(each, weightsAt(each, this.prevalence));
    const others = this.offers("model") ? data.models.filter((m) => m !== model) : [];
    this.counts = countsOf(model);
    const view = {
      model,
      cutoffs: model.cutoffs.map(Number),
      counts: this.counts,
      others: others.map((other) => ({ model: other, counts: countsOf(other) })),
      costs: this.costs,
      weights: weightsAt(model, this.prevalence),
      classes: data.classes,
      controls: data.controls,
    };
    this.charts = new Map();
    for (const [name, canvas] of this.canvases) {
      this.charts.set(name, CHARTS[name].draw(canvas, view));
    }
    this.remark.textContent = this.remarks().join(" ");
    if (this.aim) this.moveTo(this.aim(), this.aim);
    else this.show();
  }

  remarks() {
    const { cutoffs, nScores } = this.model;
    const nKept = cutoffs.length - 1;
    const remarks = ["Drag on a chart, or click it and use the arrow keys."];
    if (this.element.querySelector(".other")) {
      remarks.push("Grey curves are the other models.");
    }
    if (this.canvases.has("cost") && this.model.areProbabilities) {
      remarks.push(
        "The formula gives the cheapest cut-off for scores that are true probabilities.",
      );
      if (this.prevalence !== null) remarks.push("It is adjusted for the prevalence.");
    }
    if (this.model.hasBarOfOnes) {
      remarks.push("The last bar holds the scores of exactly 1.");
    }
    if (this.model.isUneven) {
      remarks.push("The score axis is stretched where the scores are crowded.");
    }
    if (nKept < nScores) {
      const [kept, all] = [nKept, nScores].map((n) => n.toLocaleString("en"));
      remarks.push(`The curve is thinned to ${kept} of its ${all} distinct scores.`);
      remarks.push("The counts at each of those are exact.");
    }
    if (this.prevalence !== null) {
      remarks.push(
        "The rows are reweighted to this prevalence, so counts need not be whole.",
      );
    }
    return [...remarks, ...this.data.remarks];
  }

  moveTo(stop, aim = null) {
    this.aim = aim;
    this.stop = Math.max(0, Math.min(this.counts.length - 1, stop));
    this.label = this.model.cutoffs[this.stop];
    this.show();
  }

  show() {
    for (const { element, aim } of this.targets) {
      element.setAttribute("aria-pressed", aim === this.aim);
    }
    const last = this.counts.length - 1;
    const counts = this.counts[this.stop];
    for (const chart of this.charts.values()) chart.move(this.stop, Number(this.label));
    this.matrix.show(counts);
    this.tiles.show(counts, this.costs);
    const { fp, fn } = this.data.costs;
    const hasItsCosts = this.costs.fp === fp && this.costs.fn === fn;
    this.verdict?.show(counts, this.costs, hasItsCosts && this.prevalence === null);

    const cutoff = html("b", {}, this.label);
    const rule = this.stop ? ["Flag a score of at least ", cutoff] : ["Flag nobody"];
    this.readout.replaceChildren(...rule);
    this.slider.setAttribute("aria-valuemin", 0);
    this.slider.setAttribute("aria-valuemax", last);
    this.slider.setAttribute("aria-valuenow", last - this.stop);
    this.slider.setAttribute("aria-valuetext", this.readout.textContent);
  }
}

export function mount(host, style, data) {
  const board = new Board(data);
  cover(host, style, board.element);
  board.reset();
  new ResizeObserver(() => board.draw()).observe(board.slider);
}
