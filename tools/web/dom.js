// Making elements. Text only ever goes in as text nodes, so nothing from a model can become markup.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${id}`);
  return element;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {...(string | Node)} children
 */
export function html(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * Leaves alone those that are already so, which spares the browser a repaint.
 * @param {Element} element
 * @param {Record<string, string | number>} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
  }
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(string | Node)} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  set(element, attributes);
  element.append(...children);
  return element;
}

/**
 * @param {string} text
 * @param {number} longest
 */
export function shorten(text, longest) {
  return text.length <= longest ? text : [...text].slice(0, longest - 1).join("") + "…";
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} many
 */
export const counted = (count, one, many) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
ruler.font = "13px system-ui, sans-serif";

/** @param {string} text */
export const widthOf = (text) => Math.ceil(ruler.measureText(text).width);

/**
 * Scrolls a pane, and not the page, by as little as shows an element.
 * @param {HTMLElement} pane
 * @param {Element} element
 * @param {number} margin Pixels to show around it.
 */
export function reveal(pane, element, margin = 0) {
  const { top, bottom } = element.getBoundingClientRect();
  const paneTop = pane.getBoundingClientRect().top;
  pane.scrollTop += Math.min(
    top - margin - paneTop,
    Math.max(0, bottom + margin - paneTop - pane.clientHeight),
  );
}

/**
 * An arrowhead at a point, as part of a path.
 * @param {number} x
 * @param {number} y
 * @param {number} angle
 */
export function arrowhead(x, y, angle) {
  /** @param {number} turn */
  const barb = (turn) =>
    `${(x - 9 * Math.cos(angle + turn)).toFixed(1)} ${(y - 9 * Math.sin(angle + turn)).toFixed(1)}`;
  return `M${barb(0.45)}L${x.toFixed(1)} ${y.toFixed(1)}L${barb(-0.45)}`;
}
