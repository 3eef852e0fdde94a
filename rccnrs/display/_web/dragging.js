// Telling a drag on a chart or a slider from a finger that is only scrolling the page.

// A finger that has moved less than this many pixels has not yet shown its direction.
const SLACK = 10;

function directionOf(start, now) {
  const across = Math.abs(now.clientX - start.clientX);
  const down = Math.abs(now.clientY - start.clientY);
  if (Math.max(across, down) <= SLACK) return null;
  return across > down ? "across" : "down";
}

// Calls `follow` for a click, a tap, or each step of a drag, and then `finish`. A finger
// drags if it sets off sideways, or from an element of the class "handle" while the
// reader `isAtWork` on it. One who is only passing may land on a handle by chance.
export function onDrag(element, follow, finish, isAtWork) {
  let start = null;
  let isDragging = false;
  const isOnHandle = ({ target }) => target.classList.contains("handle") && isAtWork();

  element.addEventListener(
    "touchstart",
    (event) => isOnHandle(event) && event.preventDefault(),
    { passive: false },
  );
  element.addEventListener("pointerdown", (event) => {
    start = event;
    isDragging = event.pointerType === "mouse" || isOnHandle(event);
    element.setPointerCapture(event.pointerId);
    if (event.pointerType === "mouse") follow(event);
  });
  element.addEventListener("pointermove", (event) => {
    if (!start) return;
    const direction = directionOf(start, event);
    isDragging ||= direction === "across";
    if (!isDragging && direction === "down") start = null;
    if (isDragging) follow(event);
  });
  element.addEventListener("pointerup", (event) => {
    if (!start) return;
    start = null;
    follow(event);
    finish();
  });
  element.addEventListener("pointercancel", () => {
    start = null;
  });
}

// Calls `follow` when a slider moves. A browser moves it as soon as a finger lands, so
// that move is held back until the finger proves to tap, or to drag.
export function onSlide(slider, follow) {
  let touch = null;
  function letGo() {
    const { wanted } = touch;
    touch = null;
    if (wanted === undefined) return;
    slider.value = wanted;
    follow();
  }

  slider.addEventListener("pointerdown", (start) => {
    touch = start.pointerType === "mouse" ? null : { start, before: slider.value };
  });
  slider.addEventListener("input", () => {
    if (!touch) return follow();
    touch.wanted = slider.value;
    slider.value = touch.before;
  });
  slider.addEventListener("pointermove", (event) => {
    if (!touch || touch.isScrolling) return;
    const direction = directionOf(touch.start, event);
    touch.isScrolling = direction === "down";
    if (direction === "across") letGo();
  });
  slider.addEventListener("pointercancel", () => {
    if (touch) touch.isScrolling = true;
  });
  slider.addEventListener("pointerup", () => touch && !touch.isScrolling && letGo());
  for (const end of ["touchend", "touchcancel", "keydown"]) {
    slider.addEventListener(end, () => {
      touch = null;
    });
  }
}
