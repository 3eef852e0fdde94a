// Keeps the pages readable on a small screen.

const MAY_SCROLL = [
  ".highlight > pre",
  ".text_html",
  ".pst-scrollable-table-container",
  "dt.sig",
].map((selector) => `.bd-article ${selector}`);

// A box that is cut off must not look complete: its edge fades, and a line says so.
function signScrolling(box) {
  const sign = document.createElement("div");
  sign.className = "scroll-sign";
  sign.textContent = "Scroll sideways for the rest →";
  function update() {
    const hidden = box.scrollWidth - box.clientWidth;
    box.classList.toggle("more-to-the-right", hidden - box.scrollLeft > 1);
    if (hidden > 1) {
      box.tabIndex = 0;
      if (!sign.isConnected) box.before(sign);
    } else sign.remove();
  }
  box.addEventListener("scroll", update);
  const observer = new ResizeObserver(update);
  for (const part of [box, ...box.children]) observer.observe(part);
}

function openLarger(image) {
  const dialog = document.createElement("dialog");
  const close = document.createElement("button");
  const copy = Object.assign(new Image(), { src: image.src, alt: image.alt });
  close.textContent = "Close";
  dialog.className = "enlarged-figure";
  dialog.append(close, copy);
  dialog.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

function offerEnlarging(image) {
  const button = document.createElement("button");
  button.className = "enlarge";
  button.textContent = "Enlarge";
  button.addEventListener("click", () => openLarger(image));
  image.addEventListener("click", () => button.hidden || openLarger(image));
  image.after(button);
  new ResizeObserver(() => {
    button.hidden = image.clientWidth >= 0.9 * image.naturalWidth;
  }).observe(image);
}

// On a phone the contents open over the page, and would hide the place that was chosen.
function closeOnChoice(contents) {
  contents.addEventListener("click", ({ target }) => {
    if (target.closest("a[href]")) contents.close();
  });
}

document.addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll(MAY_SCROLL).forEach(signScrolling);
  document.querySelectorAll(".cell_output figure > img").forEach(offerEnlarging);
  document.querySelectorAll("dialog[id$='sidebar-modal']").forEach(closeOnChoice);
});
