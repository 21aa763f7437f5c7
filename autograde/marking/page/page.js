// Shows one answer at a time, and turns keys and clicks into marks.
// pages.py joins these files into one script, so there is nothing to import.
/* global Store, saveCsv */

const ITEM_KEYS = [..."123456789"];
const COMMENT_KEYS = [..."qwertyuio"];

const byId = (id) => document.getElementById(id);
const page = JSON.parse(byId("data").textContent);
const store = new Store(page);

let place = 0;
const current = () => page.answers[place];
const currentQuestion = () => page.questions[current().exercise];
const isUnmarked = (answer) => store.markOf(answer).points === null;
const linesOf = (text) => text.split("\n").map((line) => line.trim()).filter(Boolean);

// Marking

function change(changes) {
  store.change(current(), changes);
  tell("");
  showMark();
}

// A rubric of deductions alone begins from full marks.
function tick(ticked) {
  const { items, most } = currentQuestion();
  const start = items.every((item) => item.points <= 0) ? most : 0;
  const sum = ticked.reduce((points, item) => points + items[item].points, start);
  change({ ticked, points: Number(Math.min(Math.max(sum, 0), most).toFixed(4)) });
}

function toggleItem(item) {
  const ticked = store.markOf(current()).ticked ?? [];
  const now = ticked.includes(item) ? ticked.filter((other) => other !== item) : [...ticked, item];
  if (now.length) tick(now);
  else change({ ticked: null, points: null }); // a slip that is undone is not a 0
}

function giveNone() {
  const canEarn = currentQuestion().items.some((item) => item.points > 0);
  change({ ticked: canEarn ? [] : null, points: 0 });
}

// Where the items do not add up to full marks, as with levels, only the marker can say which apply.
function giveAll() {
  const { items, most } = currentQuestion();
  const earned = [...items.keys()].filter((item) => items[item].points > 0);
  const sum = earned.reduce((points, item) => points + items[item].points, 0);
  change({ ticked: Math.abs(sum - most) < 1e-6 ? earned : null, points: most });
}

function typedPoints() {
  const text = byId("points").value.trim().replace(",", ".");
  const isValid = /^(\d+\.?\d*|\.\d+)$/.test(text) && Number(text) <= currentQuestion().most;
  return isValid ? Number(Number(text).toFixed(4)) : null;
}

function toggleComment(line) {
  const lines = store.markOf(current()).comment.split("\n");
  const others = lines.filter((other) => other.trim() !== line);
  change({ comment: (others.length < lines.length ? others : [...lines, line]).join("\n").trim() });
}

// The earlier comments that hold what is being typed on the comment's last line.
function completions() {
  const isTyping = document.activeElement === byId("comment");
  const typed = isTyping ? byId("comment").value.split("\n").at(-1).trim().toLowerCase() : "";
  return store.reusable(current().exercise).filter((line) => line.toLowerCase().includes(typed));
}

function complete() {
  const box = byId("comment");
  box.value = [...box.value.split("\n").slice(0, -1), completions()[0]].join("\n");
  change({ comment: box.value });
}

function save() {
  if (!store.worked.length) return tell("Nothing is marked yet.");
  const name = saveCsv(page, store);
  store.noteSaved();
  tell(`Saved ${name} among your downloads. Send it to the instructor.`);
  showProgress();
}

// Moving

function leaveFor(next) {
  if (byId("points").value.trim() && typedPoints() === null) {
    tell(`Points must be a number from 0 to ${currentQuestion().most}.`);
    return false;
  }
  const { comment, revision } = store.markOf(current());
  if (revision) store.offerAgain(current().exercise, linesOf(comment));
  place = Math.min(Math.max(next, 0), page.answers.length - 1);
  store.write(`place/${page.marker}`, [current().exercise, current().student]);
  showAnswer();
  return true;
}

function goOn() {
  const isLast = place === page.answers.length - 1;
  const wasSkipped = isUnmarked(current());
  if (!leaveFor(place + 1)) return;
  const left = page.answers.filter(isUnmarked).length;
  if (!left && (isLast || store.unsaved.length)) tell("All are marked. Press S to save the CSV.");
  else if (isLast) tell(`That was the last. Still unmarked: ${left}. Press N to go there.`);
  else if (wasSkipped) tell("You left that one unmarked. For no points, go back and press 0.");
}

function goToUnmarked() {
  const places = [...page.answers.keys()].filter((one) => isUnmarked(page.answers[one]));
  if (places.length) leaveFor(places.find((one) => one > place) ?? places[0]);
  else tell("All are marked. Press S to save the CSV.");
}

// Showing. Only what pages.py has made safe is set as HTML.

function tell(text) {
  byId("status").textContent = text;
}

function choice(key, onClick) {
  const button = document.createElement("button");
  button.className = "choice";
  button.append(...["kbd", "span", "b"].map((tag) => document.createElement(tag)));
  button.firstChild.textContent = key?.toUpperCase() ?? "";
  button.addEventListener("click", onClick);
  return button;
}

