// The decision board's parts that are not charts: numbers to read, and fields to set.
import { measureOf } from "./board-numbers.js";
import { html } from "./dom.js";
import { onSlide } from "./dragging.js";

function showNumber(value) {
  if (Number.isNaN(value)) return "undefined";
  if (!Number.isFinite(value)) return "∞";
  const isSmall = Math.abs(value) > 1e-12 && Math.abs(value) < 0.0005;
  return isSmall ? value.toPrecision(2) : value.toFixed(3);
}

function showCount(count) {
  return count.toLocaleString("en", { maximumFractionDigits: count < 100 ? 2 : 1 });
}

export function confusionMatrix([positive, negative]) {
  const numbers = {};
  function cell(name, style) {
    numbers[name] = html("b", { "data-count": name });
    return html(
      "td",
      { class: style },
      html("small", {}, name.toUpperCase()),
      numbers[name],
    );
  }
  const heading = (scope, words) => html("th", { scope }, words);
  const element = html(
    "table",
    { "aria-label": "Confusion matrix" },
    html(
      "tr",
      {},
      heading("col", "Truth"),
      heading("col", "Flagged"),
      heading("col", "Passed"),
    ),
    html(
      "tr",
      {},
      heading("row", positive),
      cell("tp", "positive"),
      cell("fn", "positive pale"),
    ),
    html(
      "tr",
      {},
      heading("row", negative),
      cell("fp", "negative"),
      cell("tn", "negative pale"),
    ),
  );
  function show(counts) {
    for (const [name, number] of Object.entries(numbers)) {
      number.textContent = showCount(counts[name]);
    }
  }
  return { element, show };
}

export function measureTiles(measures) {
  const numbers = measures.map(({ name }) => html("dd", { "data-measure": name }));
  const tiles = measures.map(({ label }, i) =>
    html("div", {}, html("dt", {}, label), numbers[i]),
  );
  function show(counts, costs) {
    measures.forEach((measure, i) => {
      numbers[i].textContent = showNumber(measureOf(counts, measure, costs));
    });
  }
  return { element: html("dl", {}, ...tiles), show };
}

// What a report expects of 1,000 new cases, above what the board counts on its rows.
export function verdictTable({ note, lines }) {
  const hasCost = lines[0].length > 4;
  const cell = (count) =>
    html(
      "td",
      {},
      count.toLocaleString(
        "en",
        count < 10 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 },
      ),
    );
  const line = ([name, ...counts]) => [
    html("th", { scope: "row" }, name),
    ...counts.map(cell),
  ];
  const titles = ["Of 1,000 cases", "Found", "Missed", "False alarms", "Cost"];
  const head = titles
    .slice(0, lines[0].length)
    .map((title) => html("th", { scope: "col" }, title));
  const stated = lines.map((each) => html("tr", {}, ...line(each)));
  const counted = html("tr", { "data-line": "counted" });
  const caption = html("p", { class: "note" });
  const table = html("table", {}, html("tr", {}, ...head), ...stated, counted);
  function show(counts, costs, isAsReported) {
    const { tp, fn, fp, tn } = counts;
    const totals = [tp, fn, fp, ...(hasCost ? [costs.fp * fp + costs.fn * fn] : [])];
    const scaled = totals.map((count) => (1000 * count) / (tp + fn + fp + tn));
    counted.replaceChildren(...line(["This cut-off, on the audited rows", ...scaled]));
    for (const each of stated) each.hidden = !isAsReported;
    const opening = isAsReported
      ? note
      : "For a verdict at these costs and this prevalence, run the report again.";
    caption.textContent = `${opening} ${ON_THE_AUDITED_ROWS}`;
  }
  return { element: html("div", { class: "verdict" }, table, caption), show };
}

const ON_THE_AUDITED_ROWS =
  "The last line, and all below it, count the audited rows. Those flatter any model or cut-off that is picked for looking best on them.";

// A comma may be the decimal mark, unless it could as well part the thousands.
const MAY_BE_THOUSANDS = /^[1-9]\d{0,2}(,\d{3})+$/;

function typedNumber(text) {
  return text && !MAY_BE_THOUSANDS.test(text) ? Number(text.replace(",", ".")) : NaN;
}

// A slider for the feel of a number, beside a box for its exact value. The slider runs
// from -2 to 2 on a scale of the field's own, and further if a value needs it.
function field(label, { toSlider, fromSlider, allows, wanted }, onChange) {
  const slider = html("input", { type: "range", step: 0.02, "aria-label": label });
  // A browser's own box for numbers drops a typed comma, and reads 2,5 as 25.
  const box = html("input", {
    type: "text",
    inputmode: "decimal",
    role: "spinbutton",
    "aria-label": label,
  });
  const fault = html("span", { class: "note fault", role: "status" });
  function slideTo(value) {
    const place = toSlider(value);
    slider.min = Math.min(-2, Math.floor(place));
    slider.max = Math.max(2, Math.ceil(place));
    slider.value = place;
  }
  function followSlider() {
    const value = fromSlider(slider.valueAsNumber);
    box.value = value;
    fault.textContent = "";
    onChange(value);
  }
  onSlide(slider, followSlider);
  box.addEventListener("keydown", (event) => {
    const steps = { ArrowUp: 5, ArrowDown: -5 }[event.key];
    if (!steps) return;
    event.preventDefault();
    slider.stepUp(steps);
    followSlider();
  });
  box.addEventListener("input", () => {
    const text = box.value.trim();
    const value = typedNumber(text);
    const isAllowed = Number.isFinite(value) && allows(value);
    const advice = text.includes(",") ? `${wanted}, with no comma` : wanted;
    fault.textContent = isAllowed ? "" : `Type ${advice}.`;
    if (!isAllowed) return;
    slideTo(value);
    onChange(value);
  });
  function set(value) {
    box.value = Number(value.toPrecision(6));
    slideTo(value);
    fault.textContent = "";
  }
  const name = html("span", { class: "name" }, label);
  return {
    element: html("div", { class: "field row" }, name, slider, box, fault),
    set,
  };
}

// The slider reaches a hundred times `usual`, and a hundredth of it.
export function costField(label, usual, onChange) {
  const scale = {
    toSlider: (cost) => (cost ? Math.log10(cost / usual) : -2),
    fromSlider: (place) => Number((usual * 10 ** place).toPrecision(2)),
    allows: (cost) => cost >= 0,
    wanted: "a cost of 0 or more",
  };
  return field(label, scale, onChange);
}

export function percentField(label, onChange) {
  const scale = {
    toSlider: (percent) => Math.log10(percent / (100 - percent)),
    // Near 100% it takes more digits to stay below it.
    fromSlider: (place) =>
      Number((100 / (1 + 10 ** -place)).toPrecision(Math.max(2, Math.ceil(place)))),
    allows: (percent) => percent > 0 && percent < 100,
    wanted: "a percentage above 0 and below 100",
  };
  return field(label, scale, onChange);
}
