// Mark whatever is too wide for its place, since a phone shows no scroll bar.

{
  const boxes = document.querySelectorAll("article :is(div.maths, .table-wrapper, .formula, pre)");
  const mark = () => {
    const wide = [...boxes].map((box) => box.scrollWidth > box.clientWidth + 1);
    boxes.forEach((box, place) => box.classList.toggle("scrolls", wide[place]));
  };
  // The mark changes a box's height, which an observer may not do within its own call.
  const observer = new ResizeObserver(() => requestAnimationFrame(mark));
  boxes.forEach((box) => observer.observe(box));
  document.fonts.addEventListener("loadingdone", mark);
}
