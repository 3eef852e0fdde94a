// Turns each exercise on a page into a form that answers back. It reads and judges as
// rccnrs.teaching.check does, and a browser test compares their replies.

const NUMBER = String.raw`[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?`;
const AMOUNT = new RegExp(`^(${NUMBER})(?:/(${NUMBER}))?(%?)$`);
const THOUSANDS = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/;
// Words around a number, as in "n = 381", "the 136th" and "40 flights".
const NAME = /^ *(\p{L}[\p{L}\p{N}_ ]*[=≈:]|[=≈~]|about|the|place|row)/iu;
const UNIT =
  /((?<=\d)(st|nd|rd|th))?( +(?!hundred|thousand|\w+illion|\w+ths?\b)[a-z]{2,}(?: [a-z]{2,})?)?\.? *$/i;
const TRUTHS = new Map(Object.entries({ true: 1, yes: 1, false: 0, no: 0 }));
const FORMS = { truth: "True or False", whole: "a whole number", word: "a name" };
const range = (from, to) => Array.from({ length: to - from }, (_, i) => from + i);
const [RIGHT, CLOSE] = [range(-5, 10), range(-99, 100)];

const tidied = (typed) => typed.normalize("NFKC").toLowerCase().replace(/\s/g, "");
const wordIn = (typed) => tidied(typed).replace(/["'‘’“”_]|(?<=.)-|\.$/g, "");

function numbersIn(typed) {
  const text = tidied(
    typed
      .replace(/per ?cent/i, "%")
      .replace(NAME, "")
      .replace(UNIT, ""),
  )
    .replace(/[−–]/g, "-")
    .replaceAll("⁄", "/");
  const spellings = [text.replaceAll(",", ".")];
  if (THOUSANDS.test(text)) spellings.push(text.replaceAll(",", ""));
  return spellings
    .map((spelling) => spelling.match(AMOUNT))
    .filter(Boolean)
    .map(([, top, bottom = 1, percent]) => top / (bottom * (percent ? 100 : 1)))
    .filter(Number.isFinite);
}

function crc32(reading) {
  let crc = -1;
  for (const byte of new TextEncoder().encode(String(reading))) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

class Part {
  constructor([name, kind, decimals, digest]) {
    Object.assign(this, { name, kind, decimals, digest });
    this.box = Object.assign(document.createElement("input"), {
      placeholder: this.form,
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: false,
    });
  }

  get form() {
    if (this.kind !== "number") return FORMS[this.kind];
    if (!this.decimals) return "a number, to the nearest whole";
    return `a number, to ${this.decimals} decimal${this.decimals > 1 ? "s" : ""}`;
  }

  readings(typed = this.box.value) {
    if (this.kind === "word") return [wordIn(typed)];
    if (this.kind === "truth") {
      return TRUTHS.has(wordIn(typed)) ? [TRUTHS.get(wordIn(typed))] : [];
    }
    if (this.kind === "whole") return numbersIn(typed).filter(Number.isInteger);
    const steps = numbersIn(typed).map((number) => number * 10 ** (this.decimals + 1));
    return steps.filter(Number.isFinite).map((each) => Math.floor(each + 0.5));
  }

  isRight(typed) {
    return this.matches(this.digest, RIGHT, String(typed));
  }

  matches(digest, slips = RIGHT, typed = this.box.value) {
    const around = (reading) => slips.map((s) => reading + (reading < 0 ? -s : s));
    const readings = this.readings(typed);
    const all = this.kind === "number" ? readings.flatMap(around) : readings;
    return all.some((reading) => crc32(reading) === digest);
  }
}

function usualSlip(wrong, nParts) {
  const allRight = (change) =>
    wrong.every(
      (part) =>
        part.kind === "number" &&
        numbersIn(part.box.value).some((n) => part.isRight(change(n))),
    );

  if (wrong.length === 2) {
    const [first, second] = wrong;
    if (first.isRight(second.box.value) && second.isRight(first.box.value)) {
      return `Your answers for "${first.name}" and "${second.name}" are swapped.`;
    }
  }
  if (allRight((n) => n / 100)) {
    return "That is 100 times too large. If it is a percentage, add the % sign.";
  }
  if (allRight((n) => n * 100)) {
    return "That is 100 times too small. Are points, or per cent, asked for?";
  }
  if (allRight((n) => -n)) return "The size is right, but not the sign.";
  // The later parts may have been worked out from this one.
  const [{ kind, name, box }] = wrong;
  const neighbours = numbersIn(box.value).flatMap((n) => [n - 1, n + 1]);
  if (kind === "whole" && neighbours.some((n) => wrong[0].isRight(n))) {
    const which = nParts > 1 ? `Your answer for "${name}"` : "That";
    return `${which} is off by one. Count again, or see which way you must round.`;
  }
  return null;
}

function replyTo(parts, hints) {
  function askFor(wanted) {
    if (parts.length === 1) return `Give ${parts[0].form}.`;
    if (wanted.length > 1 && wanted.every(({ form }) => form === wanted[0].form)) {
      const names = wanted.map(({ name }) => name).join(", ");
      return `Give ${names}: each as ${wanted[0].form}.`;
    }
    return `Give ${wanted.map(({ name, form }) => `${name} as ${form}`).join("; ")}.`;
  }

  const blank = parts.filter((part) => !part.box.value.trim());
  if (blank.length) return `Not answered yet. ${askFor(blank)}`;
  const unread = parts.filter((part) => !part.readings().length);
  if (unread.length) return `Not yet. ${askFor(unread)}`;
  const wrong = parts.filter((part) => !part.matches(part.digest));
  if (!wrong.length) return "Correct.";

  for (const [digests, text] of hints) {
    if (digests.every((digest, i) => digest === null || parts[i].matches(digest))) {
      return `Not yet. ${text}`;
    }
  }
  const slip = usualSlip(wrong, parts.length);
  if (slip) return `Not yet. ${slip}`;
  if (wrong.every((part) => part.matches(part.digest, CLOSE))) {
    return `Not yet. You are close: keep more digits as you work. ${askFor(wrong)}`;
  }
  if (wrong.length < parts.length) {
    const names = wrong.map(({ name }) => `"${name}"`).join(" and ");
    return `Not yet. Look again at your answer for ${names}. The rest is right.`;
  }
  return "Not yet. The form is right, but not the value.";
}

function makeForm(form, place) {
  const key = form.dataset.key.replaceAll("-", "+").replaceAll("_", "/");
  const [fields, hints] = JSON.parse(atob(key));
  const parts = fields.map((field) => new Part(field));
  const labels = parts.map((part) => {
    const label = document.createElement("label");
    label.append(parts.length === 1 ? "Your answer" : part.name, part.box);
    return label;
  });
  const button = document.createElement("button");
  const reply = document.createElement("output");
  button.textContent = "Check";
  form.replaceChildren(...labels, button, reply);

  const name = `exercise-${place + 1}`;
  const typed = () => parts.map((part) => part.box.value);
  function judge() {
    reply.textContent = replyTo(parts, hints);
    reply.className = reply.textContent === "Correct." ? "right" : "wrong";
    return reply.className === "right";
  }
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    Work.keep(name, typed(), judge());
  });
  form.addEventListener("input", () => {
    reply.replaceChildren(); // A reply must not outlive the answer that it judged.
    Work.keep(name, typed(), false);
  });

  Work.follow(name, (kept) => {
    for (const [i, part] of parts.entries()) part.box.value = kept?.values[i] ?? "";
    reply.replaceChildren();
    if (kept?.isDone) judge();
  });
}

document.addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll("form.rccnrs-exercise").forEach(makeForm);
});
