// Takes things out of the page: a table's rows, or a link.
/* global html */
/* exported saveCsv, tabbedRows, copyButton */

// A spreadsheet would run "=A1" or "-O3" as a formula. This is R's `defuse()`.
function defuse(text) {
  return text.replace(/^(?='*\s*[-=+@])/, "'");
}

// The numbers in "+3.1%", "(+3.1%)", "1,200" or "-0.4 to +6.8%". Other text has none.
function cellNumbers(text) {
  const ends = text.replace(/^\((.*)\)$/, "$1").split(" to ");
  const isNumber = (end) => /^[-+]?\d+(,\d{3})*(\.\d*)?(e[-+]\d+)?%?$/.test(end);
  return ends.every(isNumber) ? ends.map((end) => end.replace(/^\+|[,%]/g, "")) : [];
}

// One column of a table, as one or two of a spreadsheet, each led by its heading.
// Numbers can be calculated with: the percent sign moves to the heading, and each
// end of an interval has a column. The filter does not change the headings.
function sheetColumns(table, heading) {
  const textOf = (row) => row.node.cells[heading.cellIndex].textContent;
  const numbersOf = (text) => (heading.classList.contains("number") ? cellNumbers(text) : []);
  const numeric = table.rows.map(textOf).filter((text) => numbersOf(text).length > 0);
  const unit = numeric.some((text) => text.includes("%")) ? " (%)" : "";
  const ends = numeric.some((text) => numbersOf(text).length > 1) ? [" from", " to"] : [""];
  return ends.map((end, i) => [
    defuse(heading.textContent + end + unit),
    ...table.shown().map(textOf).map((text) => numbersOf(text)[i] ?? numbersOf(text)[0] ?? defuse(text)),
  ]);
}

// The headings and the rows that are shown, as a line each. A field is quoted if it
// has one of the `special` characters.
function sheetLines(table, separator, special) {
  const columns = [...table.node.tHead.rows[0].cells].flatMap((heading) => sheetColumns(table, heading));
  const field = (text) => (special.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  return columns[0].map((_, row) => columns.map((column) => field(column[row])).join(separator));
}

function saveCsv(table) {
  const text = sheetLines(table, ",", /[",;]/).map((line) => `${line}\r\n`).join("");
  // Excel needs the byte order mark to read UTF-8.
  const mark = /\P{ASCII}/u.test(text) ? "\ufeff" : "";
  const href = URL.createObjectURL(new Blob([mark, text], { type: "text/csv" }));
  html("a", { href, download: `perfshift-${table.id}.csv` }).click();
}

// A spreadsheet splits pasted text at tabs, which no cell holds.
function tabbedRows(table) {
  return sheetLines(table, "\t", /"/).join("\n");
}

// A report that is served over plain HTTP has no `navigator.clipboard`.
async function copyText(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!copied) throw new Error("The browser refused to copy.");
}

function copyButton(label, getText) {
  const click = async ({ target }) => {
    target.textContent = await copyText(getText()).then(() => "Copied", () => "The browser refused to copy");
    setTimeout(() => { target.textContent = label; }, 2000);
  };
  return html("button", { type: "button", "aria-live": "polite", click }, label);
}
