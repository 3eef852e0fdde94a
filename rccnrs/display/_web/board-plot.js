// A pair of axes, drawn at the size that it has on the screen, so text never shrinks.
import { svg } from "./dom.js";

const MARGIN = { top: 24, right: 10, bottom: 36, left: 38 };

export function briefly(value) {
  const rounded = Number(value.toPrecision(10));
  const [plain, scientific] = [String(rounded), rounded.toExponential()];
  return plain.length > scientific.length + 1 ? scientific : plain;
}

// Round numbers from 0 up to at least `top`.
export function ticksUpTo(top) {
  if (!(top > 0)) return [0, 1];
  const power = 10 ** Math.floor(Math.log10(top / 3));
  const step = [1, 2, 5, 10].map((m) => m * power).find((each) => 3 * each >= top);
  return Array.from({ length: Math.ceil(top / step) + 1 }, (_, i) => i * step);
}

export class Plot {
  // An axis is { range, ticks }. The x axis also has a label, and the y axis may have
  // a `show` function for its ticks. The title names the y axis, and `legendRoom` is in
  // pixels, above and below the y axis.
  constructor(canvas, title, xAxis, yAxis, legendRoom = 0) {
    const { width, height } = canvas.getBoundingClientRect();
    const show = yAxis.show ?? briefly;
    const longest = Math.max(...yAxis.ticks.map((tick) => show(tick).length));
    this.canvas = canvas;
    this.left = Math.max(MARGIN.left, 10 + 7 * longest);
    this.right = width - MARGIN.right;
    this.top = MARGIN.top + legendRoom;
    this.bottom = height - MARGIN.bottom;
    this.x = scale(xAxis.range, this.left, this.right);
    this.y = scale(yAxis.range, this.bottom - legendRoom, this.top);

    canvas.replaceChildren();
    this.text(title, 2, 14, "title");
    this.text(xAxis.label, (this.left + this.right) / 2, height - 5, "middle");
    for (const tick of yAxis.ticks) {
      this.line([xAxis.range[0], tick], [xAxis.range.at(-1), tick], "grid");
      this.text(show(tick), this.left - 5, this.y(tick) + 4, "end");
    }
    const room = (this.right - this.left) / xAxis.ticks.length;
    const widest = Math.max(...xAxis.ticks.map((tick) => briefly(tick).length));
    const every = Math.ceil((7 * widest + 4) / Math.max(room, 1));
    for (const tick of xAxis.ticks.filter((_, i) => i % every === 0)) {
      this.line([tick, yAxis.range[0]], [tick, yAxis.range[1]], "grid");
      const half = 3.5 * briefly(tick).length;
      const x = Math.min(Math.max(this.x(tick), half), width - half);
      this.text(briefly(tick), x, this.bottom + 15, "middle");
    }
  }

  add(tag, attributes, ...children) {
    return this.canvas.appendChild(svg(tag, attributes, ...children));
  }

  // At a place in pixels. The other methods take values.
  text(words, x, y, style = "") {
    return this.add("text", { x, y, class: style }, words);
  }

  line(from, to, style) {
    return this.curve([from, to], style);
  }

  curve(points, style) {
    const pixels = points.map(
      ([x, y]) => `${this.x(x).toFixed(1)},${this.y(y).toFixed(1)}`,
    );
    return this.add("polyline", { points: pixels.join(" "), class: style });
  }

  // Returns a function that moves the dot. An undefined place hides it. The handle is
  // as wide as a fingertip.
  dot() {
    const parts = [
      this.add("circle", { r: 6, class: "dot" }),
      this.add("circle", { r: 20, class: "handle" }),
    ];
    return ([x, y]) => {
      const isDefined = !Number.isNaN(x + y);
      for (const part of parts) {
        part.style.display = isDefined ? "" : "none";
        if (!isDefined) continue;
        part.setAttribute("cx", this.x(x));
        part.setAttribute("cy", this.y(y));
      }
    };
  }
}

// From values to pixels. The values of `range` stand equally far apart, however many
// there are. What lies beyond them is drawn at the end.
function scale(range, from, to) {
  const last = range.length - 1;
  return (value) => {
    const found = range.findIndex((each) => each > value);
    const next = found < 0 ? last : Math.max(1, found);
    const within = (value - range[next - 1]) / (range[next] - range[next - 1]);
    const share = (next - 1 + Math.min(1, Math.max(0, within))) / last;
    return from + share * (to - from);
  };
}
