// A chart drawn at the size it is shown, so that its text is as large on a phone as elsewhere.
import { addStyle, french, svg } from "./elements.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [36, 12, 22, 38];

addStyle(`
  svg { display: block; font-size: 14px; user-select: none; }
  svg svg { overflow: hidden; }
  path { fill: none; stroke: currentColor; stroke-width: 1.2; stroke-linejoin: round; }
  circle, polygon, text { fill: currentColor; }
  text { stroke: var(--surface); stroke-width: 4; stroke-linejoin: round; paint-order: stroke; }
  .grid { color: var(--rule); stroke-width: 0.8; }
  .muted { color: var(--muted); }
  .blue { color: var(--blue); } .orange { color: var(--orange); } .green { color: var(--green); }
  .thick { stroke-width: 2.4; } .dashed { stroke-dasharray: 5 4; } .bold { font-weight: 650; }
  .faint { opacity: 0.4; } .wash { opacity: 0.16; }
  .hollow { fill: var(--surface); stroke: currentColor; stroke-width: 1.5; }
`);

/** Round values within a range, about `count` of them. */
function ticks([low, high], count) {
  const power = 10 ** Math.floor(Math.log10((high - low) / count));
  const gap = power * [1, 2, 5, 10].find((factor) => factor * power >= (high - low) / count);
  const first = Math.ceil(low / gap);
  return Array.from({ length: Math.floor(high / gap) - first + 1 }, (_, i) => (first + i) * gap);
}

export class Plot {
  /** Takes the place of `holder`'s content. Without a `height`, both scales are equal. */
  constructor(holder, { title, x, y, height, names = ["x₁", "x₂"], xTicks, yTicks }) {
    const width = Math.max(holder.clientWidth - LEFT - RIGHT, 100);
    height ??= (width * (y[1] - y[0])) / (x[1] - x[0]);
    Object.assign(this, { x, y, xScale: width / (x[1] - x[0]), yScale: height / (y[1] - y[0]) });
    const size = { width: width + LEFT + RIGHT, height: Math.round(height + TOP + BOTTOM) };
    this.root = this.layer = svg("svg", { ...size, role: "img", "aria-label": title });
    const count = Math.max(4, width / 45);
    this.#axes(names, xTicks ?? ticks(x, count), yTicks ?? ticks(y, (count * height) / width));
    // Marks go in an inner picture, which clips them.
    this.layer = svg("svg", { "aria-hidden": true, x: LEFT, y: TOP, width, height, viewBox: `${LEFT} ${TOP} ${width} ${height}` });
    this.root.append(this.layer);
    holder.replaceChildren(this.root);
  }

  #axes(names, xTicks, yTicks) {
    const [[left, right], [bottom, top]] = [this.x, this.y];
    for (const x of xTicks) {
      this.path([[x, bottom], [x, top]], "grid");
      this.text([x, bottom], french(x, 2, 0), "muted", { dy: 17 });
    }
    for (const y of yTicks) {
      this.path([[left, y], [right, y]], "grid");
      this.text([left, y], french(y, 2, 0), "muted", { dx: -6, dy: 4, anchor: "end" });
    }
    this.path([[left, top], [left, bottom], [right, bottom]], "muted");
    this.text([right, bottom], names[0], "muted", { dy: 34, anchor: "end" });
    this.text([left, top], names[1], "muted", { dx: -6, dy: -9, anchor: "start" });
  }

  pixel([x, y]) {
    return [LEFT + (x - this.x[0]) * this.xScale, TOP + (this.y[1] - y) * this.yScale];
  }

  pointAt({ clientX, clientY }) {
    const { left, top } = this.root.getBoundingClientRect();
    return [this.x[0] + (clientX - left - LEFT) / this.xScale, this.y[1] - (clientY - top - TOP) / this.yScale];
  }

  path(points, style = "") {
    this.layer.append(svg("path", { class: style, d: `M${points.map((point) => this.pixel(point)).join(" ")}` }));
  }

  area(points, style) {
    this.layer.append(svg("polygon", { class: style, points: points.map((point) => this.pixel(point)).join(" ") }));
  }

  /** Across the whole chart. `direction` has length 1. */
  line([x, y], direction, style) {
    const far = this.x[1] - this.x[0] + this.y[1] - this.y[0];
    this.path([-far, far].map((t) => [x + t * direction[0], y + t * direction[1]]), style);
  }

  arrow(from, to, style = "") {
    const [[x0, y0], [x, y]] = [this.pixel(from), this.pixel(to)];
    const transform = `translate(${x} ${y}) rotate(${(Math.atan2(y - y0, x - x0) * 180) / Math.PI})`;
    const shaft = `M${-Math.hypot(x - x0, y - y0)} 0H-8`;
    this.layer.append(svg("g", { class: style, transform },
      svg("path", { class: "thick", d: shaft }), svg("polygon", { points: "1,0 -10,5 -10,-5" })));
  }

  dots(points, style = "", r = 3.5) {
    for (const [cx, cy] of points.map((point) => this.pixel(point))) this.layer.append(svg("circle", { class: style, cx, cy, r }));
  }

  text(point, words, style = "", { dx = 0, dy = 0, anchor = "middle" } = {}) {
    const [x, y] = this.pixel(point);
    this.root.append(svg("text", { class: style, x: x + dx, y: y + dy, "text-anchor": anchor }, words));
  }
}

/** Calls `draw` now, and whenever the width of `element` changes. */
export function keepDrawn(element, draw) {
  let width = element.clientWidth;
  draw();
  new ResizeObserver(() => {
    if (width === element.clientWidth) return;
    width = element.clientWidth;
    requestAnimationFrame(draw);
  }).observe(element);
}
