// A marker's work, which the browser keeps from one visit to the next.
//
// Browsers may give every local file the same storage. So each answer has an entry of its own,
// named by its course, assignment and digest: pages cannot overwrite each other's work, and a page
// that is written again finds the work on every answer that has not changed.

/* exported Store */
class Store {
  constructor(page) {
    this.page = page;
    this.prefix = `mlcourse-marks-1/${page.course}/${page.assignment}/`;
    this.unstored = new Map(); // what the browser would not keep
    // Two people who mark on copies of one page are two markers.
    const browser = this.read("browser") ?? Math.random().toString(36).slice(2, 8);
    this.write("browser", browser);
    this.marker = `${page.marker}@${browser}`;
  }

  get isFailing() {
    return this.unstored.size > 0;
  }

  read(key) {
    try {
      return this.unstored.get(key) ?? JSON.parse(localStorage.getItem(this.prefix + key));
    } catch {
      return null;
    }
  }

  write(key, value) {
    try {
      localStorage.setItem(this.prefix + key, JSON.stringify(value));
      this.unstored.delete(key);
    } catch {
      this.unstored.set(key, value);
    }
  }

  // Points that were given under another rubric, or out of another maximum, no longer hold.
  markOf(answer) {
    const { scheme } = this.page.questions[answer.exercise];
    const unmarked = { scheme, points: null, ticked: null };
    const mark = this.read(keyOf(answer)) ?? { comment: answer.comment, revision: 0, saved: 0 };
    return mark.scheme === scheme ? mark : { ...mark, ...unmarked };
  }

  change(answer, changes) {
    const mark = this.markOf(answer);
    const signed = { marker: this.marker, ...mark }; // by the page on which it was begun
    this.write(keyOf(answer), { ...signed, ...changes, revision: mark.revision + 1 });
  }

  // The answers that have points or a comment of this marker's.
  get worked() {
    return this.page.answers.filter((answer) => {
      const mark = this.markOf(answer);
      return mark.revision > 0 && (mark.points !== null || mark.comment.trim() || mark.saved > 0);
    });
  }

  get unsaved() {
    return this.worked.filter((answer) => this.markOf(answer).saved < this.markOf(answer).revision);
  }

  noteSaved() {
    for (const answer of this.unsaved) {
      const mark = this.markOf(answer);
      this.write(keyOf(answer), { ...mark, saved: mark.revision });
    }
  }

  // Each line of a comment on this question, in the order of first use, so that keys stay put.
  reusable(exercise) {
    return this.read(`comments/${exercise}`) ?? [];
  }

  offerAgain(exercise, lines) {
    this.write(`comments/${exercise}`, [...new Set([...this.reusable(exercise), ...lines])]);
  }
}

function keyOf(answer) {
  return `answer/${answer.exercise}/${answer.student}/${answer.digest}`;
}
