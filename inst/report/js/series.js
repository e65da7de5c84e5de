// Opens one series: what each table says of it, and its charts.
/* global html, count, report, state, setState, onState, tables, copyButton */
/* global changesChart, curveChart, scalingChart, runsChart, historyChart */
/* exported openSeries, seriesLink */

function seriesAddress(name) {
  return new URL(`#${new URLSearchParams({ series: name })}`, location.href).href;
}

function seriesLink(series) {
  const click = (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    openSeries(series.id);
  };
  return html("a", { href: seriesAddress(series.name), click }, series.name);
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
    html("dd", { class: cell.className }, [...cell.cloneNode(true).childNodes]),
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
      `${count(series.kept)} of its ${count(series.n)} runs are drawn. Boxes and numbers rest on all.`,
    ),
    facts.slice(1),
    series.curves.map((curve) => [html("h3", {}, curve.name), curveChart(curve, width, series.id)]),
    series.scaling && [html("h3", {}, series.scaling.name), scalingChart(series.scaling, width, series.id)],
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
    series && copyButton("Copy link to this series", () => seriesAddress(name)),
    html("button", { type: "button", autofocus: "", click: () => dialog.close() }, "Close"),
  ), body));
  if (!dialog.open) dialog.showModal();
  const parts = series ? seriesParts(series, body.clientWidth) : "This report has no series of that name.";
  body.append(html("section", {}, parts));
  dialog.scrollTop = 0;
});

for (const row of tables.flatMap((table) => table.rows).filter(({ series }) => series)) {
  row.node.tabIndex = 0;
  // A curve's row stands for several series. It opens one that was searched for.
  const open = () => openSeries(row.passing[0]);
  // The end of a drag that selects text is not a request to open.
  row.node.addEventListener("click", () => {
    if (getSelection().isCollapsed || !getSelection().containsNode(row.node, true)) open();
  });
  row.node.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    // The key would otherwise go on to press Close.
    event.preventDefault();
    open();
  });
}
