// The reader's answers and code, kept in their own browser. The reference page on
// commands and files describes the stored form, which every later release must open.

// biome-ignore lint/correctness/noUnusedVariables: the other scripts use it.
const Work = (() => {
  const [NAME, VERSION] = ["rccnrs-work", 1];
  // A browser has one store for a whole host, which may serve several books.
  const KEY = `${NAME} ${new URL("..", document.currentScript.src).pathname}`;
  const TASKS = ".rccnrs-exercise, .rccnrs-quiz, .cell.tag_lab, .cell.tag_challenge";
  const CHAPTER = chapterAt(location);
  const warning = element("p", { role: "status", className: "rccnrs-notice" });

  // A teacher's own page may have no number.
  function chapterAt({ pathname }) {
    const name = pathname.match(/([^/]*?)(\.html)?$/)[1].replace(/[^\w-]/g, "_");
    return /^\d\d-./.test(name) ? name : `00-${name || "index"}`;
  }

  function element(tag, properties = {}, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  function button(label, onclick) {
    return element("button", { type: "button", onclick }, label);
  }

  function holds(table, names, isSound) {
    const isTable = table?.constructor === Object;
    return (
      isTable && Object.entries(table).every(([k, v]) => names.test(k) && isSound(v))
    );
  }

  const isTask = (task) =>
    typeof task?.isDone === "boolean" &&
    Array.isArray(task.values) &&
    task.values.length > 0 &&
    task.values.every((value) => typeof value === "string");
  const isChapter = (chapter) =>
    Number.isInteger(chapter?.nTasks) &&
    holds(chapter.tasks, /^(lab|challenge|(exercise|question)-\d+)$/, isTask);

  // The chapters in a stored text. It throws if the text is anything else.
  function parse(text) {
    let work;
    try {
      work = JSON.parse(text);
    } catch {
      throw new Error("it is damaged, or is not saved work from this book");
    }
    if (work?.format !== NAME) throw new Error("it is not saved work from this book");
    if (work.version > VERSION) throw new Error("it is from a later edition");
    if (work.version !== VERSION || !holds(work.chapters, /^\d\d-[\w-]+$/, isChapter)) {
      throw new Error("it is damaged");
    }
    return work.chapters;
  }

  const asText = (chapters) =>
    JSON.stringify({ format: NAME, version: VERSION, chapters });
  // 1.2.0 kept one text for the host. Each book starts from it, and none changes it.
  const storedText = () =>
    localStorage.getItem(KEY) ?? localStorage.getItem(NAME) ?? asText({});

  function merged(chapters, changes) {
    const all = { ...chapters };
    for (const [name, { nTasks, tasks }] of Object.entries(changes)) {
      all[name] = { nTasks, tasks: { ...all[name]?.tasks, ...tasks } };
    }
    return all;
  }

  // What the browser cannot keep lasts until the page is left, and can still be saved.
  let unkept = {};
  let isAtRisk = false;

  // Afresh each time, since another tab may have written.
  function read() {
    try {
      return merged(parse(storedText()), unkept);
    } catch {
      return unkept;
    }
  }

  function add(changes) {
    unkept = merged(unkept, changes);
    try {
      // What cannot be read must not be written over.
      localStorage.setItem(KEY, asText(merged(parse(storedText()), unkept)));
      [unkept, isAtRisk] = [{}, false];
      warning.remove();
    } catch (error) {
      isAtRisk = true;
      warning.textContent =
        `This browser cannot keep your work (${error.message}). Before you leave, ` +
        "save it to a file at the foot of this page.";
      const near = document.activeElement?.closest(`${TASKS}, .rccnrs-editor`);
      (near ?? document.querySelector(".rccnrs-work"))?.after(warning);
    }
    refresh();
  }

  function task(name) {
    // 1.2.0 had one name for every page without a number.
    const pages = CHAPTER.startsWith("00-") ? [CHAPTER, "00-other"] : [CHAPTER];
    return pages.map((page) => read()[page]?.tasks[name]).find(Boolean);
  }

  // For each task on this page: how to show it, and the form in which it was shown.
  const followed = new Map();

  // Calls `show` with the task now, and whenever anything but `keep` changes it.
  function follow(name, show) {
    followed.set(name, { show });
    refresh();
  }

  function refresh() {
    for (const [name, follower] of followed) {
      const now = JSON.stringify(task(name) ?? null);
      if (follower.shown === now) continue;
      follower.shown = now;
      follower.show(task(name));
    }
    markContents();
  }

  function keep(name, values, isDone) {
    const follower = followed.get(name);
    // A tab that was asleep may have missed the news.
    const isStale = follower.shown !== JSON.stringify(task(name) ?? null);
    const question =
      "You have changed this answer in another tab. OK replaces that version with " +
      "the one here. Cancel brings that version here.";
    if (isStale && !confirm(question)) return refresh();
    follower.shown = JSON.stringify({ values, isDone });
    const nTasks = document.querySelectorAll(TASKS).length;
    add({ [CHAPTER]: { nTasks, tasks: { [name]: { values, isDone } } } });
  }

  function clear() {
    unkept = {};
    isAtRisk = false;
    try {
      localStorage.setItem(KEY, asText({}));
    } finally {
      refresh();
    }
  }

  function save() {
    // Even a text that cannot be read here may be of use elsewhere.
    const isEmpty = !Object.keys(read()).length;
    const text = isEmpty ? storedText() : asText(read());
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    element("a", { href, download: "judging-classifiers-work.json" }).click();
    isAtRisk = false;
  }

  function markContents() {
    const chapters = read();
    for (const link of document.querySelectorAll(
      ".bd-docs-nav a, .toctree-wrapper a",
    )) {
      link.querySelector(".done")?.remove();
      const { nTasks, tasks } = chapters[chapterAt(link)] ?? {};
      if (!tasks) continue;
      const nDone = Object.values(tasks).filter(({ isDone }) => isDone).length;
      const text = nDone >= nTasks ? "✓ done" : `${nDone} of ${nTasks}`;
      link.append(element("small", { className: "done" }, ` ${text}`));
    }
  }

  for (const news of ["DOMContentLoaded", "storage", "pageshow", "focus"]) {
    addEventListener(news, refresh);
  }
  addEventListener("beforeunload", (event) => isAtRisk && event.preventDefault());

  const forTasks = { CHAPTER, element, button, follow, keep, task };
  return { ...forTasks, TASKS, parse, read, add, clear, save };
})();
