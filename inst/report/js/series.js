// Opens one series: what each table says of it, and its charts.
/* global html, count, report, state, setState, onState, tables */
/* global changesChart, curveChart, runsChart, historyChart */
/* exported openSeries, seriesLink */

function seriesLink(series, text) {
  const href = `#${new URLSearchParams({ series: series.name })}`;
  const click = (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    openSeries(series.id);
  };
  return html("a", { href, click }, text);
}

function openSeries(id) {
  const { name } = report.series[id];
  setState({ series: name }, state.get("series") !== name);
}

// A row as a list of facts. Its first cell is the name, which may add a phase.
function rowFacts(table, row, series) {
  const headings = table.node.tHead.rows[0].cells;
  const cells = [...row.node.cells].filter((cell) => ![series.label, ""].includes(cell.textContent));
  return html("dl", {}, cells.map((cell) => html(
    "div", { class: cell.classList.contains("prose") ? "prose" : undefined },
    html("dt", {}, headings[cell.cellIndex].textContent),
    html("dd", { class: cell.className }, cell.textContent),
  )));
}

function seriesParts(series, width) {
  const facts = tables.map((table) => {
    const rows = table.rows.filter((row) => row.curve === undefined && row.series?.includes(series.id));
    return rows.length > 0 && [html("h3", {}, table.title), rows.map((row) => rowFacts(table, row, series))];
  }).filter(Boolean);
  const changes = series.changes.filter((change) => Number.isFinite(change.estimate))
    .map((change) => ({ ...change, label: change.phase }));
  const note = (text) => html("p", { class: "small" }, text);
  return [
    facts[0],
    changes.length > 0 && changesChart(changes, width),
    series.kept > 0 && [html("h3", {}, "Runs"), runsChart(series, width)],
    series.kept > 2 && [
      html("h3", {}, "History"),
      historyChart(series, width),
      series.timed && note(report.historyKey),
    ],
    series.kept < series.n && note(
      `${count(series.kept)} of its ${count(series.n)} runs are drawn. Boxes and figures rest on all.`,
    ),
    facts.slice(1),
    series.curves.map((curve) => [html("h3", {}, curve.name), curveChart(curve, width, series.id)]),
    html("p", {}, seriesLink(series, "Link to this series")),
  ];
}

const dialog = html("dialog", {
  "aria-labelledby": "series-name",
  close: () => !dialog.open && state.has("series") && setState({ series: "" }),
  click: ({ target }) => target === dialog && dialog.close(),
});
document.body.append(dialog);

onState(() => {
  const name = state.get("series");
  if (name === null) return dialog.close();
  const series = report.series.find((one) => one.name === name);
  const body = html("div");
  dialog.replaceChildren(html("article", {}, html(
    "header", {},
    html("h2", { id: "series-name" }, name),
    html("button", { type: "button", autofocus: "", click: () => dialog.close() }, "Close"),
  ), body));
  if (!dialog.open) dialog.showModal();
  const parts = series ? seriesParts(series, body.clientWidth) : "This report has no series of that name.";
  body.append(html("section", {}, parts));
  dialog.scrollTop = 0;
});

for (const row of tables.flatMap((table) => table.rows).filter(({ series }) => series)) {
  row.node.tabIndex = 0;
  // The end of a drag that selects text is not a request to open.
  row.node.addEventListener("click", () => {
    if (getSelection().isCollapsed || !getSelection().containsNode(row.node, true)) openSeries(row.series[0]);
  });
  row.node.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    // The key would otherwise go on to press Close.
    event.preventDefault();
    openSeries(row.series[0]);
  });
}
