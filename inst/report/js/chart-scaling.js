// The chart of speedup against node count, with a line for each phase.
/* global svg, report, extent, scale, pointTicks, frame, line, arrowHead, openSeries */
/* exported scalingChart */

// Both axes count doublings, so that the ideal is a straight line.
function doublingTicks(axis) {
  const step = Math.ceil((axis.max - axis.min) * 22 / axis.pixels);
  const ticks = [];
  for (let at = step * Math.ceil(axis.min / step); at <= axis.max; at += step) {
    ticks.push([at, at < 0 ? `1/${2 ** -at}` : String(2 ** at)]);
  }
  return ticks;
}

// The point of the series `chosen` is ringed.
function scalingChart(scaling, width, chosen) {
  const phases = [...new Set(scaling.points.map((point) => point.phase))].sort((a, b) => a - b);
  const key = [
    { name: "- - ideal" },
    ...(phases.length > 1 ? phases.map((phase) => report.phases[phase]) : []),
  ];
  const box = { width, height: 218, left: 58, right: width - 14, top: 24, bottom: 180 };
  const points = [...scaling.points].sort((a, b) => a.x - b.x);
  const x = scale(extent(points.map((point) => point.x)), [box.left, box.right]);
  const limits = extent([-0.5, 0.5, ...points.flatMap((p) => [p.speedup, p.ideal]).map(Math.log2)]);
  const y = scale(limits, [box.bottom, box.top]);
  const height = (speedup) => y(Math.min(y.max, Math.max(y.min, Math.log2(speedup))));
  const lines = phases.map((phase) => {
    const own = points.filter((point) => point.phase === phase);
    const path = (name) => own.map((point) => [x(point.x), height(point[name])]).join(" ");
    return svg(
      "g", { color: report.phases[phase].colour },
      svg("polyline", { class: "ideal", points: path("ideal") }),
      svg("polyline", { class: "speedup", points: path("speedup") }),
      own.map((point) => {
        const [cx, cy] = [x(point.x), height(point.speedup)];
        return svg(
          "g", { class: "mark", click: () => openSeries(point.series) },
          svg("title", {}, (phases.length > 1 ? `${report.phases[phase].name}, ` : "") + point.text),
          point.low > 0 && point.high > 0 && line(cx, height(point.low), cx, height(point.high)),
          point.low > 0 && Math.log2(point.low) < y.min && arrowHead(cx, box.bottom, "down"),
          Math.log2(point.high) > y.max && arrowHead(cx, box.top, "up"),
          point.series === chosen && svg("circle", { cx, cy, r: 8, class: "ring" }),
          svg("circle", { cx, cy, r: 3 }),
        );
      }),
    );
  });
  const axes = {
    label: `Speedup by node count: ${points.map((point) => point.text).join("; ")}`,
    title: "Speedup by node count",
    x, xTicks: pointTicks(points, x),
    y, yTicks: doublingTicks(y),
  };
  return frame(box, axes, lines, svg("text", { x: box.left, y: 14 }, key.map(({ name, colour }) => [
    colour && svg("tspan", { fill: colour, dx: 12 }, "\u25cf "),
    svg("tspan", {}, name),
  ])));
}
