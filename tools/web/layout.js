// Where boxes go. A diagram is laid out once; after that a box never moves, and new ones take free ground.
import { stressLayout } from "./stress.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {Point & Size} Area By its centre. */
/** @typedef {import("./diagram.js").Diagram} Diagram */
/** @typedef {import("./diagram.js").Box} Box */

const GAP = 18;
const CELL = 160;
const GROUP_MARGIN = 46;
const MOST_LINKS_AVOIDED = 60; // With more, there is little ground that no link crosses.
const MOST_CLUSTERS_TRIED = 8;
const MOST_REMEMBERED = 20000;

/**
 * @param {Iterable<Area>} areas
 * @returns {Area}
 */
export function boundsOf(areas, margin = 0) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of areas) {
    left = Math.min(left, x - width / 2);
    right = Math.max(right, x + width / 2);
    top = Math.min(top, y - height / 2);
    bottom = Math.max(bottom, y + height / 2);
  }
  if (left > right) [left, top, right, bottom] = [0, 0, 0, 0];
  const [width, height] = [right - left + 2 * margin, bottom - top + 2 * margin];
  return { x: (left + right) / 2, y: (top + bottom) / 2, width, height };
}

/**
 * @param {Area} a
 * @param {Area} b
 * @param {number} gap How near counts as touching.
 */
export const overlap = (a, b, gap) =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 + gap &&
  Math.abs(a.y - b.y) < (a.height + b.height) / 2 + gap;

/**
 * The bounds of a few clusters of areas, none of which reaches an obstacle.
 * @param {Area[]} areas
 * @param {Area[]} obstacles
 */
export function clustersOf(areas, obstacles) {
  /** @type {Area[]} */
  const clusters = [];
  for (const area of areas) {
    const grown = clusters.slice(0, MOST_CLUSTERS_TRIED).map((cluster) => boundsOf([cluster, area]));
    const i = grown.findIndex((bounds) => !obstacles.some((other) => overlap(bounds, other, 0)));
    if (i < 0) clusters.push(area);
    else clusters[i] = grown[i];
  }
  return clusters;
}

/** The areas that are taken, in a grid. */
class Ground {
  /** @type {Map<number, Area[]>} */
  #cells = new Map();

  /**
   * @param {Area} area
   * @param {(cell: number) => boolean} test
   */
  #everyCell({ x, y, width, height }, test) {
    const [dx, dy] = [(width + GAP) / 2, (height + GAP) / 2];
    for (let i = Math.floor((x - dx) / CELL); i * CELL <= x + dx; i++) {
      for (let j = Math.floor((y - dy) / CELL); j * CELL <= y + dy; j++) {
        if (!test(i * 32749 + j)) return false;
      }
    }
    return true;
  }

  /** @param {Area} area */
  take(area) {
    this.#everyCell(area, (cell) => {
      if (!this.#cells.get(cell)?.push(area)) this.#cells.set(cell, [area]);
      return true;
    });
    return area;
  }

  /**
   * @param {Point | undefined} from
   * @param {Point | undefined} to
   */
  takeLine(from, to) {
    if (!from || !to) return;
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    for (let along = 0; along < 1; along += (2 * GAP) / Math.hypot(dx, dy)) {
      this.take({ x: from.x + dx * along, y: from.y + dy * along, width: 0, height: 0 });
    }
  }

  /** @param {Area} area */
  isFree(area, gap = GAP) {
    return this.#everyCell(area, (cell) => !this.#cells.get(cell)?.some((other) => overlap(area, other, gap)));
  }

  /**
   * Takes the first free place on a spiral.
   * @param {Point} near
   * @param {Size} size
   */
  takeNear(near, { width, height }) {
    const stride = Math.sqrt(width * height) / 4;
    for (let i = 0; ; i++) {
      const [radius, angle] = [stride * Math.sqrt(i), i * 2.39996];
      const x = Math.round(near.x + 1.3 * radius * Math.cos(angle));
      const area = { x, y: Math.round(near.y + radius * Math.sin(angle)), width, height };
      if (this.isFree(area)) return this.take(area);
    }
  }
}

