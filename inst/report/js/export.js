// Takes the rows that a table shows out of the page.
/* global html */
/* exported saveCsv, copyRows */

// R wrote each row's line, with plain numbers and with formulas defused.
function saveCsv(table) {
  const lines = [table.node, ...table.shown().map((row) => row.node)];
  const text = lines.map((node) => `${node.dataset.csv}\r\n`).join("");
  // Excel needs the byte order mark to read UTF-8.
  const mark = /\P{ASCII}/u.test(text) ? "\ufeff" : "";
  const href = URL.createObjectURL(new Blob([mark, text], { type: "text/csv" }));
  const name = table.title.toLowerCase().replace(/\W+/g, "-");
  html("a", { href, download: `perfshift-${name}.csv` }).click();
}

// A spreadsheet would run text that starts as a formula does, or unquote it.
function cellText(cell) {
  const text = cell.textContent;
  const isNumber = /^[-+][\d.]+%?$/.test(text);
  return /^\s*[-=+@"]/.test(text) && !isNumber ? `'${text}` : text;
}

function copyRows(table) {
  const rows = [table.node.tHead.rows[0], ...table.shown().map((row) => row.node)];
  const lines = rows.map((row) => [...row.cells].map(cellText).join("\t"));
  return navigator.clipboard.writeText(lines.join("\n"));
}
