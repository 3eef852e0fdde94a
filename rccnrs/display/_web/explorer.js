// A slider over pictures that were drawn beforehand.
import { button, cover, html } from "./dom.js";
import { onSlide } from "./dragging.js";

export function mount(host, style, { control, description, start, frames }) {
  const last = frames.length - 1;
  const slider = html("input", { type: "range", min: 0, max: last, value: start });
  const captions = frames.map(({ caption }) => html("p", {}, caption));
  const image = html("img", { alt: description });
  const picture = html("div", { class: "picture" }, image);
  const enlarge = button("Enlarge", toggleSize);

  function show() {
    const chosen = slider.valueAsNumber;
    captions.forEach((caption, index) => {
      caption.style.visibility = index === chosen ? "visible" : "hidden";
    });
    image.src = frames[chosen].picture;
    slider.setAttribute("aria-valuetext", frames[chosen].caption);
  }

  function toggleSize() {
    if (enlarge.hidden) return;
    const enlarged = picture.classList.toggle("enlarged");
    enlarge.textContent = enlarged ? "Scroll sideways, or tap to shrink" : "Enlarge";
  }

  function offerEnlarging() {
    enlarge.hidden = picture.clientWidth >= image.naturalWidth;
  }

  onSlide(slider, show);
  image.addEventListener("click", toggleSize);
  image.addEventListener("load", offerEnlarging);
  new ResizeObserver(offerEnlarging).observe(picture);
  cover(
    host,
    style,
    html("label", { class: "row" }, control, slider),
    html("div", { class: "captions" }, ...captions),
    picture,
    enlarge,
  );
  show();
}