function showAnswer() {
  const question = currentQuestion();
  byId("place").textContent = `Answer ${place + 1} of ${page.answers.length}: ${question.title}`;
  byId("answer").innerHTML = current().html;
  byId("question").innerHTML = question.html;
  byId("guidance").innerHTML = question.guidanceHtml;
  byId("most").textContent = question.most;
  for (const link of document.querySelectorAll("main a")) link.target = "_blank";
  const items = question.items.map((item, number) => {
    const button = choice(ITEM_KEYS[number], () => toggleItem(number));
    button.children[1].innerHTML = item.html;
    button.children[2].textContent = `${item.points > 0 ? "+" : ""}${item.points}`;
    return button;
  });
  byId("rubric").replaceChildren(...items);
  const comments = store.reusable(current().exercise).map((line, number) => {
    const button = choice(COMMENT_KEYS[number], () => toggleComment(line));
    button.children[1].textContent = line;
    return button;
  });
  byId("reusable").replaceChildren(...comments);
  byId("answer").scrollTop = 0;
  byId("answer").focus({ preventScroll: true }); // so that the arrows scroll a long answer
  window.scrollTo(0, 0);
  tell("");
  showMark();
}

function showMark() {
  const { ticked, points, comment } = store.markOf(current());
  for (const [item, button] of [...byId("rubric").children].entries()) {
    button.ariaPressed = Boolean(ticked?.includes(item));
  }
  const offered = completions();
  for (const button of byId("reusable").children) {
    const line = button.children[1].textContent;
    button.ariaPressed = linesOf(comment).includes(line);
    button.hidden = !offered.includes(line);
  }
  for (const [id, value] of Object.entries({ points, comment })) {
    if (byId(id) !== document.activeElement) byId(id).value = value ?? "";
  }
  byId("points").ariaInvalid = byId("points").value.trim() !== "" && typedPoints() === null;
  showProgress();
}

function showProgress() {
  const all = page.answers.length;
  const marked = all - page.answers.filter(isUnmarked).length;
  const unsaved = store.unsaved.length;
  Object.assign(byId("progress"), { max: all, value: marked });
  const due = unsaved ? `, ${unsaved} not yet in a CSV` : "";
  byId("count").textContent = `${marked} of ${all} marked${due}`;
  byId("save").classList.toggle("due", marked === all && unsaved > 0);
  byId("no-storage").hidden = !store.isFailing;
}

// Keys and clicks

function edit(id) {
  byId(id).focus();
  if (id === "points") byId(id).select();
}

function leaveBox() {
  byId("answer").focus({ preventScroll: true });
  showMark();
}

const KEYS = {
  0: giveNone,
  a: giveAll,
  c: () => edit("comment"),
  n: goToUnmarked,
  p: () => edit("points"),
  s: save,
  enter: goOn,
  arrowleft: () => leaveFor(place - 1),
  arrowright: goOn,
};

function actionFor(event) {
  // By its place, since some keyboards need Shift for a digit.
  const key = /^Digit(\d)$/.exec(event.code)?.[1] ?? event.key.toLowerCase();
  if (event.target.matches("input, textarea")) {
    if (key === "escape") return leaveBox;
    if (key === "c" && event.target.id === "points") return KEYS.c;
    const isAtEnd = event.target.selectionStart === event.target.value.length;
    if (key === "arrowdown" && event.target.id === "comment" && isAtEnd && completions().length) {
      return complete;
    }
    return key === "enter" && !event.shiftKey ? goOn : null;
  }
  if (key === "enter" && event.target.matches("button, a, summary")) return null; // reached by Tab
  if (/^[\d.,]$/.test(key) && !currentQuestion().items.length) {
    return () => {
      byId("points").focus();
      byId("points").value = key;
      change({ points: typedPoints() });
    };
  }
  const button =
    byId("rubric").children[ITEM_KEYS.indexOf(key)] ??
    byId("reusable").children[COMMENT_KEYS.indexOf(key)];
  return button ? () => button.click() : KEYS[key];
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat) action();
});

const BUTTONS = { none: giveNone, all: giveAll, back: KEYS.arrowleft, next: goOn, save };
for (const [id, action] of Object.entries({ ...BUTTONS, unmarked: goToUnmarked })) {
  byId(id).addEventListener("click", action);
}
// A button that kept the focus after a click would take the next Enter for itself.
document.addEventListener("click", (event) => {
  if (event.detail && event.target.closest("button")) byId("answer").focus({ preventScroll: true });
});
byId("points").addEventListener("input", () => change({ points: typedPoints() }));
byId("comment").addEventListener("input", () => change({ comment: byId("comment").value }));
window.addEventListener("storage", showMark); // the same page, in another tab
window.addEventListener("beforeunload", (event) => {
  if (store.isFailing && store.unsaved.length) event.preventDefault();
});

const [lastExercise, lastStudent] = store.read(`place/${page.marker}`) ?? [];
place = page.answers.findIndex((one) => one.exercise === lastExercise && one.student === lastStudent);
if (place < 0) place = Math.max(page.answers.findIndex(isUnmarked), 0);
showAnswer();
