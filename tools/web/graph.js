// Draws a diagram. From one step to the next, only the elements that differ are touched.
import { Camera } from "./camera.js";
import { channelId } from "./diagram.js";
import { arrowhead, set, shorten, svg, widthOf } from "./dom.js";
import { boundsOf, clustersOf, Layout, overlap } from "./layout.js";

/** @typedef {import("./diagram.js").Diagram} Diagram */
/** @typedef {import("./layout.js").Area} Area */
/** @typedef {import("./layout.js").Point} Point */

/** The elements for some things with ids. */
class Layer {
  element = svg("g", {});
  /** @type {Map<string, {element: SVGElement, look: string}>} */
  items = new Map();

  /**
   * Each is made again if its look changes.
   * @param {{id: string, look: string, make: () => SVGElement}[]} things
   */
  show(things) {
    const gone = new Map(this.items);
    for (const { id, look, make } of things) {
      if (this.items.get(id)?.look === look) {
        gone.delete(id);
      } else {
        this.items.set(id, { element: this.element.appendChild(make()), look });
      }
    }
    for (const [id, item] of gone) {
      item.element.remove();
      if (this.items.get(id) === item) this.items.delete(id);
    }
  }
}

/**
 * Where the line from the middle of a box towards a point leaves the box.
 * @param {Area} area
 * @param {Point} towards
 */
function edgeOf({ x, y, width, height }, towards) {
  const [dx, dy] = [towards.x - x, towards.y - y];
  const share = Math.min((width / 2 + 1) / Math.abs(dx), (height / 2 + 1) / Math.abs(dy), 1);
  return { x: x + dx * share, y: y + dy * share };
}

/**
 * @param {Area} process
 * @param {Area} channel
 * @param {string} style
 */
function pathOf(process, channel, style) {
  const [from, to] = [edgeOf(process, channel), edgeOf(channel, process)];
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  return (
    `M${from.x.toFixed(1)} ${from.y.toFixed(1)}L${to.x.toFixed(1)} ${to.y.toFixed(1)}` +
    (style.includes("sends") ? arrowhead(to.x, to.y, angle) : "") +
    (style.includes("receives") ? arrowhead(from.x, from.y, angle + Math.PI) : "")
  );
}

/**
 * @param {Area} area
 * @param {number} rx
 */
const rectangle = ({ x, y, width, height }, rx) =>
  svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx });

export class Graph {
  #layout = new Layout();
  #groups = new Layer();
  #links = new Layer();
  #boxes = new Layer();
  #flight = svg("g", { id: "flight" });
  /** @type {Diagram} */
  #diagram = { boxes: new Map(), links: [], groups: [], hiddenIn: new Map() };
  /** @type {Set<string>} The links that the latest step passed. */
  #passed = new Set();
  /** @type {[Element, string][]} */
  #lit = [];
  #animation = 0;

