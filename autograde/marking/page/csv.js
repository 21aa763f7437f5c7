// The file that a marker hands in. sheet.py reads it.

const HEADER = "student_id,exercise,points,comment,out_of,rubric,marker,revision,answer_digest";

/* exported saveCsv */
function saveCsv(page, store) {
  const rows = store.worked.map((answer) =>
    rowOf(answer, page.questions[answer.exercise], store.markOf(answer)).map(quoted).join(","),
  );
  const text = `\ufeff${[HEADER, ...rows].join("\r\n")}\r\n`; // Excel needs the BOM to read UTF-8
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  link.download = `${page.assignment}-${page.marker}.csv`;
  link.click();
  return link.download;
}

function rowOf(answer, question, mark) {
  const items = mark.ticked && mark.points !== null ? question.items : [];
  const rubric = items.map(
    (item, place) => `[${mark.ticked.includes(place) ? "x" : " "}] ${item.points}: ${item.text}`,
  );
  return [
    answer.student,
    answer.exercise,
    mark.points ?? "",
    mark.comment.trim(),
    question.most,
    rubric.join("\n"),
    mark.marker,
    mark.revision,
    answer.digest,
  ];
}

// An apostrophe keeps a spreadsheet from running a field as a formula.
function quoted(value) {
  const text = String(value).replace(/^(?='*\s*[-=+@])/, "'");
  return `"${text.replaceAll('"', '""')}"`;
}
