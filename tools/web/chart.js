// The sequence chart of the steps around the present, with a lifeline for each group of the graph.
import { GROUPINGS } from "./diagram.js";
import { arrowhead, find, set, shorten, svg, widthOf } from "./dom.js";

/** @typedef {import("./types.js").Event} Event */

const MARGIN = 100; // For the step and the time.
const ROW = 26;
const HEAD = 34;
const ENVIRONMENT = { id: "z", name: "environment" };

/** @param {Event} event */
function endsOf({ kind, parties }) {
  const ends = parties.map((party) => {
    const [key, title] = GROUPINGS[find("grouping", HTMLSelectElement).value](party);
    return key === "" ? { id: party.node, name: party.who } : { id: `g${key}`, name: title };
  });
  return kind === "output" ? [...ends, ENVIRONMENT] : ends;
}

/**
 * @param {Event} event
 * @param {number[]} ends
 * @param {number} y
 */
function marksOf(event, [from, to], y) {
  const label = shorten(event.label, 48);
  /** @param {number} x */
  const beside = (x) => svg("text", { x, y: y - 4, class: "beside" }, label);
  if (from === undefined) return [beside(MARGIN)];
  if (to === undefined) return [svg("circle", { cx: from, cy: y - 4, r: 4 }), beside(from + 10)];
  if (from === to) {
    return [
      svg("path", { d: `M${from} ${y - 10}h18v12h-18${arrowhead(from, y + 2, Math.PI)}` }),
      beside(from + 24),
    ];
  }
  const d = `M${from} ${y + 4}H${to}${arrowhead(to, y + 4, to > from ? 0 : Math.PI)}`;
  return [svg("path", { d }), svg("text", { x: (from + to) / 2, y: y - 5 }, label)];
}

/**
 * Returns the element of the latest step, if there is one.
 * @param {import("./types.js").View} view
 * @param {(element: SVGElement, event: Event) => void} connect
 */
export function drawChart({ events, position }, connect) {
  const named = new Map(events.flatMap(endsOf).map(({ id, name }) => [id, shorten(name, 22)]));
  const order = new Intl.Collator("en", { numeric: true }).compare; // The environment comes last.
  const agents = [...named].sort(([a], [b]) => order(a, b));
  const column = Math.max(120, ...agents.map(([, name]) => widthOf(name) + 36));
  const xOf = new Map(agents.map(([agent], i) => [agent, MARGIN + (i + 0.5) * column]));
  const [width, height] = [MARGIN + agents.length * column + 220, (events.length + 0.5) * ROW];

  const heads = agents.map(([agent, name]) => {
    const x = xOf.get(agent) ?? 0;
    const box = svg("rect", { x: x - column / 2 + 8, y: 5, width: column - 16, height: HEAD - 10, rx: 5 });
    return svg("g", { class: "process" }, box, svg("text", { x, y: HEAD / 2 }, name));
  });
  const lines = [...xOf.values()].map((x) => svg("path", { class: "lifeline", d: `M${x} 0V${height}` }));
  const rows = events.map((event, i) => {
    const y = (i + 0.75) * ROW;
    const time =
      event.time === (events[i - 1]?.time ?? 0) ? "" : `  t = ${Number(event.time.toPrecision(6))}`;
    const margin = svg(
      "text",
      { x: 10, y: y - 4, class: "margin" },
      `${event.startsLoop ? "↻ " : ""}${event.step}${time}`,
    );
    const when = event.position === position ? " present" : event.position > position ? " ahead" : "";
    const style = `message${when}${event.extruded.length > 0 ? " extrudes" : ""}`;
    const ends = endsOf(event).map(({ id }) => xOf.get(id) ?? 0);
    const row = svg("g", { class: style }, svg("title", {}, event.text), margin, ...marksOf(event, ends, y));
    connect(row, event);
    return row;
  });

  const [lifelines, chart] = [find("lifelines", SVGSVGElement), find("chart", SVGSVGElement)];
  set(lifelines, { width, height: HEAD });
  lifelines.replaceChildren(...heads);
  set(chart, { width, height });
  chart.replaceChildren(...lines, ...rows);
  return rows[events.findIndex((event) => event.position === position)];
}

/** The chart as it was last drawn, as one picture. */
export function chartPicture() {
  const [lifelines, chart] = [find("lifelines", SVGSVGElement), find("chart", SVGSVGElement)];
  /** @param {Element} element */
  const copies = (element) => [...element.children].map((child) => child.cloneNode(true));
  const [width, height] = [chart.width.baseVal.value, chart.height.baseVal.value + HEAD];
  const content = [...copies(lifelines), svg("g", { transform: `translate(0 ${HEAD})` }, ...copies(chart))];
  return { content, area: { x: width / 2, y: height / 2, width, height } };
}