  /**
   * @param {SVGSVGElement} element
   * @param {(id: string) => void} activate For a click on a box or on a group's title.
   */
  constructor(element, activate) {
    this.element = element;
    this.camera = new Camera(element);
    element.append(this.#groups.element, this.#links.element, this.#boxes.element, this.#flight);
    /** @param {Event} event */
    const idAt = ({ target }) =>
      /** @type {Element} */ (target).closest("[data-id]")?.getAttribute("data-id");
    element.onpointerdown = (event) => this.#drag(event, idAt(event) ?? "", activate);
    element.onkeydown = (event) => {
      const id = idAt(event);
      if (event.key !== "Enter" || !id) return;
      event.stopPropagation();
      activate(id);
      [...element.querySelectorAll("[tabindex]")].forEach((other) => {
        if (other instanceof SVGElement && other.dataset.id === id) other.focus();
      });
    };
  }

  /**
   * @param {Diagram} diagram
   * @param {boolean} afresh Whether the boxes may move.
   * @param {import("./types.js").Event} [latest] The step that led here.
   */
  show(diagram, afresh, latest) {
    this.#diagram = diagram;
    const moved = afresh || !this.#layout.extend(diagram);
    if (moved) this.#layout.afresh(diagram);
    const receiver = this.#shownAs(latest?.parties[1]?.node ?? "");
    this.#passed = new Set(latest ? this.#namesPassed(latest).map((name) => `${receiver} ${name}`) : []);
    cancelAnimationFrame(this.#animation);
    this.#flight.replaceChildren();
    this.#draw();
    if (moved || (this.camera.follows && !this.camera.sees(this.bounds(0)))) this.fit();
  }

  bounds(margin = 40) {
    const areas = [...this.#diagram.boxes.values()].map((box) => this.#layout.areaOf(box));
    return boundsOf(areas, margin);
  }

  fit() {
    this.camera.fit(this.bounds());
    this.camera.follows = true;
  }

  /** Zooms to what is lit. */
  closeIn() {
    const areas = this.#lit.flatMap(([element]) => this.#areaOf(element.getAttribute("data-id") ?? "") ?? []);
    if (areas.length === 0) return;
    this.camera.fit(boundsOf(areas, 120));
    this.camera.follows = false;
  }

  /**
   * @param {{node: string}[]} parties
   * @param {string} channel
   */
  light(parties, channel) {
    for (const [element, style] of this.#lit.splice(0)) element.classList.remove(style);
    /** @type {(layer: Layer, id: string, style: string) => void} */
    const light = (layer, id, style) => {
      const element = layer.items.get(id)?.element;
      if (!element) return;
      element.classList.add(style);
      this.#lit.push([element, style]);
      if (this.camera.scale < 1) layer.element.append(element); // Magnified, it must lie on top.
    };
    light(this.#boxes, channelId(channel), "lit");
    parties.forEach(({ node }, i) => {
      light(this.#boxes, this.#shownAs(node), i === 0 ? "sender" : "receiver");
      light(this.#links, `${this.#shownAs(node)} ${channelId(channel)}`, "lit");
    });
  }

  /**
   * Carries a step's message along its channel, with the end of a link to each name in it.
   * @param {import("./types.js").Event} event
   * @param {number} duration
   */
  fly(event, duration) {
    const [sender, receiver] = event.parties.map(({ node }) => this.#shownAs(node));
    const stops = [sender, channelId(event.channel), receiver].flatMap((id) => this.#placeOf(id) ?? []);
    if (!event.channel || stops.length < 2 || sender === this.#shownAs(channelId(event.channel))) return;
    const label = shorten(event.values.join(", "), 28);
    const pill = rectangle({ x: 0, y: 0, width: widthOf(label) + 18, height: 18 }, 9);
    const token = svg("g", { class: "token" }, pill, svg("text", {}, label));
    const tethers = this.#namesPassed(event)
      .flatMap((id) => this.#areaOf(id) ?? [])
      .map((anchor) => ({ anchor, path: svg("path", { class: "link passed" }) }));
    const arriving = [...this.#passed].flatMap((id) => this.#links.items.get(id)?.element ?? []);
    this.#flight.replaceChildren(...tethers.map(({ path }) => path), token);
    for (const link of arriving) link.animate({ opacity: [0, 0] }, duration);

    const start = performance.now();
    const frame = () => {
      const along = ((performance.now() - start) / duration) * (stops.length - 1);
      const [from, to] = stops.slice(Math.floor(along));
      if (!to) return this.#flight.replaceChildren();
      const at = { x: from.x + (to.x - from.x) * (along % 1), y: from.y + (to.y - from.y) * (along % 1) };
      set(token, { transform: `translate(${at.x} ${at.y})` });
      for (const { anchor, path } of tethers)
        set(path, { d: pathOf({ ...at, width: 0, height: 0 }, anchor, "") });
      this.#animation = requestAnimationFrame(frame);
    };
    frame();
  }

  /** @param {string} id */
  #shownAs(id) {
    return this.#diagram.hiddenIn.get(id) ?? id;
  }

  /** @param {string} id Of a box that is shown, or once was. */
  #placeOf(id) {
    return this.#layout.places.get(this.#shownAs(id));
  }

  /** @param {string} id */
  #areaOf(id) {
    const box = this.#diagram.boxes.get(id);
    return box && this.#layout.areaOf(box);
  }

  /** @param {import("./types.js").Event} event */
  #namesPassed({ values, extruded }) {
    return [...new Set([...values, ...extruded])].map(channelId).filter((id) => this.#diagram.boxes.has(id));
  }

  #draw() {
    const { boxes, links, groups } = this.#diagram;
    const processes = [...boxes.values()]
      .filter((box) => !box.style.startsWith("channel"))
      .map((box) => ({ group: box.group, area: this.#layout.areaOf(box) }));
    this.#groups.show(groups.flatMap((group) => this.#groupItems(group, processes)));
    this.#links.show(links.map((link) => this.#linkItem(link)));
    this.#boxes.show([...boxes.values()].map((box) => this.#boxItem(box)));
  }

  /**
   * One frame round all the members, or several round its processes if that would take in a stranger.
   * @param {import("./diagram.js").Group} group
   * @param {{group: string, area: Area}[]} processes
   */
  #groupItems(group, processes) {
    const whole = boundsOf(group.members.flatMap((member) => this.#areaOf(member) ?? []));
    const strangers = processes
      .filter((other) => other.group !== group.id && overlap(whole, other.area, 0))
      .map(({ area }) => area);
    if (strangers.length === 0) return [this.#frameItem(group, boundsOf([whole], 14), 0)];
    const own = processes.filter((other) => other.group === group.id).map(({ area }) => area);
    return clustersOf(own, strangers).map((part, i) => this.#frameItem(group, boundsOf([part], 6), i));
  }

  /**
   * @param {import("./diagram.js").Group} group
   * @param {Area} area
   * @param {number} number
   */
  #frameItem({ id, title }, area, number) {
    area.y -= 9;
    area.height += 18;
    const corner = { x: area.x - area.width / 2 + 10, y: area.y - area.height / 2 + 14 };
    const make = () => {
      const label = svg("text", { ...corner, "data-id": id, tabindex: 0, role: "button" }, `▾ ${title}`);
      return svg("g", { class: "group" }, rectangle(area, 12), label);
    };
    return { id: `${id} ${number}`, look: JSON.stringify([title, area]), make };
  }

  /** @param {import("./diagram.js").Link} link */
  #linkItem({ id, from, to, style }) {
    const [process, channel] = /** @type {Area[]} */ ([this.#areaOf(from), this.#areaOf(to)]);
    const classes = `link ${style}${this.#passed.has(id) ? " passed" : ""}`;
    const look = [classes, process.x, process.y, process.width, channel.x, channel.y].join();
    return { id, look, make: () => svg("path", { class: classes, d: pathOf(process, channel, style) }) };
  }

  /** @param {import("./diagram.js").Box} box */
  #boxItem(box) {
    const { id, style, title, label } = box;
    const area = this.#layout.areaOf(box);
    const make = () => {
      const shape = rectangle(area, style.startsWith("channel") ? area.height / 2 : 5);
      const text = svg("text", { x: area.x, y: area.y }, label);
      const element = svg(
        "g",
        { class: `node ${style}`, "data-id": id },
        svg("title", {}, title),
        shape,
        text,
      );
      if (style === "collapsed") set(element, { tabindex: 0, role: "button" });
      return element;
    };
    return { id, look: [style, title, area.x, area.y].join(), make };
  }

  /**
   * Moves a box or the camera, or is a click if the pointer stays where it is.
   * @param {PointerEvent} down
   * @param {string} id
   * @param {(id: string) => void} activate
   */
  #drag(down, id, activate) {
    if (down.button !== 0) return;
    let last = down;
    this.element.setPointerCapture(down.pointerId);
    this.element.onpointermove = (event) => {
      const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
      if (last === down && Math.hypot(dx, dy) < 4) return;
      last = event;
      const place = this.#areaOf(id);
      if (!place) return this.camera.pan(-dx, -dy);
      this.#layout.places.set(id, {
        x: place.x + dx / this.camera.scale,
        y: place.y + dy / this.camera.scale,
      });
      this.#draw();
    };
    this.element.onpointerup = this.element.onpointercancel = (event) => {
      this.element.onpointermove = this.element.onpointerup = this.element.onpointercancel = null;
      if (last === down && id && event.type === "pointerup") activate(id);
    };
  }
}
