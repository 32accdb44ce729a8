// From the network to the boxes and links that are drawn: grouped, and with collapsed groups as one box.
import { counted, shorten, widthOf } from "./dom.js";

/**
 * @typedef {object} Box
 * @property {string} id
 * @property {string} label
 * @property {string} title
 * @property {string} style Its classes.
 * @property {number} width
 * @property {number} height
 * @property {string} group Empty if it is in none.
 * @property {string} parent The box that it should appear beside.
 */
/** @typedef {{id: string, from: string, to: string, style: string}} Link */
/** @typedef {{id: string, title: string, members: string[]}} Group */
/**
 * @typedef {object} Diagram
 * @property {Map<string, Box>} boxes
 * @property {Link[]} links
 * @property {Group[]} groups Those that are open.
 * @property {Map<string, string>} hiddenIn The box of the collapsed group that holds a process or a channel.
 */
/** @typedef {import("./types.js").Process} Process */
/** @typedef {import("./types.js").Network} Network */

/** @param {string} name */
export const channelId = (name) => `c:${name}`;

/**
 * @param {string} id
 * @param {string} title
 * @param {string} style
 * @returns {Box}
 */
function box(id, title, style, group = "", parent = "") {
  const label = shorten(title, 32);
  const height = style.startsWith("channel") ? 22 : 30;
  return { id, label, title, style, width: Math.max(widthOf(label) + 20, 34), height, group, parent };
}

/**
 * The key of a process's group, which is empty for none, and its title.
 * @type {Record<string, (member: import("./types.js").Member) => [string | number, string]>}
 */
export const GROUPINGS = {
  agent: (process) => [process.agent, process.agentName],
  argument: (process) => [process.argument, process.argument],
  definition: (process) => [process.definition, process.definition],
  none: () => ["", ""],
};

/**
 * The groups with more than one process.
 * @param {Network} network
 * @param {string} grouping
 */
export function groupsOf(network, grouping) {
  /** @type {Map<string, Group>} */
  const groups = new Map();
  for (const process of network.nodes) {
    const [key, title] = GROUPINGS[grouping](process);
    const id = `g:${key}`;
    if (key === "") continue;
    if (!groups.has(id)) groups.set(id, { id, title, members: [] });
    groups.get(id)?.members.push(process.id);
  }
  return [...groups.values()].filter((group) => group.members.length > 1);
}

/** @param {Process} process */
function titleOf(process) {
  const mark = process.replicated ? "!" : process.sequel ? "; " : "";
  return `${process.copies > 1 ? `${process.copies.toLocaleString("en")} × ` : ""}${mark}${process.who}`;
}

/**
 * @param {Network} network
 * @param {{grouping: string, showsKnown: boolean, isCollapsed: (group: string) => boolean}} options
 * @returns {Diagram}
 */
export function diagramOf(network, { grouping, showsKnown, isCollapsed }) {
  const groups = groupsOf(network, grouping);
  const groupOf = new Map(groups.flatMap((group) => group.members.map((id) => [id, group.id])));
  const shownLinks = network.links.filter(([, , kind]) => showsKnown || kind !== 2);
  // A channel is in a group if nobody outside the group is linked to it.
  /** @type {Map<number, string>} */
  const owners = new Map();
  for (const [node, channel] of shownLinks) {
    const group = groupOf.get(network.nodes[node].id) ?? "";
    owners.set(channel, (owners.get(channel) ?? group) === group ? group : "");
  }

  /** @type {Diagram} */
  const diagram = { boxes: new Map(), links: [], groups: [], hiddenIn: new Map() };
  for (const { id, title, members } of groups) {
    if (!isCollapsed(id)) {
      diagram.groups.push({ id, title, members: [] });
      continue;
    }
    const made = box(id, `▸ ${title}`, "collapsed");
    made.title = `${title}: ${counted(members.length, "process", "processes")}`;
    made.width = Math.ceil(made.width * 1.12); // Its text is bold.
    diagram.boxes.set(id, made);
  }
  const open = new Map(diagram.groups.map((group) => [group.id, group]));
  /** @param {Box} made */
  const add = (made) => {
    if (made.group && !open.has(made.group)) {
      diagram.hiddenIn.set(made.id, made.group);
      return;
    }
    diagram.boxes.set(made.id, made);
    open.get(made.group)?.members.push(made.id);
  };
  for (const process of network.nodes) {
    const style = process.atRest ? "process at-rest" : "process";
    add(box(process.id, titleOf(process), style, groupOf.get(process.id), process.parent));
  }
  for (const [index, group] of owners) {
    const { name, isPrivate, observed } = network.channels[index];
    const style = observed ? "channel observed" : isPrivate ? "channel private" : "channel";
    add(box(channelId(name), name, style, group));
  }
  diagram.links = linksOf(network, shownLinks, diagram.hiddenIn);
  return diagram;
}

/**
 * One link for each box and channel, whatever passes between them.
 * @param {Network} network
 * @param {Network["links"]} links
 * @param {Diagram["hiddenIn"]} hiddenIn
 */
function linksOf(network, links, hiddenIn) {
  /** @type {Map<string, Link>} */
  const merged = new Map();
  for (const [node, channel, kind] of links) {
    const { name, isPrivate } = network.channels[channel];
    const to = channelId(name);
    if (hiddenIn.has(to)) continue;
    const from = hiddenIn.get(network.nodes[node].id) ?? network.nodes[node].id;
    const id = `${from} ${to}`;
    const link = merged.get(id) ?? { id, from, to, style: isPrivate ? "private knows" : "knows" };
    const offer = [" sends", " receives", ""][kind];
    if (!link.style.includes(offer)) link.style = link.style.replace("knows", "") + offer;
    merged.set(id, link);
  }
  return [...merged.values()];
}