/**
 * @param {Iterable<string>} ids
 * @param {{from: string, to: string}[]} links
 */
function neighboursOf(ids, links) {
  const neighbours = new Map([...ids].map((id) => [id, /** @type {Set<string>} */ (new Set())]));
  for (const { from, to } of links) {
    if (from === to || !neighbours.has(from) || !neighbours.has(to)) continue;
    neighbours.get(from)?.add(to);
    neighbours.get(to)?.add(from);
  }
  return neighbours;
}

/**
 * One connected part. The largest and best linked are placed first.
 * @param {{id: string, size: Size, neighbours: Set<string>}[]} nodes
 */
function arrangePart(nodes) {
  const index = new Map(nodes.map((node, i) => [node.id, i]));
  const points = stressLayout(nodes.map((node) => [...node.neighbours].map((id) => index.get(id) ?? 0)));
  const unitX = nodes.reduce((sum, { size }) => sum + size.width, 0) / nodes.length + 30;
  const unitY = Math.max(
    nodes.reduce((sum, { size }) => sum + size.height, 0) / nodes.length + 44,
    0.55 * unitX,
  );
  const weights = nodes.map(({ size, neighbours }) => size.height * 100 + neighbours.size);
  const ground = new Ground();
  return [...nodes.keys()]
    .sort((a, b) => weights[b] - weights[a])
    .map((i) => {
      const area = ground.takeNear({ x: points[i].x * unitX, y: points[i].y * unitY }, nodes[i].size);
      return /** @type {[string, Area]} */ ([nodes[i].id, area]);
    });
}

/**
 * Lays out each connected part, and sets the parts in rows.
 * @param {Map<string, Size>} sizes
 * @param {{from: string, to: string}[]} links
 * @param {number} aspect The width over the height that would suit best.
 */
function arrange(sizes, links, aspect) {
  const neighbours = neighboursOf(sizes.keys(), links);
  const unplaced = new Map(sizes);
  /** @type {{areas: [string, Area][], bounds: Area}[]} */
  const parts = [];
  for (const start of unplaced.keys()) {
    const ids = new Set([start]);
    const nodes = [];
    for (const id of ids) {
      const size = /** @type {Size} */ (sizes.get(id));
      nodes.push({ id, size, neighbours: neighbours.get(id) ?? new Set() });
      neighbours.get(id)?.forEach((next) => ids.add(next));
      unplaced.delete(id);
    }
    const areas = arrangePart(nodes);
    parts.push({ areas, bounds: boundsOf(new Map(areas).values(), GAP) });
  }

  parts.sort((a, b) => b.areas.length - a.areas.length);
  const side = Math.sqrt(parts.reduce((sum, { bounds }) => sum + bounds.width * bounds.height, 0));
  const tries = [1, 1.2, 1.4, 1.7, 2, 2.5].map((times) => inRows(parts, side * times));
  /** @param {Map<string, Area>} placed */
  const room = (placed) => {
    const { width, height } = boundsOf(placed.values());
    return Math.max(width / aspect, height);
  };
  return tries.reduce((best, placed) => (room(placed) < room(best) ? placed : best));
}

/**
 * @param {{areas: [string, Area][], bounds: Area}[]} parts
 * @param {number} rowWidth
 */
function inRows(parts, rowWidth) {
  /** @type {Map<string, Area>} */
  const placed = new Map();
  let [left, top, rowHeight] = [0, 0, 0];
  for (const { areas, bounds } of parts) {
    if (left + bounds.width > rowWidth) [left, top, rowHeight] = [0, top + rowHeight, 0];
    const [dx, dy] = [left + bounds.width / 2 - bounds.x, top + bounds.height / 2 - bounds.y];
    for (const [id, area] of areas) placed.set(id, { ...area, x: area.x + dx, y: area.y + dy });
    left += bounds.width;
    rowHeight = Math.max(rowHeight, bounds.height);
  }
  return placed;
}

