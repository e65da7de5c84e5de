// Charts of changes: a ranked list of intervals, and a curve along a sweep.
/* global svg, report, extent, scale, percentTicks, pointTicks, frame, line, arrowHead, openSeries */
/* exported changesChart, curveChart */

// The part of the axis worth showing, by the rule of `interval_limits()` in R.
function changeLimits(changes) {
  const middle = (values) => {
    const sorted = values.filter(Number.isFinite).sort((a, b) => a - b);
    return sorted[Math.floor((sorted.length - 1) / 2)] ?? 0;
  };
  const estimates = changes.map((change) => change.estimate);
  const bound = Math.max(report.wildChange, 4 * middle(estimates.map(Math.abs)));
  const [low, high] = extent([0, ...estimates.filter((x) => Math.abs(x) <= bound)]);
  const room = Math.max(1, high - low, 2 * middle(changes.map((c) => c.high - c.low)));
  const [min, max] = extent([0, ...changes.flatMap((c) => [c.estimate, c.low, c.high])]);
  return [Math.max(min, low - room), Math.min(max, high + room)];
}

// Shapes repeat what the colours say, as in the package's other plots.
const verdictShapes = {
  worse: "m0-5 5 9h-10z",
  better: "m-4-4h8v8h-8z",
  changed: "m0-5 5 5-5 5-5-5z",
};
const dotShape = "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0";

// One estimate with its interval. `at` gives the point of a value on the chart.
function changeMark(change, [min, max], at, directions) {
  const point = (value) => at(Math.min(max, Math.max(min, value)));
  const shape = verdictShapes[change.verdict] ?? dotShape;
  const { estimate, low, high } = change;
  return svg(
    "g", { class: `mark ${change.verdict}`, click: () => openSeries(change.series) },
    svg("title", {}, `${change.label}: ${change.text} ${change.interval}`),
    Number.isFinite(low + high) && line(...point(low), ...point(high)),
    (low < min || estimate < min) && arrowHead(...point(min), directions[0]),
    (high > max || estimate > max) && arrowHead(...point(max), directions[1]),
    estimate >= min && estimate <= max &&
      svg("path", { d: `M${point(estimate)}${shape}`, class: "estimate" }),
  );
}

// Names stand beside their intervals, or above them if room is short. A letter
// takes about 6.6 pixels.
function changesChart(changes, width) {
  const longest = Math.max(...changes.map((change) => change.label.length));
  const beside = 6.6 * longest < 0.5 * width;
  const perLine = Math.max(1, Math.floor(width / 6.6));
  const [left, right] = [beside ? 6.6 * longest + 16 : 16, width - 76];
  const limits = changeLimits(changes);
  const x = scale(limits, [left, right]);
  let y = 0;
  const rows = changes.map((change) => {
    const lines = new RegExp(`.{1,${perLine}}(?: |$)|.{1,${perLine}}`, "gu");
    const parts = beside ? [change.label] : change.label.match(lines);
    const names = (parts ?? []).map((part) => {
      y += beside ? 20 : 15;
      const place = beside ? { x: left - 8, class: "end name" } : { x: 0, class: "name" };
      return svg("text", { ...place, y, click: () => openSeries(change.series) }, part);
    });
    y += beside ? 0 : 15;
    const [middle, end] = [y - 4, y];
    y += beside ? 0 : 4;
    return [
      !beside && line(0, y + 1, width, y + 1, { class: "rule" }),
      names,
      changeMark(change, limits, (value) => [x(value), middle], ["left", "right"]),
      svg("text", { x: width, y: end, class: "end value" }, change.text),
    ];
  });
  const box = { width, height: y + 48, left, right, top: 4, bottom: y + 8 };
  const axes = { x, xTicks: percentTicks(x, 55), title: "Change in the measured value" };
  const label = changes.map((change) => `${change.label}: ${change.text}`).join("; ");
  return frame(box, { ...axes, label }, line(x(0), 4, x(0), y + 8, { class: "zero" }), rows);
}

// The point of the series `chosen` is ringed.
function curveChart(curve, width, chosen) {
  const box = { width, height: 200, left: 58, right: width - 14, top: 8, bottom: 162 };
  const points = curve.points.filter((point) => Number.isFinite(point.estimate));
  const limits = changeLimits(points);
  const x = scale(extent(curve.points.map((point) => point.x)), [box.left, box.right]);
  const y = scale(limits, [box.bottom, box.top]);
  const height = (point) => y(Math.min(limits[1], Math.max(limits[0], point.estimate)));
  const xTicks = pointTicks(curve.points, x);
  const label = `Change by ${curve.along}: ${points.map((p) => `${p.tick}: ${p.text}`).join("; ")}`;
  return frame(
    box, { label, title: `Change by ${curve.along}`, x, xTicks, y, yTicks: percentTicks(y, 26) },
    line(box.left, y(0), box.right, y(0), { class: "zero" }),
    svg("polyline", { class: "path", points: points.map((p) => [x(p.x), height(p)]).join(" ") }),
    points.map((point) => [
      point.series === chosen && svg("circle", { cx: x(point.x), cy: height(point), r: 9, class: "ring" }),
      changeMark(point, limits, (value) => [x(point.x), y(value)], ["down", "up"]),
    ]),
  );
}
