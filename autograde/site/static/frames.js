// A figure's controls choose among pictures that were drawn when the site was built.
// None of them is loaded until a control is touched.

function placeOf(input) {
  if (input.type === "checkbox") return Number(input.checked);
  return input.type === "range" ? input.valueAsNumber : input.selectedIndex;
}

function setPlace(input, place) {
  if (input.type === "checkbox") input.checked = Boolean(place);
  else if (input.type === "range") input.value = place;
  else input.selectedIndex = place;
}

function connectFrames(figure) {
  const form = figure.querySelector("form");
  const inputs = [...form.elements];
  const starts = inputs.map(placeOf);
  const picture = figure.querySelector("img");
  const frameAt = (places) => `${figure.dataset.frames}/${places.join("-")}.png`;
  const alert = form.querySelector("[role=alert]");
  let isLoading = false;

  function showValues() {
    for (const control of form.querySelectorAll("[data-stops]")) {
      const slider = control.querySelector("input");
      const value = JSON.parse(control.dataset.stops)[placeOf(slider)];
      control.querySelector(".value").textContent = value;
      slider.setAttribute("aria-valuetext", value);
    }
  }

  // One frame at a time, so that a slow connection skips frames and never shows an older one last.
  async function showFrame() {
    if (isLoading) return;
    isLoading = true;
    const wanted = frameAt(inputs.map(placeOf));
    const frame = new Image();
    frame.src = wanted;
    try {
      await frame.decode();
      picture.src = wanted;
      alert.textContent = "";
    } catch {
      alert.textContent = "That picture did not load. Check your connection, and reload the page.";
    }
    isLoading = false;
    if (wanted !== frameAt(inputs.map(placeOf))) showFrame();
  }

  form.addEventListener("input", ({ target }) => {
    if ("inTurn" in figure.dataset) {
      inputs.forEach((input, index) => input !== target && setPlace(input, starts[index]));
    }
    showValues();
    showFrame();
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  showValues();
  form.hidden = false;
}

document.querySelectorAll("[data-frames]").forEach(connectFrames);
