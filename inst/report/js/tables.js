// Gives each table its sorting, its count of rows and its buttons.
/* global html, count, saveCsv, copyRows */
/* exported tables */

function compareCells(a, b, sign, collator) {
  // Empty cells go last in either order.
  const empty = (a.textContent === "") - (b.textContent === "");
  return empty || sign * ("rank" in a.dataset
    ? a.dataset.rank - b.dataset.rank
    : collator.compare(a.textContent, b.textContent));
}

function addSorting(table) {
  const headings = [...table.node.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    const click = () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      const collator = new Intl.Collator("en", { numeric: true });
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      table.rows.sort((a, b) =>
        compareCells(a.node.cells[column], b.node.cells[column], sign, collator));
      for (const row of table.rows) table.node.tBodies[0].append(row.node);
      table.changed();
    };
    heading.append(html("button", { type: "button", click }, [...heading.childNodes]));
  });
}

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
  const table = {
    node,
    title: node.getAttribute("aria-label"),
    rows: [...node.tBodies[0].rows].map((row, position) => ({
      node: row,
      position,
      series: row.dataset.series?.split(" ").map(Number),
      verdicts: row.dataset.verdict?.split(" "),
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
  const copy = ({ target }) => copyRows(table).then(() => {
    target.textContent = "Copied";
    setTimeout(() => { target.textContent = "Copy"; }, 1500);
  });
  node.parentElement.before(html(
    "p", { class: "tools" }, status,
    node.dataset.csv && html("button", { type: "button", click: () => saveCsv(table) }, "Save as CSV"),
    navigator.clipboard && html("button", { type: "button", click: copy }, "Copy"),
  ));
  addSorting(table);
  deferRows(table);
  table.show(() => true);
  return table;
}

const tables = [...document.querySelectorAll("table.sortable")].map(enhanceTable);

// Paper cannot be clicked, so what is folded is unfolded for it.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open])");
  const unfold = (open) => folded.forEach((details) => { details.open = open; });
  unfold(true);
  addEventListener("afterprint", () => unfold(false), { once: true });
});
