// Lesson 4's map, drawn live. It follows `FourClasses` in coursekit/figures/softmax_to_sigmoid.py.
// `beta` has one row a class: its intercept, then its two coefficients.

const EDGE = 3; // each input runs from -EDGE to EDGE
const GRID = 240;
const SVG_UNITS = 100; // to one unit of an input

// Rounding keeps floating-point residue from breaking an exact tie.
const rounded = (value) => Math.round(value * 1e9) / 1e9;
const score = (row, [x1, x2]) => row[0] + row[1] * x1 + row[2] * x2;
const minus = (row, other) => row.map((value, j) => rounded(value - other[j]));
const inDigits = (value, decimals) =>
  value.toFixed(decimals).replace(/^-(?=[0.]+$)/, "").replace("-", "−");

function softmax(scores) {
  const largest = Math.max(...scores);
  const weights = scores.map((z) => Math.exp(z - largest));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

// Each point in the colour of its largest score, paler where that class is less sure.
function paint(canvas, beta, colours) {
  const channels = colours.map((hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)));
  const pixels = new ImageData(GRID, GRID);
  const centre = (place) => EDGE * ((2 * place + 1) / GRID - 1);
  const guess = 1 / beta.length;
  for (let pixel = 0; pixel < GRID * GRID; pixel++) {
    const point = [centre(pixel % GRID), -centre(Math.floor(pixel / GRID))];
    const scores = beta.map((row) => rounded(score(row, point)));
    const winner = scores.indexOf(Math.max(...scores));
    const sureness = rounded((softmax(scores)[winner] - guess) / (1 - guess));
    const strength = 0.85 * (0.2 + 0.8 * sureness ** 1.5);
    for (let channel = 0; channel < 3; channel++) {
      pixels.data[4 * pixel + channel] = 255 - strength * (255 - channels[winner][channel]);
    }
    pixels.data[4 * pixel + 3] = 255;
  }
  canvas.width = canvas.height = GRID;
  canvas.getContext("2d").putImageData(pixels, 0, 0);
}

// The corners of what remains of the window after one straight cut for each rival.
function region(beta, c) {
  let corners = [[-EDGE, -EDGE], [EDGE, -EDGE], [EDGE, EDGE], [-EDGE, EDGE]];
  for (const [rival, row] of beta.entries()) {
    const lead = minus(beta[c], row);
    if (rival < c && lead.every((value) => value === 0)) return []; // the first of equals wins
    corners = corners.flatMap((from, place, all) => {
      const to = all[(place + 1) % all.length];
      const [before, after] = [from, to].map((point) => rounded(score(lead, point)));
      const crossing = from.map((x, j) => x + ((to[j] - x) * before) / (before - after));
      return [...(before >= 0 ? [from] : []), ...(before * after < 0 ? [crossing] : [])];
    });
  }
  return corners;
}

function areaAndCentre(corners) {
  let [area, x, y] = [0, 0, 0];
  corners.forEach(([x0, y0], place) => {
    const [x1, y1] = corners[(place + 1) % corners.length];
    const triangle = (x0 * y1 - x1 * y0) / 2;
    area += triangle;
    x += (triangle * (x0 + x1)) / 3;
    y += (triangle * (y0 + y1)) / 3;
  });
  return [area, area ? [x / area, y / area] : [0, 0]];
}

function outline(svg, beta) {
  const onScreen = ([x1, x2]) => `${SVG_UNITS * x1},${-SVG_UNITS * x2}`;
  svg.querySelectorAll("polygon").forEach((polygon, c) => {
    const corners = region(beta, c);
    const [area, centre] = areaAndCentre(corners);
    const name = svg.querySelectorAll(".name")[c];
    polygon.setAttribute("points", corners.map(onScreen).join(" "));
    name.setAttribute("transform", `translate(${onScreen(centre)})`);
    name.style.display = area > 0.005 * (2 * EDGE) ** 2 ? "" : "none";
  });
}

function showBars(cells, values, low, high, decimals) {
  cells.forEach((cell, c) => {
    const bar = cell.querySelector(".bar > span").style;
    bar.left = `${(100 * (Math.min(values[c], 0) - low)) / (high - low)}%`;
    bar.width = `${(100 * Math.abs(values[c])) / (high - low)}%`;
    cell.querySelector(".value").textContent = inDigits(values[c], decimals);
  });
}

function connectFourClasses(figure) {
  const model = JSON.parse(figure.dataset.model);
  const form = figure.querySelector("form");
  const sliders = [...form.querySelectorAll(".parameters input")];
  const cellOf = (slider) => [Math.floor(sliders.indexOf(slider) / 3), sliders.indexOf(slider) % 3];
  let beta, shift, pinned, reach;

  function draw() {
    // A slider clips its value to its range, so the range grows to hold every parameter.
    reach = Math.max(reach, ...beta.flat().map((value) => Math.ceil(Math.abs(value))));
    for (const slider of sliders) {
      const [c, j] = cellOf(slider);
      Object.assign(slider, { min: -reach, max: reach, value: beta[c][j], disabled: c === pinned });
      slider.nextElementSibling.textContent = inDigits(beta[c][j], 1);
    }
    // A pinned row stays at zero, which leaves the intercepts no room to shift together.
    Object.assign(form.elements.shift, { value: shift, disabled: pinned !== null });
    form.elements.shift.nextElementSibling.textContent = inDigits(shift, 1);
    paint(form.querySelector("canvas"), beta, model.colours);
    outline(form.querySelector("svg"), beta);
    const scores = beta.map((row) => rounded(score(row, model.star)));
    const widest = Math.max(6, ...scores.map(Math.abs));
    showBars(form.querySelectorAll(".score"), scores, -widest, widest, 2);
    showBars(form.querySelectorAll(".probability"), softmax(scores), 0, 1, 3);
  }

  function start() {
    [beta, shift, pinned, reach] = [model.beta.map((row) => [...row]), 0, null, model.reach];
    form.elements.pin[0].checked = true;
    draw();
  }

  form.addEventListener("input", ({ target }) => {
    if (target.name === "shift") {
      beta = beta.map((row) => minus(row, [shift - target.valueAsNumber, 0, 0]));
      shift = target.valueAsNumber;
    } else if (target.name === "pin") {
      pinned = target.value === "" ? null : Number(target.value);
      if (pinned !== null) [beta, shift] = [beta.map((row) => minus(row, beta[pinned])), 0];
    } else {
      const [c, j] = cellOf(target);
      beta[c][j] = target.valueAsNumber;
    }
    draw();
  });
  form.querySelector("button").addEventListener("click", start);
  form.addEventListener("submit", (event) => event.preventDefault());
  start();
  form.hidden = false;
}

document.querySelectorAll(".four-classes").forEach(connectFourClasses);
