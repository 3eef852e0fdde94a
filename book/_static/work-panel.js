// The panel at the foot of a page, which saves, loads and clears the reader's work.

const MOST_BYTES = 2_000_000;

// The file's work is added to what is here. Where both have a task, the file's wins.
async function loadWork(file) {
  if (file.size > MOST_BYTES) throw new Error("it is larger than 2 MB");
  const [loaded, here] = [Work.parse(await file.text()), Work.read()];
  const pairs = Object.entries(loaded).flatMap(([chapter, { tasks }]) =>
    Object.entries(tasks).map(([name, task]) => [task, here[chapter]?.tasks[name]]),
  );
  const replaced = pairs.filter(
    ([task, own]) => own && JSON.stringify(own.values) !== JSON.stringify(task.values),
  );
  const question = `The file will replace ${replaced.length} of the answers here. Go on?`;
  if (replaced.length && !confirm(question)) throw new Error("you cancelled it");
  Work.add(loaded);
  return pairs.length;
}

function workPanel() {
  const { button, element } = Work;
  const notice = element("p", { role: "status" });
  const tell = (textContent) =>
    Object.assign(notice, { textContent, className: "rccnrs-notice" });

  const chooser = element("input", { type: "file", accept: ".json", hidden: true });
  chooser.onchange = async () => {
    const [file] = chooser.files;
    await loadWork(file).then(
      (n) =>
        tell(`Loaded your work on ${n} task${n === 1 ? "" : "s"} from ${file.name}.`),
      ({ message }) =>
        tell(`That file was not loaded: ${message}. Nothing has changed.`),
    );
    chooser.value = "";
  };
  function clear() {
    if (!confirm("Clear your answers and code for every chapter of this book?")) return;
    Work.clear();
    tell("Your work is cleared.");
  }

  const about =
    "Your answers and code are kept in this browser, and sent nowhere. A private " +
    "window deletes them when it closes, and Safari may do so after a week away. To " +
    "be safe, save them to a file.";
  const buttons = [
    button("Save to a file", Work.save),
    button("Load a file", () => chooser.click()),
    button("Clear", clear),
  ];
  return element(
    "aside",
    { className: "rccnrs-work", ariaLabel: "Your work" },
    element("p", {}, about),
    element("div", { className: "buttons" }, ...buttons),
    chooser,
    notice,
  );
}

document.addEventListener("DOMContentLoaded", () => {
  if (document.querySelector(`${Work.TASKS}, .toctree-wrapper`)) {
    document.querySelector("article")?.append(workPanel());
  }
});
