// Makes a quiz wait for its Check button, so that the arrow keys can pass over choices,
// and counts the right answers. With no script, a choice replies as soon as it is made.

function makeQuiz(questions) {
  const total = Work.element("p", { className: "rccnrs-total", role: "status" });
  const nameOf = (question) => question.querySelector("input").name;
  const textOf = (radio) => radio.closest("label").textContent.trim();
  const isRight = (radio) => radio.closest("label").nextSibling.matches(".right");

  // A question's stored values are the first choice that was checked, and the last.
  const tries = (question) => Work.task(nameOf(question))?.values ?? [];
  function radioOf(question, text) {
    return [...question.querySelectorAll("input")].find((r) => textOf(r) === text);
  }

  function count() {
    const firsts = questions.map((q) => radioOf(q, tries(q)[0])).filter(Boolean);
    total.textContent =
      `Answered: ${firsts.length} of ${questions.length}. ` +
      `Right at the first try: ${firsts.filter(isRight).length}.`;
  }

  for (const question of questions) {
    Work.follow(nameOf(question), (kept) => {
      const last = radioOf(question, kept?.values.at(-1));
      for (const radio of question.querySelectorAll("input")) {
        radio.checked = radio === last;
      }
      question.classList.toggle("unchecked", !last);
      count();
    });
    question.addEventListener("change", () => question.classList.add("unchecked"));
    question.append(
      Work.button("Check", () => {
        const chosen = question.querySelector(":checked");
        if (!chosen) return question.querySelector("input").focus();
        question.classList.remove("unchecked");
        const first = tries(question)[0] ?? textOf(chosen);
        Work.keep(nameOf(question), [first, textOf(chosen)], isRight(chosen));
        count();
      }),
    );
  }
  questions.at(-1).after(total);
}

document.addEventListener("DOMContentLoaded", () => {
  const questions = [...document.querySelectorAll(".rccnrs-quiz")];
  if (questions.length) makeQuiz(questions);
});
