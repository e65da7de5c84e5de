// Gives each table its count of rows and its buttons.
/* global html, count, saveCsv, tabbedRows, copyButton, addSorting */
/* exported tables */

// Laying out thousands of rows takes seconds, so a long table's later rows wait
// until it is scrolled, selected or printed (see the CSS).
function deferRows(table) {
  const box = table.node.parentElement;
  let limit;
  const reveal = (rows) => {
    limit = rows;
    table.shown().forEach(({ node }, i) => node.classList.toggle("waiting", i >= limit));
  };
  table.node.addEventListener("rows", () => reveal(table.shown().length > 300 ? 60 : Infinity));
  box.addEventListener("scroll", () => {
    if (box.scrollTop + 2 * box.clientHeight > box.scrollHeight) reveal(2 * limit);
  });
  addEventListener("selectstart", ({ target }) => target === document.body && reveal(Infinity));
  table.node.classList.add("ready");
}

function enhanceTable(node) {
  const status = html("span", { class: "count" });
  const title = node.getAttribute("aria-label");
  const table = {
    node,
    title,
    id: title.toLowerCase().replace(/\W+/g, "-"),
    rows: [...node.tBodies[0].rows].map((row, position) => ({
      node: row,
      position,
      series: row.dataset.series?.split(" ").map(Number),
      verdict: row.dataset.verdict,
      curve: row.dataset.curve,
    })),
    shown: () => table.rows.filter((row) => !row.node.hidden),
    changed: () => node.dispatchEvent(new Event("rows")),
    show(keep, filter) {
      for (const row of table.rows) row.node.hidden = !keep(row);
      const all = `${count(table.rows.length)} row${table.rows.length === 1 ? "" : "s"}`;
      status.textContent = filter
        ? `${count(table.shown().length)} of ${all}, filtered by ${filter}`
        : all;
      status.classList.toggle("filtered", Boolean(filter));
      table.changed();
    },
  };
  node.parentElement.before(html(
    "p", { class: "tools" }, status,
    html("button", { type: "button", click: () => saveCsv(table) }, `Save \u201c${title}\u201d as CSV`),
    copyButton(`Copy \u201c${title}\u201d`, () => tabbedRows(table)),
  ));
  // On a phone the column of doubts is out of sight, so the name repeats it (see the CSS).
  for (const cell of node.querySelectorAll(".doubted:not(:empty)")) {
    cell.parentElement.cells[0].dataset.doubt = cell.textContent;
  }
  addSorting(table);
  deferRows(table);
  table.show(() => true);
  return table;
}

const tables = [...document.querySelectorAll("table.sortable")].map(enhanceTable);
