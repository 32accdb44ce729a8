// The graph, with the controls for its groups.
import { diagramOf, groupsOf } from "./diagram.js";
import { counted, find, part } from "./dom.js";
import { Graph } from "./graph.js";

/** @typedef {import("./types.js").View} View */

const MOST_SHOWN_OPEN = 200; // Processes. With more, groups start collapsed.

export class NetworkPane {
  /** @type {View | undefined} */
  #view;
  #grouping = find("grouping", HTMLSelectElement);
  #known = find("known", HTMLInputElement);
  #allCollapsed = false;
  /** @type {Set<string>} The groups that are the other way. */
  #toggled = new Set();

  /** @param {(kind: "process" | "channel", id: string) => void} inspect */
  constructor(inspect) {
    this.graph = new Graph(find("graph", SVGSVGElement), (id) => {
      if (id.startsWith("c:")) return inspect("channel", id.slice(2));
      if (!id.startsWith("g:")) return inspect("process", id);
      if (!this.#toggled.delete(id)) this.#toggled.add(id);
      this.#draw(true);
    });
    this.#grouping.onchange = () => this.#collapseAll(false);
    this.#known.onchange = () => this.#draw(false);
    part("collapse").onclick = () => this.#collapseAll(!this.#allCollapsed);
    part("tidy").onclick = () => this.#draw(true);
    part("fit").onclick = () => this.graph.fit();
    part("close-in").onclick = () => this.graph.closeIn();
  }

  /**
   * @param {View} view
   * @param {number} flight How long a message may take to travel, in milliseconds.
   */
  show(view, flight) {
    const before = this.#view;
    this.#view = view;
    const { nodes, channels, leftOut } = view.network;
    const processes = nodes.reduce((sum, node) => sum + node.copies, 0);
    part("census").textContent =
      `${counted(processes, "process", "processes")}, ${counted(channels.length, "channel", "channels")}` +
      (leftOut > 0 ? `; filter to see ${leftOut.toLocaleString("en")} more` : "");
    if (before?.filter !== view.filter) {
      this.#collapseAll(nodes.length > MOST_SHOWN_OPEN);
    } else if (before.revision !== view.revision) {
      this.#draw(false);
      const latest = this.#latest();
      if (latest && flight > 0 && view.position === before.position + 1) this.graph.fly(latest, flight);
    }
  }

  #latest() {
    return this.#view?.events.find((event) => event.position === this.#view?.position);
  }

  /** @param {boolean} collapsed */
  #collapseAll(collapsed) {
    this.#allCollapsed = collapsed;
    this.#toggled.clear();
    part("collapse").textContent = collapsed ? "Open" : "Collapse";
    this.#draw(true);
  }

  /** @param {boolean} afresh */
  #draw(afresh) {
    if (!this.#view) return;
    const { network } = this.#view;
    const grouping = this.#grouping.value;
    /** @param {string} group */
    const isCollapsed = (group) => this.#allCollapsed !== this.#toggled.has(group);
    const diagram = diagramOf(network, { grouping, showsKnown: this.#known.checked, isCollapsed });
    find("collapse", HTMLButtonElement).disabled = groupsOf(network, grouping).length === 0;
    this.graph.show(diagram, afresh, this.#latest());
  }
}