export class Layout {
  /** @type {Map<string, Point>} Also of boxes that have gone, so that an undo puts them back. */
  places = new Map();
  /** @type {Set<string>} */
  #shown = new Set();

  /**
   * Each open group is laid out by itself, and is then one large box among the others.
   * @param {Diagram} diagram
   */
  afresh({ boxes, links, groups }) {
    /** @type {Map<string, Size>} */
    const outer = new Map([...boxes].filter(([, box]) => !box.group));
    const inner = groups.map(({ id, members }) => {
      const own = new Map(members.map((member) => [member, /** @type {Box} */ (boxes.get(member))]));
      const areas = arrange(own, links, 1);
      const bounds = boundsOf(areas.values(), GROUP_MARGIN);
      outer.set(id, bounds);
      return { id, areas, bounds };
    });
    /** @param {string} id */
    const outside = (id) => boxes.get(id)?.group || id;
    const outerLinks = links.map(({ from, to }) => ({ from: outside(from), to: outside(to) }));
    const placed = arrange(outer, outerLinks, 1.7);
    this.places = new Map([...placed].filter(([id]) => boxes.has(id)));
    for (const { id, areas, bounds } of inner) {
      const centre = placed.get(id) ?? bounds;
      for (const [member, { x, y }] of areas) {
        this.places.set(member, { x: x - bounds.x + centre.x, y: y - bounds.y + centre.y });
      }
    }
    this.#shown = new Set(boxes.keys());
  }

  /**
   * Finds places for the boxes that are new. Returns false, having done nothing, if nearly all are.
   * @param {Diagram} diagram
   */
  extend({ boxes, links, groups }) {
    const known = [...boxes.keys()].filter((id) => this.places.has(id)).length;
    if (known === 0 || boxes.size > 5 * known + 4) return false;
    if (this.places.size > MOST_REMEMBERED) {
      for (const id of this.places.keys()) if (!boxes.has(id)) this.places.delete(id);
    }

    const ground = new Ground();
    const staying = [...boxes.values()].filter(({ id }) => this.#shown.has(id));
    for (const box of staying) ground.take(this.areaOf(box));
    const arriving = [...boxes.values()].filter(({ id }) => !this.#shown.has(id));
    const homeless = arriving.filter((box) => {
      const returns = this.places.has(box.id) && ground.isFree(this.areaOf(box), 0);
      if (returns) ground.take(this.areaOf(box));
      return !returns;
    });
    if (homeless.length > 0 && links.length <= MOST_LINKS_AVOIDED) {
      for (const { from, to } of links) ground.takeLine(this.places.get(from), this.places.get(to));
    }
    const neighbours = neighboursOf(boxes.keys(), homeless.length > 0 ? links : []);
    const members = new Map(groups.map((group) => [group.id, group.members]));
    for (const box of homeless) {
      const linked = [...(neighbours.get(box.id) ?? [])];
      const fellows = linked.filter((id) => boxes.get(id)?.group === box.group);
      const wishes = [[box.id], [box.parent, ...fellows], members.get(box.group) ?? [], linked];
      this.places.set(box.id, ground.takeNear(this.#middleOfFirst(wishes), box));
    }
    this.#shown = new Set(boxes.keys());
    return true;
  }

  /**
   * @param {Box} box
   * @returns {Area}
   */
  areaOf({ id, width, height }) {
    const { x, y } = this.places.get(id) ?? { x: 0, y: 0 };
    return { x, y, width, height };
  }

  /** @param {string[][]} choices The first of these in which any box has a place is used. */
  #middleOfFirst(choices) {
    for (const ids of [...choices, [...this.#shown].slice(0, 100)]) {
      const points = ids.flatMap((id) => this.places.get(id) ?? []);
      if (points.length > 0) return boundsOf(points.map(({ x, y }) => ({ x, y, width: 0, height: 0 })));
    }
    return { x: 0, y: 0 };
  }
}
