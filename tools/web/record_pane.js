// The tabs under the graph: the log, the chart, the output, the state, one process and the console.
import { drawChart } from "./chart.js";
import { html, part, reveal } from "./dom.js";
import { call } from "./server.js";

/** @typedef {import("./types.js").View} View */
/** @typedef {import("./types.js").Event} Event */

const TABS = ["log", "chart", "output", "state", "process", "console"];
const MOST_LINES = 1000; // Of the console and of the state.

export class RecordPane {
  /** @type {View | undefined} */
  #view;
  #tab = "log";
  /** The node of the process that is looked at. */
  inspected = "";

  /**
   * @param {object} actions
   * @param {(position: number) => void} actions.seek
   * @param {(event: Event) => void} actions.light
   * @param {(error: unknown) => void} actions.fail
   */
  constructor(actions) {
    this.actions = actions;
    for (const tab of TABS) part(`tab-${tab}`).onclick = () => this.open(tab);
    part("grouping").addEventListener("change", () => this.draw(this.#tab));
  }

  /** @param {View} view */
  show(view) {
    this.#view = view;
    part("tab-output").textContent =
      view.lines > 0 ? `Output (${view.lines.toLocaleString("en")})` : "Output";
    this.draw(this.#tab);
  }

  /** @param {string} tab */
  open(tab) {
    this.#tab = tab;
    for (const other of TABS) {
      part(`tab-${other}`).setAttribute("aria-selected", String(other === tab));
      part(`panel-${other}`).hidden = other !== tab;
    }
    this.draw(tab);
  }

  openNext() {
    this.open(TABS[(TABS.indexOf(this.#tab) + 1) % TABS.length]);
  }

  /** @param {View["said"]} lines */
  say(lines) {
    const panel = part("panel-console");
    panel.append(...lines.map(({ text, error }) => html("div", error ? "error" : "", text)));
    while (panel.childElementCount > MOST_LINES) panel.firstElementChild?.remove();
  }

  /** @param {string} tab */
  draw(tab) {
    const [view, panel] = [this.#view, part(`panel-${tab}`)];
    if (!view) return;
    if (tab === "log" || tab === "chart") {
      const present =
        tab === "log" ? this.#drawLog(view) : drawChart(view, (...row) => this.#connect(...row));
      panel.scrollTop = present ? panel.scrollHeight : 0;
      if (present) reveal(panel, present, 26);
      const label = present?.lastElementChild;
      if (label instanceof SVGTextElement) {
        const x = label.x.baseVal[0].value;
        if (x < panel.scrollLeft || x + 100 > panel.scrollLeft + panel.clientWidth) {
          panel.scrollLeft = x - panel.clientWidth / 2;
        }
      }
    } else if (tab === "state" || tab === "process") {
      (tab === "state" ? this.#stateText() : this.#processText()).then((text) => {
        if (view === this.#view) panel.textContent = text;
      }, this.actions.fail);
    } else {
      const earlier =
        view.lines > view.output.length ? [`… ${view.lines - view.output.length} earlier lines`] : [];
      if (tab === "output") panel.textContent = [...earlier, ...view.output].join("\n");
      panel.scrollTop = panel.scrollHeight;
    }
  }

  /**
   * @param {HTMLElement | SVGElement} element
   * @param {Event} event
   */
  #connect(element, event) {
    element.onclick = () => this.actions.seek(event.position);
    element.onpointerenter = () => this.actions.light(event);
  }

  /** @param {View} view */
  #drawLog({ events, position }) {
    const rows = events.map((event) => {
      const remarks = [...(event.startsLoop ? ["The loop starts with this step."] : []), ...event.notes];
      const text = html("span", "text", event.text, ...remarks.map((remark) => html("div", "aside", remark)));
      const number = html("span", "number", event.parties.length > 0 ? String(event.step) : "");
      const time = html("span", "aside", event.time > 0 ? `time ${Number(event.time.toPrecision(6))}` : "");
      const row = html("li", event.extruded.length > 0 ? "extrudes" : "", number, text, time);
      if (event.position >= position) row.classList.add(event.position > position ? "ahead" : "present");
      this.#connect(row, event);
      return row;
    });
    part("panel-log").replaceChildren(
      ...(rows.length > 0 ? rows : [html("li", "remark", "Click a step to take it.")]),
    );
    return rows[events.findIndex((event) => event.position === position)];
  }

  async #stateText() {
    const lines = (await (await call("text", "state")).text()).split("\n");
    const rest = lines.length > MOST_LINES ? ["… filter it, or export it whole"] : [];
    return [...lines.slice(0, MOST_LINES), ...rest].join("\n");
  }

  async #processText() {
    if (!this.inspected) return "Click a process in the graph, or press N.";
    /** @type {?{term: string, why: string[]}} */
    const process = await (await call("process", this.inspected)).json();
    return process
      ? [process.why[0], `= ${process.term}`, ...process.why.slice(1)].join("\n")
      : "This process has gone.";
  }
}
