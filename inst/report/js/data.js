// The data that R/report-data.R embeds. Rows refer to each other by position.
/* exported report, runsOf */

const embedded = (id) => JSON.parse(document.getElementById(id).textContent);
const report = {
  boxes: [], changes: [], curves: [], points: [], marks: [],
  ...embedded("report-data"),
  runs: embedded("report-runs"),
};

report.series.forEach((series, id) => {
  Object.assign(series, { id, boxes: [], changes: [], marks: [], curves: [] });
});
for (const part of ["boxes", "changes", "marks"]) {
  for (const row of report[part]) report.series[row.series]?.[part].push(row);
}
for (const curve of report.curves) curve.points = [];
for (const point of report.points) {
  const [curve, change] = [report.curves[point.curve], report.changes[point.change]];
  curve.points.push({ ...change, ...point });
  report.series[change.series].curves.push(curve);
}

// `x` is a time in seconds, or a position. It is null for a run with no place.
function runsOf(series) {
  return Array.from({ length: series.kept ?? 0 }, (_, i) => ({
    value: report.runs.value[series.start + i],
    x: report.runs.x[series.start + i],
    phase: report.runs.phase[series.start + i],
  }));
}
