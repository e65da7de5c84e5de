// Sorts a table by the heading that is clicked, and lets long ones be filtered.
for (const table of document.querySelectorAll("table.sortable")) {
  const body = table.tBodies[0];
  const rows = [...body.rows];
  const headings = [...table.tHead.rows[0].cells];
  const collator = new Intl.Collator("en", { numeric: true });

  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      rows.sort((first, second) => {
        const [a, b] = [first.cells[column], second.cells[column]];
        // Empty cells go last in either order.
        const empty = (a.textContent === "") - (b.textContent === "");
        return empty || sign * ("rank" in a.dataset
          ? a.dataset.rank - b.dataset.rank
          : collator.compare(a.textContent, b.textContent));
      });
      body.append(...rows);
    });
  });

  if (rows.length > 30) {
    const filter = document.createElement("input");
    filter.type = "search";
    filter.placeholder = filter.ariaLabel = "Filter rows";
    filter.addEventListener("input", () => {
      const words = filter.value.toLowerCase().split(/\s+/);
      for (const row of rows) {
        const text = row.textContent.toLowerCase();
        row.hidden = !words.every((word) => text.includes(word));
      }
    });
    table.parentElement.before(filter);
  }
}
