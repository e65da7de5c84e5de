// Scales, axes and frames for the charts. Sizes are in pixels.
/* global svg */
/* exported extent, scale, numberTicks, percentTicks, pointTicks, timeTicks, timeText, frame, line */
/* exported arrowHead */

function extent(values) {
  const known = values.filter(Number.isFinite);
  return known.length > 0 ? [Math.min(...known), Math.max(...known)] : [0, 0];
}

// The domain is padded, so that no mark touches an edge.
function scale([low, high], [from, to]) {
  const pad = 0.05 * (high - low || Math.abs(low) || 20);
  const [min, max] = [low - pad, high + pad];
  const place = (x) => from + (to - from) * (x - min) / (max - min);
  return Object.assign(place, { min, max, pixels: Math.abs(to - from) });
}

function multiples({ min, max }, step) {
  const first = Math.ceil(min / step);
  return Array.from({ length: Math.floor(max / step) - first + 1 }, (_, i) => (first + i) * step);
}

function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= least);
}

// A tick is a pair of a value and its label. Ticks are at least `gap` apart.
function numberTicks(axis, gap, leastStep = 0) {
  const step = roundStep(Math.max(leastStep, (axis.max - axis.min) * gap / axis.pixels));
  const ticks = multiples(axis, step).map((at) => Number(at.toPrecision(12)));
  // If one label needs an exponent, all get one.
  const extreme = ticks.some((at) => at !== 0 && (Math.abs(at) >= 1e7 || Math.abs(at) < 1e-4));
  return ticks.map((at) => [at, extreme && at !== 0 ? at.toExponential() : String(at)]);
}

function percentTicks(axis, gap) {
  return numberTicks(axis, gap).map(([at, text]) => [at, `${at > 0 ? "+" : ""}${text}%`]);
}

// A tick at each of the `points`, which are in order, where its label has room.
function pointTicks(points, axis) {
  const ticks = [];
  for (const point of points) {
    const room = ticks.length === 0 ? Infinity : axis(point.x) - axis(ticks.at(-1)[0]);
    if (room > 12 + 7 * point.tick.length) ticks.push([point.x, point.tick]);
  }
  return ticks;
}

// R has already moved times to the report's zone.
function timeText(seconds) {
  return new Date(1000 * seconds).toISOString().slice(0, 16).replace("T", " ");
}

function timeTicks(axis) {
  const [minute, hour, day] = [60, 3600, 86400];
  const least = (axis.max - axis.min) * 80 / axis.pixels;
  const step = [minute, 10 * minute, hour, 3 * hour, 6 * hour].find((s) => s >= least) ??
    day * Math.ceil(least / day);
  const [from, to] = step < day ? [5, 16] : [0, 10];
  return multiples(axis, step).map((at) => [at, timeText(at).slice(from, to)]);
}

function line(x1, y1, x2, y2, attributes) {
  return svg("line", { x1, y1, x2, y2, ...attributes });
}

// Ends an interval that is cut at the chart's edge.
function arrowHead(x, y, direction) {
  const paths = { left: "m6-5-6 5 6 5", right: "m-6-5 6 5-6 5", down: "m-5-6 5 6 5-6", up: "m-5 6 5-6 5 6" };
  return svg("path", { d: `M${x},${y}${paths[direction]}`, class: "clipped" });
}

// `box` has the chart's `width` and `height`, and the edges of its panel.
function frame(box, { label, title, x, xTicks = [], y, yTicks = [] }, ...marks) {
  const { width, height, left, right, top, bottom } = box;
  const grid = { class: "grid" };
  return svg(
    "svg", { viewBox: `0 0 ${width} ${height}`, width, role: "img", "aria-label": label },
    xTicks.map(([at, text]) => [
      line(x(at), top, x(at), bottom, grid),
      svg("text", { x: x(at), y: bottom + 15, class: "middle tick" }, text),
    ]),
    yTicks.map(([at, text]) => [
      line(left, y(at), right, y(at), grid),
      svg("text", { x: left - 5, y: y(at) + 4, class: "end tick" }, text),
    ]),
    svg("text", { x: (left + right) / 2, y: bottom + 32, class: "middle" }, title),
    marks,
  );
}
