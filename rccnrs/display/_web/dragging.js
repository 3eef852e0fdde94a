// Telling a drag on a chart from a finger that is only scrolling the page.

// A finger that has moved less than this many pixels has not yet shown its direction.
const SLACK = 10;

// Calls `follow` for a click, a tap, or each step of a drag, and then `finish`. A finger
// drags if it sets off sideways, or from an element of the class "handle".
export function onDrag(element, follow, finish) {
  let start = null;
  let isDragging = false;
  const isOnHandle = (event) => event.target.classList.contains("handle");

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
    const across = Math.abs(event.clientX - start.clientX);
    const down = Math.abs(event.clientY - start.clientY);
    if (!isDragging && Math.max(across, down) > SLACK) {
      isDragging = across > down;
      if (!isDragging) start = null;
    }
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
